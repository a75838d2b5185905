"""The ledger tells a statement in several places, and its raw turns never change. This leaves one, as it stands now."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from clawvault.index import guidance
from clawvault.index.passages import Row
from clawvault.recall.ranking import Candidate, Ranker, best_first
from clawvault.text import gist, observations, terms
from clawvault.text.observations import Observation, Successor
from clawvault.text.passages import statement

_EXPIRED = "(expired)"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_NEGATION = re.compile(r"\b(?:not|no|never)\b|n['’]t\b")
_LINES_OF_A_DAY = 500
# One word, such as "tea", is in too many sentences that do not repeat "I prefer tea".
_FEWEST_TERMS_OF_AN_ECHO = 2


@dataclass(frozen=True, slots=True)
class _Words:
    text: str
    terms: frozenset[str]
    point: frozenset[str]
    """The terms without those of a reason given."""
    negates: bool

    def repeats(self, said: "_Words") -> bool:
        """Whether this sentence is `said`, or one of its sentences, and adds nothing."""
        if not self.terms or not self.terms <= said.terms or self.text.endswith("?"):
            return False
        return self.text in said.text or (said.point <= self.terms and self.negates == said.negates)


@dataclass(frozen=True, slots=True)
class _Reversed:
    id: str
    words: _Words
    successor: Successor

    def is_told_by(self, sentence: _Words, day: date) -> bool:
        """Until the day of the reversal, whoever went along with it. On that day, talk may be of the change."""
        if str(day) > self.successor.day:
            return False
        point = self.words.point
        is_echo = str(day) < self.successor.day and len(point) >= _FEWEST_TERMS_OF_AN_ECHO and point <= sentence.terms
        return is_echo or sentence.repeats(self.words)


def as_it_stands(ranker: Ranker, candidates: list[Candidate], today: date) -> list[Candidate]:
    """Cut from raw turns what was reversed by `today` or is among the observations, and mark what has expired."""
    notes, observed = _one_copy_each([each for each in candidates if each.row.role != "raw"])
    turns = [each for each in candidates if each.row.role == "raw"]
    if not turns:
        return notes
    days = guidance.bodies_in(ranker.database, observations.SUPERSEDED_FOLDER)
    reversed_ones = [each for body in days for each in _reversed_in(body) if each.successor.day <= str(today)]
    kept = []
    for turn in turns:
        left, said_in_turn = [], set(turn.row.terms.split())
        related = [each for each in reversed_ones if not each.words.terms.isdisjoint(said_in_turn)]
        for sentence in _sentences(turn.row):
            words = _words(sentence)
            stale = next((each for each in related if each.is_told_by(words, turn.day)), None)
            if stale:
                teller = _successor(ranker, stale, reversed_ones, notes, observed)
            else:
                teller = next((each for said, each in observed.items() if words.repeats(said)), None)
            if teller:
                teller.score, teller.closeness = max(teller.score, turn.score), max(teller.closeness, turn.closeness)
            left.append("" if stale or teller else sentence)
        if all(left) or any(map(_tells_something, left)):
            kept.append(_with_sentences(turn, _marked(ranker, left, turn.day)))
    return best_first([*notes, *kept])


def _one_copy_each(candidates: list[Candidate]) -> tuple[list[Candidate], dict[_Words, Candidate]]:
    """Those that are no further copy of an observation, and the observations by their words.

    The observation stands for its copies in MEMORY.md and reflections, since it carries the day it was said.
    """
    observed: dict[_Words, Candidate] = {}
    copies = set()
    for candidate in sorted(candidates, key=lambda each: each.row.type != "observations"):
        row = candidate.row
        if row.type not in ("observations", "reflection") and row.path != "MEMORY.md":
            continue
        if line := observations.parse(row.text):
            first = observed.setdefault(_words(line.plain), candidate)
        else:
            first = observed.get(_words(row.text.removeprefix("- ")), candidate)
        # The same promise on two days is two promises, told apart by the dates in them.
        if first is not candidate and _plain(first.row) == _plain(row):
            first.score = max(first.score, candidate.score)
            copies.add(row.key)
    return [each for each in candidates if each.row.key not in copies], observed


def _successor(
    ranker: Ranker,
    stale: _Reversed,
    reversed_ones: Sequence[_Reversed],
    notes: list[Candidate],
    observed: dict[_Words, Candidate],
) -> Candidate | None:
    """The observation that holds in its place, which joins `notes` if the question's words missed it."""
    later, successor = {each.id: each.successor for each in reversed_ones if each.id}, stale.successor
    while successor.id in later:
        successor = later.pop(successor.id)
    lines = _observations_in(guidance.body_of(ranker.database, f"{successor.note}.md"))
    line = next((each for each in lines if each.id and each.id == successor.id), None)
    if line is None:
        return None
    words = _words(line.plain)
    if words not in observed:
        of_day = ranker.openings(ranker.scope.of_paths([f"{successor.note}.md"]), notes=1, each=_LINES_OF_A_DAY)
        if found := next((each for each in of_day if _plain(each.row) == line.plain), None):
            observed[words] = replace(found, score=-float("inf"))
            notes.append(observed[words])
    return observed.get(words)


def _marked(ranker: Ranker, sentences: list[str], day: date) -> list[str]:
    expired = _words_in(guidance.body_of(ranker.database, f"{observations.EXPIRED_FOLDER}/{day:%Y/%m/%d}.md"))
    return [f"{each} {_EXPIRED}" if any(map(_words(each).repeats, expired)) else each for each in sentences]


def _with_sentences(turn: Candidate, sentences: list[str]) -> Candidate:
    row = turn.row
    if sentences == _sentences(row):
        return turn
    said = " ".join(each or "..." for place, each in enumerate(sentences) if each or not place or sentences[place - 1])
    text = row.text.removesuffix(statement(row.text)) + said
    return replace(turn, row=row._replace(text=text, terms=f" {' '.join(terms.terms(said))} "))


def _tells_something(sentence: str) -> bool:
    return len(_words(sentence).terms) > 1 and not sentence.endswith("?")


def _sentences(row: Row) -> list[str]:
    return [each for each in _SENTENCE_END.split(statement(row.text)) if each]


def _plain(row: Row) -> str:
    return statement(row.text).removeprefix("- ")


@lru_cache(maxsize=4096)
def _words(text: str) -> _Words:
    text = gist.without_dates(text).lower().replace("’", "'").rstrip(".!")
    point = gist.without_reason(text)
    return _Words(text, gist.subject_terms(text), gist.subject_terms(point), bool(_NEGATION.search(point)))


def _observations_in(body: str) -> Iterator[Observation]:
    return filter(None, map(observations.parse, body.split("\n")))


@lru_cache(maxsize=128)
def _words_in(body: str) -> tuple[_Words, ...]:
    return tuple(_words(line.plain) for line in _observations_in(body))


@lru_cache(maxsize=4096)
def _reversed_in(body: str) -> tuple[_Reversed, ...]:
    lines = _observations_in(body)
    return tuple(_Reversed(each.id, _words(each.as_said().plain), each.successor) for each in lines if each.successor)
