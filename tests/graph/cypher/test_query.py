import json
import shutil
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawvault import Vault
from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.graph.cypher import sandbox
from clawvault.graph.cypher.dialect import translate
from clawvault.graph.cypher.risks import Risks, Survey
from clawvault.graph.cypher.statement import read_statement
from clawvault.graph.cypher.syntax import quoted

EDGES = "MATCH (a)-[r]->(b) RETURN a.name AS a, type(r) AS r, b.name AS b ORDER BY a, r, b"
RUNAWAY = "WITH range(1, 99999) AS l RETURN reduce(s = 0, a IN l | s + reduce(t = 0, b IN l | t + b))"


@pytest.fixture
def notes(write):
    write("people/mabel.md", "---\ntitle: Mabel\nage: 41\nsails: true\nboats: [Tern, Gull]\n---\nSkipper. #crew\n")
    write("tasks/moor.md", "---\ntitle: Moor\nStatus: In Progress\nowner: mabel\n---\nSee [[plan]] and [[nowhere]].\n")
    write("plan.md", '---\ntype: Meeting Note\nled-by: "[[mabel]]"\ntags: [crew]\n---\n# Plan\n')


def values(vault, query, **parameters):
    return [tuple(row.values()) for row in vault.cypher.query(query, parameters)]


def query_processes(pid=None):
    return [child for child in psutil.Process(pid).children() if "graph_reader" in " ".join(child.cmdline())]


def test_notes_are_nodes_and_links_tags_and_relations_are_edges(vault, notes):
    assert values(vault, "MATCH (n) RETURN labels(n)[0] AS type, count(n) AS n ORDER BY n DESC, type") == [
        ("MeetingNote", 1),
        ("Person", 1),
        ("Tag", 1),
        ("Task", 1),
        ("Unresolved", 1),
    ]
    assert values(vault, EDGES) == [
        ("Mabel", "TAGGED", "crew"),
        ("Moor", "LINKS_TO", "Plan"),
        ("Moor", "LINKS_TO", "nowhere"),
        ("Moor", "OWNER", "Mabel"),
        ("Plan", "LED_BY", "Mabel"),
        ("Plan", "TAGGED", "crew"),
    ]
    assert values(vault, "MATCH (t:Task {status: 'in-progress'}) RETURN t.id") == [("tasks/moor",)]


def test_a_boolean_a_list_and_a_whole_node_keep_their_types(vault, notes):
    [(sails, boats, node)] = values(vault, "MATCH (p:Person) RETURN p.sails, p.boats, p")
    assert (sails, boats) == (True, ["Tern", "Gull"])
    assert node["labels"] == ["Person"]
    assert node["properties"] == {
        "id": "people/mabel",
        "path": "people/mabel.md",
        "title": "Mabel",
        "name": "Mabel",
        "type": "person",
        "age": 41,
        "sails": True,
        "boats": ["Tern", "Gull"],
        "tags": ["crew"],
        "workspace": "openclaw",
        "content": "Skipper. #crew",
    }


def test_awkward_text_round_trips_and_a_bad_note_stops_nothing(vault, write):
    write("a.md", '---\ncode: "007"\n"it\'s": "true"\nmap: {k: 1}\nnul: "a\\0b"\n---\n"\'\\ 🦞 \x01 --> $x\n')
    write("b.md", b"\x81")
    write("c.md", "---\n: [\n---\n")
    [(found,)] = values(vault, "MATCH (n {id: $id}) RETURN properties(n)", id="a")
    assert [found[key] for key in ("code", "it's", "map", "nul")] == ["007", "true", '{"k": 1}', "a\ufffdb"]
    assert values(vault, "MATCH (n {content: $text}) RETURN n.content", text=found["content"]) == [
        ("\"'\\ 🦞 \x01 --> $x",)
    ]
    assert values(vault, "MATCH (n) RETURN count(n)") == [(3,)]


