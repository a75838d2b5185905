import json
from datetime import UTC, datetime, timedelta

import pytest

from clawvault import Vault
from clawvault.capture import sources
from clawvault.session import records, upkeep
from clawvault.text import tokens
from clawvault.transcripts import formats
from tests.hosts.real_openclaw import wait_for
from tests.providers.fake_llm import FakeLLM

QUESTION = "Which database do we use for orders?"
ALERT = "ended without sleep"


def test_case_27_a_stored_decision_reaches_the_model_once_and_marked(claude, decision):
    session = claude()
    given = session.prompt(QUESTION)
    assert given.count(decision) == 1
    assert given.startswith("<clawvault-memory>") and given.endswith("</clawvault-memory>")
    assert "decisions/use-postgres-for-the-orders-database.md:" in given
    assert session.prompt(QUESTION) == ""
    assert decision in claude("two").prompt(QUESTION)


def test_small_talk_gets_nothing(claude, decision):
    assert claude().prompt("thanks!") == ""


def test_a_passage_is_given_again_once_edited_or_after_compaction_but_not_on_resuming(claude, vault, decision):
    session = claude()
    session.event("SessionStart", source="startup")
    session.prompt(QUESTION)
    vault.notes.patch("decisions/use-postgres-for-the-orders-database", replace="Two", replacement="Three")
    assert "Three shops" in session.prompt(QUESTION)
    session.event("SessionEnd", reason="prompt_input_exit")
    session.event("SessionStart", source="resume")
    assert "Three shops" not in session.prompt(QUESTION)
    session.event("PreCompact", trigger="auto")
    assert "Three shops" in session.prompt(QUESTION)


def test_a_rule_comes_by_its_trigger_and_only_once(claude, write):
    write(
        "rules/ovens.md", "---\ntriggers: [deploy]\n---\n# Quiet mornings\n\nNever release before the ovens are off.\n"
    )
    session = claude()
    assert "Never release before the ovens" in session.prompt("deploy it")
    assert "Never release before the ovens" not in session.prompt("deploy the release once the ovens are off")


@pytest.mark.parametrize("budget", [150, 600])
def test_a_prompt_keeps_to_its_budget(claude, vault, write, budget):
    for number in range(40):
        write(f"decisions/flour-{number}.md", f"Flour order {number} goes to mill {number * 7}. " + "It is rye. " * 9)
    vault.settings.set("hooks.budget", budget)
    assert budget / 2 < tokens.estimate(claude().prompt("Where does the flour order go, to which mill?")) <= budget


def test_a_huge_prompt_is_still_answered(claude, decision):
    assert decision in claude().event("UserPromptSubmit", prompt="\n" * 5 + "." * 300_000 + f" \ud83d {QUESTION}")


def test_the_start_gives_the_briefing_and_points_the_agents_commands_at_the_vault(claude, vault, monkeypatch, tmp_path):
    vault.sleep("Priced the rye loaves")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(tmp_path / "variables"))
    briefing = claude().event("SessionStart", source="startup")
    assert "Priced the rye loaves" in briefing and briefing.startswith("<clawvault-memory>")
    assert str(vault.root) in (tmp_path / "variables").read_text()


@pytest.mark.parametrize("event", ["PreCompact", "SessionEnd"])
def test_compaction_and_the_end_leave_a_checkpoint_and_observations(claude, vault, observed, event):
    session = claude()
    session.event("SessionStart", source="startup")
    session.prompt("We decided to close orders at 4 pm.")
    session.prompt("Now move the cut-off, with the key sk-ant-api03-" + "aB3x" * 12)
    assert session.event(event) == ""
    assert "close orders at 4 pm" in observed()
    working_on = vault.sessions.checkpoints()[0].working_on
    assert working_on.startswith("Now move the cut-off") and "aB3x" not in working_on
    assert ALERT not in claude("two").event("SessionStart", source="startup")


