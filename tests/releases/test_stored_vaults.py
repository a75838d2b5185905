"""What a release stored opens in every later one. Each JSON file here holds the files of a vault that one wrote."""

import json
from pathlib import Path

import pytest

from clawvault.brain import connect
from tests.hooked import repository

TALK = "User: We decided to close orders at 4 pm.\nUser: I prefer short updates in the morning.\n"
READS = [
    (["context", "which database, SQLite?"], "Two shops write at once."),
    (["recover"], "the cake list"),
    (["recap"], "price the cakes"),
    (["blocked"], "mend-roof"),
    (["task", "transitions", "mend-roof"], "open -> in-progress"),
    (["project", "tasks", "online-orders"], "Fix roof"),
    (["backlog", "list"], "Gift cards"),
    (["route", "list"], "research"),
    (["skills", "show", "knead"], "Fold it."),
    (["inject", "when do orders close?"], "at 4 pm"),
    (["query", "MATCH ()-[r:WORKS_WITH]->() RETURN r.weight"], "0.5"),
    (["query", "MATCH (s:Soul) RETURN s.content"], "Be brief."),
    (["doctor"], "No problems found"),
]


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.json")), ids=lambda file: file.stem)
def stored(request, write):
    files = json.loads(request.param.read_bytes())
    for path, text in files.items():
        write(path, text)
    return files


def test_it_answers_and_keeps_every_byte(stored, vault, cli):
    for command, answer in READS:
        assert answer in cli(*command).out, command
    assert {path: (vault.root / path).read_bytes().decode() for path in stored} == stored


def test_work_goes_on_where_it_stopped(stored, cli):
    assert cli("observe", "--json", stdin=TALK).json["already_seen"] == 2
    assert "0 added, 0 removed" in cli("rebuild").out
    assert "Nothing was imported" in cli("kanban", "import").out
    cli("restore", "facts/old-price")
    assert "Three coins." in cli("get", "facts/old-price").out
    assert "paint-the-door" in cli("task", "done", "mend-roof").out


def test_a_memory_keeps_its_key(stored, vault, model):
    with connect(path=vault.root) as brain:
        assert brain.store("The mill delivers on Tuesdays.")["_key"] == "e4cc6631e4c176ec"
        assert brain.get("e4cc6631e4c176ec")["created_at"].startswith("2026-12-25")


@pytest.mark.parametrize("stored", [Path(__file__).with_name("5.0.0.json")], ids=["5.0.0"], indirect=True)
def test_projects_session_notes_and_corrections_and_tombstones_still_hold(stored, vault, cli, tmp_path):
    vault.work_in(repository(tmp_path / "clone", "https://example.org/bakery/tills"))
    assert "thermal paper" in str(vault.wake(peek=True)) and "flushed" in str(
        vault.context("Why was the last line dropped?")
    )
    corrected = str(vault.context("Why does the cash drawer open twice?"))
    assert "spring is worn" in corrected and "pulse" not in corrected
    vault.work_in(repository(tmp_path / "other"))
    assert "thermal paper" not in str(vault.wake(peek=True)) and "at 4 pm" in str(
        vault.context("When do orders close?")
    )
    cli("rebuild")
    assert "flour sacks" not in cli("context", "Where is the spare key?").out
    cli("restore", next(each.path for each in vault.trash() if "/" not in each.path))
    assert "flour sacks" in cli("context", "Where is the spare key?").out
