"""Time the hooks as whole processes, beside `python -c pass` and another release, and print a markdown table.

    python benchmarks/hooks.py ../shared/data/recall/coding.json.gz [--baseline PROGRAM] [--year] [--work FOLDER]

`--year` adds a vault of 73,000 messages: the same sessions again and again over a year, each time with their longer
words exchanged, and with synthetic vectors. `--work` keeps the vaults for the next run.
"""

import argparse
import gzip
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from speed_vaults import fill_with_synthetic_vectors, run_as_installed

from clawvault import Turn, Vault, wire
from clawvault.files.cursors import REFLECTED, CursorStore
from clawvault.hosts import program
from clawvault.transcripts.reader import read

RUNS, UPKEEP_RUNS, INTAKE_RUNS = 60, 7, 3
YEAR_MESSAGES = 73_000
# Hooks come after a pause, with the processor's caches cold.
PAUSE_SECONDS = 0.05
PYTHON, BASELINE = "`python -c pass`", "Baseline"
IN_BASELINE = ("A prompt", "A start", "The end of a turn")
NEW_ERROR = "ModuleNotFoundError: No module named 'dateutil'"
LONG_WORD = re.compile(r"\b[a-z]{7,}\b")


@dataclass(frozen=True)
class Subject:
    name: str
    program: str
    vault: Path

    def run(self, *words: str, given: str = "") -> str:
        command = [self.program, *words, "--vault", str(self.vault)]
        return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout

    def hook(self, event: str, folder: Path, host: str = "claude-code", **fields: str) -> str:
        sent = {"session_id": str(uuid.uuid4()), "cwd": str(folder), **fields}
        return self.run("hooks", "run", host, event, given=json.dumps(sent))

    def is_working(self) -> bool:
        """Ask the resident process, which answers once it has done what the last hook left for later."""
        channel = wire.connect(wire.address_of(str(self.vault)))
        if channel is None:
            return False
        with closing(channel):
            channel.receive()
            channel.send(wire.STATUS)
            return bool(json.loads(channel.receive()[1][0])["working"])

    def wait_until_idle(self) -> None:
        while self.is_working():
            time.sleep(0.1)


def seconds(work: Callable[..., object], *arguments: Any, **named: Any) -> float:
    time.sleep(PAUSE_SECONDS)
    began = time.perf_counter()
    work(*arguments, **named)
    return time.perf_counter() - began


def write_transcripts(sessions: list[dict[str, Any]], work: Path) -> list[tuple[Path, Path]]:
    written = []
    for session in sorted(sessions, key=lambda each: each["records"][-1]["timestamp"]):
        file, folder = work / f"{session['id']}.jsonl", work / session["project"]
        if not file.exists():
            subprocess.run(["git", "init", "-q", folder], check=True)
            lines = "".join(json.dumps(record) + "\n" for record in session["records"])
            file.write_text(lines.replace("/home/dev/", f"{work}/"), encoding="utf-8")
        written.append((file, folder))
    return written


def take_in(subject: Subject, transcripts: list[tuple[Path, Path]]) -> None:
    subprocess.run([subject.program, "init", subject.vault], capture_output=True, check=True)
    for file, folder in transcripts:
        subject.hook("SessionEnd", folder, session_id=file.stem, transcript_path=str(file))
    subject.run("reflect")
    subject.run("embed")


def time_intake(subjects: list[Subject], transcripts: list[tuple[Path, Path]]) -> None:
    """Take turns, since the machine's speed drifts by more than the releases may differ."""
    times = defaultdict(list)
    for subject in subjects * INTAKE_RUNS:
        shutil.rmtree(subject.vault, ignore_errors=True)
        times[subject.name].append(seconds(take_in, subject, transcripts))
        subject.run("daemon", "stop")
    for name, taken in times.items():
        print(f"{name}, taking in the sessions: {median(taken):.0f} s ({min(taken):.0f} to {max(taken):.0f})")


def year_of(transcripts: list[tuple[Path, Path]]) -> Iterator[list[Turn]]:
    sessions, choose = [list(read(file)) for file, _ in transcripts], random.Random(1)
    each_round = sum(turn.role in ("user", "assistant") for turns in sessions for turn in turns)
    count = len(sessions) * YEAR_MESSAGES // each_round
    words = sorted({word for turns in sessions for turn in turns for word in LONG_WORD.findall(turn.text)})
    exchanged: dict[str, str] = {}
    for number in range(count):
        if number % len(sessions) == 0:
            is_last = count - number <= len(sessions)
            exchanged = dict(zip(words, words if is_last else choose.sample(words, len(words)), strict=True))
        start = datetime.now(UTC) - timedelta(days=1 + 364 * (1 - number / count))
        yield [
            replace(
                turn,
                id=f"{number}-{turn.id}",
                session=f"session-{number}",
                time=start + timedelta(seconds=5 * place),
                text=LONG_WORD.sub(lambda word, into=exchanged: into[word[0]], turn.text),
            )
            for place, turn in enumerate(sessions[number % len(sessions)])
        ]
        print(f"\rThe year: {number + 1} of {count} sessions", end="", file=sys.stderr)


def make_year(root: Path, transcripts: list[tuple[Path, Path]]) -> None:
    with Vault.init(root) as vault:
        for turns in year_of(transcripts):
            vault.ledger.observe(turns)
        vault.ledger.reflect()


