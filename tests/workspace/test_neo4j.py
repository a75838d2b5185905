"""Against a real server."""

import json
import os
import shutil
import socket
import time
from contextlib import suppress
from pathlib import Path

import pytest

from clawvault import Vault
from clawvault.errors import Conflict, InvalidInput, LimitExceeded, Unavailable
from clawvault.graph.cypher.risks import Risks, Survey
from clawvault.graph.neo4j.remote import RemoteGraph
from tests.coder import Coder
from tests.graph.cypher import value_cases
from tests.graph.cypher.random_queries import RandomQueries
from tests.workspace.neo4j_server import Neo4jServer
from tests.workspace.samples import UPSTREAM_QUERIES, UPSTREAM_STUBS, edit, snapshot, write_skills

pytestmark = pytest.mark.external

REPOSITORY = Path(__file__).parents[2]
NODES = "MATCH (n) RETURN n"
EDGES = "MATCH (a)-[r]->(b) RETURN a.name, r, b.name"
QUERIES = [
    *UPSTREAM_QUERIES.values(),
    NODES,
    EDGES,
    "MATCH (n) RETURN labels(n)[0] AS type, count(n) AS n ORDER BY n DESC, type",
    "MATCH (n) RETURN labels(n)[0] AS n, count(n) AS total ORDER BY count(n), toLower(n)",
    "MATCH (s)-[:IN_CLUSTER]->(c:SkillCluster) RETURN c.name AS c, count(s) AS n ORDER BY c",
    "MATCH (s)-[:IN_CLUSTER]->(c) WITH c.name AS c, count(s) AS s RETURN c, s ORDER BY c",
    "MATCH (c:SkillCluster)<-[:IN_CLUSTER]-(s:Skill) RETURN c.name, count(s) ORDER BY c.name",
    "MATCH (s:Skill) RETURN s.cluster AS cluster, count(*) AS skills ORDER BY cluster",
    "MATCH (s:Skill) WITH s.cluster AS cluster, count(*) AS n WHERE n > 2 RETURN cluster, n",
    "MATCH (s:Skill {name: $name}) RETURN s.name, s.cluster, s.tags, s.dependencies, s.unknown",
    "MATCH (:SkillCluster {name: 'boats'})<-[:IN_CLUSTER]-(s:Skill) RETURN s.name, s.description",
    "MATCH (:Skill {name: 'knots'})-[:RELATED_TO*1..2]->(t) RETURN t.name",
    "MATCH (:Skill {name: 'mooring'})-[:RELATED_TO*1..2]-(t:Skill) RETURN DISTINCT t.name",
    "MATCH (:Skill {name: 'oven'})-[r:DEPENDS_ON|CALLED_BY]-(t) RETURN type(r), t.name",
    "MATCH p = (:Task)-->(:Person) RETURN p",
    "MATCH p = shortestPath((a:Skill {name: 'knots'})-[:RELATED_TO*]-(b:Skill {name: 'oven'})) RETURN length(p)",
    "MATCH (s:Skill) WHERE 'heat' IN s.tags OR s.name IN $names RETURN s.name ORDER BY s.name",
    "MATCH (s:Skill) WHERE s.name =~ 'o.*' OR s.name =~ 'not' RETURN s.name",
    "MATCH (s:Skill) WHERE toLower(s.description) CONTAINS 'bake' RETURN s.name ORDER BY s.name DESC SKIP 1 LIMIT 1",
    "MATCH (s:Skill) OPTIONAL MATCH (s)-[:DEPENDS_ON]->(d) RETURN s.name, d.name ORDER BY s.name",
    "MATCH (s:Skill) WHERE NOT (s)-[:RELATED_TO]->() RETURN s.name",
    "MATCH (s:Skill) WHERE EXISTS { (s)-[:COMPOSES]->() } RETURN s.name",
    "MATCH (s:Soul) RETURN s.protected, sum(s.priority), avg(s.priority), max(s.section)",
    "MATCH (s:Soul) WHERE s.protected RETURN s.section, CASE WHEN s.priority > 1 THEN 'late' ELSE 'first' END AS place",
    "MATCH (p:Person) UNWIND p.boats AS boat RETURN boat, size(p.boats), coalesce(p.port, 'none') ORDER BY boat",
    "MATCH (p:Person) WHERE p.born < '2000' AND p.port IS NULL RETURN p {.name, .age}, [b IN p.boats|toUpper(b)] AS b",
    "MATCH (t:Task)-[:OWNER]->(p) RETURN p.name, collect(t.title), count(DISTINCT t.status)",
    "MATCH (p:Person) RETURN p.name AS name UNION MATCH (t:Task) RETURN t.name AS name",
    "MATCH (n:Nothing) RETURN n.a, n.b AS b",
    "MATCH (n:Nothing) RETURN count(n)",
]
# Only the embedded engine takes the date as text, and so finds these tasks.
TEXT_BEFORE_DATE = "MATCH (t:Task) WHERE t.due < date('2027-02-01') RETURN count(t)"
UPSTREAM_SEED = """
CREATE (:Soul {id: 'soul-openclaw-voice', section: 'Voice', content: 'Dry.', priority: 1, protected: true,
               workspace: 'openclaw'}),
       (:Soul {id: 'soul-other-voice', section: 'Voice', content: 'Loud.', workspace: 'other'}),
       (:OCMemory {id: 'mem-openclaw-user', domain: 'User: Principal', content: 'Mabel.', type: 'observation',
                   timestamp: datetime('2026-01-02T03:04:05Z'), workspace: 'openclaw'}),
       (:OCTool {id: 'tool:exec', name: 'exec', notes: 'Runs.', available: true, workspace: 'openclaw'}),
       (:AgentConfig {id: 'agentcfg-openclaw-a', key: '../A', value: 'Read.', workspace: 'openclaw'}),
       (:OCAgent {id: 'scout', role: 'Looks', port: 18790, workspace: 'openclaw'}),
       (:Bootstrap {id: 'bootstrap-openclaw', identity: 'Tern', workspace: 'openclaw'}),
       (a:Skill {name: 'vue', body: 'Views.', tags: ['web']})-[:IN_CLUSTER]->(c:SkillCluster {name: 'web'}),
       (a)-[:RELATED_TO]->(:Skill {name: 'css', body: 'Styles.'})-[:IN_CLUSTER]->(c)
"""


