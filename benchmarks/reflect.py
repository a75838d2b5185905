"""Time `reflect` with nothing new on a year of 73,000 invented messages, a tenth of which state something.

    python benchmarks/reflect.py [--baseline PROGRAM] [--work FOLDER]

Coding sessions give few observations, and it is those that a reflection works on. `--work` keeps the vaults.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from clawvault.hosts import program

DAYS, MESSAGES_A_DAY, RUNS = 365, 200, 5
STATEMENTS = (
    "We decided to use {0} for the {1} service.",
    "I prefer {0} over {1} for {2} work.",
    "Lesson learned: never run {0} before the {1} job has ended.",
    "We shipped the {0} importer for {1}.",
)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]


def write_year(folder: Path) -> None:
    choose = random.Random(1)
    names = ["".join(choose.choices(SYLLABLES, k=3)) for _ in range(3000)]
    for day in range(DAYS):
        start, lines = datetime.now(UTC) - timedelta(days=DAYS - day), []
        for place in range(MESSAGES_A_DAY):
            form = "Done." if place % 2 else "Can you open {0}?" if place % 10 else choose.choice(STATEMENTS)
            said = {"role": "assistant" if place % 2 else "user", "content": form.format(*choose.sample(names, 3))}
            lines.append(json.dumps(said | {"timestamp": (start + timedelta(seconds=place)).isoformat()}))
        (folder / f"day-{day:03}.jsonl").write_text("\n".join(lines), encoding="utf-8")


def seconds(vault_program: str, vault: Path, *words: str) -> float:
    began = time.perf_counter()
    subprocess.run([vault_program, *words, "--vault", vault], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--baseline")
    parser.add_argument("--work", type=Path)
    given = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    programs = {"current": program.command()[0]} | ({"baseline": given.baseline} if given.baseline else {})
    with tempfile.TemporaryDirectory() as transcripts, tempfile.TemporaryDirectory() as scratch:
        work = given.work or Path(scratch)
        write_year(Path(transcripts))
        for name, each in programs.items():
            if not (work / name).exists():
                print(f"Taking in the year: {name}", file=sys.stderr)
                subprocess.run([each, "init", work / name], capture_output=True, check=True)
                seconds(each, work / name, "replay", transcripts)
            print(f"{name}, the first of the day: {seconds(each, work / name, 'reflect'):.2f} s")
        rounds = [[seconds(each, work / name, "reflect") for name, each in programs.items()] for _ in range(RUNS)]
        for name, taken in zip(programs, zip(*rounds, strict=True), strict=True):
            print(f"{name}, with nothing new: {median(taken):.2f} s")


if __name__ == "__main__":
    main()
