"""Fit the weights of the ranker and the gate, and measure them on the projects and chats left out of the fit.

usage: python benchmarks/recall_fit.py [SHARED] [--keep FOLDER] [--write]

SHARED holds data/recall/, and is ../shared by default. --keep holds the vaults for the next run, and --write saves
the weights fitted on everything as clawvault/recall/weights.py. Each of five folds leaves out one coding project,
two long chats, one conversation or group of each other set, and a fifth of the questions of `help-vault`.
"""

import argparse
import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from recall_sets import FOLDS, NOTE_SETS, Prompt, Sets, squash

from clawvault.index.passages import Scope
from clawvault.recall import copies, gate, weights
from clawvault.recall.lookup import open_lookup
from clawvault.recall.prompt import answer
from clawvault.recall.service import Recall
from clawvault.recall.signals import CHAT, DIALOGUE, NOTE, WORK, Pool
from clawvault.text import recalled, tokens, wording

HOOK_BUDGET, QUIET_CHARS = 600, 400
# Set by hand, since the sets reword their questions and would teach that exact words do not matter.
FIXED = {"keywords": (1.0, 1.0, 1.0, 1.0), "identifiers": (8.0, 8.0, 8.0, 3.0)}
# What a question counts for, so that the largest set does not decide everything.
RANKING_SHARE = {"locomo": 0.6, "help-vault": 2.0, "changes": 0.0, "changes+beam": 0.3}
GATE_SHARE = {"coding": 3.0, "beam": 1.5, "locomo": 0.1, "realtalk": 0.3, "changes": 0.7, "changes+beam": 0.7}
ROUTINE_SHARE = {"coding": 5.0, "written": 0.5}
# Each kind of passage has the common weights plus its own, which are held nearer to zero.
COMMON_RIDGE, OWN_RIDGE, GATE_RIDGE = 6.0, 30.0, 4.0
MEANING_RIDGE = 0.45
# A question whose answer the ranker misses says less about when to speak.
MISSED_SHARE = 0.6
KINDS = (NOTE, DIALOGUE, CHAT, WORK)
# A note's paragraphs have no speaker, and too few questions to learn from what they are like.
OF_TURNS_ONLY = {
    "by_person",
    "closing_reply",
    "logged",
    "late_in_turn",
    "long_reply",
    "long_request",
    *wording.PATTERNS,
}


@dataclass
class Example:
    fold: int
    kind: int
    signals: dict[str, np.ndarray]
    holds: list[np.ndarray]
    """For each piece of evidence that is in the pool, which passages hold it."""
    share: float


@dataclass
class GateExample:
    fold: int
    signals: dict[str, float]
    meaning: np.ndarray
    helps: bool
    share: float


def example(prompt: Prompt) -> Example | None:
    lookup = open_lookup(prompt.store, Scope(), task=prompt.text)
    query = lookup.query
    if not query or not (rows := copies.once_each(lookup.ranker, lookup.ranker.gather(query))[0]):
        return None
    pool = Pool(rows, lookup.ranker.days(rows), query)
    kind = int(np.bincount(pool.kinds).argmax())
    members = pool.kinds == kind
    texts = [squash(row.text) for row in rows]
    holds = [
        np.array([any(form in text for form in map(squash, forms)) for text in texts]) for forms in prompt.evidence
    ]
    holds = [each[members] for each in holds if each[members].any()]
    signals = {name: values[members] for name, values in pool.match(query.readings[0]).signals.items()}
    share = RANKING_SHARE.get(prompt.set, 1.0) / len(prompt.evidence)
    return Example(prompt.fold, kind, signals, holds, share) if holds and share else None


