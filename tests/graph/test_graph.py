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


def test_an_export_is_kept_up_by_graph_and_sleep_and_doctor_says_when_it_is_behind(cli, vault, write):
    file = vault.root / ".clawvault/graph-index.json"
    cli("graph")
    cli("sleep", "Nothing yet")
    assert not file.exists()
    cli("graph", "--refresh")
    for name, command in (("first", ["graph"]), ("second", ["sleep", "Done"])):
        write(f"inbox/{name}.md", "Text.")
        assert "is behind" in cli("doctor").out
        cli(*command)
        assert f"note:inbox/{name}" in file.read_text() and "is behind" not in cli("doctor").out
    written = file.stat().st_mtime_ns
    cli("graph")
    assert file.stat().st_mtime_ns == written


def test_an_entity_is_told_in_words_and_the_notes_in_its_folder_are_no_entities(vault, write):
    write("people/noor.md", "# Noor\n")
    write("projects/roof/plan.md", "# Plan\n")
    vault.projects.add("Roof", owner="noor", content="New tiles.")
    vault.tasks.add("Order tiles", project="roof", owner="noor")
    for notes in (vault.graph.entities(), vault.sessions.recap().projects):
        assert [note.id for note in notes if "roof" in note.id] == ["projects/roof"]
    roof = vault.graph.entity("roof").to_dict()
    assert roof["summary"] == "New tiles."
    assert {mention["text"] for mention in roof["mentions"]} == {"Order tiles (project)", "Plan"}


def test_a_superseded_entity_gives_way_to_its_successor(vault, write):
    write("people/bo.md", "Drives the van.")
    write("people/bo-2.md", '---\ntitle: Bo\nsupersedes: "[[people/bo]]"\n---\nRuns the market stall.')
    assert [note.id for note in vault.graph.entities() if note.slug.startswith("bo")] == ["people/bo-2"]
    assert vault.graph.entity("Bo").note.id == "people/bo-2"
