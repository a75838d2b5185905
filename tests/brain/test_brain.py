import hashlib
import math
import shutil
from datetime import UTC, date, datetime

import pytest

from clawvault import InvalidInput, Unavailable
from clawvault.brain import DigitalBrain, connect, create_vector_index, ensure_schema, get_db, load_embedding_model
from clawvault.brain.tools import memory_delete, memory_get, memory_search, memory_store

IDENTITY = {"_key", "_id", "_rev"}
MEMORY = IDENTITY | {"content", "memory_type", "tags", "source", "session_id", "agent_id", "created_at"}
MEMORY |= {"confidence", "access_count", "last_accessed", "embedding", "expires_at"}
RYE = "Felix bakes rye bread on Fridays."
VAN = "The delivery van is leased until March."


def walk(brain, name, **options):
    steps = brain.entity_neighbourhood(name, **options)
    return [(step["vertex"]["_id"], step["edge_label"], step["depth"]) for step in steps]


def test_upstreams_way_of_connecting(tmp_path, monkeypatch, model):
    monkeypatch.setenv("CLAWVAULT_PATH", str(tmp_path / "new"))
    with get_db() as db:
        ensure_schema(db)
        embed, width = load_embedding_model("all-MiniLM-L6-v2")
        assert (width, create_vector_index(db, width)) == (384, True)
        assert math.hypot(*embed("bread")) == pytest.approx(1, abs=1e-3)
    with connect() as brain:
        assert brain.health_check() == {
            "connection": True,
            "schema": True,
            "memories_stored": False,
            "entities_stored": False,
            "entity_edges": False,
            "sessions_tracked": False,
            "vector_index_native": True,
            "counts": dict.fromkeys(
                ("memories", "entities", "memory_edges", "entity_edges", "sessions", "daily_logs"), 0
            ),
        }


def test_store_get_search_and_delete_have_upstreams_shapes(brain):
    stored = brain.store(RYE, tags=["Bake House"], confidence=0.9)
    key = hashlib.sha256(f"default:{RYE}".encode()).hexdigest()[:16]
    assert set(stored) == MEMORY
    assert (stored["_id"], stored["tags"], stored["confidence"]) == (f"memories/{key}", ["Bake House"], 0.9)
    assert (stored["created_at"], len(stored["embedding"])) == ("2027-01-05T09:15:00+00:00", 384)
    assert brain.get(key) == stored
    brain.store(VAN)
    best, other = brain.search("who makes the bread?")
    assert set(best) == MEMORY | {"score"}
    assert (best["content"], best["access_count"]) == (RYE, 0)
    assert best["score"] > other["score"]
    assert (brain.delete(key), brain.delete(key), brain.get(key)) == (True, False, None)


@pytest.mark.parametrize("content", ["---\nkey: other\n---\nbody", "  spaces and a newline \n", "ok: [[x]] #y"])
def test_content_comes_back_as_it_was_given(brain, content):
    assert brain.get(brain.store(content)["_key"])["content"] == content


def test_storing_again_keeps_time_and_count_and_adds_no_edge(brain, now):
    first = brain.store(RYE, entities_mentioned=["Felix"])
    brain.search("rye")
    now.advance(days=1)
    again = brain.store(RYE, entities_mentioned=["felix"])
    assert (again["created_at"], again["access_count"]) == (first["created_at"], 1)
    for weight in (1.0, 0.5):
        brain.link_entities("Felix", "Mill Street", "Works at", weight, bidirectional=True)
    assert brain.stats() | {"memories": 1, "entities": 2, "entity_edges": 3} == brain.stats()
    edge = {"_from": "entities/felix", "_to": "entities/mill-street", "relation": "Works at", "weight": 0.5}
    assert edge in brain.relations("Felix")


