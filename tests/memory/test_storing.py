from datetime import date

import pytest

from clawvault import Conflict, InvalidInput, NotFound, Vault


def test_remember_writes_the_originals_format(vault, now):
    with Vault(vault.root, now=now) as timed:
        timed.settings.set("timezone", "UTC")
        note = timed.remember("relationship", "Felix Aydin", "Head baker.").note
    expected = "---\ntitle: Felix Aydin\ndate: '2027-01-05'\nmemoryType: relationship\n---\nHead baker.\n"
    assert (vault.root / "people/felix-aydin.md").read_text() == expected
    assert (note.type, note.date) == ("person", date(2027, 1, 5))


@pytest.mark.parametrize(
    ("title", "id"),
    [
        ("CI/CD: on or off?", "decisions/ci-cd-on-or-off"),
        ("../up", "decisions/up"),
        ("CON", "decisions/con-note"),
        ("C# notes", "decisions/c-notes"),
    ],
)
def test_case_13_any_title_makes_one_portable_file(vault, store, title, id):
    assert vault.remember("decision", title).note.id == id
    assert vault.get(id).frontmatter["title"] == title
    assert store.fresh().links.resolve(id) == id + ".md"


def test_the_same_thing_twice_is_one_note_and_a_namesake_is_another(vault):
    first = vault.remember("fact", "Oven", "Holds 96 loaves.")
    again = vault.remember("Fact", "oven", "Holds  96 loaves.\r\n", tags=["Kit"])
    other = vault.remember("fact", "Oven", "Is cleaned on Mondays.")
    assert (again.created, again.note.id, again.note.tags) == (False, first.note.id, ("kit",))
    assert (other.note.id, [note.id for note in other.similar]) == ("facts/oven-2", ["facts/oven"])


def test_more_about_a_known_person_does_not_make_two_of_them(vault):
    first = vault.remember("relationship", "Greta Olsen", "Owns the bakery.").note
    more = vault.remember("relationship", "greta olsen", "Has a dog.")
    assert (more.note.id, more.similar) == ("people/greta-olsen/greta-olsen-has-a-dog", ())
    for content, id in (("Has a dog.", more.note.id), ("Owns the bakery.", first.id), ("", first.id)):
        again = vault.remember("relationship", "Greta Olsen", content)
        assert (again.created, again.note.id) == (False, id)
    cat = vault.remember("relationship", "Greta Olsen", "Has a cat now.", supersedes=more.note.id).note
    assert vault.get("Greta Olsen").content == first.content
    assert [note.id for note in vault.graph.entities()] == [first.id]
    assert cat.id in [mention.note.id for mention in vault.graph.entity("greta").mentions]
    assert vault.remember("relationship", "Greta Olsen", "Retired.", supersedes=first.id).note.id == f"{first.id}-2"


def test_a_person_whose_note_has_no_title_is_known_by_its_file_name(vault, write):
    write("people/bo-ek.md", "A friend.\n")
    assert vault.remember("relationship", "Bo Ek").note.id == "people/bo-ek"
    assert vault.remember("relationship", "Bo Ek", "Sails.").note.id == "people/bo-ek/bo-ek-sails"


def test_more_about_a_project_is_its_activity(vault):
    vault.projects.add("Roof")
    more = vault.remember("project", "Roof", "The slates came.").note
    assert vault.projects.report("Roof").activity == (more.path,)
    assert [project.slug for project in vault.projects.list()] == ["roof"]


def test_tags_given_as_text_are_not_split_into_letters(vault):
    assert vault.remember("fact", "Oven", tags="kit, #Shop").note.tags == ("kit", "shop")
    assert vault.notes.store("research", "Ovens", tags="kit").tags == ("kit",)


def test_a_list_marks_what_no_longer_holds(cli, vault):
    vault.remember("fact", "New", supersedes=vault.remember("fact", "Old").note.id)
    vault.remember("fact", "Past", expires="2020-01-01")
    titles = [line.split("  ")[-1] for line in cli("list", "facts").out.splitlines()[1:]]
    assert titles == ["New", "Old (superseded)", "Past (expired)"]


def test_remember_points_out_a_close_note(cli, model):
    cli("remember", "preference", "Felix likes tea", "--content", "Felix drinks green tea in the morning.")
    cli("remember", "fact", "Van", "--content", "The delivery van is leased until March.")
    said = cli("remember", "preference", "Morning drink", "--content", "In the morning Felix prefers green tea.").out
    assert "--supersedes preferences/felix-likes-tea" in said
    assert "facts/van" not in said