@pytest.fixture(scope="module")
def running(parts, tmp_path_factory):
    with Neo4jServer(parts, tmp_path_factory.mktemp("neo4j")) as started:
        yield started


@pytest.fixture
def server(running, monkeypatch):
    running.clear()
    for name, value in running.env.items():
        monkeypatch.setenv(name, value)
    return running


@pytest.fixture
def notes(write):
    write(
        "people/mabel.md", "---\ntitle: Mabel\nage: 41\nborn: 1985-03-01\nboats: [Tern, Gull]\nmap: {a: 1}\n---\n#crew"
    )
    write("tasks/moor.md", '---\ntitle: Moor\nowner: mabel\n---\nIt\'s "urgent" 🦞: [[plan]] #today\n')
    write("plan.md", "---\ntype: odd` type\n---\n# Plan\n")


def answer(vault, query, engine):
    found = vault.cypher.query(query, {"name": "oven", "names": ["knots"]}, engine=engine)
    rows = found.rows if "ORDER BY" in query else sorted(found, key=lambda row: json.dumps(row, sort_keys=True))
    return found.columns, rows


def assert_mirrored(vault):
    for query in (NODES, EDGES):
        assert answer(vault, query, "neo4j") == answer(vault, query, "embedded")


def counts(pushed):
    assert pushed.conflicts == []
    return pushed.created, pushed.updated, pushed.deleted


def dump(server, condition):
    return server.run(
        f"MATCH (n) WHERE {condition} RETURN labels(n), properties(n), [(n)-[r]-() | elementId(r)]"
        " ORDER BY elementId(n)"
    )


