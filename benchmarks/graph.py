"""Cypher, workspace sync and skill import on a real library of skills, beside Neo4j in the same run.

    python benchmarks/graph.py [SKILLS]

SKILLS, or else CLAWVAULT_SKILLS, is the `skills` folder of openclaw-graph (MIT) or a .tar.gz of it, with a
skill_rels.json beside it. Without it a made-up library of the same size is used, and the output says so.
Neo4j is started from CLAWVAULT_PARTS, where .ci/parts/neo4j.sh puts it.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import kglite

from clawvault import Vault
from clawvault.daemon.inotify import Watcher
from clawvault.graph.cypher.dialect import translate
from clawvault.graph.cypher.risks import Risks
from clawvault.text.tokens import estimate

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.workspace.neo4j_server import Neo4jServer

ROUNDS = 200
LARGE = 10_000
QUERIES = {
    "Lookup by name": (1, "MATCH (s:Skill {name: $skill}) RETURN s.name, s.cluster, s.description"),
    "One cluster": (1, "MATCH (:SkillCluster {name: $cluster})<-[:IN_CLUSTER]-(s:Skill) RETURN s.name, s.description"),
    "Full scan": (2, "MATCH (s:Skill) RETURN s.name, s.cluster"),
    "Two hops": (3, "MATCH (:Skill {name: $skill})-[:RELATED_TO*1..2]-(t:Skill) RETURN DISTINCT t.name"),
}


def median_ms(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    times = []
    for _ in range(2 * rounds):  # The first half warms up, which Java needs.
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[rounds:]) * 1000


def library(scratch: Path) -> tuple[Path, str]:
    given = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("CLAWVAULT_SKILLS")
    if given and Path(given).is_dir():
        return Path(given), "the given skills"
    folder = scratch / "library"
    if given:
        with tarfile.open(given) as archive:
            archive.extractall(folder, filter="data")
        return folder, "the given skills"
    dice = random.Random(1)
    for number in range(315):
        file = folder / f"cluster-{number % 27}" / f"skill-{number}" / "SKILL.md"
        file.parent.mkdir(parents=True)
        lines = (" ".join(f"word{dice.randrange(5000)}" for _ in range(20)) for _ in range(30))
        file.write_text(f"---\ndescription: Made-up skill {number}\n---\n" + "\n\n".join(lines))
    pairs = [dice.sample(range(315), 2) for _ in range(213)]
    (folder / "skill_rels.json").write_text(
        json.dumps([{"from_id": f"skill-{a}", "to_id": f"skill-{b}"} for a, b in pairs])
    )
    return folder, "MADE-UP skills"


def time_import(vault: Vault, skills: Path) -> list[str]:
    lines = ["| Step | Wall s | CPU s |", "|---|---|---|"]
    steps: dict[str, Callable[[], object]] = {
        "Import: read the files, write the notes": lambda: vault.skills.import_folder(skills),
        "First read: index them for search": vault.skills.list,
        "First query: load the graph, start the sandbox": lambda: vault.cypher.query("RETURN 1"),
    }
    for name, step in steps.items():
        wall, cpu = time.perf_counter(), time.process_time()
        step()
        lines.append(f"| {name} | {time.perf_counter() - wall:.2f} | {time.process_time() - cpu:.2f} |")
    return lines


def time_queries(vault: Vault, watched: Vault) -> list[str]:
    # The best-connected skill and the largest cluster, so that no figure comes from an empty answer.
    busiest = "MATCH (s:Skill)-[:RELATED_TO]-() RETURN s.name AS name, count(*) AS n ORDER BY n DESC, name LIMIT 1"
    parameters = {
        "skill": vault.cypher.query(busiest).rows[0]["name"],
        "cluster": Counter(skill.cluster for skill in vault.skills.list()).most_common(1)[0][0],
    }
    engine = kglite.load(str(next(vault._store.index.folder().glob("cypher-graph-*.kgl"))))
    ways: dict[str, Callable[[str], object]] = {
        "Engine alone": lambda query: engine.cypher(translate(query, Risks()), params=parameters).to_list(),
        "With sandbox and watcher": lambda query: watched.cypher.query(query, parameters),
        "With sandbox and file scan": lambda query: vault.cypher.query(query, parameters),
        "Neo4j": lambda query: vault.cypher.query(query, parameters, engine="neo4j"),
    }
    lines = [f"| Query, ms | Rows | Target | {' | '.join(ways)} |", "|---|---|---|" + "---|" * len(ways)]
    for name, (target, query) in QUERIES.items():
        here, there = (vault.cypher.query(query, parameters, engine=on) for on in ("embedded", "neo4j"))
        assert sorted(map(str, here)) == sorted(map(str, there)) != [], name
        times = [median_ms(lambda way=way, query=query: way(query)) for way in ways.values()]  # type: ignore[misc]
        lines.append(f"| {name} | {len(here)} | {target} | {' | '.join(f'{ms:.2f}' for ms in times)} |")
    return lines


def time_large(root: Path) -> list[str]:
    """Each figure is the median of five, with the notes already indexed for search."""
    dice, query = random.Random(1), "MATCH (n:Fact) RETURN count(n)"
    Vault.init(root).close()
    (root / "facts").mkdir(exist_ok=True)
    for number in range(LARGE):
        words = " ".join(f"word{dice.randrange(5000)}" for _ in range(120))
        links = " ".join(f"[[note-{dice.randrange(LARGE)}]]" for _ in range(4))
        (root / f"facts/note-{number}.md").write_text(f"---\ntags: [t{number % 200}]\n---\n{words}\n\n{links}\n")

    def edit() -> None:
        with open(root / "facts/note-0.md", "a") as note:
            note.write("Edited.\n")

    with Vault(root) as vault:
        vault.cypher.query(query)
        steps = {
            "Full load": [vault.cypher.close, vault._store.index.delete_derived_files],
            "After one edit": [edit],
            "After one edit, with a new sandbox": [vault.cypher.close, edit],
        }
        times: dict[str, list[float]] = {name: [] for name in steps}
        for name in [*steps] * 5:
            for step in steps[name]:
                step()
            started = time.perf_counter()
            vault.cypher.query(query)
            times[name].append(time.perf_counter() - started)
    rows = [f"| {name} | {statistics.median(each):.2f} |" for name, each in times.items()]
    return [f"| A query at {LARGE:,} notes | Seconds |", "|---|---|", *rows]


def time_sync(vault: Vault, watched: Vault, host: Path) -> list[str]:
    vault.workspace.sync(host)
    scanned, idle = (median_ms(lambda one=one: one.workspace.sync(host), 50) for one in (vault, watched))  # type: ignore[misc]
    soul, delays = host / "SOUL.md", []
    for number in range(10):
        soul.write_text(soul.read_text() + f"Edit {number}.\n")
        started = time.perf_counter()
        assert watched.workspace.sync(host).changes
        delays.append((time.perf_counter() - started) * 1000)
    return [
        "| Sync cycle over five files | Target ms | ms |",
        "|---|---|---|",
        f"| Nothing changed, with watcher | 5 | {idle:.1f} |",
        f"| Nothing changed, with file scan | 5 | {scanned:.1f} |",
        f"| Taking an edit back | | {statistics.median(delays):.0f} |",
        f"| From a save to the note, under `--watch` | 500 | {watch_delay(vault, soul):.0f} |",
    ]


def watch_delay(vault: Vault, soul: Path) -> float:
    command = [
        sys.executable,
        "-m",
        "clawvault",
        "workspace",
        "sync",
        "--watch",
        str(soul.parent),
        "-v",
        str(vault.root),
    ]
    delays = []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as watching:
        try:
            for number in range(8):
                soul.write_text(soul.read_text() + f"Watched {number}.\n")
                started, notes = time.perf_counter(), list(vault.root.glob("workspace/*/soul/*.md"))
                while not any(f"Watched {number}." in note.read_text() for note in notes):
                    assert watching.poll() is None
                    time.sleep(0.005)
                delays.append((time.perf_counter() - started) * 1000)
                time.sleep(0.6)
        finally:
            watching.terminate()
    return statistics.median(delays[1:])


def count_tokens(vault: Vault, host: Path) -> list[str]:
    stubs = sum(estimate(file.read_text()) for file in host.glob("*.md"))
    resolved = sum(vault.workspace.verify(host).tokens.values())
    vault.workspace.eject(host)
    flat = sum(estimate(file.read_text()) for file in host.glob("*.md"))
    vault.workspace.import_files(host)
    skills = vault.skills.list()
    cards = sum(estimate(f"{skill.name}: {skill.description}\n") for skill in skills)
    found = 5 * cards // len(skills)
    return [
        "| Prompt tokens | Flat | Stubs alone | What the model gets | Saved |",
        "|---|---|---|---|---|",
        f"| Default workspace, every node shown | {flat} | {stubs} | {resolved} | {1 - resolved / flat:.0%} |",
        f"| Every skill's name and description, against five found | {cards} | | {found} | {1 - found / cards:.0%} |",
    ]


def main() -> None:
    if "CLAWVAULT_PARTS" not in os.environ:
        sys.exit("Set CLAWVAULT_PARTS, and run .ci/parts/neo4j.sh.")
    with tempfile.TemporaryDirectory() as name, Vault.init(Path(name, "vault")) as vault:
        scratch = Path(name).resolve()
        os.environ["CLAWVAULT_CONFIG_DIR"] = str(scratch / "config")
        os.environ.pop("NEO4J_DATABASE", None)
        skills, origin = library(scratch)
        tables = [time_import(vault, skills)]
        vault.workspace.init(scratch / "host")
        tokens = count_tokens(vault, scratch / "host")
        with Vault(vault.root) as watched, closing(Watcher(vault.root)) as watcher:
            watched._store.index.feed = watcher.changes
            with Neo4jServer(Path(os.environ["CLAWVAULT_PARTS"]), scratch / "neo4j") as server:
                os.environ.update(server.env)
                for label in ("Skill", "SkillCluster"):  # As openclaw-graph has them.
                    server.run(f"CREATE INDEX FOR (n:{label}) ON (n.name)")
                started = time.perf_counter()
                vault.neo4j.push()
                tables[0].append(f"| First push to a Neo4j just started | {time.perf_counter() - started:.2f} | |")
                tables[0].append(f"| Push with nothing to send | {median_ms(vault.neo4j.push, 10) / 1000:.2f} | |")
                tables.append(time_queries(vault, watched))
            tables.append(time_sync(vault, watched, scratch / "host"))
        tables.append(time_large(scratch / "large"))
        [counts] = vault.cypher.query("MATCH (:Skill)-[r:RELATED_TO]->() RETURN count(r) AS relations")
        clusters = {skill.cluster for skill in vault.skills.list()}
        print(f"On {origin}: {len(vault.skills.list())} in {len(clusters)} clusters, {counts['relations']} relations.")
    for table in [*tables, tokens]:
        print("\n" + "\n".join(table))


if __name__ == "__main__":
    main()