def test_a_search_rewrites_no_note_and_the_index_holds_nothing_of_its_own(brain, vault):
    key = brain.store(RYE, entities_mentioned=["Felix"])["_key"]
    brain.link_entities("Felix", "Noor", "reports_to")
    brain.open_session("s")
    brain.store_message("s", "user", "hello")
    notes = {file: file.read_bytes() for file in vault.root.rglob("*.md")}
    brain.search("rye", top_k=1)
    before = (brain.stats(), walk(brain, "Noor"), brain.open_session("s"))
    assert notes == {file: file.read_bytes() for file in notes}
    brain.close()
    shutil.rmtree(vault.root / ".clawvault/cache")
    with connect(path=vault.root) as reopened:
        assert (reopened.stats(), walk(reopened, "Noor"), reopened.open_session("s")) == before
        assert reopened.get(key)["access_count"] == 1


def test_search_filters_and_expiry(brain, now):
    brain.store(RYE, entities_mentioned=["Felix"])
    brain.store(VAN, "event", session_id="s1", expires_at="2027-01-05T10:00:00+00:00")
    brain.store("Scout's own secret about bread.", agent_id="scout")

    def found(**filters):
        return {result["content"] for result in brain.search("bread", **filters)}

    assert found() == {RYE, VAN}
    assert found(agent_id="scout") == {"Scout's own secret about bread."}
    assert found(entity="felix") == {RYE}
    assert found(session_id="s1") == found(memory_type="event") == {VAN}
    now.advance(hours=1)
    assert found() == {RYE}


def test_the_brain_and_the_command_line_see_the_same_notes(brain, cli, vault):
    cli("remember", "relationship", "Felix Aydin")
    cli("remember", "lesson", "Mix the levain early", "--content", "Sourdough needs a head start.")
    key = brain.store(RYE, entities_mentioned=["Felix Aydin"])["_key"]
    assert RYE in cli("context", "when is rye baked?").out
    assert brain.search("sourdough", top_k=1)[0]["_key"] == "lessons/mix-the-levain-early"
    assert cli("relate", "Felix Aydin", "status", "Head Baker").out == "people/felix-aydin status entities/head-baker\n"
    assert vault.get("felix-aydin").frontmatter["rel_status"] == ["[[entities/head-baker|Head Baker]]"]
    (vault.root / f"memories/{key}.md").rename(vault.root / "Rye day.md")
    assert brain.get(key)["content"] == RYE
    assert brain.store(RYE)["_key"] == key and not (vault.root / f"memories/{key}.md").exists()
    assert "Summed up" in cli("compact", "2027-01-05").out
    skill = vault.knowledge.generate_skill().read_text()
    assert "`Felix Aydin`" in skill and "`entities`" not in skill


def test_the_neighbourhood_is_breadth_first_over_both_kinds_of_edge(brain):
    rye = brain.store(RYE, entities_mentioned=["Felix"])["_id"]
    van = brain.store(VAN, agent_id="scout", entities_mentioned=["Noor"])["_id"]
    brain.link_entities("Noor", "Felix", "manages")
    brain.compact_day()
    assert sorted(walk(brain, "Felix"), key=lambda step: (step[2], step[1])) == [
        ("entities/noor", "manages", 1),
        (rye, "mentioned_in", 1),
        ("daily_logs/default_2027-01-05", "compacted_into", 2),
        (van, "mentioned_in", 2),
    ]
    assert van not in [step[0] for step in walk(brain, "Felix", agent_id="default")]
    assert walk(brain, "Nobody") == []
    explored = brain.explore("rye bread", top_k=1, depth=1)
    assert [entity["name"] for entity in explored["entities"]] == ["Felix"]
    assert [step["vertex"]["name"] for step in explored["neighbourhood"]] == ["Noor"]


def test_entities_have_a_type_and_names_in_any_script_stay_apart(brain):
    made = [brain.add_entity(name) for name in ("北京", "上海", "C++", "C#", "Mill Street")]
    assert len({entity["_key"] for entity in made}) == brain.stats()["entities"] == 5
    assert set(made[-1]) == IDENTITY | {"name", "entity_type", "created_at"}
    assert (made[-1]["_key"], made[-1]["entity_type"]) == ("mill_street", "unknown")
    assert brain.add_entity("mill street", "shop")["entity_type"] == "shop"


