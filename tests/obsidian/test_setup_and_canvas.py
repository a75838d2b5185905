import itertools
import json
import re

import jsonschema
import pytest
import yaml

from clawvault.files.trash import Trash

VIEWS = ("all-tasks.base", "blocked.base", "by-project.base", "by-owner.base", "backlog.base")

# JSON Canvas 1.0 (jsoncanvas.org/spec/1.0), for the kinds of node that we draw.
TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
COLOUR, SIDE = {"type": "string", "pattern": "^(#[0-9A-Fa-f]{6}|[1-6])$"}, {"enum": ["top", "right", "bottom", "left"]}


def shape(required, optional):
    return {"properties": {**required, **optional}, "required": list(required), "additionalProperties": False}


NODE = {"id": TEXT, "x": INTEGER, "y": INTEGER, "width": INTEGER, "height": INTEGER}
TEXT_NODE = shape({**NODE, "type": {"const": "text"}, "text": TEXT}, {"color": COLOUR})
GROUP_NODE = shape({**NODE, "type": {"const": "group"}}, {"label": TEXT, "color": COLOUR})
EDGE = shape(
    {"id": TEXT, "fromNode": TEXT, "toNode": TEXT},
    {"fromSide": SIDE, "toSide": SIDE, "toEnd": {"enum": ["none", "arrow"]}, "color": COLOUR},
)
CANVAS = shape({}, {"nodes": {"items": {"oneOf": [TEXT_NODE, GROUP_NODE]}}, "edges": {"items": EDGE}})


def test_views_are_written_once_and_refer_only_to_their_formulas(vault):
    assert vault.obsidian.setup().written == (*VIEWS, ".obsidian/graph.json")
    assert vault.obsidian.setup().written == ()
    for name in VIEWS:
        text = (vault.root / name).read_text()
        base = yaml.safe_load(text)
        assert set(base) <= {"filters", "formulas", "properties", "views"} and base["views"]
        assert set(re.findall(r"formula\.(\w+)", text)) <= set(base.get("formulas", ()))


def test_an_edited_view_is_replaced_only_by_force(vault, store, cli, write):
    file = write("blocked.base", "views: []\n")
    assert "--force replaces them): blocked.base" in cli("setup").out
    assert file.read_text() == "views: []\n"
    assert cli("setup", "--force", "--json").json["written"] == ["blocked.base"]
    assert store.files.read(Trash(store.files).items()[0].stored_at) == "views: []\n"


def test_themes_keep_the_users_settings(vault, cli, write):
    own = {"showTags": True, "colorGroups": [{"query": "path:people", "color": {"a": 1, "rgb": 1}}]}
    file = write(".obsidian/graph.json", json.dumps(own))

    def queries(*flags):
        cli("setup", "--no-bases", *flags)
        graph = json.loads(file.read_text())
        assert graph["showTags"] is True and graph["colorGroups"][0] == own["colorGroups"][0]
        return [group["query"] for group in graph["colorGroups"][1:]]

    assert "path:lessons/" in queries()
    assert queries("--theme", "Minimal") == queries() == ["path:projects/", "path:decisions/", "path:tasks/"]
    assert queries("--theme", "none") == []
    assert "neural, minimal, none" in cli("setup", "--theme", "pink", code=1).err


@pytest.mark.parametrize("content", ["{oops", "[1]", '{"colorGroups": 3}'])
def test_a_broken_graph_file_is_left_alone(vault, cli, write, content):
    file = write(".obsidian/graph.json", content)
    assert "graph.json" in cli("setup", code=1).err
    assert file.read_text() == content and (vault.root / VIEWS[0]).exists()


def overlap(a, b):
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))


def holds(a, b):
    return all(a[at] <= b[at] and b[at] + b[size] <= a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))


@pytest.mark.parametrize("count", [0, 5, 500])
def test_canvases_are_valid_bounded_and_free_of_overlaps(vault, store, cli, write, count):
    for number in range(count):
        status, title = ("open", "in-progress", "blocked")[number % 3], "屋 [[x]] ` long " * (number % 9)
        write(f"tasks/t{number}.md", f"---\nstatus: {status}\nowner: o{number % 20}\nproject: p0\n---\n# T {title}\n")
    for number in range(min(count, 20)):
        write(f"projects/p{number}.md", "")
        write(f"folder{number}/note.md", "[[p0]]")
    for result in cli("canvas", "--json").json:
        canvas = json.loads((vault.root / result["path"]).read_bytes())
        jsonschema.validate(canvas, CANVAS)
        nodes = canvas["nodes"]
        ids = [part["id"] for part in nodes + canvas["edges"]]
        assert len(set(ids)) == len(ids) and 0 < len(nodes) < 150
        assert all({edge["fromNode"], edge["toNode"]} <= set(ids) for edge in canvas["edges"])
        for under, over in itertools.combinations(nodes, 2):
            assert not overlap(under, over) or (
                (under["type"], over["type"]) == ("group", "text") and holds(under, over)
            )
        links = re.findall(r"\[\[([^|\]]*)", " ".join(node.get("text", "") for node in nodes))
        assert bool(links) == bool(count) and all(store.index.links.resolve(link) for link in links)


def test_a_cards_id_lasts_when_it_changes_column(vault):
    def roof():
        nodes = json.loads((vault.root / vault.obsidian.canvas().path).read_bytes())["nodes"]
        return next(node for node in nodes if "Roof" in node.get("text", ""))

    vault.tasks.add("Roof")
    before = roof()
    vault.tasks.update("roof", status="blocked")
    assert roof()["id"] == before["id"] and roof()["x"] != before["x"]


def test_a_canvas_with_the_users_cards_is_never_lost(vault, store, cli, write):
    write("dashboard.canvas", '{"nodes": [{"id": "mine"}]}')
    assert vault.obsidian.setup(canvas=True).kept == ("dashboard.canvas",)
    assert "trash" in cli("canvas", "overview").err
    assert "mine" in store.files.read(Trash(store.files).items()[0].stored_at)
    assert cli("canvas", "--output", "maps/now").out == "Wrote maps/now.canvas\n"


def test_the_brain_shows_the_latest_handoffs_and_no_superseded_note(vault, write):
    for day in range(1, 7):
        write(f"handoffs/handoff-2027-01-0{day}.md", "Text.")
    vault.remember("fact", "New", supersedes=vault.remember("fact", "Old").note.id)
    drawn = (vault.root / vault.obsidian.canvas("brain").path).read_text(encoding="utf-8")
    assert "handoff-2027-01-06" in drawn and "handoff-2027-01-01" not in drawn
    assert "facts/new" in drawn and "facts/old" not in drawn
