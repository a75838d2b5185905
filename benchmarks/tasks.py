"""The task commands on a vault of 10,000 unfinished tasks, each run as a process of its own.

An argument sets another number of tasks.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from clawvault import Vault

RUNS = 5
WORDS = (
    "oven",
    "yard",
    "cable",
    "sensor",
    "report",
    "permit",
    "battery",
    "alert",
    "mast",
    "firmware",
    "flour",
    "stall",
)
COMMANDS = (
    "task list",
    "task list --json",
    "task ready -n 10",
    "task add Another",
    "task claim --agent builder",
    "project show project-1",
    "kanban sync",
    "kanban import",
    "canvas",
)


def write_tasks(root: Path, count: int) -> None:
    rng = random.Random(7)
    for number in range(20):
        (root / f"projects/project-{number}.md").write_text(f"---\nstatus: active\n---\n# Project {number}\n")
    for number in range(count):
        lines = [
            f"status: {rng.choices(('open', 'in-progress', 'blocked'), (8, 1, 1))[0]}",
            "created: '2027-01-05T09:15:00.000Z'",
            "updated: '2027-01-05T09:15:00.000Z'",
            f"project: project-{rng.randrange(20)}",
            f"priority: {rng.choice(('critical', 'high', 'medium', 'low'))}",
            f"tags: [{rng.choice(WORDS)}]",
            *[f"owner: person-{rng.randrange(8)}"] * (rng.random() < 0.8),
            *[f"due: 2027-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"] * (rng.random() < 0.5),
            *[f"depends_on: [task-{rng.randrange(max(number, 1))}]"] * (number > 0 and rng.random() < 0.2),
        ]
        title = " ".join(rng.sample(WORDS, rng.randint(2, 6))).capitalize()
        (root / f"tasks/task-{number}.md").write_text("\n".join(["---", *lines, "---", "", f"# {title} {number}", ""]))


def measure(root: Path, command: str) -> tuple[float, float]:
    """The median wall and CPU time, in seconds."""
    environment = {**os.environ, "CLAWVAULT_PATH": str(root), "CLAWVAULT_NO_DAEMON": "1"}
    walls, cpus = [], []
    for _ in range(RUNS):
        before, start = sum(os.times()[2:4]), time.perf_counter()
        arguments = [sys.executable, "-m", "clawvault", *command.split()]
        subprocess.run(arguments, env=environment, stdout=subprocess.DEVNULL, check=True)
        walls.append(time.perf_counter() - start)
        cpus.append(sum(os.times()[2:4]) - before)
    return statistics.median(walls), statistics.median(cpus)


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Vault.init(folder) as vault:
        write_tasks(vault.root, count)
        vault.tasks.list()
        print(f"| {count:,} tasks | Wall (s) | CPU (s) |\n|---|---|---|")
        for command in COMMANDS:
            wall, cpu = measure(vault.root, command)
            print(f"| `vault {command}` | {wall:.2f} | {cpu:.2f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