def test_each_query_sees_every_edit_and_matches_a_fresh_build(vault, notes, write):
    assert values(vault, "MATCH (n) WHERE n.mood = 'calm' RETURN n.id") == []
    write("nowhere.md", "---\nmood: calm\n---\n")
    assert values(vault, "MATCH (n) WHERE n.mood = 'calm' RETURN n.id") == [("nowhere",)]
    (vault.root / "plan.md").unlink()
    write("people/mabel.md", "---\ntitle: Mabel\ntype: pilot\n---\n")
    updated = values(vault, EDGES), values(vault, "MATCH (n) RETURN n ORDER BY n.name")
    assert updated[0] == [("Moor", "LINKS_TO", "nowhere"), ("Moor", "LINKS_TO", "plan"), ("Moor", "OWNER", "Mabel")]
    shutil.rmtree(vault.root / ".clawvault/cache")
    assert (values(vault, EDGES), values(vault, "MATCH (n) RETURN n ORDER BY n.name")) == updated


def test_a_link_to_nothing_leads_to_one_unresolved_node_until_the_note_is_written(vault, write):
    write("dune.md", '---\ntype: book\nauthor: "[[Frank Herbert|Frank]]"\nowner: nobody\n---\n')
    write("eye.md", '---\ntype: book\nauthor: "[[frank herbert#Life]]"\n---\n')
    query = "MATCH (b:Book)-[r]->(a) RETURN b.id, type(r), labels(a)[0], a.name, a.title ORDER BY b.id"
    assert values(vault, query) == [(book, "AUTHOR", "Unresolved", "Frank Herbert", None) for book in ("dune", "eye")]
    write("people/Frank Herbert.md", "Wrote Dune.")
    assert [row[2] for row in values(vault, query)] == ["Person", "Person"]
    assert values(vault, "MATCH (n:Unresolved) RETURN n") == []


def test_names_in_any_script_and_the_engine_s_own_keys_are_ordinary(vault, write):
    write("a.md", '---\ntype: café\nid: same\ngröße: 3\nlabel: L\n著者: "[[b]]"\n---\n#x')
    write("b.md", "---\ntype: case\nid: same\nend: 2\n---\n")
    query = "MATCH (é:Café {größe: 3})-[r:著者]->(b:Case {end: 2}) RETURN labels(é), r, type(r), é['größe'], b.label"
    assert values(vault, query) == [(["Café"], {"type": "著者", "properties": {"weight": 1.0}}, "著者", 3, None)]
    assert values(vault, "MATCH (n {id: 'same'}) RETURN count(DISTINCT id(n))") == [(2,)]
    assert values(vault, "MATCH ()-[r]->(t:Tag) RETURN t.id, t.title, t.type, r.type, size(keys(t))") == [
        (None, None, None, None, 2)
    ]


@pytest.mark.parametrize("key", ["owner's", "2nd", "c++", "a:1,b", 'q"', "t`k", "t` k", "a-b", "#0", "x\\"])
def test_the_signs_in_a_property_s_name_are_not_syntax(vault, write, key):
    write("odd.md", f"---\n{json.dumps(key)}: 6\n---\n")
    write("plain.md", "---\na: 1\nb: 6\n---\n")
    name = quoted(key)
    query = f"MATCH (n {{{name}: 6}}) RETURN n.id, n.{name}, n[$key], $key IN keys(n), n {{.{name}}}"
    assert values(vault, query, key=key) == [("odd", 6, 6, True, {key: 6})]


def test_nor_are_those_in_a_label_an_edge_s_type_or_a_variable(vault, write):
    write("a.md", '---\ntype: 3d model\n2nd-author: "[[b]]"\n---\n')
    write("b.md", "Plain.")
    query = "MATCH (`it's`:`3dModel`)-[r:`2ND_AUTHOR`]->(b) RETURN labels(`it's`), type(r), b.id"
    assert values(vault, query) == [(["3dModel"], "2ND_AUTHOR", "b")]
    assert values(vault, "MATCH (n:`Note|Task`) RETURN n") == []


