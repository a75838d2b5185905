"""`forget` while a turn is under way, and what only the hooks' log holds."""

import json
from datetime import UTC, datetime

import pytest

from clawvault import Vault
from tests.hooked import holding

DECISION = "We decided to sell walnut bread."
BOTH_WAYS = pytest.mark.parametrize("what", [["--matching", "Walnut"], ["--session", "one"]])


def say(session, text, role="user"):
    if role == "user":
        session.event("UserPromptSubmit", prompt=text)
    session.said(text, role, timestamp=datetime.now(UTC).isoformat())


def stored(vault):
    return " ".join(turn.text for turn in vault.ledger.turns())


@BOTH_WAYS
def test_forgetting_reaches_the_log(cli, claude, what):
    session = claude()
    session.prompt(DECISION)
    session.event("Stop")
    assert "walnut" in cli("hooks", "log").out
    cli("forget", *what, "--yes")
    assert "walnut" not in cli("hooks", "log", "--full").out


@BOTH_WAYS
def test_a_turn_under_way_is_forgotten_with_its_reply_and_can_be_restored(cli, claude, vault, what):
    say(session := claude(), f"{'The ovens are hot. ' * 20}{DECISION}")
    name = cli("forget", *what, "--yes", "--json").json["id"]
    say(session, "Noted, walnut bread it is.", "assistant")
    say(session, "Now the prices.")
    say(session, "Rye costs four euros.", "assistant")
    session.event("Stop")
    assert "walnut" not in stored(vault) and "Now the prices. Rye costs four euros." in stored(vault)
    cli("restore", name)
    assert DECISION in stored(vault)


def test_the_list_before_the_question_has_the_turn_under_way(cli, claude):
    say(claude(), f"{'The ovens are hot. ' * 20}{DECISION}")
    asked = cli("forget", "--matching", "walnut", code=1)
    assert DECISION in asked.out and "--yes" in asked.err


@BOTH_WAYS
def test_a_prompt_that_only_the_log_holds(cli, claude, vault, what):
    claude().event("UserPromptSubmit", prompt=DECISION)
    assert f"told.jsonl:1 {DECISION}" in cli("forget", *what, "--dry-run").out
    cli("forget", *what, "--yes")
    assert "walnut" not in cli("hooks", "log", "--full").out


def test_a_line_that_the_agent_was_told_of_a_note_since_deleted(cli, claude, vault):
    (note := vault.root / "key.md").write_text("The spare key to the bakery is under the zebrawood pot.\n")
    assert "zebrawood" in claude().event("UserPromptSubmit", prompt="Where is the spare key to the bakery?")
    note.unlink()
    cli("forget", "--matching", "zebrawood", "--yes")
    assert "zebrawood" not in cli("hooks", "log", "--full").out


@pytest.mark.parametrize("damage", [{"prompt": None}, {"session": []}, {"host": 5}])
def test_a_damaged_line_of_the_log_stops_nothing(cli, claude, vault, damage):
    claude().event("UserPromptSubmit", prompt=DECISION)
    log = vault.root / ".clawvault/cache/told.jsonl"
    log.write_text(json.dumps(json.loads(log.read_text()) | damage) + "\n" + log.read_text())
    assert len(cli("hooks", "log", "--json").json) == 1
    for what in (["--matching", "walnut"], ["--session", "one"]):
        assert "told.jsonl:2" in cli("forget", *what, "--dry-run").out


@pytest.mark.parametrize("what", [["--session", "one"], ["--project", "bakery"]])
def test_a_purge_reaches_what_the_same_request_put_in_the_trash(cli, claude, vault, what):
    cli("project", "add", "bakery")
    say(session := claude(), DECISION)
    with Vault(vault.root, project="bakery") as bakery:
        bakery.ledger.observe(session.transcript)
    cli("forget", *what, "--yes")
    assert holding(vault.root, "walnut")
    cli("forget", *what, "--yes", "--purge")
    assert holding(vault.root, "walnut") == []