def test_the_same_queries_give_the_same_rows_on_both_engines(vault, server, notes, tmp_path):
    vault.workspace.init()
    vault.skills.import_folder(write_skills(tmp_path))
    vault.neo4j.push()
    answers = {query: [answer(vault, query, engine) for engine in ("embedded", "neo4j")] for query in QUERIES}
    assert {query: both for query, both in answers.items() if both[0] != both[1]} == {}
    assert [query for query, both in answers.items() if not both[0][1]] == ["MATCH (n:Nothing) RETURN n.a, n.b AS b"]
    assert vault.workspace.resolve(UPSTREAM_STUBS, engine="neo4j") == vault.workspace.resolve(UPSTREAM_STUBS)


@pytest.fixture
def bakery(server, tmp_path):
    """The example vault, with weighted relations and some numbers, on both engines."""
    root = shutil.copytree(REPOSITORY / "vault-example", tmp_path / "bakery", ignore=shutil.ignore_patterns("cache"))
    (root / "items").mkdir()
    for name, quantity, price, fresh in (("a", 3, 1.5, "true"), ("b", 10, 2.5, "false"), ("c", 7, 0.25, "true")):
        header = f'qty: {quantity}\nprice: {price}\nfresh: {fresh}\ncode: "00{quantity}"\nsizes: [1, {quantity}]'
        text = f"---\ntype: item\ntitle: Éclair {name}\ntags: [web, food]\n{header}\n---\nÜber 50% off_x\n"
        (root / "items" / f"{name}.md").write_text(text, encoding="utf-8")
    with Vault(root) as opened:
        opened.knowledge.relate("Noor Haddad", "works_with", "Felix Aydin", weight=0.8)
        opened.knowledge.relate("Felix Aydin", "works_with", "Greta Lund", weight=0.3)
        opened.knowledge.relate("Greta Lund", "works_with", "Noor Haddad")
        opened.neo4j.push()
        yield opened


def comparable(vault, query, engine, **parameters):
    """Where the query does not fix an order, of rows or in a list, they are sorted."""
    is_sorted = "ORDER BY" in query.rpartition("RETURN")[2]
    has_loose_lists = not is_sorted and any(sign in query for sign in ("collect(", "keys(", "[("))

    def even(value):
        if isinstance(value, list):
            return sorted(map(even, value), key=repr) if has_loose_lists else [even(item) for item in value]
        if isinstance(value, dict):
            return {key: even(item) for key, item in sorted(value.items())}
        return round(value, 6) if isinstance(value, float) else value

    found = vault.cypher.query(query, {"names": ["Noor Haddad", "Nobody"], **parameters}, engine=engine, timeout=60)
    rows = [repr(even(row)) for row in found]
    return rows if is_sorted else sorted(rows)


@pytest.mark.parametrize(("name", "refused"), [("agreement", 0), ("unseen", 8), ("owner", 0), ("corners", 0)])
def test_listed_queries_agree_or_are_refused(bakery, name, refused):
    queries = (REPOSITORY / f"tests/graph/cypher/{name}.cypher").read_text(encoding="utf-8").splitlines()[1:]
    answers = {}
    for query in queries:
        with suppress(InvalidInput):
            answers[query] = [comparable(bakery, query, engine) for engine in ("embedded", "neo4j")]
    assert {query: both for query, both in answers.items() if both[0] != both[1] and query != TEXT_BEFORE_DATE} == {}
    assert len(set(queries) - answers.keys()) == refused, set(queries) - answers.keys()
    assert sum(bool(rows) for rows, _ in answers.values()) > 0.85 * len(answers)


def test_the_translation_for_risky_values_gives_the_same_rows(bakery, monkeypatch):
    files = (REPOSITORY / f"tests/graph/cypher/{name}.cypher" for name in ("agreement", "owner", "corners"))
    queries = [query for file in files for query in file.read_text(encoding="utf-8").splitlines()[1:]]
    usual = [comparable(bakery, query, "embedded") for query in queries]
    monkeypatch.setattr(Survey, "risks", lambda *_: Risks(grouping=True, equality=True, sorting=True))
    assert [comparable(bakery, query, "embedded") for query in queries] == usual


