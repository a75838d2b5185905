"""CPU time of `inject` in a warm process, by the size of the vault, with the scan for edits left out."""

import random
import statistics
import tempfile
import time

from clawvault import Vault

FOLDERS = ("decisions", "preferences", "rules", "lessons", "facts", "people", "inbox", "research")
WORDS = [
    f"{first}{second}{third}" for first in "bdfgklmprt" for second in ("al", "em", "ir", "on") for third in "akoptuvz"
]
WORDS += [first + second for first in WORDS[:60] for second in WORDS[60:120]]


def sentence(chance: random.Random, length: int) -> str:
    # Word frequencies fall off as they do in prose.
    return " ".join(WORDS[int(len(WORDS) ** chance.random()) - 1] for _ in range(length))


def measure(notes: int) -> list[float]:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, Vault.init(folder) as vault:
        for number in range(notes):
            file = vault.root / FOLDERS[number % len(FOLDERS)] / f"{number}.md"
            file.parent.mkdir(exist_ok=True)
            triggers = f"triggers: [{chance.choice(WORDS)}]\n" if number % 40 == 2 else ""
            file.write_text(f"---\ntitle: {sentence(chance, 4)}\n{triggers}---\n{sentence(chance, 40)}\n")
        times = []
        with vault._store.snapshot():  # As in the resident process, which is told of edits.
            for _ in range(201):
                message, start = sentence(chance, 8), time.process_time()
                vault.ledger.inject(message)
                times.append((time.process_time() - start) * 1000)
        return times[1:]


if __name__ == "__main__":
    print("| Notes | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for size in (1000, 10_000):
        taken = measure(size)
        print(f"| {size:,} | {statistics.median(taken):.1f} | {statistics.quantiles(taken, n=20)[-1]:.1f} |")
