import json

import pytest

from clawvault import Conflict


@pytest.fixture(autouse=True)
def notes(write):
    write("people/felix-aydin.md", "---\ntitle: Felix Aydin\naliases: [Chef]\n---\nHead baker.")
    write("people/felicia.md", "")
    write("projects/orders.md", "---\ntitle: Online Orders\n---\n")
    write("decisions/cut-off.md", "Intro.\nAgreed with [[felix-aydin]] for [[orders]]. #ops [[nowhere]]")
    write("tasks/labels.md", "---\nproject: orders\n---\n# Labels")


def test_hubs_orphans_neighbours_and_paths(vault, cli):
    assert [(hub.id, hub.neighbours) for hub in vault.graph.hubs(limit=2)] == [
        ("decisions/cut-off", 2),
        ("projects/orders", 2),
    ]
    assert [note.id for note in vault.graph.orphans()] == ["people/felicia"]
    assert [(near.id, near.hops) for near in vault.graph.neighbours("labels", hops=2)] == [
        ("projects/orders", 1),
        ("decisions/cut-off", 2),
    ]
    chain = "tasks/labels → projects/orders → decisions/cut-off → people/felix-aydin\n"
    assert cli("graph", "path", "labels", "Felix Aydin").out == chain
    assert vault.graph.path("labels", "felicia") == []


def test_the_export_has_the_originals_shape_and_no_read_writes_it(vault, cli):
    file = vault.root / ".clawvault/graph-index.json"
    cli("graph")
    assert not file.exists()
    assert cli("graph", "--refresh", "--json").json["edgeTypeCounts"] == {
        "wiki_link": 3,
        "tag": 1,
        "frontmatter_relation": 1,
    }
    export = json.loads(file.read_text())
    assert export["schemaVersion"] == 1
    assert {"tag:ops", "unresolved:nowhere", "note:tasks/labels"} < {node["id"] for node in export["graph"]["nodes"]}
    assert [edge["label"] for edge in export["graph"]["edges"] if "label" in edge] == ["project"]


def test_an_entity_gathers_what_is_known(vault, cli):
    said = cli("entity", "chef").out
    assert all(part in said for part in ("Head baker.", "Online Orders", "decisions/cut-off.md: Agreed with"))
    assert list(cli("entities", "--json").json) == ["people/felicia", "people/felix-aydin", "projects/orders"]
    with pytest.raises(Conflict, match="people/felicia, people/felix-aydin"):
        vault.graph.entity("feli")
