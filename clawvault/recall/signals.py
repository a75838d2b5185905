"""The signals by which passages are ranked, and their weights.

The weights are fitted by benchmarks/recall_fit.py. A score is a log-odds: one point more makes a
passage about 2.7 times as likely to hold the answer.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clawvault.index import vectors
from clawvault.index.passages import Row
from clawvault.providers.bert import Floats
from clawvault.recall.query import Query, Reading
from clawvault.text import terms

WEIGHTS = {
    "meaning": 1.2,
    "stands_alone": 9.4,
    "keywords": 1.0,
    "identifiers": 8.0,
    "words": 3.3,
    "words_covered": 7.3,
    "words_nearby": 6.0,
    "words_in_note": 4.2,
    "section": 3.7,
    "answers": 1.6,
    "follows_up": 1.1,
    "person": 2.5,
    "date": 4.8,
    "soon_after": 3.0,
    "tells_when": 1.9,
    "tells_time": 0.4,
    "length": 0.4,
    "asks": -0.6,
    "prose": 3.2,
}

REACH = 2
# What stands in for the cosines of a passage without vectors: those typical of no match and of a full one.
_UNRELATED, _SAME = 0.12, 0.72
_RELATED = 0.35
_PART_OF_A_WORD = 0.5
_DAYS_TO_FADE = 10


class Match(NamedTuple):
    """How well each passage fits one reading of the question."""

    signals: dict[str, Floats]
    closeness: Floats
    """From 0 to about 1, and unlike a score comparable from one question to the next."""


class Pool:
    """The passages under consideration, in the order of their keys."""

    def __init__(self, rows: Sequence[Row], days: Sequence[date], query: Query) -> None:
        self._rows = rows
        self._texts = [row.terms + row.label_terms for row in rows]
        self._embedded = [place for place, row in enumerate(rows) if row.whole]
        keys, notes = np.array([row.key for row in rows]), np.array([row.note for row in rows])
        self._neighbours = {
            step: (np.roll(keys, step) == keys - step) & (np.roll(notes, step) == notes)
            for step in range(-REACH, REACH + 1)
        }
        self._notes = np.searchsorted(np.sort(notes), notes)
        self.is_turn = np.array([bool(row.speaker) for row in rows])
        sections: dict[tuple[int, str], int] = {}
        self._sections = np.array([sections.setdefault((row.note, row.label), len(sections)) for row in rows])
        tells_time = _floats([row.tells_time for row in rows])
        self._after_question = self._shifted(_floats(["?" in row.text for row in rows]), 1, 0)
        self.fixed = {
            "person": self._people(query.people),
            **self._dates(query, days),
            "tells_when": tells_time * query.asks_when,
            "tells_time": tells_time,
            "length": np.log(_floats([len(row.text) / 150 for row in rows])),
            "asks": _floats([row.asks for row in rows]),
            "prose": _floats([row.prose_share for row in rows]).clip(0.6) - 1,
        }

    def match(self, reading: Reading) -> Match:
        exact = np.array([self._holds_word(word) for word in reading.words])
        keywords = reading.weights @ exact
        words = _as_cosine(exact)
        meaning = _as_cosine(keywords)
        with_label = meaning.copy()
        if self._embedded and reading.vector is not None and reading.word_vectors is not None:
            rows, vector = [self._rows[place] for place in self._embedded], reading.vector
            meaning[self._embedded] = vectors.cosines([row.body or b"" for row in rows], vector)
            with_label[self._embedded] = vectors.cosines([row.whole or b"" for row in rows], vector)
            words[:, self._embedded] = vectors.best_word_cosines(
                [row.words or b"" for row in rows], reading.word_vectors
            )
        own_words = reading.weights @ words
        # A reply leans on what it replies to, and a paragraph on those around it.
        with_previous = np.maximum(words, self._shifted(words, 1, 0))
        nearby = np.max([self._shifted(words, step, 0) for step in self._neighbours], axis=0)
        alone: Floats = own_words + meaning / 2
        usual = float(np.sort(alone)[len(alone) // 2])
        signals = {
            "meaning": meaning,
            # A paragraph says what it is about, which a turn of a conversation often does not.
            "stands_alone": (meaning - _RELATED) * ~self.is_turn,
            "keywords": keywords,
            "identifiers": reading.literal_weights @ (exact * (exact > _PART_OF_A_WORD)),
            "words": reading.weights @ with_previous,
            # Something like every word beats an exact match of a few.
            "words_covered": reading.weights @ words.clip(max=_RELATED),
            "words_nearby": reading.weights @ nearby,
            "words_in_note": reading.weights @ np.array([_best_in_group(word, self._notes) for word in words]),
            "section": _best_in_group(alone, self._sections),
            "answers": (self._shifted(alone, 1, usual) - usual) * self._after_question,
            "follows_up": self._shifted(alone, 2, usual) - usual,
            **self.fixed,
        }
        closeness: Floats = (np.maximum(meaning, with_label) + own_words + keywords / 2) / 2
        return Match(signals, closeness)

    def _shifted(self, values: Floats, step: int, missing: float) -> Floats:
        """For each passage, the value of the one `step` places before it in its note."""
        return np.where(self._neighbours[step], np.roll(values, step, axis=-1), np.float32(missing))

    def _holds(self, term: str) -> Floats:
        spaced = f" {term} "
        return _floats([spaced in text for text in self._texts])

    def _holds_word(self, word: list[str]) -> Floats:
        *parts, whole = word
        if not parts:
            return self._holds(whole)
        share: Floats = np.mean([self._holds(part) for part in parts[:8]], axis=0)
        # All its parts, as in `lib/net/retry.py` for `retry.py`, are nearly as good as the word itself.
        return np.maximum(self._holds(whole), np.where(share == 1, 0.8, share * _PART_OF_A_WORD))

    def _people(self, people: list[str]) -> Floats:
        """Whether the person asked about says the passage or, outside a conversation, is named in it."""
        signal = np.zeros(len(self._rows), np.float32)
        for place, person in enumerate(people):
            named = self._holds(" ".join(terms.terms(person)[-1:]))
            says = _floats([row.speaker == person for row in self._rows])
            # Of several people, the first is more often the subject.
            signal = np.maximum(signal, np.where(self.is_turn, says, named) * (0.6 if place else 1))
        return signal

    def _dates(self, query: Query, days: Sequence[date]) -> dict[str, Floats]:
        within = after = np.zeros(len(self._rows), np.float32)
        if query.period:
            dated = _floats([row.dated for row in self._rows])
            ordinals = np.array([day.toordinal() for day in days])
            within = np.min([self._holds(term) for term in terms.terms(query.period.phrase)], axis=0)
            within *= any(char.isdigit() for char in query.period.phrase)
            for first, last in query.period.ranges:
                late = ordinals - last.toordinal()
                within = np.maximum(within, dated * (ordinals >= first.toordinal()) * (late <= 0))
                # What happened is often written down some days later.
                after = np.maximum(after, dated * (late > 0) * np.exp(-late.clip(0) / _DAYS_TO_FADE))
        return {"date": within, "soon_after": after * (1 - within)}


def _best_in_group(values: Floats, groups: NDArray[np.int64]) -> Floats:
    best = np.full(len(values), -1, np.float32)
    np.maximum.at(best, groups, values)
    return best[groups]


def _as_cosine(share: Floats) -> Floats:
    return (_UNRELATED + (_SAME - _UNRELATED) * share).astype(np.float32)


def _floats(values: Sequence[float]) -> Floats:
    return np.array(values, np.float32)