def test_a_session_in_which_nothing_was_said_leaves_nothing(claude, vault):
    session = claude()
    session.event("SessionStart", source="startup")
    session.event("SessionEnd", reason="other")
    assert vault.sessions.checkpoints() == [] and vault.sessions.recover() == []


def test_a_killed_session_is_observed_and_reported_once_and_a_living_one_is_not_reported(claude, observed):
    first = claude()
    first.event("SessionStart", source="startup")
    first.prompt("We decided to close orders at 4 pm.")
    assert ALERT not in claude("beside").event("SessionStart", source="startup")
    first.host.kill()
    briefing = claude("next").event("SessionStart", source="startup")
    assert ALERT in briefing and "Working on: We decided to close orders at 4 pm." in briefing
    assert "close orders at 4 pm" in observed()
    assert ALERT not in claude("later").event("SessionStart", source="startup")


def test_the_agents_own_checkpoint_outlasts_ours(claude, vault):
    session = claude()
    session.event("SessionStart", source="startup")
    vault.checkpoint("Moving the menu to the new site", blocked="No photos yet")
    session.prompt("go on")
    session.event("PreCompact", trigger="auto")
    session.host.kill()
    briefing = claude("next").event("SessionStart", source="startup")
    assert "Working on: Moving the menu to the new site" in briefing and "Blocked: No photos yet" in briefing
    assert briefing.count("Last prompt: go on") == 1


def test_reflection_runs_at_a_start_after_missed_weeks(claude, vault, tmp_path):
    (tmp_path / "old.txt").write_text("User: We decided to close orders at 4 pm.\n")
    with Vault(vault.root, now=lambda: datetime.now(UTC) - timedelta(days=20)) as earlier:
        earlier.ledger.reflect()
        earlier.ledger.observe(tmp_path / "old.txt")
    claude().event("SessionStart", source="startup")
    assert any("4 pm" in file.read_text("utf-8") for file in vault.root.glob("ledger/reflections/**/*.md"))
    assert vault.ledger.reflect_if_due() is None


def test_case_24_what_the_hooks_gave_is_not_learned_again(claude, vault, observed):
    first = claude()
    first.prompt("I prefer tea to coffee.")
    first.event("SessionEnd", reason="other")
    before = observed()
    assert before.count("tea") == 1
    for number in range(5):
        session = claude(f"round-{number}")
        briefing, given = session.event("SessionStart"), session.event("UserPromptSubmit", prompt="Tea or coffee?")
        assert "prefer tea" in given
        session.said(f"{briefing}\n{given}\nTea or coffee?")
        session.event("SessionEnd", reason="other")
    assert observed() == before
    assert (vault.root / "MEMORY.md").read_text("utf-8").count("prefer tea") <= 1


def test_case_26_a_stop_hook_says_nothing_while_a_handoff_lists_work(claude, vault):
    vault.sleep("Priced the loaves", next_steps=["Price the cakes"])
    assert claude().event("Stop", stop_hook_active=False) == ""


def test_case_26_a_hook_that_a_hook_started_does_nothing(claude, vault, decision, monkeypatch):
    monkeypatch.setenv("CLAWVAULT_IN_HOOK", "1")
    session = claude()
    assert session.event("SessionStart") == session.prompt(QUESTION) == session.event("SessionEnd") == ""
    assert not (vault.root / ".clawvault/local/hooks").exists() and vault.sessions.checkpoints() == []


def test_case_26_a_language_model_that_is_an_agent_with_our_hooks_is_asked_once(claude, vault, observed, monkeypatch):
    """The model's own session holds our request and its reply. Observing that would ask it again, without end."""
    found = {"turn": 1, "type": "decision", "content": "Close orders at 4 pm.", "confidence": 1, "importance": 0.9}
    reply, record = json.dumps({"observations": [found]}), vault.root / ".clawvault/local/hooks/claude-code.upkeep.json"
    with FakeLLM(reply) as llm:
        for name, value in llm.env.items():
            monkeypatch.setenv(name, value)
        session = claude()
        session.prompt("We decided to close orders at 4 pm.")
        session.event("SessionEnd", reason="other")
        wait_for(record.exists, "the worker")
        assert "Close orders at 4 pm." in observed()
        asked = len(llm.requests)

        child = claude("child")
        monkeypatch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("A second worker was started."))
        child.event("SessionStart", source="startup")
        assert child.prompt(llm.requests[0].body["messages"][-1]["content"]) == ""
        child.said(reply, role="assistant")
        child.event("SessionEnd", reason="other")
        assert len(llm.requests) == asked


