import pytest

from clawvault.files.history import commit_vault

BODY = "Orders close at {}.\n\nThe oven needs the list the evening before.\nFelix prints it.\n"


@pytest.mark.git
def test_edits_a_rename_and_uncommitted_work_newest_first(vault, write, git, cli):
    git(vault.root, "init")
    write("facts/cutoff.md", BODY.format("noon"))
    assert [each.commit for each in vault.sync.history("cutoff").revisions] == [None]
    commit_vault(vault.root, "First")
    (vault.root / "facts/cutoff.md").rename(vault.root / "facts/é close.md")
    commit_vault(vault.root, "Rename")
    write("facts/é close.md", BODY.format("4 pm"))
    commit_vault(vault.root, "Later")
    write("facts/é close.md", BODY.format("5 pm"))
    revisions = cli("history", "é close", "--json").json["revisions"]
    assert [each["message"] for each in revisions] == ["Not committed yet", "Later", "Rename", "First"]
    assert revisions[-1]["path"] == "facts/cutoff.md"
    shown = cli("history", "é close", "-n", "2").out
    assert "-Orders close at noon.\n+Orders close at 4 pm." in shown and "Rename" not in shown


@pytest.mark.git
def test_a_deleted_note_has_a_history_and_a_lookalike_has_its_own(vault, write, git, cli):
    git(vault.root, "init")
    write("facts/a.md", BODY.format("noon"))
    commit_vault(vault.root, "A")
    write("facts/b.md", BODY.format("one"))
    commit_vault(vault.root, "B")
    (vault.root / "facts/a.md").unlink()
    commit_vault(vault.root, "Gone")
    assert [each.message for each in vault.sync.history("facts/a").revisions] == ["Gone", "A"]
    assert [each.message for each in vault.sync.history("facts/b").revisions] == ["B"]
    assert "no note" in cli("history", "facts/never", code=1).err


def test_supersession_shows_without_git(vault, cli):
    vault.remember("decision", "Noon", "Close at noon.")
    vault.remember("decision", "Four", "Close at four.", supersedes="noon")
    vault.remember("decision", "Five", "Close at five.", supersedes="four")
    assert vault.sync.history("noon").superseded_by == ["decisions/four", "decisions/five"]
    shown = cli("history", "five").out
    assert "Supersedes decisions/four, which superseded decisions/noon" in shown and "git init" in shown
