"""A full disk and a read-only vault: a clear message, and no note harmed."""

import random
import shutil
import stat
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.proofs.forks import LONG
from tests.proofs.world import COMMANDS, EVERY_COMMAND, READS


@pytest.fixture(scope="module")
def tally():
    counts = Counter()
    yield counts
    print(f"\nCommands run on a failing disk: {dict(counts)}")


@pytest.mark.parametrize("name", EVERY_COMMAND)
def test_a_disk_that_fills_during_a_command(worlds, tally, name):
    world, dice = worlds(name), random.Random(name)
    steps = range(1, world.expected(name).steps + 1)
    faults = [{"full_from": step} for step in dice.sample(steps, min(len(steps), 3))]
    if name != "git sync":  # The kernel ends a git that passes this limit, which a full disk would not.
        faults += [{"file_bytes": size} for size in (1500, 40_000)]
    for fault in faults if LONG else [dice.choice(faults)]:
        world.reset()
        outcome = world.run(COMMANDS[name], **fault)
        tally["full, refused" if outcome.code else "full, done"] += 1
        world.check_refused_or_done(name, outcome, "No space left|File too large|disk space|Check the disk")


@contextmanager
def read_only(folder):
    places = [folder, *folder.rglob("*")]
    for place in places:
        place.chmod(place.stat().st_mode & ~0o222)
    try:
        yield
    finally:
        for place in places:
            place.chmod(place.stat().st_mode | stat.S_IWUSR)


@pytest.mark.parametrize("with_index", [True, False])
def test_a_read_only_vault_answers_every_read(worlds, with_index):
    world = worlds("remember")
    world.reset()
    if not with_index:
        for folder in ("cache", "local"):
            shutil.rmtree(world.root / ".clawvault" / folder)
    before = world.files()
    with read_only(world.root):
        for command, answer in READS:
            outcome = world.run(command, unprivileged=True)
            assert outcome.code == 0 and answer in outcome.output, (command, outcome.output)
    assert world.files() == before


def test_a_read_only_vault_refuses_every_write(worlds, tally):
    world = worlds("remember")
    world.reset()
    unclear = {}
    with read_only(world.root):
        for name in sorted(COMMANDS.keys() - {"git sync", "sync", "wake", "reindex", "workspace eject"}):
            outcome = world.run(COMMANDS[name], unprivileged=True)
            tally["read-only, refused"] += 1
            only_warns = name in ("link", "rebuild")  # They go on to the next file.
            if not (outcome.code == 1 or only_warns) or "Permission denied" not in outcome.output:
                unclear[name] = outcome.code, outcome.output
    assert not unclear
    assert world.files() == world.before


@pytest.mark.external
def test_a_real_disk_that_is_full_and_then_read_only(tmp_path):
    """Needs Linux, and the right to make a mount namespace."""
    (tmp_path / "disk").mkdir()
    command = ["unshare", "--map-root-user", "--mount", sys.executable, "-m", "tests.proofs.small_disk", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