@pytest.mark.parametrize(
    ("test", "found"),
    [
        ("WHERE t.due < date('2026-12-02')", ["a"]),
        ("WHERE date('2026-12-01') <= t.due <= date('2026-12-31')", ["a", "b"]),
        ("WHERE t.due = date('2026-11-30') + duration('P1D')", ["a"]),
        ("WHERE t.due <> date('2026-12-01')", ["b", "c"]),
        ("WHERE t.due IN [date('2026-12-01')]", ["a"]),
        ("WITH t, t.due AS due, date('2026-12-02') AS today WHERE due > today", ["b"]),
        ("MATCH (t {due: date('2026-12-01')})", ["a"]),
    ],
)
def test_a_note_s_date_is_compared_with_a_date_as_text(vault, write, test, found):
    for name, due in (("a", "2026-12-01"), ("b", "2026-12-30T09:00:00"), ("c", "2026"), ("d", "")):
        write(f"{name}.md", f"---\ndue: {due}\n---\n")
    assert values(vault, f"MATCH (t) {test} RETURN t.id ORDER BY t.id") == [(name,) for name in found]


def test_rows_that_tie_keep_their_order_through_an_edit(vault, write):
    for name in "abc":
        write(f"{name}.md", "---\nrank: 1\nold: true\n---\n")
    query = "MATCH (n) RETURN n.id, 'old' IN keys(n) ORDER BY n.rank"
    assert values(vault, query) == [("a", True), ("b", True), ("c", True)]
    write("a.md", "---\nrank: 1\n---\nEdited.")
    assert values(vault, query) == [("a", False), ("b", True), ("c", True)]


def test_a_new_process_catches_up_from_a_file_that_is_behind(vault, write):
    for number in range(120):
        write(f"{number}.md", f"[[{number + 1}]] #t{number}")
    counts = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN labels(n)[0] AS l, count(DISTINCT n), count(r) ORDER BY l"
    assert values(vault, counts) == [("Note", 120, 240), ("Tag", 120, 0), ("Unresolved", 1, 0)]
    saved = list(vault.root.glob(".clawvault/cache/cypher-graph-*"))
    write("7.md", "---\ntype: fact\n---\n")
    for _ in range(2):
        assert values(vault, counts) == [("Fact", 1, 0), ("Note", 119, 238), ("Tag", 119, 0), ("Unresolved", 1, 0)]
        vault.cypher.close()
    assert list(vault.root.glob(".clawvault/cache/cypher-graph-*")) == saved != []


def test_a_damaged_graph_file_is_made_anew(vault, notes):
    before = values(vault, EDGES)
    vault.cypher.close()
    for file in (vault.root / ".clawvault/cache").glob("cypher-graph-*"):
        file.write_bytes(b"not a database" * 500)
    assert values(vault, EDGES) == before


def test_purge_leaves_no_trace_in_the_graph(vault, write):
    write("facts/code.md", "The gate code is zebrafinch.")
    assert len(vault.cypher.query("MATCH (n:Fact) RETURN n")) == 1
    write(".clawvault/cache/cypher-graph-left/type_0/column_0.str", "zebrafinch")
    vault.forget("facts/code", purge=True)
    assert not [file for file in vault.root.rglob("*") if file.is_file() and b"zebrafinch" in file.read_bytes()]
    assert len(vault.cypher.query("MATCH (n:Fact) RETURN n")) == 0


