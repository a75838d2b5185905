"""What an agent is told when a command fails, before an edit, and as a subagent."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from clawvault.text import tokens
from clawvault.transcripts.turn import ToolCall, Turn

pytestmark = pytest.mark.git

ERROR = "oven.py:12: error: the timer is not defined (E0602)"


def session_that_fixed(error, folder):
    steps = [
        ("user", "The oven tests are red since this morning. Please find out why and mend them.", None),
        ("tool_call", "", ToolCall("Bash", command="make test", success=False, error=error)),
        ("tool_call", "", ToolCall("Edit", files=(f"{folder}/oven.py",), writes=True, success=True)),
        ("tool_call", "", ToolCall("Bash", command="make test", success=True)),
        ("assistant", "The root cause was that `oven.py` read the timer before the settings had been loaded.", None),
    ]
    time = datetime.now(UTC) - timedelta(days=2)
    return [
        Turn(f"earlier-{number}", role, text, time, "earlier", "claude-code", folder=str(folder), tool=tool)
        for number, (role, text, tool) in enumerate(steps)
    ]


@pytest.fixture
def bakery(vault, tmp_path):
    for name in ("bakery", "clinic"):
        subprocess.run(["git", "init", "-q", tmp_path / name], check=True)
    vault.ledger.observe(session_that_fixed(ERROR, tmp_path / "bakery"))
    return tmp_path / "bakery"


def test_a_known_error_is_answered_once_and_only_in_its_project(claude, bakery):
    def fail(session, error, folder=bakery):
        return session.event("PostToolUseFailure", cwd=str(folder), error=f"Exit code 2\n{error}")

    session, moved = claude(), f"{bakery}/{ERROR.replace('12', '40')}"
    assert fail(session, ERROR.replace("timer", "fan")) == fail(session, ERROR.replace("0602", "0603")) == ""
    hint = fail(session, moved)
    assert "fixed by changing `oven.py`" in hint and tokens.estimate(hint) <= 120
    assert fail(session, moved) == fail(claude("two"), ERROR, bakery.with_name("clinic")) == ""


def test_an_edit_is_told_the_files_past_only_if_asked_for(cli, claude, vault, bakery):
    def installed():
        cli("hooks", "install", "claude-code")
        return json.loads((Path(os.environ["CLAUDE_CONFIG_DIR"]) / "settings.json").read_bytes())["hooks"]

    assert "PreToolUse" not in installed()
    vault.settings.set("hooks.beforeEdits", True)
    assert installed()["PreToolUse"][0]["matcher"] == "Edit|MultiEdit|Write"

    def edit(session, name):
        return session.event("PreToolUse", cwd=str(bakery), tool_input={"file_path": str(bakery / name)})

    (bakery / "oven.py").write_text("timer = 1\n")
    session = claude()
    hint = edit(session, "oven.py")
    assert "read the timer before" in hint and "It has changed since." in hint and tokens.estimate(hint) <= 120
    assert edit(session, "oven.py") == edit(session, "till.py") == ""
    os.utime(bakery / "oven.py", (0, 0))
    assert "It has not changed since." in edit(claude("two"), "oven.py")


def test_a_subagent_is_given_the_projects_rules(claude, bakery):
    session = claude()
    assert session.event("SubagentStart", cwd=str(bakery), agent_id="a1") == ""
    session.said("In this repo, never edit the generated files by hand.")
    session.event("Stop", cwd=str(bakery))
    assert "never edit the generated files" in session.event("SubagentStart", cwd=str(bakery), agent_id="a1")
    assert session.event("SubagentStart", cwd=str(bakery.with_name("clinic")), agent_id="a2") == ""


@pytest.mark.parametrize(
    ("earlier", "now", "is_same"),
    [
        ("Error: Request failed with status code 401", "Error: Request failed with status code 503", False),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379", False),
        ("Error: this needs Node 20 or later", "Error: this needs Node 22 or later", False),
        ("Error in src/app.ts:3:14: the oven is cold", "Error in src/app.ts:80:2: the oven is cold", True),
        ("Error: the oven timed out after 5.02s", "Error: the oven timed out after 4.98s", True),
        ("SyntaxError: a stray comma at line 7", "SyntaxError: a stray comma at line 19", True),
    ],
)
def test_only_numbers_that_change_from_run_to_run_are_passed_over(claude, vault, tmp_path, earlier, now, is_same):
    subprocess.run(["git", "init", "-q", tmp_path / "shop"], check=True)
    vault.ledger.observe(session_that_fixed(earlier, tmp_path / "shop"))
    assert bool(claude().event("PostToolUseFailure", cwd=str(tmp_path / "shop"), error=now)) == is_same


def test_an_error_that_is_only_read_gets_no_hint_and_a_subagent_gets_its_own(cli, bakery):
    def run(command, **more):
        event = {"session_id": "s", "cwd": str(bakery), "tool_input": {"command": command}, "tool_response": ERROR}
        return cli("hooks", "run", "codex", "PostToolUse", stdin=json.dumps(event | more)).out

    assert run("cat old.log | tail") == ""
    assert "fixed by" in run("make test", agent_id="helper") and "fixed by" in run("make test")
    assert run("make test") == ""