def fit_ranking(examples: list[Example]) -> dict[str, tuple[float, ...]]:
    """Softmax regression over each question's pool, by Newton's method."""
    names = [name for name in examples[0].signals if name not in FIXED]
    tables = [np.array([each.signals[name] for name in names], float).T for each in examples]
    spread = np.concatenate([table - table.mean(axis=0) for table in tables]).std(axis=0) + 0.02
    offsets = [sum(weight[each.kind] * each.signals[name] for name, weight in FIXED.items()) for each in examples]
    size = len(names)
    used = np.array([[kind != NOTE or name not in OF_TURNS_ONLY for name in names] for kind in KINDS])
    # From all the parameters to one kind's weights.
    maps = [np.kron([1, *np.eye(len(KINDS))[kind]], np.eye(size)) * (used[kind] / spread)[:, None] for kind in KINDS]
    ridge = np.repeat([COMMON_RIDGE] + [OWN_RIDGE] * len(KINDS), size)
    fitted = np.zeros(len(ridge))
    for step in range(12):
        gradients, hessians = np.zeros((len(KINDS), size)), np.zeros((len(KINDS), size, size))
        current = [each @ fitted for each in maps]
        for each, table, offset in zip(examples, tables, offsets, strict=True):
            scores = table @ current[each.kind] + offset
            shares = np.exp(scores - np.logaddexp.reduce(scores))
            centred = table - shares @ table
            for holds in each.holds:
                # Any passage that holds it will do, so the likelier ones are taken as the answer.
                target = np.sqrt(shares[holds]) + 1e-12
                gradients[each.kind] -= each.share * target @ centred[holds] / target.sum()
            hessians[each.kind] += each.share * len(each.holds) * (centred.T * shares) @ centred
        gradient = ridge * fitted + sum(m.T @ g for m, g in zip(maps, gradients, strict=True))
        hessian = np.diag(ridge) + sum(m.T @ h @ m for m, h in zip(maps, hessians, strict=True))
        # Full steps overshoot while the weights are still far off.
        fitted -= (0.25 if step < 3 else 0.8) * np.linalg.solve(hessian, gradient)
    columns = (np.array([each @ fitted for each in maps]).T.round(2) + 0.0).tolist()
    return FIXED | dict(zip(names, map(tuple, columns), strict=True))


def taught(prompts: list[Prompt]) -> Iterator[Prompt]:
    """Yield what the gate learns from. The long chats' routine prompts and the sessions' openings only check it."""
    for each in prompts:
        # A standing instruction is the briefing's to give.
        if each.set != "openings" and (each.set != "beam" or (each.evidence and each.kind != "instruction")):
            yield each
    lines = (Path(__file__).parent / "data" / "routine_prompts.txt").read_text(encoding="utf-8").splitlines()[1:]
    for number, place in enumerate({each.store: each for each in prompts}.values()):
        elsewhere = replace(place, set="elsewhere", evidence=[], session="")
        yield from (replace(elsewhere, set="written", text=text) for text in lines[place.fold :: FOLDS])
        for name in ("coding", "beam", "changes"):
            if name not in place.set and not (name == "coding" and place.store.place.folder):
                asked = [each for each in prompts if each.evidence and (each.set, each.fold) == (name, place.fold)]
                yield from (replace(elsewhere, text=each.text) for each in asked[number % 7 :: 7][:4])


def scope_of(prompt: Prompt) -> Scope:
    return Scope().without_session(prompt.session, "") if prompt.session else Scope()


def gate_example(prompt: Prompt) -> GateExample | None:
    lookup = open_lookup(prompt.store, scope_of(prompt), task=prompt.text)
    query = lookup.query
    if not query or not (found := lookup.ranked(query)):
        return None
    share = (GATE_SHARE if prompt.evidence else ROUTINE_SHARE).get(prompt.set, 1.0)
    if prompt.evidence and not prompt.recall(" ".join(each.row.text for each in found[:14])):
        share *= MISSED_SHARE
    return GateExample(prompt.fold, gate.signals(query, found), query.readings[0].vector, bool(prompt.evidence), share)