def test_reading_the_graph_s_file_leaves_no_text_anywhere_else(vault, write, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    for number in range(8):
        write(f"{number}.md", "word " * 10_000)
    query = "MATCH (n) RETURN sum(size(n.content))"
    assert values(vault, query) == [(8 * 49_999,)]
    vault.cypher.close()
    write("0.md", "Short.")
    write("8.md", "New.")
    assert values(vault, query) == [(7 * 49_999 + 10,)]
    vault.cypher.close()
    assert list((tmp_path / "temporary").iterdir()) == []
    assert [file.suffix for file in vault.root.glob(".clawvault/cache/cypher-graph-*")] == [".kgl"]


def test_faults_of_the_engine_are_covered(vault, notes):
    assert values(vault, "MATCH (n) WHERE n.name =~ 'Ma' OR n.name =~ '(?i)mo.*' RETURN n.name") == [("Moor",)]
    assert values(vault, "MATCH (n) RETURN min(n.name), max(DISTINCT n.title), max(n.age)") == [("Mabel", "Plan", 41)]
    assert values(vault, "MATCH ()-->(p) WHERE p.id IS NOT NULL RETURN p.name AS p, count(*) ORDER BY p") == [
        ("Mabel", 2),
        ("Plan", 1),
    ]
    assert vault.cypher.query("MATCH (n:None) RETURN n.a, size([1, 2]) AS b").columns == ("n.a", "b")
    with pytest.raises(InvalidInput, match=r"no value for \$who"):
        vault.cypher.query("MATCH (n {name: $who}) RETURN n")
    with pytest.raises(InvalidInput, match=r"\( at character 7 is never closed"):
        vault.cypher.query("MATCH (a RETURN a")
    with pytest.raises(InvalidInput, match="unexpected trailing input"):
        vault.cypher.query("MATCH (a) b RETURN a")


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("MATCH (n) WHERE (n)-->(:Tag {name: 'other'}) OR (n)-[:OWNER|NONE]->() RETURN n.name", [("Moor",)]),
        ("MATCH (p:Person) OPTIONAL MATCH (p)-[r]-() RETURN count(r), COUNT { (p)<--(:Task) } AS n", [(3, 1)]),
        ("MATCH (p:Person) OPTIONAL MATCH (p)<-[r]-(t:Task {status: 'done'}) RETURN type(r), t", [(None, None)]),
        ("OPTIONAL MATCH (n:None) RETURN n, sum(n.age)", [(None, 0)]),
        ("MATCH ()-->(p:Person) WITH collect(DISTINCT p) AS ps RETURN [p IN ps | p.id]", [(["people/mabel"],)]),
        ("MATCH (n) WITH n ORDER BY n.name LIMIT 1 RETURN n.boats, labels(n)[0]", [(["Tern", "Gull"], "Person")]),
        ("MATCH (n) WITH n ORDER BY n.name LIMIT 2 RETURN n.name ORDER BY n.name DESC", [("Moor",), ("Mabel",)]),
        ("UNWIND ['2026-03-02T08:00:00Z', '2026-03-01'] AS day RETURN day ORDER BY day LIMIT 1", [("2026-03-01",)]),
        ("MATCH (p:Person) RETURN -p.age, toLower('É'), split('a,,b', ',')", [(-41, "é", ["a", "", "b"])]),
        ("MATCH (n) WHERE coalesce(n.sails, false) = false RETURN count(n), 30.5 % 2", [(4, 0.5)]),
        ("MATCH (p:Person) CALL { WITH p MATCH (p)--(n) RETURN count(n) AS c } RETURN c", [(3,)]),
        ("MATCH (p:Person) WHERE (p)-[*2]-(:Unresolved) RETURN p.name", [("Mabel",)]),
        ("MATCH (p:Person) OPTIONAL MATCH q = (p)-[*1..2]-(t:Task) RETURN length(q) AS n ORDER BY n", [(1,), (2,)]),
        ("MATCH (p:Person) RETURN COUNT { (p)<--()<--() }, [(p)<--(q:Task) | COUNT { (q)--() }]", [(1, [3])]),
        ("RETURN [a IN [1, 2] | [b IN [3] | a * b]]", [([[3], [6]],)]),
        ("MATCH (p:Person) RETURN [p IN [{name: 'x'}] | p.name], p.boats + p.none", [(["x"], None)]),
        ("MATCH (t:Task {unheard_of: 1}) RETURN t", []),
        (
            "MATCH (p:Person) RETURN EXISTS { MATCH (p)<--(t) RETURN t.name }, COUNT { MATCH (p)--(t) RETURN t }",
            [(True, 3)],
        ),
        ("UNWIND [2, 1] AS order WITH order, -order AS desc RETURN order, desc ORDER BY desc DESC", [(1, -1), (2, -2)]),
        ("RETURN toStringOrNull([1]), toStringOrNull(1.5), toBooleanOrNull(2), lower('É')", [(None, "1.5", True, "é")]),
        ("RETURN datetime.fromEpochMillis(1700000000120)", [("2023-11-14T22:13:20.120Z",)]),
        ("RETURN {months: 1, days: 2, seconds: 3} AS duration", [({"months": 1, "days": 2, "seconds": 3},)]),
        (
            "RETURN duration('P1D'), {months: 1, days: 2, seconds: 'x'}",
            [("P1D", {"months": 1, "days": 2, "seconds": "x"})],
        ),
        ("MATCH (n) WHERE n.tags RETURN count(n)", [(2,)]),
        ("MATCH (n:MeetingNote) UNWIND n.`led-by` AS who RETURN who, who IN n.`led-by`", [("[[mabel]]", True)]),
        (
            "MATCH ()-[r]->() WHERE (r:OWNER) WITH startNode(r) AS t RETURN t:Task, t {.name}",
            [(True, {"name": "Moor"})],
        ),
        ("MATCH (a:Task), (b:Tag), p = shortestPath((a)-[*]-(b)) RETURN length(p)", [(2,)]),
        ("MATCH (n) RETURN [count(*), max(n.age)], reduce(s = 0, a IN collect(n.age) | s + a)", [([5, 41], 41)]),
        ("RETURN round(-2.5), round(1.005, 2), 1 < 2 < 2, '1' =~ '\\d'", [(-2.0, 1.01, False, True)]),
        ("UNWIND [1, 1.0, 2.0] AS v WITH v, count(*) AS n RETURN toString(v), n", [("1", 2), ("2.0", 1)]),
        ("RETURN toString(1 / 0.0), toString(sqrt(-1)), 'x' + 12345678.9", [("Infinity", "NaN", "x1.23456789E7")]),
        ("RETURN toString(time('10:00')), size(trim(' \\u00a0a '))", [("10:00:00Z", 2)]),
        ("RETURN 'é' =~ '\\w', 'É' =~ '(?i)' + 'é', 'É' =~ '(?iu)é'", [(False, False, True)]),
        ("RETURN datetime('2026-01-01T10:00Z') = datetime('2026-01-01T12:00+02:00')", [(False,)]),
        ("RETURN duration.between(date('2026-01-31'), date('2027-03-05'))", [("P1Y1M5D",)]),
        ("RETURN duration.inSeconds(datetime('2026-01-01T10:00Z'), datetime('2026-01-01T12:00+02:00'))", [("PT0S",)]),
        (
            "RETURN datetime('2026-01-02T03:04:05.12Z'), date('2026-01-02')",
            [("2026-01-02T03:04:05.120Z", "2026-01-02")],
        ),
    ],
)
def test_forms_that_the_engine_gets_wrong_by_itself(vault, notes, query, rows):
    assert values(vault, query) == rows


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("MATCH (t) WHERE t.status < datetime() RETURN t", r"datetime\(t.created\) < datetime\(\)"),
        ("WITH datetime() + duration('P7D') AS soon MATCH (t) WHERE t.status < soon RETURN t", "Convert both sides"),
        ("MATCH (t {due: datetime()}) RETURN t", "Convert both sides"),
        ("UNWIND [datetime(), date()] AS d RETURN d < date()", "Convert both sides"),
        ("MATCH (n) WHERE n.name NOT IN ['a'] RETURN n", r"clause: NOT\. For x NOT IN list, write NOT x IN list"),
        ("MATCH (n) WHERE n.name == 'a' RETURN n", "For ==, write ="),
        ("MATCH (n) RETURN [x IN n.tags | x x]", r'Unexpected Identifier\("x"\)\.'),
        ("MATCH (n) WHERE n.name =~ '(?!M).*' RETURN n", "AND NOT"),
        ("RETURN date('2026-12-30T09:00')", r"date\(left\(x, 10\)\)"),
        ("RETURN datetime({epochMillis: 1})", "fromEpochMillis"),
        ("MATCH (n) RETURN length(n.name)", r"use size\(\)"),
        ("MATCH (n) RETURN size((n)-->())", "use COUNT"),
        ("MATCH (t:Task) WHERE t.status RETURN t", "A condition cannot take a value of type string"),
        ("MATCH (t:Task) RETURN t.status * 2", r"\* cannot take a value of type string and integer"),
        ("MATCH (t:Task) RETURN t.status.year", r"\.year cannot take"),
        ("MATCH (p:Person) WHERE toLower(p.age) = '41' RETURN p", r"toLower\(\) cannot take"),
        ("MATCH (n:MeetingNote) RETURN n.`led-by`[0]", "cannot take a value of type string"),
        ("MATCH (p:Person) RETURN 1.0 / (p.age - 41)", "nullIf"),
        ("RETURN datetime('2026-01-01T10:00:00.123456789Z')", "Shorten"),
        ("RETURN 'É' =~ '(?i)[éa]'", r"\(\?iu\)"),
        ("RETURN 'aa' =~ 'a*+a'", "plain"),
        ("MATCH (n) RETURN n.age +", "lacks a value"),
        ("MATCH (n) RETURN n.age + 1 +", "lacks a value"),
        ("MATCH (n) RETURN abs(n.age) + 1 older", r'failed: Unexpected Identifier\("older"\)\.'),
        ("RETURN 'a' =~ '*a'", r"Invalid regular expression '\*a'\."),
        ("RETURN CASE 1 WHEN 1, 2 THEN 3 END", "CASE WHEN x IN"),
        ("RETURN toUpper('a', 'b')", "no more arguments"),
        ("RETURN text_jaccard('a', 'b')", "no function text_jaccard"),
        ("RETURN duration.between(datetime('2026-01-01'), datetime())", "inDays"),
        ("RETURN date() + duration('PT25H')", "Add days"),
        ("RETURN duration('P1D') / 2", "Divide its"),
        ("MATCH p = shortestPath((a)-[*]-(b)) WHERE length(p) > 1 RETURN p", "ORDER BY length"),
        ("MATCH p = shortestPath((a)-[r*]-(b)) RETURN r", r"relationships\(path\)"),
        ("MATCH (a), (b) WHERE a < b RETURN a", "elementId"),
        ("WITH {b: 1} AS m RETURN m {.*, a: 1}", "Name the keys"),
        ("MATCH (n) RETURN {name: n.name, n: count(*)}", "group by it first"),
        ("MATCH (n) RETURN sum(n.name)", "toFloat"),
        ("RETURN [1] || [2]", r"Use \+"),
        ("RETURN round(2.5, 0, 'HALF_EVEN')", "floor"),
        ("RETURN split('a,b', [','])", "replace"),
        ("RETURN point({x: 1, y: 2})", "coordinates"),
        ("MATCH (n:!Task) RETURN n", "WHERE NOT"),
    ],
)
def test_what_cannot_be_answered_rightly_is_refused_with_what_to_write(vault, notes, query, advice):
    with pytest.raises(InvalidInput, match=advice):
        vault.cypher.query(query)


