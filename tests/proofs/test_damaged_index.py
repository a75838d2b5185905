"""A damaged or deleted index is rebuilt without a word, also under a process that has it open."""

import random
import shutil
import sys

import pytest

from clawvault import Vault, limits
from clawvault.daemon import control
from tests.proofs.forks import LONG
from tests.proofs.world import READS

PAGE = 4096


def overwrite(file, offset, content):
    with open(file, "r+b") as opened:
        opened.seek(offset)
        opened.write(content)


def deleted(index, dice):
    shutil.rmtree(index.parent)


def only_the_file_deleted(index, dice):
    index.unlink()


def header(index, dice):
    overwrite(index, dice.choice([0, 16, 18, 24, 44]), dice.randbytes(40))


def middle_pages(index, dice):
    pages = range(1, index.stat().st_size // PAGE)
    for page in dice.sample(pages, min(len(pages), dice.choice([1, 3, 20]))):
        overwrite(index, page * PAGE, dice.choice([bytes(PAGE), dice.randbytes(PAGE)]))


def truncated(index, dice):
    with open(index, "r+b") as opened:
        opened.truncate(dice.randrange(index.stat().st_size))


def emptied(index, dice):
    index.write_bytes(b"")


def write_ahead_log(index, dice):
    log = index.with_name(index.name + "-wal")
    log.touch()
    overwrite(log, dice.randrange(log.stat().st_size + 1), dice.randbytes(3 * PAGE))


DAMAGE = [deleted, only_the_file_deleted, header, middle_pages, truncated, emptied, write_ahead_log]


def check_rounds(world, damage, rounds):
    for number in range(rounds):
        dice = random.Random(number)
        world.succeed(["reindex"], ["search", "flour"])
        (index,) = (world.root / ".clawvault/cache").glob("index-*.db")
        damage(index, dice)
        if number % 2:
            (world.root / f"facts/new-{number}.md").write_text("Saved after the damage. [[ovens]]")
        reads = [READS[0], *dice.sample(READS[1:], len(READS) - 1 if LONG else 2)]
        for command, answer in dice.sample(reads, len(reads)):
            outcome = world.run(command)
            assert outcome.code == 0 and answer in outcome.output, (number, command, outcome.output)
        world.succeed(["remember", "fact", f"Round {number}"])
    notes = {path: text for path, text in world.before.items() if path.endswith(".md")}
    assert notes.items() <= world.files().items()
    print(f"\n{damage.__name__}: {rounds} rounds")


@pytest.mark.parametrize("damage", DAMAGE)
def test_between_commands(worlds, damage):
    world = worlds("remember")
    world.reset()
    check_rounds(world, damage, 10 if LONG else 1)


def test_under_the_resident_process(worlds, resident):
    world = worlds("remember")
    world.reset()
    pid = resident(world.root)
    for damage in DAMAGE:
        check_rounds(world, damage, 10 if LONG else 1)
    status = control.status(world.root)
    assert (status.pid, status.calls > len(DAMAGE)) == (pid, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes no open file")
def test_an_index_emptied_under_another_process_is_not_waited_for(vault, write, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_SECONDS", 0)
    write("rye.md", "Rye.")
    vault.get("rye")
    with Vault(vault.root) as other:
        emptied(next(vault.root.glob(".clawvault/cache/index-*.db")), None)
        assert other.get("rye").content == vault.get("rye").content == "Rye."