def test_the_record_of_a_session_has_its_folder_and_how_it_started(claude, store, decision, tmp_path):
    session = claude()
    session.event("SessionStart", source="resume", cwd=str(tmp_path / "api"))
    [record] = records.every(store.files)
    assert (record.key, record.folder, record.start) == ("one", str(tmp_path / "api"), "resumed")
    session.event("UserPromptSubmit", prompt=QUESTION, cwd=str(tmp_path / "web"))
    [record] = records.every(store.files)
    assert record.folder == str(tmp_path / "web") and record.given and record.is_awake and record.is_alive


def test_case_34_a_resumed_session_is_told_only_what_is_new(claude, vault):
    vault.sleep("Priced the rye loaves")
    session = claude()
    assert "Priced the rye loaves" in session.event("SessionStart", source="startup")
    session.event("SessionEnd", reason="prompt_input_exit")
    assert session.event("SessionStart", source="resume") == ""
    session.event("SessionEnd", reason="prompt_input_exit")
    vault.tasks.add("Price the cakes")
    again = session.event("SessionStart", source="resume")
    assert "Price the cakes" in again and "rye loaves" not in again
    assert "Priced the rye loaves" in session.event("SessionStart", source="compact")


@pytest.mark.parametrize("named", [[], ["--session", "one"]])
def test_case_35_the_checkpoint_is_read_back_after_a_compaction(claude, cli, named):
    session = claude()
    session.event("SessionStart", source="startup")
    cli("checkpoint", "--working-on", "Moving the orders table", "--focus", "rows up to 4180 are copied", *named)
    session.event("PreCompact", trigger="auto")
    briefing = session.event("SessionStart", source="compact")
    assert "Moving the orders table" in briefing and "rows up to 4180 are copied" in briefing and ALERT not in briefing


def test_a_decision_reaches_a_parallel_session_by_its_next_prompt(claude):
    first, second = claude(), claude("two")
    for session in (first, second):
        session.event("SessionStart", source="startup")
    first.prompt("We decided to use Postgres for the orders database.")
    first.said("Understood.", role="assistant")
    assert first.event("Stop") == ""
    assert "Postgres" in second.prompt(QUESTION)


@pytest.mark.parametrize("finisher", ["the next hook", "reflect", "doctor --fix"])
def test_work_that_was_killed_is_shown_until_it_is_finished(claude, cli, vault, observed, monkeypatch, finisher):
    session = claude()
    session.prompt("We decided to close orders at 4 pm.")
    with monkeypatch.context() as patch:
        patch.setattr(upkeep, "_QUICK_BYTES", 0)
        patch.setattr(upkeep, "start_worker", lambda *_: None)
        session.event("SessionEnd", reason="other")
    [waiting] = [finding for finding in vault.doctor() if finding.check == "pending"]
    assert session.transcript.name in waiting.message and observed() == ""
    if finisher == "the next hook":
        claude("two").prompt("thanks")
    else:
        cli(*finisher.split())
    assert "close orders at 4 pm" in observed()
    assert "pending" not in [finding.check for finding in vault.doctor()]