def fit_gate(examples: list[GateExample]) -> dict[str, Any]:
    """Logistic regression, by Newton's method."""
    names, meanings = list(examples[0].signals), np.array([each.meaning for each in examples], float)
    signals = np.array([list(each.signals.values()) for each in examples], float)
    table = np.hstack([signals, meanings - meanings.mean(axis=0)])
    helps, shares = np.array([each.helps for each in examples]), np.array([each.share for each in examples])
    ridge = np.concatenate([GATE_RIDGE * signals.var(axis=0) + 1e-6, np.full(meanings.shape[1], MEANING_RIDGE)])
    fitted = np.zeros(table.shape[1])
    for _ in range(12):
        odds = 1 / (1 + np.exp(-table @ fitted))
        hessian = (table.T * shares * odds * (1 - odds)) @ table + np.diag(ridge)
        fitted -= np.linalg.solve(hessian, table.T @ (shares * (odds - helps)) + ridge * fitted)
    of_meaning = fitted[len(names) :].round(1) + 0.0
    return {
        "GATE": dict(zip(names, fitted.round(2).tolist(), strict=False)),
        "GATE_MEANING": tuple(of_meaning.tolist()),
        "GATE_USUAL_MEANING": round(float(meanings.mean(axis=0) @ of_meaning), 2),
    }


def hooked(prompt: Prompt) -> str:
    room = HOOK_BUDGET - tokens.estimate(recalled.wrap("")) - 2
    context = answer(prompt.store, prompt.text, budget=room, session=prompt.session).context
    return recalled.wrap(str(context)) if context and context.passages else ""


def measure(prompt: Prompt) -> tuple[str, float]:
    if not prompt.evidence:
        return f"{prompt.set}: more than a line or two", len(hooked(prompt)) > QUIET_CHARS
    if prompt.set in NOTE_SETS:
        return f"{prompt.set}: `context`", prompt.recall(str(Recall(prompt.store).context(prompt.text)))
    return f"{prompt.set}: prompt hook", prompt.recall(hooked(prompt))


def write(ranking: dict[str, tuple[float, ...]], of_gate: dict[str, Any]) -> None:
    def table(values: dict) -> str:
        return "{\n" + "".join(f'    "{name}": {value},\n' for name, value in values.items()) + "}"

    meaning = textwrap.fill(", ".join(map(str, of_gate["GATE_MEANING"])) + ",", 116)
    Path(weights.__file__).write_text(
        '"""The weights that benchmarks/recall_fit.py fitted. Each is a log-odds for one unit of its signal."""\n\n'
        "# For a note's passage, a line of dialogue in a note, a turn of a chat, and a turn of an agent at work.\n"
        f"RANKING = {table(ranking)}\n\nGATE = {table(of_gate['GATE'])}\n\n"
        "# One for each dimension of the prompt's vector, and what they add up to for an average prompt.\n"
        f"GATE_MEANING = (\n{textwrap.indent(meaning, '    ')}\n)  # fmt: skip\n"
        f"GATE_USUAL_MEANING = {of_gate['GATE_USUAL_MEANING']}\n",
        encoding="utf-8",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", nargs="?", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = (arguments.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        prompts = Sets(arguments.shared, folder, stack).all()
        for store in {each.store for each in prompts}:
            stack.enter_context(store.snapshot())
        examples = [found for each in prompts if each.evidence and (found := example(each))]
        rankings = [fit_ranking([each for each in examples if each.fold != fold]) for fold in range(FOLDS)]
        gated, scores = [], defaultdict(list)
        for fold in range(FOLDS):
            weights.RANKING = rankings[fold]
            gated += [found for each in taught(prompts) if each.fold == fold and (found := gate_example(each))]
        for fold in range(FOLDS):
            vars(weights).update(fit_gate([each for each in gated if each.fold != fold]), RANKING=rankings[fold])
            for name, score in (measure(each) for each in prompts if each.fold == fold):
                scores[name].append(score)
    print("| Left out of the fit | Prompts | Share |\n|---|---|---|")
    print(*(f"| {name} | {len(found)} | {mean(found):.3f} |" for name, found in sorted(scores.items())), sep="\n")
    if arguments.write:
        write(fit_ranking(examples), fit_gate(gated))


if __name__ == "__main__":
    main()