def test_each_operator_and_function_agrees_on_each_value_or_fails(bakery):
    def outcome(query, engine, parameters):
        with suppress(InvalidInput):
            return comparable(bakery, query, engine, **parameters)

    cases = list(value_cases.cases())[:: 1 if os.environ.get("CLAWVAULT_TEST_PROFILE") == "long" else 11]
    found = {
        name: [outcome(query, engine, parameters) for engine in ("embedded", "neo4j")]
        for name, query, parameters in cases
        if name != ("RETURN a / b AS v", "null", "0")  # Neo4j looks at the zero first.
    }
    assert {name: (here, there) for name, (here, there) in found.items() if here not in (None, there)} == {}
    assert sum(bool(here) for here, _ in found.values()) > 0.85 * sum(bool(there) for _, there in found.values())


def test_odd_values_in_the_notes_give_the_same_rows(vault, server, write):
    for name, rank, code in (("a", "1", "a"), ("b", "1.0", """'["a"]'"""), ("c", "2", "c")):
        write(f"{name}.md", f"---\nrank: {rank}\ncode: {code}\n---\n")
    vault.neo4j.push()
    for query in (
        "MATCH (n) WITH n.rank AS rank, count(*) AS notes RETURN notes",
        "MATCH (n) RETURN count(DISTINCT n.rank)",
        "MATCH (n) WHERE n.code = 'a' RETURN n.id",
        "MATCH (n) WHERE n.code <> 'a' AND NOT n.code IN ['c'] RETURN keys(n), size(keys (properties(n)))",
    ):
        assert comparable(vault, query, "embedded") == comparable(vault, query, "neo4j") != []


def test_random_queries_agree(bakery):
    queries, with_rows = RandomQueries(seed=1), 0
    count = 2000 if os.environ.get("CLAWVAULT_TEST_PROFILE") == "long" else 150
    for query in (queries.next() for _ in range(count)):
        here = comparable(bakery, query, "embedded")
        assert here == comparable(bakery, query, "neo4j"), query
        with_rows += bool(here)
    assert with_rows > 0.4 * count


def test_sessions_and_links_to_nothing_are_mirrored_and_leave_with_their_notes(vault, server, diary, write, tmp_path):
    coder = Coder(diary, tmp_path / "site")
    coder.asks("The cache returns stale pages. We decided to use Redis for the session cache.")
    coder.edits("src/cache.py")
    coder.says("The cache is keyed by the full path now.")
    coder.stop()
    write("dune.md", '---\nauthor: "[[Frank Herbert]]"\n---\n')
    extra = "MATCH (n:File|Statement|Unresolved) RETURN n.name"
    vault.neo4j.push()
    assert_mirrored(vault)
    assert len(server.run(extra)) == 3 and vault.neo4j.pull().changes == []
    vault.forget(session="one")
    write("Frank Herbert.md", "Wrote Dune.")
    vault.neo4j.push()
    assert_mirrored(vault)
    assert server.run(extra) == []


def test_a_weight_is_pushed_when_it_changes_and_pulled_with_a_new_edge(bakery, server):
    bakery.knowledge.relate("Noor Haddad", "works_with", "Felix Aydin", weight=0.6)
    server.run("MATCH (a {name: 'Greta Lund'}), (b {name: 'Felix Aydin'}) CREATE (a)-[:TRUSTS {weight: 2}]->(b)")
    bakery.neo4j.pull()
    bakery.neo4j.push()
    query = "MATCH ()-[r]->(:Person {name: 'Felix Aydin'}) WHERE r.weight <> 1 RETURN r.weight AS w ORDER BY w"
    for engine in ("embedded", "neo4j"):
        assert bakery.cypher.query(query, engine=engine).rows == [{"w": 0.6}, {"w": 2.0}]

    server.run(
        "MATCH ()-[r:WORKS_WITH|TRUSTS]->({name: 'Felix Aydin'}) WHERE r.weight <> 1 SET r.weight = r.weight / 2"
    )
    bakery.knowledge.relate("Noor Haddad", "knows", "Greta Lund")
    bakery.neo4j.push()
    bakery.knowledge.relate("Greta Lund", "trusts", "Felix Aydin", weight=3)
    bakery.neo4j.pull()
    bakery.neo4j.push()
    for engine in ("embedded", "neo4j"):
        assert bakery.cypher.query(query, engine=engine).rows == [{"w": 0.3}, {"w": 3.0}]