def test_only_what_a_long_transcript_has_gained_is_read(claude, vault, observed, monkeypatch):
    monkeypatch.setattr(sources, "_FOLLOWED_BYTES", 1 << 20)
    session = claude()
    for _ in range(5):
        session.said([{"type": "thinking", "thinking": "x" * 2**20}], role="assistant")
    vault.ledger.observe(session.transcript)
    session.said("Good morning.")
    vault.ledger.observe(session.transcript)
    parsed, parse = [], json.loads
    monkeypatch.setattr(formats, "sniff", lambda *_: formats.Layout("claude-code"))
    monkeypatch.setattr(json, "loads", lambda text, **more: parsed.append(len(text)) or parse(text, **more))
    session.said("We decided to close orders at 4 pm.")
    session.event("Stop")
    session.event("SessionEnd", reason="other")
    assert "close orders at 4 pm" in observed() and sum(parsed) < 2**20
    assert vault.sessions.checkpoints()[0].working_on == "We decided to close orders at 4 pm."


@pytest.mark.parametrize("sleeper", [0, 1])
def test_a_live_session_is_not_reported_dead_when_a_parallel_one_sleeps(claude, store, sleeper):
    sessions = [claude("one"), claude("two")]
    for session in sessions:
        session.event("SessionStart", source="startup")
    leaving, staying = sessions[sleeper], sessions[1 - sleeper]
    leaving.run("sleep", "Priced the loaves")
    assert [record.key for record in records.every(store.files) if record.is_awake] == [staying.session]
    leaving.event("SessionEnd", reason="other")
    staying.run("checkpoint", "--working-on", "Pricing the cakes")
    staying.run("sleep", "Priced the cakes")
    staying.run("checkpoint", "--working-on", "Pricing the buns")
    assert ALERT not in claude("three").event("SessionStart", source="startup")
    staying.host.kill()
    assert "Working on: Pricing the buns" in claude("four").event("SessionStart", source="startup")


@pytest.mark.parametrize(
    "notice",
    [
        {"prompt": "<task-notification>\n<summary>The orders database build has ended</summary>\n</task-notification>"},
        {"prompt": "Check the orders database.", "source": "loop_wakeup"},
        {"prompt": "Check the orders database.", "source": "system"},
    ],
)
def test_case_33_a_notice_gets_nothing_and_uses_up_nothing(claude, decision, notice):
    session = claude()
    assert session.event("UserPromptSubmit", **notice) == ""
    assert decision in session.prompt(QUESTION)


def test_the_briefing_stays_within_what_the_host_passes_on(claude, vault):
    vault.settings.set("wake.budget", 10_000)
    for number in range(50):
        vault.tasks.add(f"Order flour number {number} from the mill by the river, and check each of the sacks")
        vault.remember("decision", f"Bake batch {number} in the stone oven", f"It holds {number} loaves more. " * 9)
    assert len(claude().event("SessionStart", source="startup")) < 10_000 < len(str(vault.wake(peek=True)))


def test_text_with_commas_reads_back_as_typed(claude, cli):
    saved = cli("sleep", "Paid", "--next", "transfer 1,200 euros", "--next", "call Ana, then Bo", "--json").json
    assert saved["handoff"]["nextSteps"] == ["transfer 1,200 euros", "call Ana, then Bo"]
    assert cli("handoff", "-w", "rye, spelt", "-d", "close at 4, not 5", "--json").json["workingOn"] == ["rye, spelt"]
    assert "close at 4, not 5" in claude().event("SessionStart", source="startup")


def test_a_start_leaves_a_long_reflection_to_a_worker_and_needs_no_lock(claude, vault, store, monkeypatch):
    vault.sleep("Priced the rye loaves")
    earlier = claude()
    earlier.prompt("We decided to close orders at 4 pm.")
    earlier.event("Stop")
    workers = []
    monkeypatch.setattr(upkeep, "_QUICK_DAYS", 0)
    monkeypatch.setattr(upkeep, "start_worker", lambda *given: workers.append(given))
    monkeypatch.setattr("clawvault.limits.LOCK_SECONDS", 1)
    with store.files.lock():
        assert "Priced the rye loaves" in claude("two").event("SessionStart", source="startup")
    assert len(workers) == 1 and vault.ledger.is_reflection_due()
    assert upkeep.work(store) == [] and not vault.ledger.is_reflection_due()
