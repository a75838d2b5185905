"""Nothing that is said in an excluded folder is kept, by any road."""

import json

import pytest

from clawvault.hosts.host import load
from tests.hooked import holding, repository

SECRET = "We decided to sell Acme to Globex."


def lines(file, records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    return file


def old_rollout(name, told, said):
    def message(text):
        return {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}

    header = {"id": name, "timestamp": "2026-03-03T10:00:00Z", "instructions": None}
    context = [message(f"<environment_context>\n  {told}\n</environment_context>")] if told else []
    return lines(load("codex").home() / f"sessions/rollout-{name}.jsonl", [header, *context, message(said)])


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_session_that_moves_into_one_keeps_only_what_came_before(cli, claude, vault, tmp_path, is_killed):
    bakery, session = repository(tmp_path / "bakery"), claude()
    cli("hooks", "exclude", bakery / "private")
    session.event("SessionStart", cwd=str(bakery))
    said = [(bakery, "We decided to close orders at 4 pm."), (bakery / "private", SECRET)]
    records = (
        {"type": "user", "sessionId": "one", "cwd": str(folder), "message": {"role": "user", "content": text}}
        for folder, text in said
    )
    lines(session.transcript, records)
    if not is_killed:
        session.event("SessionEnd", cwd=str(bakery / "private"))
    session.host.kill()

    briefing = claude("two").event("SessionStart", cwd=str(bakery))
    assert "4 pm" in briefing and ("Recovery" in briefing) == is_killed
    assert holding(vault.root, "Globex") == []


def test_a_session_that_never_left_one_leaves_no_trace(cli, claude, vault, tmp_path):
    acme, session = repository(tmp_path / "acme"), claude("acme-chat")
    cli("hooks", "exclude", acme)
    session.said(SECRET)
    for event in ("SessionStart", "Stop", "SessionEnd"):
        assert session.event(event, cwd=str(acme)) == ""
    assert holding(vault.root, "acme") == []


def test_an_editor_with_one_open_among_others_is_not_recorded(cli, vault, tmp_path):
    roots = [str(repository(tmp_path / name)) for name in ("web", "acme")]
    cli("hooks", "exclude", roots[1])
    said = {"role": "user", "message": {"content": [{"type": "text", "text": f"<user_query>{SECRET}</user_query>"}]}}
    event = {"conversation_id": "c", "transcript_path": str(lines(tmp_path / "c.jsonl", [said]))}
    cli("hooks", "run", "cursor", "stop", stdin=json.dumps(event | {"workspace_roots": roots}))
    assert holding(vault.root, "Globex") == []
    cli("hooks", "run", "cursor", "stop", stdin=json.dumps(event | {"workspace_roots": roots[:1]}))
    assert holding(vault.root, "Globex")


@pytest.mark.parametrize("told", ["<cwd>{}</cwd>", "Current working directory: {}"])
def test_the_import_finds_the_folder_of_an_older_codex_session(cli, vault, tmp_path, monkeypatch, told):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    acme, web = (repository(tmp_path / name) for name in ("acme", "web"))
    old_rollout("a", told.format(acme), SECRET)
    old_rollout("b", told.format(web), "We decided to close orders at 4 pm.")
    old_rollout("c", "", "We decided to sell the van.")
    cli("hooks", "exclude", acme)
    installed = cli("hooks", "install", "--yes")
    assert f"is left out: {acme}" in installed.out and "1 of codex's sessions is not known" in installed.err
    assert [(turn.project, turn.text) for turn in vault.ledger.turns()] == [
        ("web", "We decided to close orders at 4 pm.")
    ]


def test_a_session_of_unknown_folder_is_replayed_only_while_nothing_is_excluded(cli, vault, tmp_path):
    old_rollout("a", "", SECRET)
    cli("hooks", "exclude", tmp_path / "acme")
    assert "folder is not known" in cli("replay", "--source", "codex").out
    assert holding(vault.root, "Globex") == []
    cli("hooks", "exclude", tmp_path / "acme", "--remove")
    cli("replay", "--source", "codex")
    assert holding(vault.root, "Globex")


def test_a_folder_can_be_excluded_before_there_is_a_vault(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAWVAULT_PATH", raising=False)
    monkeypatch.setattr("clawvault.hosts.first_run._NEW_VAULT", str(tmp_path / "new"))
    cli("hooks", "exclude", tmp_path / "acme")
    assert "Made a vault" in cli("hooks", "install", "codex").out
    assert cli("config", "get", "hooks.exclude", "--json").out.count("acme") == 1