def test_push_sends_only_what_changed_and_repairs_what_is_missing(vault, server, notes, write, monkeypatch):
    monkeypatch.setattr("clawvault.graph.neo4j.remote._BATCH", 2)
    assert counts(vault.neo4j.push(dry_run=True)) == (3, 0, 0) and server.run(NODES) == []
    assert counts(vault.neo4j.push()) == (3, 0, 0)
    assert counts(vault.neo4j.push()) == (0, 0, 0)
    write("people/mabel.md", "---\ntitle: Mabel\ntype: pilot\n---\n")
    (vault.root / "plan.md").unlink()
    assert counts(vault.neo4j.push()) == (0, 2, 1)
    assert_mirrored(vault)
    server.run("MATCH (n:Pilot) DETACH DELETE n")
    assert counts(vault.neo4j.push()) == (1, 1, 0)
    assert_mirrored(vault)


def test_two_vaults_and_an_unrelated_graph_leave_each_other_alone(vault, server, notes, tmp_path):
    server.run(
        "CREATE (:Person {id: 'people/mabel', name: 'Mabel'})-[:TAGGED]->(:Tag {name: 'crew'}), (:Tag), (:Skill)"
    )
    unrelated = dump(server, "n.workspace IS NULL")
    with Vault.init(tmp_path / "second") as second:
        second.remember("person", "Mabel", "Another one.", tags=["crew"])
        second.neo4j.push(workspace="second")
        theirs = dump(server, "n.workspace = 'second'")
        vault.neo4j.push(workspace="first")
        assert vault.neo4j.pull(workspace="first").changes == second.neo4j.pull(workspace="second").changes == []
        for attempt in (vault.neo4j.push, vault.neo4j.pull):
            with pytest.raises(Conflict, match="Another vault"):
                attempt(workspace="second")
    for file in list(vault.root.rglob("*.md")):
        file.unlink()
    assert counts(vault.neo4j.push(workspace="first")) == (0, 0, 3)
    assert dump(server, "n.workspace = 'first'") == []
    assert dump(server, "n.workspace = 'second'") == theirs != []
    assert dump(server, "n.workspace IS NULL") == unrelated


def test_edits_made_in_neo4j_survive_a_push_and_are_pulled(vault, server, notes):
    vault.neo4j.push()
    server.run(
        "MATCH (p:Person) SET p.age = 42, p.content = 'Captain.' REMOVE p.born, p.tags"
        " CREATE (p)-[:DECIDED]->(:Decision {workspace: 'openclaw', title: 'Sail', content: 'At dawn.', path: '../x'})"
    )
    edit(vault.root / "people/mabel.md", "Gull", "Skua")
    vault.neo4j.push()
    before = snapshot(vault.root)
    assert len(vault.neo4j.pull(dry_run=True).changes) == 2 and snapshot(vault.root) == before
    assert vault.neo4j.pull().conflicts == []
    assert (vault.root / "people/mabel.md").read_text() == (
        "---\ntitle: Mabel\nage: 42\nboats: [Tern, Skua]\nmap: {a: 1}\n"
        'decided:\n  - "[[decisions/sail]]"\n---\nCaptain.\n'
    )
    assert counts(vault.neo4j.push()) == (0, 2, 0)
    assert_mirrored(vault)
    assert vault.neo4j.pull().changes == []


@pytest.mark.parametrize(("winner", "age"), [("push", 50), ("pull", 60)])
def test_a_conflict_waits_for_force(vault, server, notes, winner, age):
    vault.neo4j.push()
    edit(vault.root / "people/mabel.md", "41", "50")
    server.run("MATCH (p:Person) SET p.age = 60")
    for attempt in (vault.neo4j.push, vault.neo4j.pull, vault.neo4j.push):
        assert "age changed on both sides" in attempt().conflicts[0]
    getattr(vault.neo4j, winner)(force=True)
    assert vault.neo4j.push().conflicts == []
    assert vault.get("mabel").frontmatter["age"] == age
    assert_mirrored(vault)