def test_an_odd_value_is_noticed_as_soon_as_a_note_or_a_parameter_holds_it(vault, write):
    write("a.md", "---\nrank: 1\ncode: a\n---\n")
    ranks, coded = "MATCH (n) RETURN count(DISTINCT n.rank)", "MATCH (n) WHERE n.code = $code RETURN n.id"
    assert values(vault, ranks) == [(1,)]
    assert values(vault, coded, code='["a"]') == []
    assert values(vault, "UNWIND $ranks AS rank RETURN DISTINCT rank", ranks=[1, 1.0]) == [(1,)]
    assert values(vault, "MATCH (n {code: 'a'}) RETURN n.id") == [("a",)]
    write("b.md", """---\nrank: 1.0\ncode: '["a"]'\n---\n""")
    assert values(vault, ranks) == [(1,)]
    assert values(vault, coded, code="a") == [("a",)]
    with pytest.raises(InvalidInput, match="Compare it in WHERE"):
        vault.cypher.query("MATCH (n {code: 'a'}) RETURN n.id")


def test_an_answer_begun_before_an_edit_was_seen_is_dropped_with_its_error(vault, write, monkeypatch):
    monkeypatch.setattr("clawvault.graph.cypher.embedded._QUICK_SECONDS", 600)
    query = "MATCH (n) RETURN 6 / (n.size - $less)"
    write("a.md", "---\nsize: 3\n---\n")
    assert values(vault, query, less=0) == values(vault, query, less=0) == [(2,)]
    write("a.md", "---\nsize: 6\n---\n")
    assert values(vault, query, less=0) == [(1,)]
    write("a.md", "---\nsize: 7\n---\n")
    assert values(vault, query, less=6) == [(6,)]


