"""Mirror, git and peer sync on 1,000 notes, and `git sync` killed at random points. Needs git and a POSIX system.

Arguments set other numbers of notes and of kills.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from clawvault import Vault
from clawvault.dav.server import serving
from clawvault.files.shared import shared_files
from clawvault.sync.client import PeerClient
from clawvault.sync.peer import PeerSync
from clawvault.sync.results import Synced

PASSWORD = "only-on-loopback"
DAY = "ledger/observations/2027/01/05.md"
WORDS = ("flour", "oven", "order", "rye", "starter", "invoice", "van", "proof", "crumb", "market")


def save(root: Path, path: str, text: str, mode: str = "w") -> None:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    with open(root / path, mode, encoding="utf-8") as file:
        file.write(text)


def new_hub(folder: Path) -> str:
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    return str(folder)


def time_syncs(work: Path, count: int) -> None:
    rng = random.Random(7)
    vault, desk = Vault.init(work / "vault"), Vault.init(work / "desk", name="vault")
    for number in range(count):
        lines = (" ".join(rng.choices(WORDS, k=12)) for _ in range(15))
        save(vault.root, f"facts/{number % 50}/note-{number}.md", "\n".join(lines) + "\n")
    hub = new_hub(work / "hub.git")
    print(
        f"| {count:,} notes: seconds (of which CPU) | First | Nothing changed | 10 notes changed |\n|---|---|---|---|"
    )
    with serving(desk, "127.0.0.1", 0, PASSWORD) as address:

        def with_peer() -> None:
            with closing(PeerClient(address, PASSWORD, 1 << 20)) as client:
                job = PeerSync(vault._store, client, Synced("desk"), "bidirectional")
                assert not job.run((), delete_orphans=False, progress=None).problems

        ways: dict[str, Callable[[], object]] = {
            "`sync`": lambda: vault.sync.mirror(work / "mirror"),
            "`git sync`, remote on disk": lambda: vault.sync.git(remote=hub),
            "Peer sync, both ends on loopback": with_peer,
        }
        for name, run in ways.items():
            cells = []
            for changed in (0, 0, 10):
                for number in range(changed):
                    save(vault.root, f"facts/{number}/note-{number}.md", "More.\n", "a")
                wall, cpu = time.perf_counter(), sum(os.times()[:4])
                run()
                cells.append(f"{time.perf_counter() - wall:.1f} ({sum(os.times()[:4]) - cpu:.1f})")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def kill_syncs(work: Path, kills: int) -> None:
    """Each round, two machines add to one day's ledger, and the one that has to merge is killed as it syncs."""
    rng, hub = random.Random(7), new_hub(work / "killed.git")
    one, other = Vault.init(work / "one"), Vault.init(work / "other")
    one.sync.git(remote=hub)
    other.sync.git(remote=hub)
    expected: list[str] = []
    usual, landed = 0.0, 0
    for number in range(kills + 1):
        for vault in (one, other):
            expected.append(f"- {vault.root.name} {number}")
            save(vault.root, DAY, expected[-1] + "\n", "a")
            save(vault.root, f"facts/{vault.root.name}-{number}.md", "Whole.\n")
        one.sync.git()
        command = [sys.executable, "-m", "clawvault", "git", "sync", "--vault", str(other.root)]
        started = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        with suppress(subprocess.TimeoutExpired):
            # The first round is only timed. The first quarter of a run is Python starting.
            assert child.wait(usual * rng.uniform(0.25, 1) if number else None) == 0
        child.kill()
        landed += child.wait() == -signal.SIGKILL
        usual = usual or time.perf_counter() - started
        assert {note.read_text() for note in other.root.glob("facts/*.md")} == {"Whole.\n"}
        time.sleep(0.2)  # For a git command that outlives its parent.
        assert other.sync.git().conflicts == []
        one.sync.git()
        for vault in (one, other):
            assert sorted((vault.root / DAY).read_text().splitlines()) == sorted(expected)
            assert sum(path.startswith("facts/") for path, _ in shared_files(vault.root)) == len(expected)
    print(f"\n{landed} kills landed in `git sync`: no torn note, no line lost or doubled, and each next sync worked.")


def main(count: int = 1000, kills: int = 15) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if count:
            time_syncs(Path(folder), count)
        kill_syncs(Path(folder), kills)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
