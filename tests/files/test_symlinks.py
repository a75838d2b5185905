import errno
import os
import sys

import pytest

from clawvault import Vault
from clawvault.daemon.inotify import Watcher
from clawvault.files import links

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")

NAMES = ("facts", "ledger", "MEMORY.md")


def link_all(vault, write, place):
    write("facts/flour.md", "Flour comes on Monday.\n")
    write("MEMORY.md", "The boiler is serviced in May.\n")
    (vault.root / "ledger").mkdir(exist_ok=True)
    place.mkdir()
    for name in NAMES:
        (vault.root / name).rename(place / name)
        (vault.root / name).symlink_to(place / name)
    return place


@pytest.fixture
def outside(vault, write, tmp_path):
    return link_all(vault, write, tmp_path / "elsewhere")


def findings(vault):
    return {each.path: each.level for each in vault.doctor() if each.check == "symlink"}


def check_daily_use(vault, cli, place, tmp_path):
    (tmp_path / "chat.txt").write_text("User: We decided to use Postgres for the orders.\n")
    cli("observe", "--compress", tmp_path / "chat.txt")
    cli("reflect")
    cli("remember", "fact", "Rye", "--content", "Rye comes on Friday.")
    assert "Postgres" in (place / "MEMORY.md").read_text() and (place / "facts/rye.md").exists()
    assert list((place / "ledger/observations").rglob("*.md"))
    assert [hit.path for hit in vault.search("flour").hits] == ["facts/flour.md"]
    assert "serviced in May" in cli("context", "when is the boiler serviced?").out
    assert vault.get(str(place / "facts/rye.md")).id == "facts/rye"
    cli("forget", "facts/rye")
    cli("restore", "facts/rye")
    assert all((vault.root / name).is_symlink() for name in NAMES) and findings(vault) == {}


def test_links_within_the_vault_just_work(vault, write, cli, tmp_path):
    check_daily_use(vault, cli, link_all(vault, write, vault.root / "kept"), tmp_path)


def test_links_out_of_the_vault_work_once_followed(vault, cli, outside, tmp_path):
    for name in NAMES:
        cli("follow", name)
    check_daily_use(vault, cli, outside, tmp_path)
    vault.sync.mirror(tmp_path / "copy")
    assert (tmp_path / "copy/facts/flour.md").read_text() == "Flour comes on Monday.\n"


def test_until_then_nothing_is_opened_and_every_command_says_so(vault, cli, outside):
    assert findings(vault) == dict.fromkeys(NAMES, "error")
    assert 'vault follow "ledger"' in cli("search", "flour boiler", code=1).err
    cli("follow", "ledger")
    found = cli("search", "flour boiler")
    assert "Monday" not in found.out and "May" not in found.out
    assert 'vault follow "facts"' in found.err
    assert 'vault follow "facts"' in cli("remember", "fact", "Rye", code=1).err
    assert os.listdir(outside / "facts") == ["flour.md"]


def test_consent_is_for_one_link_of_one_vault_to_one_place(vault, cli, outside, tmp_path):
    cli("follow", "facts")
    (outside / "facts/further.md").symlink_to(outside / "MEMORY.md")
    assert [note.id for note in vault.notes.list()] == ["facts/flour"]
    assert findings(vault)["facts/further.md"] == "warning"
    with Vault.init(tmp_path / "other") as other:
        (other.root / "facts").rmdir()
        (other.root / "facts").symlink_to(outside / "facts")
        assert other.notes.list() == []
    (vault.root / "facts").unlink()
    (vault.root / "facts").symlink_to(outside)
    assert vault.notes.list() == []


def test_another_link_to_the_vaults_own_notes_finds_them_once(vault, write):
    write("work/plan.md", "Plan")
    write(".env", "TOKEN=1")
    (vault.root / "job").symlink_to("work")
    (vault.root / "MEMORY.md").symlink_to(".env")
    assert vault.notes.store("job", "Next").id == "work/next"
    assert sorted(note.id for note in vault.notes.list()) == ["work/next", "work/plan"]
    assert findings(vault) == {"job": "info", "MEMORY.md": "warning"}


def test_the_resident_process_sees_edits_behind_a_link(vault, store, outside):
    watcher = Watcher(vault.root)
    store.index.feed = watcher.changes
    assert vault.notes.list() == []
    vault.notes.follow_link("facts")
    assert vault.get("flour").content == "Flour comes on Monday.\n"
    (outside / "facts/flour.md").write_text("Tuesday")
    assert vault.get("flour").content == "Tuesday"
    vault.notes.unfollow_link("facts")
    assert vault.notes.list() == []
    watcher.close()


def test_a_note_on_another_disk_can_be_moved(vault, outside, monkeypatch):
    def on_one_disk(rename):
        def checked(source, place):
            if (str(outside) in str(source)) != (str(outside) in str(place)):
                raise OSError(errno.EXDEV, "Invalid cross-device link")
            rename(source, place)

        return checked

    vault.notes.follow_link("facts")
    monkeypatch.setattr(os, "replace", on_one_disk(os.replace))
    monkeypatch.setattr(os, "rename", on_one_disk(os.rename))
    vault._store.files.move("facts/flour.md", "inbox/flour.md")
    assert os.listdir(outside / "facts") == []
    assert vault.get("inbox/flour").content == "Flour comes on Monday.\n"


def test_the_resident_process_sees_an_edit_through_a_hard_link(vault, store, write, tmp_path):
    (tmp_path / "twin.md").hardlink_to(write("flour.md", "Monday"))
    watcher = Watcher(vault.root)
    store.index.feed = watcher.changes
    for day in ("Tuesday", "Wednesday", "Friday"):
        (tmp_path / "twin.md").write_text(day)
        assert vault.get("flour").content == day
    watcher.close()


def test_a_new_link_is_seen_in_a_folder_that_had_long_been_unchanged(vault, monkeypatch):
    monkeypatch.setattr(links, "_SETTLED_SECONDS", 0)
    (vault.root / "Archive").mkdir()
    os.utime(vault.root, (1, 1))
    assert links.followed(vault.root) == {}
    (vault.root / "daily").symlink_to("Archive")
    assert links.followed(vault.root) == {"daily": vault.root / "Archive"}
