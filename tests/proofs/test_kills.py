"""SIGKILL at random points of every writing command."""

import math
import random
from collections import Counter

import pytest

from tests.proofs.forks import LONG
from tests.proofs.world import COMMANDS, EVERY_COMMAND

KILLS_EACH = math.ceil(1000 / len(COMMANDS)) if LONG else 1


@pytest.fixture(scope="module")
def tally():
    counts = Counter()
    yield counts
    print(f"\nKills that landed: {dict(counts)}")


@pytest.mark.parametrize("name", EVERY_COMMAND)
def test_a_killed_command_tears_nothing_loses_nothing_and_can_be_given_again(worlds, tally, name):
    world, dice = worlds(name), random.Random(name)
    expected = world.expected(name)
    steps = []
    landed = 0
    while landed < KILLS_EACH:
        if landed % 4 == 3:
            fault = {"kill_after": dice.uniform(0, expected.seconds)}
        else:
            # Every step gets its turn before any gets a second.
            steps = steps or dice.sample(range(1, expected.steps + 1), expected.steps)
            fault = {"kill_at": (steps.pop(), int(2 ** dice.uniform(0, 9)))}
        world.reset()
        outcome = world.run(COMMANDS[name], **fault)
        if not outcome.killed:
            assert outcome.code == 0, outcome.output
            expected.seconds = outcome.seconds / 2  # It was over first, so aim earlier.
            continue
        landed += 1
        files = world.files()
        tally["all"] += 1
        tally["after a file had changed"] += files != world.before
        try:
            world.check_unharmed(name)
            world.check_finishes(name)
        except AssertionError as failure:
            failure.add_note(f"After {fault} of {expected.steps} steps")
            raise