def test_pull_adopts_an_openclaw_graph_workspace(vault, server):
    for label, key in (("Soul", "id"), ("OCTool", "id"), ("Skill", "name"), ("SkillCluster", "name")):
        server.run(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")
    server.run(UPSTREAM_SEED)
    others = dump(server, "coalesce(n.workspace, '') <> 'openclaw'")
    upstream = vault.workspace.resolve(UPSTREAM_STUBS, engine="neo4j")
    assert len(vault.neo4j.pull().changes) == 8
    assert vault.workspace.resolve(UPSTREAM_STUBS) == upstream
    assert upstream["SOUL.md"].text == "## Voice\n\nDry.\n"
    assert [item.skill.name for item in vault.skills.related("vue")] == ["css"]
    pushed = vault.neo4j.push()
    assert counts(pushed) == (0, 6, 0) and "2 left out" in pushed.warnings[0]
    assert vault.workspace.resolve(UPSTREAM_STUBS, engine="neo4j") == upstream
    assert dump(server, "coalesce(n.workspace, '') <> 'openclaw'") == others
    assert vault.neo4j.pull().changes == []


def test_a_lost_vault_is_recovered_by_taking_over(vault, server, notes, tmp_path):
    vault.neo4j.push()
    with Vault.init(tmp_path / "new") as new:
        new.neo4j.pull(take_over=True)
        assert new.get("tasks/moor").content == vault.get("tasks/moor").content
        assert counts(new.neo4j.push()) == (0, 3, 0)
        assert_mirrored(new)


def test_sync_on_neo4j_does_not_undo_an_edit(vault, server, tmp_path):
    vault.workspace.init(tmp_path / "host")
    vault.workspace.sync(tmp_path / "host", engine="neo4j")
    edit(tmp_path / "host/SOUL.md", "On a heartbeat", "Hourly")
    assert vault.workspace.sync(tmp_path / "host", engine="neo4j").conflicts == []
    assert "Hourly" in (tmp_path / "host/SOUL.md").read_text()
    assert len(server.run("MATCH (s:Soul) WHERE s.content STARTS WITH 'Hourly' RETURN s.id")) == 1


def test_work_goes_on_while_the_server_is_down_and_the_next_push_catches_up(vault, server, notes, monkeypatch):
    def cut_off(*_):
        raise Unavailable("The connection was lost.")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(RemoteGraph, "set_edges", cut_off)
        vault.neo4j.push()
    with socket.socket() as not_listening, monkeypatch.context() as patch:
        not_listening.bind(("127.0.0.1", 0))
        patch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{not_listening.getsockname()[1]}")
        vault.workspace.init()
        with pytest.raises(Unavailable, match="does not answer"):
            vault.neo4j.push()
        soul = vault.workspace.resolve(UPSTREAM_STUBS, engine="neo4j")["SOUL.md"]
        assert "## Safety" in soul.text and "does not answer" in soul.warning
    vault.neo4j.push()
    assert_mirrored(vault)


def test_the_server_s_refusals_are_explained(vault, server, cli, monkeypatch):
    with pytest.raises(InvalidInput, match="The query failed"):
        vault.cypher.query("MATCH (a) b RETURN a", engine="neo4j")
    with pytest.raises(LimitExceeded, match="stopped"):
        slow = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(a % b)"
        vault.cypher.query(slow, engine="neo4j", timeout=0.2)
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong")
    assert "NEO4J_PASSWORD" in cli("neo4j", "pull", code=1).err
    monkeypatch.setenv("NEO4J_URI", "nonsense")
    assert "address cannot be used" in cli("neo4j", "push", code=1).err


def test_push_watch_follows_the_vault(server, write, spawn):
    with spawn("neo4j", "push", "--watch") as watching:
        try:
            for text in ("High.", "Low."):
                write("facts/tide.md", text)
                deadline = time.monotonic() + 60
                while not server.run("MATCH (n:Fact {content: $text}) RETURN n", text=text):
                    assert time.monotonic() < deadline
                    time.sleep(0.1)
        finally:
            watching.terminate()
        assert watching.communicate()[1] == "" and watching.returncode == 0
