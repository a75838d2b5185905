"""How much of the labelled evidence `context` shows, and how often it keeps quiet when it should.

usage: python benchmarks/recall.py [SHARED] [--deep]

SHARED holds data/recall/*.json and tools/recall.py, and is ../shared by default. --deep adds rows for
`context --deep`, which take some five minutes more.
"""

import argparse
import json
import runpy
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

from recall_fit import SETS, Question, questions, recall

BUDGETS = (500, 1000, 2000)


def rows(label: str, asked: list[Question], tool: dict, budgets: tuple[int, ...], **options: bool) -> None:
    for budget in budgets:
        scores = [mean(recall(each, tool, budget, **options) for each in asked if each.set == name) for name in SETS]
        print(f"| {label} | {budget} | {scores[0]:.3f} | {scores[1]:.3f} |", flush=True)


def silence(asked: list[Question]) -> None:
    """Each set's questions, put to the other's vault."""
    shares = []
    for name in SETS:
        vault = next(each.vault for each in asked if each.set == name)
        shares.append(mean(not vault.context(each.text).passages for each in asked if each.set != name))
    print(f"| share of off-topic questions given nothing | 1000 | {shares[0]:.2f} | {shares[1]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", nargs="?", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--deep", action="store_true")
    arguments = parser.parse_args()
    tool = runpy.run_path(str(arguments.shared / "tools" / "recall.py"))
    with ExitStack() as stack:
        asked = list(questions(arguments.shared, tool, stack))
        print(f"| Recall | Tokens | {' | '.join(SETS)} |\n|---|---|---|---|")
        rows("default", asked, tool, BUDGETS)
        silence(asked)
        if arguments.deep:
            asked[0].vault.embed(deep=True)
            sample = [each for place, each in enumerate(asked) if each.set != "locomo" or place % 5 == 0]
            rows("default, a fifth of locomo", sample, tool, BUDGETS[:2])
            rows("--deep, a fifth of locomo", sample, tool, BUDGETS[:2], deep=True)
        for vault in {each.vault for each in asked}:
            marker = vault.root / ".clawvault.json"
            marker.write_text(json.dumps({"recall": {"embedder": "none"}}), encoding="utf-8")
        rows("keywords only", asked, tool, (1000,))


if __name__ == "__main__":
    main()
