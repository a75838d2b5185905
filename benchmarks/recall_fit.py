"""Fit the weights in clawvault/recall/signals.py, and measure recall on questions left out of the fit.

usage: python benchmarks/recall_fit.py [SHARED]

SHARED holds data/recall/*.json and tools/recall.py, and is ../shared by default. Each of five folds leaves
out one conversation of `locomo` and a fifth of the questions of `help-vault`.
"""

import json
import runpy
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np

from clawvault import Vault
from clawvault.index.passages import Scope
from clawvault.recall.query import read_query
from clawvault.recall.signals import WEIGHTS, Pool

SETS = ("locomo", "help-vault")
FOLDS = 5
BUDGET = 1000
# Set by hand, since both sets reword their questions and would teach that exact words do not matter.
FIXED = {name: WEIGHTS[name] for name in ("keywords", "identifiers")}
# help-vault has a tenth of the questions, and notes like it are what most vaults hold.
QUESTION_WEIGHT = {"locomo": 1.0, "help-vault": 3.0}
RIDGE = 0.05


@dataclass
class Question:
    set: str
    fold: int
    vault: Vault
    text: str
    evidence: list[dict[str, str]]


@dataclass
class Example:
    signals: np.ndarray
    """A row for each candidate."""
    target: np.ndarray
    """Each candidate's share of the evidence, times the question's weight."""


def questions(shared: Path, tool: dict, stack: ExitStack) -> Iterator[Question]:
    for name in SETS:
        cases = json.loads((shared / "data" / "recall" / f"{name}.json").read_text(encoding="utf-8"))["vaults"]
        for number, case in enumerate(cases):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            tool["write_files"](folder, case["files"])
            vault = stack.enter_context(Vault.init(folder))
            vault.embed()
            for place, item in enumerate(case["questions"]):
                fold = (number if len(cases) > 1 else place) % FOLDS
                yield Question(name, fold, vault, item["question"], item["evidence"])


def example(question: Question, tool: dict) -> Example | None:
    lookup = question.vault._recall._lookup(Scope(), None)
    query = read_query(lookup.ranker.database, lookup.embedder, question.text, lookup.today)
    rows = lookup.ranker.gather(query)
    if not rows:
        return None
    signals = Pool(rows, lookup.ranker.days(rows), query).match(query.readings[0]).signals
    texts = [tool["squash"](row.text) for row in rows]
    target = np.zeros(len(rows))
    for piece in question.evidence:
        wanted = tool["squash"](piece["text"])
        holds = np.array([wanted in text for text in texts])
        target += holds / max(holds.sum(), 1) / len(question.evidence)
    return Example(np.array([signals[name] for name in WEIGHTS]).T, target * QUESTION_WEIGHT[question.set])


def fit(examples: list[Example]) -> dict[str, float]:
    """Softmax regression over each question's candidates, by Newton's method."""
    weights = np.array([FIXED.get(name, 0.0) for name in WEIGHTS])
    free = np.array([name not in FIXED for name in WEIGHTS])
    for step in range(20):
        gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(weights))
        for each in examples:
            scores = each.signals @ weights
            shares = np.exp(scores - np.logaddexp.reduce(scores))
            centred = each.signals - shares @ each.signals
            gradient -= each.target @ centred
            hessian += each.target.sum() * (centred.T * shares) @ centred
        # Full steps overshoot while the weights are still far off.
        pace = 0.1 if step < 5 else 0.5
        weights[free] -= pace * np.linalg.solve(hessian[free][:, free], gradient[free])
    return dict(zip(WEIGHTS, weights.round(1).tolist(), strict=True))


def recall(question: Question, tool: dict, budget: int = BUDGET, **options: bool) -> float:
    context = str(question.vault.context(question.text, budget=budget, **options))
    return 1 - len(tool["missing"](question.evidence, context, budget)) / len(question.evidence)


def main() -> None:
    shared = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2] / "shared"
    tool = runpy.run_path(str(shared / "tools" / "recall.py"))
    with ExitStack() as stack:
        asked = list(questions(shared, tool, stack))
        examples = [(question.fold, found) for question in asked if (found := example(question, tool))]
        scores: dict[str, list[float]] = {name: [] for name in SETS}
        for left_out in range(FOLDS):
            WEIGHTS.update(fit([found for fold, found in examples if fold != left_out]))
            for question in asked:
                if question.fold == left_out:
                    scores[question.set].append(recall(question, tool))
    print(f"| Set | Recall within {BUDGET} tokens, left out of the fit |\n|---|---|")
    print(*(f"| {name} | {mean(found):.3f} |" for name, found in scores.items()), sep="\n")
    print("\n| Signal | Weight, fitted on all questions |\n|---|---|")
    print(*(f"| {name} | {weight} |" for name, weight in fit([found for _, found in examples]).items()), sep="\n")


if __name__ == "__main__":
    main()
