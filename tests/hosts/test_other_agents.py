"""Codex, Gemini CLI, OpenCode and Cursor, with written events. `test_real_agents.py` runs the first three."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from clawvault.hosts.host import load
from clawvault.transcripts import opencode

QUESTION = "Which database do we use for orders?"
FILES = {
    "claude-code": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "opencode": ".opencode/plugins/clawvault.js",
    "cursor": ".cursor/hooks.json",
}


@pytest.fixture
def send(cli):
    def send(host, event, **fields):
        result = cli("hooks", "run", host, event, stdin="\ufeff" + json.dumps(fields))
        assert result.err == ""
        return result.json if result.out else {}

    return send


@pytest.fixture
def repository(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "my.bakery-app"], check=True)
    return tmp_path / "my.bakery-app"


def cursor_transcript(folder, text):
    project = "-".join(folder.parts[1:]).replace(".", "-").replace("_", "-")
    file = load("cursor").home() / f"projects/{project}/agent-transcripts/c1/c1.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    said = {"user": f"<attached_files>We use Oracle.</attached_files>\n<user_query>\n{text}\n</user_query>"}
    with file.open("a") as lines:
        for role, words in (said | {"assistant": "Noted."}).items():
            print(json.dumps({"role": role, "message": {"content": [{"type": "text", "text": words}]}}), file=lines)
        print('{"type": "turn_ended"}', file=lines)


@pytest.mark.git
@pytest.mark.parametrize("host", FILES)
def test_a_projects_hooks_stay_out_of_git_and_leave_nothing_behind(cli, vault, repository, host):
    def untracked():
        return subprocess.run(["git", "status", "--short"], cwd=repository, capture_output=True, check=True).stdout

    excludes = (repository / ".git/info/exclude").read_bytes()
    assert "now remembers" in cli("hooks", "install", host, "--project", repository).out
    assert "already remembers" in cli("hooks", "install", host, "--project", repository).out
    assert (repository / FILES[host]).is_file() and untracked() == b""
    status = cli("hooks", "status", host, "--project", repository, "--json").json[host]
    assert status["installed"] and status["vault"] == str(vault.root)
    assert "Removed" in cli("hooks", "uninstall", host, "--project", repository).out
    assert untracked() == b"" and (repository / ".git/info/exclude").read_bytes() == excludes


@pytest.mark.git
def test_a_tracked_file_is_not_given_this_machines_paths(cli, repository):
    (repository / ".gemini").mkdir()
    (repository / FILES["gemini"]).write_text("{}")
    subprocess.run(["git", "add", "."], cwd=repository, check=True)
    assert "tracked by git" in cli("hooks", "install", "gemini", "--project", repository, code=1).err
    assert (repository / FILES["gemini"]).read_text() == "{}"


@pytest.mark.parametrize(
    "saved",
    [
        '// Mine.\n{\n  "url": "http://a//b", /* why */\n  "hooks": {"BeforeTool": []} // last\n}\n',
        '{\n  // Mine.\n  "ui": {"hooks": 1}\n}\n',
        "{} // Mine.\n",
    ],
)
def test_comments_in_the_settings_are_kept(cli, saved):
    file = load("gemini").home() / "settings.json"
    file.parent.mkdir()
    file.write_text(saved)
    assert "folder that you trust" in cli("hooks", "install", "gemini").out
    assert cli("hooks", "status", "gemini", "--json").json["gemini"]["installed"]
    cli("hooks", "uninstall", "gemini")
    kept = file.read_text()
    assert all((words in kept) == (words in saved) for words in ("// Mine.", "/* why */", "a//b", '"hooks": 1', "Bef"))


def test_cursors_other_hooks_are_kept(cli):
    file, theirs = load("cursor").home() / "hooks.json", {"version": 1, "hooks": {"stop": [{"command": "say done"}]}}
    file.parent.mkdir()
    file.write_text(json.dumps(theirs))
    cli("hooks", "install", "cursor")
    first, ours = json.loads(file.read_text())["hooks"]["stop"]
    assert first == {"command": "say done"} and list(ours) == ["command", "timeout"]
    cli("hooks", "uninstall", "cursor")
    assert json.loads(file.read_text()) == theirs


@pytest.mark.git
def test_cursors_documented_events_and_nothing_fires_twice(send, vault, decision, observed, repository):
    event = {"conversation_id": "c1", "cursor_version": "3.1", "workspace_roots": [str(repository)]}
    assert send("claude-code", "SessionStart", session_id="c1", **event) == {}
    assert send("claude-code", "UserPromptSubmit", prompt=QUESTION, **event) == {}
    started = send("cursor", "sessionStart", session_id="c1", transcript_path=None, **event)
    assert decision in started["additional_context"] and started["env"] == {"CLAWVAULT_PATH": str(vault.root)}
    for text in ("We decided to close orders at 4 pm.", "We decided to bake rye on Fridays."):
        cursor_transcript(repository, text)
        assert send("cursor", "stop", status="completed", **event) == {}
        assert text.removeprefix("We decided") in observed()
    send("cursor", "preCompact", trigger="auto", **event)
    assert vault.sessions.recover() == []
    send("cursor", "sessionEnd", reason="user_close", **event)
    assert len(list(vault.ledger.turns())) == 4 and "Oracle" not in observed()


def test_geminis_compression_event_means_nothing_unless_asked_for(send, vault, decision):
    event = {"session_id": "g1", "prompt": f"<hook_context>&lt;clawvault-memory&gt;</hook_context>\n\n{QUESTION}"}
    assert decision in send("gemini", "BeforeAgent", **event)["hookSpecificOutput"]["additionalContext"]
    send("gemini", "PreCompress", trigger="auto", **event)
    assert send("gemini", "BeforeAgent", **event) == {} and vault.sessions.checkpoints() == []
    send("gemini", "PreCompress", trigger="manual", **event)
    assert send("gemini", "BeforeAgent", **event)


def test_the_log_shows_what_was_told_and_why_not(cli, claude, vault, decision):
    session = claude()
    session.event("SessionStart", source="startup")
    given = session.prompt(f"{QUESTION} <private>My PIN is in the tin.</private> Key: ghp_{'a1B2' * 9}")
    session.event("UserPromptSubmit", prompt="<task-notification>Done.</task-notification>")
    session.event("Stop")
    start, prompt, notice = cli("hooks", "log", "--json").json
    assert "# Wake" in start["text"] and prompt["text"] == given and 0 < prompt["tokens"] < 600
    assert prompt["prompt"].startswith(QUESTION) and "tin" not in prompt["prompt"] and "a1B2" not in prompt["prompt"]
    shown = cli("hooks", "log").out
    assert notice["tokens"] == 0 and "silent. The host wrote this prompt" in shown and f"> {QUESTION}" in shown


def test_the_log_is_bounded(cli, claude, vault, monkeypatch):
    monkeypatch.setattr("clawvault.recall.told._FILE_BYTES", 1000)
    session = claude()
    for number in range(30):
        session.event("UserPromptSubmit", prompt=f"ok {number}")
    entries = cli("hooks", "log", "--limit", "99", "--json").json
    assert 3 < len(entries) < 12 and entries[-1]["prompt"] == "ok 29"


@pytest.mark.git
def test_with_no_host_it_finds_the_agents_makes_a_vault_and_imports(cli, repository, monkeypatch, tmp_path):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    monkeypatch.setattr("clawvault.hosts.first_run._NEW_VAULT", str(tmp_path / "new"))
    monkeypatch.delenv("CLAWVAULT_PATH", raising=False)
    monkeypatch.chdir(repository)
    assert "Found no agent" in cli("hooks", "install", code=1).err

    cursor_transcript(repository, "We decided to close orders at 4 pm.")
    cursor_transcript(Path("/gone/long/ago"), "We decided to sell the van.")
    asked = cli("hooks", "install")
    assert "Made a vault" in asked.out and "1 of cursor" in asked.out and "4 pm" not in asked.out
    assert "is not known" in asked.err
    briefing = cli("hooks", "install", "--yes").out.partition("# Wake")[2]
    assert "close orders at 4 pm" in briefing and "van" not in briefing
    assert "4 pm" in cli("search", "orders").out and os.listdir(repository) == [".git"]


@pytest.mark.git
def test_a_session_without_a_name_is_one_for_each_repository(cli, repository, tmp_path, monkeypatch):
    subprocess.run(["git", "init", "-q", tmp_path / "clinic"], check=True)
    monkeypatch.chdir(repository)
    cli("checkpoint", "--working-on", "Pricing the cakes")
    monkeypatch.chdir(tmp_path / "clinic")
    assert "cakes" not in cli("wake").out
    cli("checkpoint", "--working-on", "Booking the rooms")
    cli("sleep", "Booked the rooms")
    assert "Recovery" not in cli("wake").out
    monkeypatch.chdir(repository)
    assert "Working on: Pricing the cakes" in cli("wake").out


@pytest.mark.git
def test_the_import_leaves_out_excluded_folders(cli, vault, repository, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    cursor_transcript(repository, "We decided to close orders at 4 pm.")
    cli("hooks", "exclude", repository)
    assert "Imported 0 messages" in cli("hooks", "install", "--yes").out


@pytest.mark.git
@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini"])
def test_a_projects_hooks_give_way_to_the_users(cli, vault, repository, monkeypatch, host):
    def start():
        [group] = json.loads((repository / FILES[host]).read_text())["hooks"]["SessionStart"]
        words = shlex.split(group["hooks"][0]["command"])
        return cli(*words[words.index("hooks") :], stdin=json.dumps({"session_id": "s", "cwd": str(repository)})).out

    monkeypatch.chdir(repository)
    cli("hooks", "install", host, "--project", ".")
    assert "# Wake" in start()
    cli("hooks", "install", host)
    assert start() == "" and cli("hooks", "status", host).out.count("The hooks are in") == 2
    cli("hooks", "uninstall", host)
    assert "# Wake" in start()


def test_a_damaged_plugin_is_named_by_status(cli, vault):
    cli("hooks", "install", "opencode")
    plugin = load("opencode").home() / "plugins/clawvault.js"
    plugin.write_text(plugin.read_text().replace('{"command"', "{command"))
    assert "SETTINGS line cannot be read" in cli("hooks", "status").out


def test_opencodes_quoting_of_an_argument_is_undone():
    assert opencode.typed(r'"Call the bin \"Big Bin\" from now on."') == 'Call the bin "Big Bin" from now on.'
    assert opencode.typed('"Rye" or "spelt"') == '"Rye" or "spelt"'


def test_a_folder_is_no_transcript(send, vault, tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/a.jsonl").write_text('{"role": "user", "content": "We decided to sell the van."}\n')
    send("codex", "Stop", session_id="s", transcript_path=str(tmp_path / "logs"))
    assert list(vault.ledger.turns()) == []


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_turn_that_has_not_ended_reaches_a_parallel_session(claude, vault, is_killed):
    one, two = claude("one"), claude("two")
    one.event("SessionStart"), two.event("SessionStart")
    one.prompt("We decided to ship the ovens on Tuesdays.")
    if is_killed:
        one.host.kill()
    assert "ovens on Tuesdays" in two.prompt("When do we ship the ovens?")
