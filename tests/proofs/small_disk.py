"""Every writing command on a real, small disk. `test_disks.py` runs this in a mount namespace of its own."""

import errno
import os
import random
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.proofs.forks import LONG, Forks
from tests.proofs.world import COMMANDS, READS, World

PAGE = 4096
FREE_PAGES = (0, 9, 40)


def fill(file, *, leaving):
    with open(file, "wb", buffering=0) as ballast:
        try:
            while True:
                ballast.write(bytes(256 * PAGE))
        except OSError as error:
            assert error.errno == errno.ENOSPC
        ballast.truncate(ballast.tell() - leaving * PAGE)


def main(disk):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "small", disk], check=True)
    dice, tally = random.Random(0), Counter()
    with closing(Forks()) as forks:
        world = World(disk, forks)
        for name in sorted(COMMANDS.keys() - {"git sync"}):
            world.expected(name)
            for pages in FREE_PAGES if LONG else [dice.choice(FREE_PAGES)]:
                world.reset()
                fill(disk / "ballast", leaving=pages)
                outcome = world.run(COMMANDS[name])
                os.remove(disk / "ballast")
                tally["refused" if outcome.code else "done"] += 1
                world.check_refused_or_done(name, outcome, "No space left|disk space|Check the disk")

        world.reset()
        fill(disk / "ballast", leaving=0)
        for command, answer in READS:
            outcome = world.run(command)
            assert (answer if outcome.code == 0 else "Free some disk space") in outcome.output, outcome.output
        os.remove(disk / "ballast")

        world.reset()
        subprocess.run(["mount", "-o", "remount,ro,bind", disk], check=True)
        for command, answer in READS:
            outcome = world.run(command)
            assert outcome.code == 0 and answer in outcome.output, outcome.output
        refused = world.run(COMMANDS["remember"])
        assert refused.code == 1 and "The disk is read-only" in refused.output, refused.output
    print(f"\nCommands run on a full tmpfs: {dict(tally)}")


if __name__ == "__main__":
    main(Path(sys.argv[1], "disk"))
