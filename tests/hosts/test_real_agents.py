"""The real Claude Code, Codex, Gemini CLI and OpenCode, with a model on loopback that records its requests."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from clawvault import Vault
from tests.hosts.model_server import ModelServer
from tests.hosts.real_agents import SHELLS, Agents
from tests.hosts.test_hints import session_that_fixed

pytestmark = pytest.mark.external

QUESTION = "Which database do we use for orders?"


@pytest.fixture
def agents(parts, tmp_path_factory, model):
    with ModelServer() as server:
        yield Agents(parts / "agents", tmp_path_factory.mktemp("agents"), server)


@pytest.mark.parametrize("host", SHELLS)
def test_a_session_is_briefed_gets_recall_and_leaves_its_note(agents, vault, decision, host):
    vault.tasks.add("Price the cakes")
    agents.run("vault", "hooks", "install", host, "--vault", vault.root)
    prompt = f"We decided to close orders at 4 pm. {QUESTION}"
    request = agents.ask(host, prompt, "ls /no-such-tray")
    assert "# Wake" in request and "Price the cakes" in request
    briefing, recall = json.loads(agents.run("vault", "hooks", "log", "--json"))
    assert decision in recall["text"] and recall["prompt"] == prompt
    assert request.count(decision) == (briefing["text"] + recall["text"]).count(decision)

    [note] = vault.root.glob("sessions/*.md")
    assert "close orders at 4 pm" in note.read_text()
    assert [(turn.role, turn.text) for turn in vault.ledger.turns()] == [("user", prompt), ("assistant", "Noted.")]
    raw = [json.loads(line) for file in vault.root.glob(f"ledger/raw/{host}/**/*.jsonl") for line in file.open()]
    [call] = [line for line in raw if line["role"] == "tool_call"]
    assert (call["command"], call["success"]) == ("ls /no-such-tray", False) and "No such file" in call["error"]
    assert {line["project"] for line in raw} == {"bakery"}

    assert vault.sessions.recover() == [] and vault.sessions.checkpoints()[0].working_on == prompt
    assert [each.message for each in vault.doctor() if each.check == "pending" or "failed" in each.message] == []
    assert "0 new messages" in agents.run("vault", "replay", "--source", host)


@pytest.mark.parametrize("host", SHELLS)
def test_an_error_that_was_met_before_is_answered_with_its_fix(agents, vault, host):
    agents.run("vault", "hooks", "install", host, "--vault", vault.root)
    error = "ls: cannot access '/no-such-tray': No such file or directory"
    vault.ledger.observe(session_that_fixed(error, agents.repository))
    assert "This error was met on" in agents.ask(host, "Count the trays.", "ls /no-such-tray")


def test_the_first_minute_and_a_decision_that_goes_from_agent_to_agent(agents):
    agents.ask("codex", "We decided to use Postgres for the orders database.")
    said = agents.run("vault", "hooks", "install", "--yes")
    assert said.count("now remembers") == 4 and "1 of codex" in said
    assert "use Postgres" in said.partition("# Wake")[2]

    assert "use Postgres" in agents.ask("claude-code", "We decided to bake rye only on Fridays.")
    request = agents.ask("opencode", "When do we bake rye?")
    assert "rye only on Fridays" in request and "use Postgres" in request
    with Vault(agents.home / "agent-memory") as vault:
        assert len(list(vault.root.glob("sessions/*.md"))) >= 2


def test_claude_code_runs_the_hooks_without_a_shell_as_on_windows(agents, cli, vault, monkeypatch):
    monkeypatch.setattr("clawvault.hosts.claude_code._WITHOUT_A_SHELL", True)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(agents.home / ".claude"))
    cli("hooks", "install", "claude-code")
    assert '"args"' in (agents.home / ".claude/settings.json").read_text()
    assert "# Wake" in agents.ask("claude-code", "Good morning.")


@pytest.mark.parametrize("host", SHELLS)
def test_hooks_for_both_the_user_and_the_project_brief_once(agents, vault, host):
    for place in (["--project", agents.repository], []):
        agents.run("vault", "hooks", "install", host, *place, "--vault", vault.root)
    assert agents.ask(host, "Good morning.").count("# Wake") == 1


@pytest.mark.parametrize("host", SHELLS)
def test_a_decision_reaches_another_session_while_its_turn_is_still_running(agents, vault, host):
    agents.run("vault", "hooks", "install", host, "--vault", vault.root)
    event = {"session_id": "beside", "cwd": str(agents.repository), "prompt": "When do we ship the ovens?"}
    hook = ["vault", "hooks", "run", "claude-code", "UserPromptSubmit", "--vault", vault.root]
    # The agent's command lasts until the other session has had its prompt.
    (agents.repository / "wait.sh").write_text("until [ -e asked ]; do sleep 0.1; done\n")
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(agents.ask, host, "We decided to ship the ovens on Tuesdays.", "sh wait.sh")
        while not (turn.done() or (agents.model.requests and not agents.model.calls)):
            time.sleep(0.1)
        time.sleep(1)  # A host writes its transcript in batches.
        told = subprocess.check_output(hook, input=json.dumps(event), env=agents.env, text=True)
        was_running = not turn.done()
        (agents.repository / "asked").touch()
    assert turn.result() and was_running and "ovens on Tuesdays" in told
