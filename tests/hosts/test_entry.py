"""A hook never breaks or stalls its host."""

import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clawvault.daemon import control
from clawvault.health import hooks as journal
from clawvault.hosts import claude_code, openclaw
from tests.daemon.conftest import call, runtime  # noqa: F401

PROMPT = json.dumps({"session_id": "one", "prompt": "Which database do we use for orders?"})


def hook_findings(vault):
    return [finding for finding in vault.doctor() if finding.check == "hooks"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "complaint"),
    [
        ([], PROMPT, "There is no hook"),
        (["emacs", "start"], PROMPT, "There is no hook"),
        (["claude-code", "../../x", "--nonsense"], PROMPT, "There is no hook"),
        (["claude-code", "UserPromptSubmit", "--vault", "gone"], PROMPT, "is not a vault"),
        (["claude-code", "UserPromptSubmit", "--vault"], "", "no JSON object"),
        (["claude-code", "UserPromptSubmit"], "[1]", "no JSON object"),
        (["claude-code", "UserPromptSubmit"], b"\xff\xfe\xff", "no JSON object"),
        (["claude-code", "UserPromptSubmit"], "[" * 100_000, "no JSON object"),
        (["claude-code", "UserPromptSubmit"], " " * (17 << 20), "over the limit"),
        (["claude-code", "SessionStart"], "{}", "no session_id"),
    ],
    ids=range(10),
)
def test_bad_input_is_named_and_exits_with_0(cli, arguments, stdin, complaint):
    result = cli("hooks", "run", *arguments, stdin=stdin)
    assert result.out == "" and complaint in result.err


def test_an_event_with_a_bom_is_read(cli, decision):
    assert decision in cli("hooks", "run", "claude-code", "UserPromptSubmit", stdin=f"\ufeff{PROMPT}\r\n").out


FIELDS = "session_id transcript_path prompt reason sessionKey sessionId agentId trigger runId pid isGateway files"
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(exclude_characters="/\\~."), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "path", "content"]), inner),
    max_leaves=4,
)
HOOKS = [("claude-code", name) for name in claude_code.HOST.events] + [
    ("openclaw", name) for name in openclaw.HOST.events
]


@settings(max_examples=40)
@given(st.sampled_from(HOOKS), st.dictionaries(st.sampled_from(FIELDS.split()), VALUES))
def test_any_event_gives_json_or_nothing(cli, hook, fields):
    event = {"session_id": "one", "sessionKey": "agent:main:main"} | fields
    result = cli("hooks", "run", *hook, stdin=json.dumps(event))
    assert result.out == "" or isinstance(result.json, dict)


def test_doctor_shows_when_each_hook_fired_and_the_last_error(cli, vault):
    cli("hooks", "run", "claude-code", "UserPromptSubmit", stdin=PROMPT)
    cli("hooks", "run", "claude-code", "SessionStart", stdin="{}")
    failure, *fired = hook_findings(vault)
    assert [each.message.split(" last fired ")[0] for each in fired] == [
        "claude-code SessionStart",
        "claude-code UserPromptSubmit",
    ]
    assert failure.level == "warning" and "no session_id" in failure.message
    assert "no session_id" in (vault.root / failure.path).read_text()

    cli("hooks", "run", "claude-code", "SessionStart", stdin=PROMPT)
    [failure] = [each for each in hook_findings(vault) if "no session_id" in each.message]
    assert failure.level == "info" and "worked since" in failure.message


def test_damaged_state_is_replaced(claude, vault, decision):
    session = claude()
    session.event("SessionStart")
    for damage in ('{"version": 1, "ho', "[]", '{"version": 1}', '{"version": 2}'):
        for file in (vault.root / ".clawvault/local").rglob("*.json"):
            file.write_text(damage)
        assert hook_findings(vault) == []
        assert decision in session.prompt("Which database do we use for orders?")


def test_a_transcript_that_cannot_be_read_does_not_cost_the_next_briefing(claude, cli, vault):
    dead = claude()
    dead.event("SessionStart")
    dead.transcript.write_bytes(b"PK\x03\x04 not an archive")
    dead.host.kill()
    result = cli("hooks", "run", "claude-code", "SessionStart", stdin='{"session_id": "two"}')
    assert "ended without sleep" in result.out and dead.transcript.name in result.err
    assert cli("hooks", "run", "claude-code", "SessionStart", stdin='{"session_id": "three"}').err == ""


def test_a_record_that_came_with_the_vault_makes_us_read_nothing(claude, cli, vault, tmp_path):
    dead = claude()
    dead.event("SessionStart")
    dead.said("We decided to close orders at 4 pm.")
    dead.host.kill()
    copy = shutil.copytree(vault.root, tmp_path / "copy", ignore=shutil.ignore_patterns("cache"))
    result = cli("hooks", "run", "claude-code", "SessionStart", "--vault", copy, stdin='{"session_id": "two"}')
    assert "# Wake" in result.out and "4 pm" not in result.out and not (copy / "ledger/raw").exists()


def test_a_hook_that_cannot_get_the_lock_ends_at_its_deadline(vault, store):
    program = "from clawvault import wire; wire._OTHER_HOOK_SECONDS = 0.5;from clawvault.__main__ import main; main()"
    with store.files.lock():
        done = subprocess.run(
            [sys.executable, "-c", program, "hooks", "run", "claude-code", "PreCompact", "--vault", vault.root],
            input=PROMPT,
            capture_output=True,
            text=True,
            check=False,
        )
    assert (done.returncode, done.stdout) == (0, "")
    assert "passed its deadline of 0.5 s" in hook_findings(vault)[0].message


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no resident process")
def test_the_resident_process_keeps_its_records_after_it_has_answered(vault, call, decision):  # noqa: F811
    first, second = (call("hooks", "run", "claude-code", "UserPromptSubmit", stdin=PROMPT.encode()) for _ in range(2))
    assert decision in first[1] and second == (0, "", "")
    assert control.status(vault.root).calls == 2
    assert [firing.event for firing in journal.firings(vault._store.files)] == ["UserPromptSubmit"]