def test_long_and_deep_expressions_are_answered(vault):
    assert values(vault, f"RETURN {' + '.join(['$a'] * 300)} AS text", a="a") == [("a" * 300,)]
    assert values(vault, f"RETURN {'round(' * 20}1.26{', 1)' * 20} AS number") == [(1.3,)]


def test_the_engine_itself_can_neither_read_a_file_nor_write(tmp_path):
    (tmp_path / "own.csv").write_text("a,b\n")
    with closing(sandbox.Sandbox()) as child:
        child.start(None)
        with pytest.raises(InvalidInput, match=r"(?i)read-only"):
            child.ask("CREATE (n:Fact)", {}, 60)
            child.answer()
        if sys.platform != "win32":
            with pytest.raises(InvalidInput, match="Too many open files"):
                child.ask(f"LOAD CSV FROM '{(tmp_path / 'own.csv').as_uri()}' AS row RETURN row", {}, 60)
                child.answer()


def test_an_edge_has_the_weight_of_its_relation(vault, notes):
    query = "MATCH (:Person)-[r]->() RETURN type(r), r.weight ORDER BY r.weight"
    vault.knowledge.relate("Mabel", "source", "Plan", weight=0.5)
    assert values(vault, query) == [("SOURCE", 0.5), ("TAGGED", 1.0)]
    vault.knowledge.relate("Mabel", "source", "Plan", weight=3)
    assert values(vault, query) == [("TAGGED", 1.0), ("SOURCE", 3.0)]


