"""Does `brain.store` cost the same in a vault of 1,000 memories and one of 50,000?

usage: python benchmarks/brain.py [SIZE ...]
"""

import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack

from clawvault.brain import connect

STORES = 200
PEOPLE = [f"Customer {number}" for number in range(200)]
GOODS = ["rye loaves", "sourdough", "croissants", "seed rolls", "lemon tarts", "baguettes", "cinnamon buns"]
rng = random.Random(7)


def memory(number):
    person = rng.choice(PEOPLE)
    content = f"Order {number}: {person} collected {rng.randint(2, 40)} {rng.choice(GOODS)}."
    return {"content": content, "entities_mentioned": [person]}


def seconds(call, *arguments, **options):
    started = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - started


def main(sizes):
    with ExitStack() as stack:
        brains = {
            size: stack.enter_context(connect(path=stack.enter_context(tempfile.TemporaryDirectory())))
            for size in sizes
        }
        bulk = {}
        for size, brain in brains.items():
            print(f"Filling a vault with {size:,} memories", file=sys.stderr)
            bulk[size] = seconds(brain.store_many, [memory(number) for number in range(size)]) / size
            brain.stats()  # Indexes them all.
        stores = {size: [] for size in sizes}
        # In turns, so that whatever else the machine does weighs on each size alike.
        for number in range(STORES):
            for size, brain in brains.items():
                stores[size].append(seconds(brain.store, **memory(size + number)))
    print("| Memories | `store`, median | `store_many`, each |\n|---|---|---|")
    for size in sizes:
        print(f"| {size:,} | {statistics.median(stores[size]) * 1000:.1f} ms | {bulk[size] * 1000:.1f} ms |")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1_000, 50_000])