def write_exchange(file: Path, prompt: str, folder: Path) -> None:
    common = {"sessionId": file.stem, "cwd": str(folder), "timestamp": datetime.now(UTC).isoformat()}
    said = {"user": prompt, "assistant": "I have made that change, and the tests pass."}
    records = ({**common, "type": role, "message": {"role": role, "content": text}} for role, text in said.items())
    file.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def time_hooks(subjects: list[Subject], prompts: list[tuple[str, Path]], work: Path) -> dict[str, dict[str, float]]:
    """Take turns in a new order each time, so that a change in the machine's load falls on all alike.

    As in real use, each prompt follows a turn that has just changed the vault.
    """
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    choose = random.Random(1)

    def time_each(events: dict[str, tuple[str, str, dict[str, str]]], folder: Path) -> None:
        calls = [(each, row) for each in subjects for row in events if each.name != BASELINE or row in IN_BASELINE]
        for subject, row in choose.sample(calls, len(calls)):
            host, event, fields = events[row]
            times[row][subject.name].append(seconds(subject.hook, event, folder, host, **fields))
            subject.is_working()
            times[PYTHON][subject.name].append(seconds(subprocess.run, [sys.executable, "-c", "pass"]))

    for subject in subjects:
        subject.hook("UserPromptSubmit", prompts[0][1], prompt="Warm up the embedder, please.")
    chosen = choose.sample(prompts, RUNS + 1)
    for number, ((earlier, place), (prompt, folder)) in enumerate(pairwise(chosen)):
        write_exchange(transcript := work / f"{uuid.uuid4()}.jsonl", earlier, place)
        ended = {"session_id": transcript.stem, "transcript_path": str(transcript)}
        time_each({"The end of a turn": ("claude-code", "Stop", ended)}, place)
        for subject in subjects:
            subject.wait_until_idle()
        transcript.unlink()
        events = {
            "A prompt": ("claude-code", "UserPromptSubmit", {"prompt": prompt}),
            "A start": ("claude-code", "SessionStart", {}),
            "A command that worked": ("codex", "PostToolUse", {"tool_response": "12 passed in 0.31s"}),
            "A command that failed, with no fix known": ("claude-code", "PostToolUseFailure", {"error": NEW_ERROR}),
        }
        time_each(events, folder)
        print(f"\rTiming: {number + 1} of {RUNS}", end="", file=sys.stderr)
    return {row: {name: median(taken) for name, taken in by_name.items()} for row, by_name in times.items()}


def time_upkeep(year: Subject, folder: Path) -> None:
    starts, pythons = [], []
    with Vault(year.vault) as vault:
        for _ in range(UPKEEP_RUNS):
            CursorStore(vault._store.files).set({REFLECTED: ""})
            year.wait_until_idle()
            pythons.append(seconds(subprocess.run, [sys.executable, "-c", "pass"]))
            starts.append(seconds(year.hook, "SessionStart", folder))
            while vault.ledger.is_reflection_due():
                time.sleep(0.5)
    start = median(starts)
    print(f"\nOn the year, a start with a reflection due: {start * 1000:.0f} ms ({start / median(pythons):.1f}×)")
    print(f"`reflect` with nothing new: {median(seconds(year.run, 'reflect') for _ in range(UPKEEP_RUNS)):.2f} s")
    print(f"Resident memory: {json.loads(year.run('daemon', 'status', '--json'))['memory_bytes'] / 1e6:.0f} MB")


def measure(data: dict[str, Any], work: Path, baseline: str | None, has_year: bool) -> None:
    transcripts = write_transcripts(data["sessions"], work)
    project_of = {session["id"]: session["project"] for session in data["sessions"]}
    prompts = [(each["prompt"], work / project_of[each["session"]]) for each in data["memories"]]
    prompts += [(each["prompt"], work / each["project"]) for each in data["routine"]]
    subjects = [Subject("This release", program.command()[0], work / "vault")]
    subjects += [Subject(BASELINE, baseline, work / "baseline")] if baseline else []
    year = Subject("A year", program.command()[0], work / "year")
    try:
        time_intake([subject for subject in subjects if not subject.vault.exists()], transcripts)
        if has_year:
            if not year.vault.exists():
                make_year(year.vault, transcripts)
            with Vault(year.vault) as vault, vault.snapshot():
                fill_with_synthetic_vectors(vault)
            subjects.append(year)
        times = time_hooks(subjects, prompts, work)
        print(
            "\n| Median ms |",
            " | ".join(subject.name for subject in subjects),
            "|\n|---" + "|---" * len(subjects) + "|",
        )
        python = median(times[PYTHON].values())
        for row, taken in sorted(times.items()):
            found = (taken.get(each.name) for each in subjects)
            cells = (f"{each * 1000:.1f} ({each / python:.2f}×)" if each else "" for each in found)
            print(f"| {row} | {' | '.join(cells)} |")
        if has_year:
            time_upkeep(year, prompts[0][1])
    finally:
        for subject in subjects:
            subject.run("daemon", "stop")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sessions", type=Path)
    parser.add_argument("--baseline")
    parser.add_argument("--year", action="store_true")
    parser.add_argument("--work", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (given.work or Path(scratch)).resolve()
        run_as_installed(work)
        work.mkdir(exist_ok=True)
        measure(json.loads(gzip.decompress(given.sessions.read_bytes())), work, given.baseline, given.year)


if __name__ == "__main__":
    main()
