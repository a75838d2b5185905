"""Does ten times the input cost at most ten times as much? Usual vaults, and notes made to be awkward.

Each case runs in a process of its own, at two sizes, with vectors off. Prints CPU time and peak memory, and fails if
the time grows more than twice as fast as the input. Give words to run only the cases that hold one.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

from clawvault import Vault
from clawvault.cli.main import run

GROWTH_ALLOWED = 20
SHORTEST_SECONDS = 0.02
Commands = list[list[str]]


def notes(root: Path, count: int) -> Commands:
    for number in range(count):
        text = f"Batch {number} of rye goes to shop {number % 17}. See [[note-{number // 2}]] and [[seed]]. #bread\n"
        (root / f"facts/note-{number}.md").write_text(f"---\ndate: 2027-01-05\n---\n{text}", encoding="utf-8")
    return [["context", "rye for shop 3"], ["wake"], ["graph"], ["doctor"], ["move", "facts/note-1", "first"]]


def namesakes(root: Path, count: int) -> Commands:
    for number in range(count):
        (root / f"trip-{number}").mkdir()
        (root / f"trip-{number}/index.md").write_text("A trip.", encoding="utf-8")
        (root / f"trip-{number}/day.md").write_text(f"[[index]] [[trip-{number // 2}/index]]", encoding="utf-8")
    return [["graph"]]


def tasks(root: Path, count: int) -> Commands:
    for number in range(count):
        text = f"---\nstatus: open\ndepends_on: [task-{number - 1}]\n---\n# Task {number}\n"
        (root / f"tasks/task-{number}.md").write_text(text, encoding="utf-8")
    return [["task", "ready"], ["blocked"], ["kanban", "sync"], ["kanban", "import"]]


def transcript(root: Path, count: int) -> Commands:
    said = ("We decided to order {} trays for the stall.", "How long does batch {} need?", "Shelf {} is empty again.")
    turns = [{"role": "user", "content": said[number % 3].format(number)} for number in range(count)]
    (root.parent / "talk.jsonl").write_text("".join(json.dumps(turn) + "\n" for turn in turns), encoding="utf-8")
    return [["observe", str(root.parent / "talk.jsonl")], ["reflect"]]


def query(root: Path, count: int) -> Commands:
    words = " ".join(f"rye{number}" for number in range(count))[:count]
    return [["context", words], ["search", words], ["inject", words]]


def one_note(text: Callable[[int], str]) -> Callable[[Path, int], Commands]:
    def prepare(root: Path, count: int) -> Commands:
        (root / "facts/odd.md").write_text(text(count), encoding="utf-8")
        return [["context", "rye"], ["patch", "facts/odd", "--append", "More."], ["link", "facts/odd", "--dry-run"]]

    return prepare


def repeated(piece: str, end: str = "") -> Callable[[Path, int], Commands]:
    return one_note(lambda count: piece * count + end)


# The name, the larger size, and what makes the input and gives the commands.
CASES: list[tuple[str, int, Callable[[Path, int], Commands]]] = [
    ("Notes: index, `context`, `wake`, `graph`, `doctor`, `move`", 10_000, notes),
    ("Folders that each link to their own `index.md`", 3_000, namesakes),
    ("Tasks in one chain: `ready`, `blocked`, `kanban`", 2_000, tasks),
    ("Turns of one day: `observe`, `reflect`", 3_000, transcript),
    ("Characters in a query", 100_000, query),
    ("Characters on one line of a note", 10_000_000, one_note(lambda count: "rye and oats at six " * (count // 20))),
    ("Characters in one word", 10_000_000, repeated("a")),
    ("Links in one note", 100_000, one_note(lambda count: "".join(f"[[note {each}]] " for each in range(count)))),
    ("Unclosed `[[`", 100_000, repeated("[[")),
    ("Unclosed `[[a|`", 100_000, repeated("[[a|")),
    ("Unclosed `[a](`", 100_000, repeated("[a](")),
    ("Unclosed `*a _b $c`", 100_000, repeated("*a _b $c ")),
    ("Unclosed `<!--`, and `%%`", 100_000, repeated("a <!-- %% ")),
    ("Nested brackets", 100_000, one_note(lambda count: "[[" * count + "a" + "]]" * count)),
    ("Levels of a list", 100_000, repeated("- ", "rye")),
    ("Levels of a quotation", 100_000, repeated("> ", "rye")),
    ("Spaces in a heading", 100_000, one_note(lambda count: "# a" + " " * count + "#" * count + "b")),
    ("List items", 100_000, repeated("- rye\n")),
    ("Table rows", 100_000, one_note(lambda count: "|a|b|\n|-|-|\n" + "|rye|é|\n" * count)),
    ("Properties", 10_000, one_note(lambda count: "---\n" + "".join(f"k{n}: v\n" for n in range(count)) + "---\n")),
]


def measure(case: int, size: int) -> None:
    with tempfile.TemporaryDirectory() as folder, open(os.devnull, "w") as sink, redirect_stdout(sink):
        os.environ["CLAWVAULT_CONFIG_DIR"] = folder
        for name, count in (("warm-up", 10), ("measured", size)):
            root = Path(folder, name)
            Vault.init(root).close()
            os.environ["CLAWVAULT_PATH"] = str(root)
            run(["config", "set", "recall.embedder", "none"])
            run(["remember", "person", "Seed"])
            commands = CASES[case][2](root, count)
            began = cpu_seconds()
            for command in commands:
                if run(command) and command != ["doctor"]:
                    sys.exit(f"{command[0]} failed")
            seconds = cpu_seconds() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(json.dumps([seconds, peak]))


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def main(words: list[str]) -> None:
    print("| Input | Size | CPU s at a tenth | CPU s | Growth | Peak MB |\n|---|--:|--:|--:|--:|--:|")
    too_steep = []
    for case, (name, size, _) in enumerate(CASES):
        if words and not any(word in name for word in words):
            continue
        results = []
        for count in (size // 10, size):
            command = [sys.executable, __file__, "--measure", str(case), str(count)]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
            if done.returncode:
                sys.exit(f"{name}: {done.stderr or done.returncode}")
            results.append(json.loads(done.stdout))
        (small, _), (large, peak) = results
        growth = large / max(small, SHORTEST_SECONDS)
        shown = name.replace("|", r"\|")
        print(f"| {shown} | {size:,} | {small:.2f} | {large:.2f} | {growth:.1f}× | {peak} |", flush=True)
        too_steep += [name] * (growth > GROWTH_ALLOWED)
    if too_steep:
        sys.exit(f"Worse than linear: {'; '.join(too_steep)}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(int(sys.argv[2]), int(sys.argv[3]))
    else:
        main(sys.argv[1:])
