import pytest

from clawvault.errors import Conflict, Unavailable
from clawvault.files.write import Files


@pytest.fixture
def roof(write):
    write("projects/roof.md", "# Roof\n\n[plan](./roof/plan.md) ![[projects/roof/tiles.png]]\n")
    write("projects/roof/plan.md", "[[../roof]] [[./tiles.png]]\n")
    write("projects/roof/tiles.png", b"\x89")
    write("projects/roof/.hidden", "Mine.")
    write("map.canvas", '{"nodes": [{"file": "projects/roof/plan.md"}]}')
    return write("inbox/note.md", "[[roof]] [[projects/roof/plan]] [[plan]]\r\n")


def contents(vault):
    files = (file for file in vault.root.rglob("*") if file.is_file() and ".clawvault" not in file.parts)
    return {file.relative_to(vault.root).as_posix(): file.read_bytes() for file in files}


def test_a_projects_folder_goes_with_it(cli, vault, roof):
    before = contents(vault)
    planned = cli("move", "projects/roof", "attic", "--dry-run", "--json").json
    assert contents(vault) == before
    assert cli("move", "projects/roof", "attic", "--json").json == planned
    after = contents(vault)
    assert planned["folder"] == "projects/attic" and not (vault.root / "projects/roof").exists()
    assert after["inbox/note.md"] == b"[[attic]] [[projects/attic/plan]] [[plan]]\r\n"
    assert after["projects/attic/plan.md"] == b"[[../attic]] [[./tiles.png]]\n"
    assert after["projects/attic/.hidden"] == b"Mine." and b"projects/attic/plan.md" in after["map.canvas"]
    assert vault.obsidian.broken_links() == []
    assert vault.projects.report("attic").activity == ("projects/attic/plan.md",)


def test_a_project_can_move_into_its_own_folder(vault, roof):
    assert vault.obsidian.move("projects/roof", "projects/roof/").folder is None
    assert vault.obsidian.broken_links() == []


def test_a_folder_in_the_way_stops_the_move(vault, roof, write):
    write("projects/attic/other.md", "Other.")
    before = contents(vault)
    with pytest.raises(Conflict, match="cannot follow"):
        vault.obsidian.move("projects/roof", "projects/attic.md")
    assert contents(vault) == before


def fail_to_rename(monkeypatch, path, error):
    rename = Files.move

    def move(files, source, target):
        if source == path:
            raise error
        rename(files, source, target)

    monkeypatch.setattr(Files, "move", move)


def test_a_refused_rename_changes_nothing(vault, roof, monkeypatch):
    before = contents(vault)
    fail_to_rename(monkeypatch, "projects/roof.md", Unavailable("Read-only."))
    with pytest.raises(Unavailable):
        vault.obsidian.move("projects/roof", "attic")
    assert contents(vault) == before


@pytest.mark.parametrize("stopped_at", ["projects/roof", "projects/roof.md"])
def test_an_interrupted_move_is_finished_by_the_same_command(vault, store, roof, write, stopped_at):
    write("research/older/attic.md", "A namesake.")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        fail_to_rename(patch, stopped_at, KeyboardInterrupt())
        vault.obsidian.move("projects/roof", "attic")
    vault.obsidian.move("projects/roof", "attic")
    assert vault.obsidian.broken_links() == []
    assert store.index.links.out_of("inbox/note.md")[0].target == "projects/attic.md"