WORDS = "MATCH|OPTIONAL MATCH|WITH|UNWIND|RETURN|WHERE|ORDER BY|DESC|LIMIT|AS|IN|EXISTS|COUNT|DISTINCT|collect|labels"
PIECES = [
    *WORDS.split("|"),
    *"n.:,*|=-1+<",
    "id",
    "round",
    "CASE",
    "END",
    "date",
    "(n)",
    "()",
    "-->",
    "<-",
    "--",
    "`a b`",
]
BRACKETED = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: st.builds(
        lambda pair, items: pair[0] + " ".join(items) + pair[1], st.sampled_from(["()", "[]", "{}"]), st.lists(inner)
    ),
    max_leaves=8,
)


@given(st.lists(BRACKETED), st.booleans())
def test_any_words_are_translated_or_refused(pieces, is_risky):
    try:
        assert "MATCH" in translate(" ".join(["MATCH (n)", *pieces, "RETURN n"]), Risks(is_risky, is_risky, is_risky))
    except InvalidInput as error:
        assert error.hint


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("CREATE (n:Fact)", "vault remember"),
        ("match (n) set n.a = 1 return n", "vault patch"),
        ("MATCH (n) REMOVE n.age RETURN n", "vault patch"),
        ("MATCH (n) DETACH DELETE n", "vault forget"),
        ("MATCH (n) CALL { MERGE (m) } RETURN n", "vault remember"),
        ("LOAD /* */ CSV FROM 'notes.csv' AS row RETURN row", "cannot read files"),
        ("WITH 1 AS a \\u004cOAD CSV FROM 'notes.csv' AS row RETURN row", "cannot read files"),
        ("CALL db.labels()", "procedures"),
        ("RETURN apoc.text.join([], '')", "plugins"),
        ("RETURN `apoc.text.join`([], '')", "plugins"),
        ("RETURN 1; RETURN 2", "one at a time"),
        ("RETURN 'open", "never closed"),
        ("", "starts with MATCH"),
        ("RETURN " + "(CASE " * 30 + "END)" * 30, "nested deeper"),
    ],
)
def test_what_is_not_a_read_is_refused_with_advice(query, advice):
    with pytest.raises(InvalidInput, match=advice):
        read_statement(query)


@pytest.mark.parametrize("value", ["a" + "+a-a" * 2000, "a" + "[0]" * 2000], ids=["added", "chained"])
def test_a_query_that_would_grow_without_bound_is_refused(value):
    with pytest.raises(LimitExceeded, match="nested too deeply"):
        translate(f"RETURN {value} AS x", Risks())


def test_a_comment_may_follow_the_semicolon():
    assert read_statement("RETURN 1; // Done.").text == "RETURN 1"


def test_keywords_in_text_names_and_comments_are_not_writes():
    query = "MATCH (n:Set {create: 'DELETE n'}) // SET n.a\nRETURN n.set AS `merge it`, n.limit, $remove;"
    assert read_statement(query).columns == ("merge it", "n.limit", "$remove")