def test_a_superseded_note_is_kept_linked_and_out_of_recall(vault, now):
    with Vault(vault.root, now=now) as timed:
        old = timed.remember("decision", "Cut-off", "Orders close at noon.").note
        now.advance(days=10)
        result = timed.remember("decision", "Cut-off", "Orders close at four.", supersedes=old.id)
        assert result.note.frontmatter["supersedes"] == "[[decisions/cut-off]]"
        assert result.superseded.frontmatter["superseded_by"] == "[[decisions/cut-off-2]]"
        current, then = (str(timed.context("when do orders close?", as_of=day)) for day in (None, "2027-01-08"))
        assert ("four" in current, "noon" in current, "four" in then, "noon" in then) == (True, False, False, True)
        with pytest.raises(Conflict, match="already superseded"):
            timed.remember("decision", "Cut-off", "Orders close at six.", supersedes=old.id)
        back = timed.remember("decision", "Cut-off", "Orders close at noon.", supersedes=result.note.id)
        assert back.created
        assert "noon" in str(timed.context("when do orders close?"))


def test_an_expired_note_drops_out_of_recall(vault, now):
    with Vault(vault.root, now=now) as timed:
        timed.remember("fact", "Door code", "The door code is 4471.", expires="in 2 hours")
        assert "4471" in str(timed.context("door code"))
        now.advance(hours=3)
        assert "4471" not in str(timed.context("door code"))


def test_forget_and_restore_lose_nothing(vault, write):
    file = write("facts/code.md", "\ufeffThe door code is 4471.\r\n")
    vault.forget("code")
    assert "4471" not in str(vault.context("door code"))
    write("facts/code.md", "Another note.")
    assert vault.restore("facts/code").path == "facts/code-2.md"
    assert file.with_name("code-2.md").read_bytes() == "\ufeffThe door code is 4471.\r\n".encode()
    with pytest.raises(NotFound):
        vault.restore("facts/code")


def test_purge_leaves_no_trace(vault, model):
    vault.remember("fact", "Keep", "An ordinary note.")
    vault.remember("fact", "Quokkazebra", "The safe opens with xylophonic.")
    vault.embed()
    vault.reindex()
    vault.cypher.query("MATCH (n) RETURN count(n) AS notes")
    vault.notes.patch("quokkazebra", content="Now xylophonic twice.")
    assert not vault.forget("quokkazebra", purge=True).in_git_history
    for file in filter(lambda file: file.is_file(), vault.root.rglob("*")):
        assert b"xylophon" not in file.read_bytes() and b"uokkazebr" not in file.read_bytes(), file
    assert "ordinary" in str(vault.context("ordinary note"))


def test_store_replaces_only_when_told_and_keeps_the_old_text(vault):
    vault.notes.store("research", "Printers", "old")
    with pytest.raises(Conflict, match="--overwrite"):
        vault.notes.store("research", "Printers", "new")
    assert vault.notes.store("research", "Printers", "new", overwrite=True).content == "new\n"
    assert vault.restore("research/printers").content == "old\n"


def test_a_stored_file_with_its_own_header_gets_one_header(cli, vault, tmp_path):
    (tmp_path / "in.md").write_bytes("\ufeff---\r\ntags: [kit]\r\n---\r\nText\r\n".encode())
    cli("store", "-c", "research", "-t", "Printers", "-f", tmp_path / "in.md")
    assert (vault.get("printers").content, vault.get("printers").tags) == ("Text\n", ("kit",))


@pytest.mark.parametrize(
    ("edit", "body"),
    [
        ({"append": "- b", "section": "log"}, "## Log\n- a\n- b\n\n## Next\na\n"),
        ({"append": "end"}, "## Log\n- a\n\n## Next\na\nend\n"),
        ({"replace": "a", "replacement": "z", "section": "## Next"}, "## Log\n- a\n\n## Next\nz\n"),
        ({"content": "- new", "section": "Log"}, "## Log\n- new\n\n## Next\na\n"),
    ],
)
def test_patch_changes_only_its_part(vault, write, edit, body):
    file = write("n.md", "---\na:   1 # keep\n---\n## Log\n- a\n\n## Next\na\n")
    vault.notes.patch("n", **edit)
    assert file.read_text() == "---\na:   1 # keep\n---\n" + body


def test_patch_names_what_it_cannot_find(vault, write):
    write("n.md", "## Log\n")
    with pytest.raises(InvalidInput, match="Its headings are: Log"):
        vault.notes.patch("n", append="x", section="Plan")
    with pytest.raises(InvalidInput, match="does not contain"):
        vault.notes.patch("n", replace="x", replacement="y")