def test_delete_leaves_no_edge_and_no_line_in_a_summary(brain, vault):
    cause, effect = (brain.store(text, entities_mentioned=["Felix"])["_key"] for text in (VAN, RYE))
    brain.link_memories(cause, effect, "caused")
    brain.compact_day()
    assert (brain.stats()["memory_edges"], brain.stats()["entity_edges"]) == (3, 2)
    brain.delete(effect)
    assert (brain.stats()["memory_edges"], brain.stats()["entity_edges"]) == (1, 1)
    assert vault.stats().broken_links == 0
    assert "rye" not in str(vault.context("rye bread"))


def test_sessions_keep_equal_messages_apart_and_in_order(brain):
    opened = brain.open_session("chat/1", channel="web")
    assert set(opened) == IDENTITY | {"agent_id", "channel", "started_at", "ended_at", "message_count"}
    said = [("user", "ok"), ("assistant", "ok"), ("user", "b"), ("user", "ok")]
    for role, content in said:
        brain.store_message("chat/1", role, content)
    assert brain.store_message("never opened", "user", "ok")["memory_type"] == "conversation"
    assert [(message["source"], message["content"]) for message in brain.session_messages("chat/1")] == said
    assert brain.open_session("chat/1", channel="other") == opened | {"message_count": 4}
    assert brain.open_session("chat-1")["message_count"] == 0


def test_a_day_is_the_users_own_to_its_last_second(brain, now):
    brain.db.settings.set("timezone", "America/Denver")
    assert brain.compact_day() == {}
    brain.store(VAN)
    now.moment = datetime(2027, 1, 6, 6, 59, 59, 900_000, tzinfo=UTC)
    brain.store("Close at four.", "decision")
    brain.store(RYE)
    now.advance(seconds=1)
    brain.store("This is the next day.")
    log = brain.compact_day(date(2027, 1, 5))
    assert set(log) == IDENTITY | {"agent_id", "date", "entry_count", "summary", "embedding", "created_at"}
    assert (
        log["summary"] == f"# Daily Summary — 2027-01-05\n\n## Fact\n- {VAN}\n- {RYE}\n\n## Decision\n- Close at four."
    )
    assert (log["_key"], log["entry_count"]) == ("default_2027-01-05", 3)
    assert brain.compact_day(date(2027, 1, 5)) == log
    assert [found["_key"] for found in brain.search("van", memory_type="daily_summary")] == [log["_key"]]


def test_storing_is_all_or_nothing(brain, vault, monkeypatch):
    with pytest.raises(InvalidInput):
        brain.store_many([RYE, {"content": VAN, "confidence": 7}])
    files = brain.db._store.files
    edit = files.edit

    def failing(path, change, **options):
        if VAN in change(""):
            raise Unavailable("No space left on device.")
        return edit(path, change, **options)

    monkeypatch.setattr(files, "edit", failing)
    with pytest.raises(Unavailable):
        brain.store_many([RYE, {"content": VAN, "entities_mentioned": ["Noor"]}])
    assert vault.notes.list() == []


def test_a_bulk_store_is_found_by_the_next_search(brain):
    brain.store_many([*(f"Invoice {number} was paid." for number in range(50)), RYE])
    assert brain.search("who bakes?", top_k=1)[0]["content"] == RYE


def test_the_tools(brain):
    stored = memory_store(brain, RYE, memory_type="hunch", tags=["bread"])
    key = stored["key"]
    assert stored == {"status": "stored", "key": key, "type": "note"}
    (found,) = memory_search(brain, "rye")
    assert set(found) == {"content", "score", "type", "source", "tags", "created"}
    assert (found["source"], found["score"]) == (f"memories/{key}", round(found["score"], 4))
    assert memory_get(brain, key) == {"text": RYE, "path": f"memories/{key}", "type": "note", "tags": ["bread"]}
    assert [memory_delete(brain, key)["status"] for _ in range(2)] == ["deleted", "not_found"]
    assert memory_get(brain, "../nothing") == {"text": "", "path": "../nothing"}


def test_without_vectors_search_runs_on_keywords(vault):
    vault.settings.set("recall.embedder", "none")
    brain = DigitalBrain(vault, None)
    brain.store_many([RYE, VAN])
    assert [found["content"] for found in brain.search("van")] == [VAN]