@given(st.lists(st.sampled_from([*"'\"`\\(){}.,;$*/ n\n", "RETURN ", " AS ", "count", "\\u0027", "\\ud800", "ORDER"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        assert "RETURN" in read_statement("".join(pieces)).text
    except InvalidInput as error:
        assert error.hint


def test_a_runaway_query_is_stopped_and_the_next_one_works(vault):
    with pytest.raises(LimitExceeded, match=r"0\.2 s"):
        vault.cypher.query(RUNAWAY, timeout=0.2)
    assert values(vault, "RETURN 1") == [(1,)]


def test_looking_at_the_properties_that_a_query_names_is_bounded_too(vault, monkeypatch):
    looked_at = []
    monkeypatch.setattr(Survey, "_of_key", lambda _, key: looked_at.append(key) or time.sleep(0.002) or Risks())
    with pytest.raises(LimitExceeded, match="stopped"):
        vault.cypher.query("MATCH (n) RETURN n.a, n.b, n.c", timeout=0.001)
    assert len(looked_at) == 1


def test_memory_and_the_size_of_rows_are_bounded(vault, write, monkeypatch):
    for number in range(20):
        write(f"{number}.md", "word " * 20_000)
    monkeypatch.setattr(sandbox, "MEMORY_BYTES", 200 << 20)
    monkeypatch.setattr(sandbox, "RESULT_BYTES", 1 << 20)
    with pytest.raises(LimitExceeded, match="limit of 200 MB"):
        vault.cypher.query("MATCH (a), (b), (c) RETURN a.content, b.content, c.content", timeout=60)
    with pytest.raises(LimitExceeded, match="limit of 1 MB"):
        vault.cypher.query("MATCH (a) RETURN a.content")
    assert values(vault, "MATCH (n) RETURN count(n)") == [(20,)]


def test_a_limit_or_a_join_does_not_hold_every_combination(vault, write, monkeypatch):
    for number in range(120):
        write(f"{number}.md", "#all " + "word " * 200)
    monkeypatch.setattr(sandbox, "MEMORY_BYTES", 200 << 20)
    assert len(vault.cypher.query("MATCH p = ()-->()<--() RETURN p, p AS q, p AS r, p AS s LIMIT 3", timeout=60)) == 3
    join = "MATCH (a), (b), (c) WHERE a.id = '1' AND b.id = a.id AND c.id = b.id RETURN count(*)"
    assert values(vault, join) == [(1,)]


def test_one_process_serves_a_vault_and_ends_with_it(vault):
    before = set(query_processes())
    with Vault(vault.root) as opened:
        for _ in range(3):
            opened.cypher.query("RETURN 1")
        assert len(set(query_processes()) - before) == 1
    assert set(query_processes()) <= before


@pytest.mark.parametrize("then", ["input()", f"cypher.query({RUNAWAY!r}, timeout=600)"], ids=["idle", "busy"])
def test_the_process_dies_with_a_killed_parent(vault, then):
    script = f"import clawvault; cypher = clawvault.Vault({str(vault.root)!r}).cypher; cypher.query('RETURN 1')"
    with subprocess.Popen(
        [sys.executable, "-c", f"{script}; print(flush=True); {then}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        [child] = query_processes(parent.pid)
        time.sleep(0.1)
        parent.kill()
    deadline = time.monotonic() + 30
    with pytest.raises(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        raise psutil.NoSuchProcess(child.pid)


def test_the_command_prints_a_table_markdown_or_json(cli, notes):
    query = "MATCH (p:Person) WHERE p.age > $age AND p.name = $who RETURN p.name AS who, p"
    arguments = ("query", query, "-p", "age=40", "-p", "who=Mabel")
    assert cli(*arguments).out == "who    p\nMabel  (:Person people/mabel)\n"
    assert (
        cli(*arguments, "--format", "markdown").out
        == "| who | p |\n| --- | --- |\n| Mabel | (:Person people/mabel) |\n"
    )
    assert cli("query", "-", "--json", stdin="\ufeffRETURN 1 AS n\r\n").json == {"columns": ["n"], "rows": [{"n": 1}]}
    assert cli("query", "RETURN [0.0 / 0.0, -1 / 0.0] AS n", "--json").json["rows"] == [{"n": ["NaN", "-Infinity"]}]
    assert "vault forget" in cli("query", "MATCH (n) DELETE n", code=1).err
    assert "has no value" in cli("query", "RETURN $a", "-p", "a", code=1).err
