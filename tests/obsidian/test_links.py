import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawvault.errors import VaultError

INES = "[[people/ines|Ines Valdor]]"


@pytest.fixture
def known(write):
    write("people/ines.md", "---\ntitle: Ines Valdor\naliases: [Ines]\n---\nInes Valdor runs the port.\n")
    write("people/will.md", "# Will\n")
    write("people/wang.md", "# 王明\n")
    write("people/pat-a.md", "# Pat\n")
    write("people/pat-b.md", "# Pat\n")
    write("projects/harbor.md", "# Harbor\n")
    write("projects/harbor-lights.md", "# Harbor Lights\n")


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("Café with Ines Valdor's dog. Ines Valdor paid.", f"Café with {INES}'s dog. Ines Valdor paid."),
        ("On harbor lights, it will rain.", "On [[projects/harbor-lights|harbor lights]], it will rain."),
        ("我和王明见面", "我和[[people/wang|王明]]见面"),
        ("| a |\n|---|\n| Will |\n\nInes Valdor", f"| a |\n|---|\n| [[people/will\\|Will]] |\n\n{INES}"),
        ("\ufeff- **Ines Valdor**\r\n", f"\ufeff- **{INES}**\r\n"),
    ],
)
def test_the_first_mention_is_linked_once(vault, known, write, text, linked):
    file = write("inbox/note.md", text)
    assert [note.path for note in vault.obsidian.link().notes] == ["inbox/note.md"]
    assert file.read_bytes() == linked.encode()
    assert vault.obsidian.link().notes == ()


@pytest.mark.parametrize(
    "text",
    [
        *("`Ines`", "```\nInes\n```", "    Ines", "$Ines$", "%% Ines %%", "<!-- Ines -->", "<code>Ines</code>"),
        *("https://x.org/Ines", "见https://x.org/页/王明", "Ines@port.org", "www.x.org?q=Ines", "src/Ines.py"),
        *("---\nwho: Ines\n---\n", "[Ines](https://x.org)", "[[Other|Ines]]", "[[ines]] and Ines", "[^Ines]"),
        *("# Ines", "#Ines", "@Ines", "Hi!Ines", "Inescapable", "Pat", "Will-power"),
    ],
)
def test_what_is_never_linked(vault, known, write, text):
    file = write("inbox/note.md", text)
    vault.obsidian.link("inbox/note")
    assert file.read_bytes() == text.encode()


PIECES = ["Ines", "Ines Valdor", "Harbor", " Lights", "Will", "王明", *" \n|[]`*_#!\\<>()$.-", "%%", "\n|-|\n", "\n\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_a_second_run_changes_nothing(vault, known, write, text):
    write("inbox/note.md", text)
    assert vault.obsidian.link("inbox/note").problems == {}
    assert vault.obsidian.link("inbox/note").notes == ()


def test_dry_run_shows_a_diff_and_a_bad_note_stops_nothing(cli, known, write):
    file = write("inbox/note.md", "Hello.\nAsk Ines Valdor.\n")
    write("inbox/bad.md", b"\xff")
    result = cli("link", "--all", "--dry-run")
    assert f"+++ b/inbox/note.md\n@@ -2 +2 @@\n-Ask Ines Valdor.\n+Ask {INES}.\n" in result.out
    assert "inbox/bad.md" in result.err
    assert file.read_text() == "Hello.\nAsk Ines Valdor.\n"
    assert "--all" in cli("link", code=1).err


def test_backlinks_and_orphans(cli, known, write):
    write("inbox/note.md", "[[ines]]\n[[Nobody]] `[[code]]`\n")
    assert cli("link", "--backlinks", "people/ines.md").out == "inbox/note.md:1  ines\n"
    assert cli("link", "--orphans", "--json").json == [{"path": "inbox/note.md", "line": 2, "target": "Nobody"}]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[plan]] ![[inbox/plan#Cost|cost]] `[[plan]]`", "[[New plan]] ![[facts/New plan#Cost|cost]] `[[plan]]`"),
        ("| a |\n|-|\n| [[Plan\\|it]] |", "| a |\n|-|\n| [[New plan\\|it]] |"),
        ('[a](inbox/plan.md#Cost "t") [b](<plan.md>)', '[a](facts/New%20plan.md#Cost "t") [b](<New%20plan.md>)'),
        ("é [a](../inbox/plan.md)\r\n", "é [a](../facts/New%20plan.md)\r\n"),
        ("[a][p]\n\n[p]: inbox/plan.md\n", "[a][p]\n\n[p]: facts/New%20plan.md\n"),
        (
            '---\nsee: "[[plan]]" # why\nrelated: [other, plan]\nword: plan\n---\n',
            '---\nsee: "[[New plan]]" # why\nrelated: [other, New plan]\nword: plan\n---\n',
        ),
    ],
)
def test_move_repairs_every_form_of_link(vault, write, before, after):
    write("inbox/plan.md", "# Plan\n")
    file = write("lessons/note.md", before)
    assert vault.obsidian.move("plan", "facts/New plan", dry_run=True).repaired == ("lessons/note.md",)
    assert file.read_bytes() == before.encode()
    vault.obsidian.move("plan", "facts/New plan")
    assert file.read_bytes() == after.encode()
    assert (vault.root / "facts/New plan.md").read_text() == "# Plan\n"


def test_move_keeps_other_links_opening_what_they_did(vault, write):
    write("inbox/draft.md", "[[./sibling]] [[draft#Top]]")
    write("inbox/sibling.md", "")
    write("facts/plan.md", "")
    other = write("lessons/note.md", "[[plan]]")
    vault.obsidian.move("draft", "./plan")
    assert other.read_text() == "[[facts/plan]]"
    assert (vault.root / "plan.md").read_text() == "[[./inbox/sibling]] [[plan#Top]]"


def test_move_follows_into_dependencies_canvases_and_attachments(vault, cli, write):
    vault.tasks.add("Order")
    vault.tasks.add("Lay", depends_on=["order"])
    write("inbox/pier.png", b"\x89")
    note = write("inbox/note.md", "![[pier.png|100]]")
    canvas = write("map.canvas", '{"nodes":[{"file":"tasks/order.md"},{"text":"a\\n[[order]]"}]}')
    assert "repaired tasks/lay.md" in cli("move", "order", "buy").out
    assert vault.tasks.get("lay").blockers == ("buy",)
    assert json.loads(canvas.read_text())["nodes"] == [{"file": "tasks/buy.md"}, {"text": "a\n[[buy]]"}]
    vault.obsidian.move("pier.png", "north")
    assert note.read_text() == "![[north.png|100]]"


@pytest.mark.parametrize("destination", ["b", "B.md", "a", "../out", "x#y", ".hidden/a", "CON", "", "x" * 300])
def test_move_refuses_what_would_lose_or_hide_a_note(vault, write, destination):
    first, second = write("inbox/a.md", "A"), write("inbox/b.md", "B")
    with pytest.raises(VaultError):
        vault.obsidian.move("inbox/a", destination)
    assert (first.read_text(), second.read_text()) == ("A", "B")
