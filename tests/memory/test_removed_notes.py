"""What a note that is gone leaves behind: its name, its links and its earlier versions."""

import pytest


def retired(store):
    return store.fresh().notes.retired()


@pytest.fixture
def versions(vault):
    """Three versions of one fact, each superseding the one before."""
    last = None
    for name in ("One", "Two", "Three"):
        last = vault.remember("fact", name, f"The code is {name}.", supersedes=last).note.id


@pytest.mark.parametrize("how", ["forget", "by hand"])
@pytest.mark.parametrize("name", ["one", "three"])
def test_a_new_note_does_not_take_a_removed_ones_place_in_a_succession(vault, store, versions, how, name):
    if how == "by hand":
        (vault.root / f"facts/{name}.md").unlink()
    else:
        vault.forget(f"facts/{name}")
    before = retired(store)
    assert vault.remember("fact", name, "Something else.").note.id == f"facts/{name}-2"
    assert not vault.remember("fact", name, "Something else.").created
    assert vault.notes.store("facts", name, "Yet another.").id == f"facts/{name}-3"
    assert retired(store) == before


def test_a_forgotten_note_comes_back_under_its_own_name(vault):
    vault.forget(vault.notes.capture("Call the mill").id)
    assert vault.notes.capture("Call the mill").id == "inbox/call-the-mill-2"
    assert vault.restore("inbox/call-the-mill").id == "inbox/call-the-mill"


@pytest.mark.parametrize("purge", [False, True])
def test_forgetting_a_middle_version_does_not_revive_the_first(vault, store, versions, purge):
    assert vault.forget("facts/two", purge=purge).current_again == ()
    assert retired(store) == {"facts/one.md": "facts/three.md"}


def test_forgetting_the_last_version_says_which_holds_again(cli, versions):
    assert "Current again, since it had replaced them: facts/two\n" in cli("forget", "facts/three").out


@pytest.mark.parametrize("forgotten_first", [False, True])
@pytest.mark.parametrize("place", range(3))
def test_a_purge_leaves_no_title_in_the_other_versions(vault, store, place, forgotten_first):
    titles = ["Door code was reset", "Door code is at the desk"]
    titles.insert(place, "Door code is zqx4471")
    last = None
    for title in titles:
        last = vault.remember("fact", title, supersedes=last).note.id
    if forgotten_first:
        vault.forget("door-code-is-zqx4471")
    assert vault.forget("door-code-is-zqx4471", purge=True).linked_from == ()
    assert [file for file in vault.root.rglob("*") if file.is_file() and b"zqx4471" in file.read_bytes()] == []
    assert retired(store) == {"facts/door-code-was-reset.md": "facts/door-code-is-at-the-desk.md"}
    assert vault.obsidian.broken_links() == []


def test_a_purge_finds_the_versions_from_before_a_move(vault):
    vault.remember("fact", "Gate", "The code is zqx4471.")
    vault.notes.patch("gate", content="Ask at the desk.")
    vault.obsidian.move("gate", "portal")
    vault.forget("portal", purge=True)
    assert [file for file in vault.root.rglob("*") if file.is_file() and b"zqx4471" in file.read_bytes()] == []


def test_a_purge_meant_for_the_trash_spares_a_living_namesake(cli, vault, write):
    vault.forget(vault.remember("fact", "Gate", "Old.").note.id)
    living = write("old/facts/gate.md", "Keep me.")
    assert "facts/gate in the trash" in cli("forget", "gate", "--purge", code=1).err
    cli("forget", "facts/gate", "--purge")
    assert living.exists() and vault.notes.forgotten() == []


def test_the_same_expired_memory_twice_is_one_note(cli, vault):
    cli("remember", "fact", "Closed", "--expires", "2001-01-01")
    again = cli("remember", "fact", "Closed", "--expires", "2001-01-01").out
    assert again == "Already remembered: facts/closed\nIt is left out of recall after 2001-01-01.\n"
    assert vault.remember("fact", "Closed").created


def test_a_broken_header_still_expires_and_supersedes(store, write):
    write("facts/old.md", "Old.")
    write("facts/new.md", '---\ntitle: a: b\nsupersedes: "[[old]]"\n---\nNew.')
    write("facts/brief.md", "---\ntitle: a: b\nexpires: 2001-01-01\n---\nBrief.")
    assert retired(store) == {"facts/old.md": "facts/new.md", "facts/brief.md": None}


def test_no_note_is_put_where_the_scan_would_miss_it(cli, vault, write):
    write(".clawvaultignore", "drafts/\n")
    note = write("inbox/note.md", "Text.")
    for folder in ("node_modules", "drafts"):
        assert f"skips {folder}" in cli("store", "-c", folder, "-t", "A", "--content", "B", code=1).err
        assert f"skips {folder}" in cli("move", "note", f"{folder}/", code=1).err
    assert note.exists()


@pytest.mark.parametrize("purge", [False, True])
def test_a_daily_summary_forgets_too(vault, write, purge):
    write("memories/gate.md", "The code is 4471.")
    write("memories/oven.md", "It takes 96 loaves.")
    kept = "---\ntype: daily_summary\n---\n## Fact\n- It takes 96 loaves. [[memories/oven|source]]\n"
    summary = write("summaries/default_2027-01-05.md", kept + "- The code is 4471. [[memories/gate|source]]\n")
    assert vault.forget("memories/gate", purge=purge).linked_from == ()
    assert summary.read_text() == kept
