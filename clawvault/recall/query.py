"""Reading a question: who and when it is about, its parts, and the weight of each word."""

import math
import re
import unicodedata
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from clawvault.index import fulltext, passages
from clawvault.index.database import Database
from clawvault.providers.bert import Floats
from clawvault.providers.embedder import Embedder, Encoded
from clawvault.recall.periods import Period, find_period
from clawvault.text import terms
from clawvault.text.requests import requests_in

# A longer message is mostly a paste, and would drown its own request.
_LONGEST_WHOLE, _OPENING = 800, 200
_MOST_PARTS = 3
_MOST_WORDS = 24
_MOST_LOOKUPS = 200
_BLANKS = re.compile(r"\s{2,}")
_PART_BREAK = re.compile(
    r"(?<=[.?!;])\s+|\n+|,\s+(?:and|or|but)\s+|\s+and\s+(?=(?:what|when|where|which|who|why|how)\b)"
)
_NAME = re.compile(r"(?<![\w./@-])([^\W\d_]{2,40})(['’]s)?(?![\w/@-]|\.\w)")
_IDENTIFIER = re.compile(r"[\d_./]")
_ROLES = frozenset({"user", "assistant", "system", "tool", "human", "ai"})
_ASKS_WHAT_WAS = re.compile(r"\b(?:what|which|where)\b.*\b(?:did|was|were|have|happened)\b", re.IGNORECASE)
_ASKS_WHEN = re.compile(r"\b(?:when|how long|(?:what|which) (?:year|month|day|date))\b", re.IGNORECASE)
# A word that the vault never uses would otherwise outweigh all those that it does.
_HEAVIEST = 0.8
# In a vault of a few notes, a word that is in all of them may still be the topic.
_LIGHTEST = 0.5


@dataclass(frozen=True)
class Reading:
    """The whole question or one part of it."""

    words: list[list[str]]
    """The terms of each word that carries meaning. The last term is the word as a whole."""
    weights: Floats
    """Each word's share of the question, by rarity."""
    literal_weights: Floats
    """The same among identifiers, codes and unspaced words, for which a lookalike is no use; 0 for the rest."""
    spans: list[tuple[int, int]]
    """Where each word stands in the text."""
    encoded: Future[Encoded] | None
    """The keywords are looked up while the model reads the text."""

    @cached_property
    def vector(self) -> Floats | None:
        return self.encoded.result().vector if self.encoded else None

    @cached_property
    def word_vectors(self) -> Floats | None:
        return self.encoded.result().pooled(self.spans) if self.encoded else None


@dataclass(frozen=True)
class Query:
    text: str
    request: str
    """All of a short text, and of a long one the sentence that most likely says what it wants."""
    readings: list[Reading]
    """The whole first, then its parts if it has several. Empty when there is no word in it."""
    keywords: dict[str, float]
    """The terms that occur in the vault, with their rarity."""
    people: list[str]
    period: Period | None
    is_about_period: bool
    """Whether it says little else, as "what happened yesterday?" does."""
    looks_back: bool
    """Whether it asks what was done in that period."""
    asks_when: bool
    passages_in_vault: int


def read_query(database: Database, embedder: Embedder | None, typed: str, today: date) -> Query:
    text = unicodedata.normalize("NFC", typed.encode(errors="replace").decode())
    requests = requests_in(text) if len(text) > _LONGEST_WHOLE else []
    # Its opening often names the subject that the request only points at.
    opening = [text[:_OPENING].rpartition(" ")[0]] if requests else []
    text = _BLANKS.sub(" ", "\n".join([*requests, *opening]) or text).strip()
    newest = passages.newest_moment(database)
    period = find_period(
        requests[0] if requests else text, today, min(int(newest[:4]), today.year) if newest else today.year
    )
    topic, people = _in_first_person(database, text.replace(period.phrase, "") if period else text)
    if terms.STOP_TERMS.issuperset(terms.terms(topic)):
        topic = text  # The name or the date is all that it asks about.
    parts = requests or [part for part in _PART_BREAK.split(topic) if len(part.split()) > 3]
    texts = [topic, *parts] if requests or 1 < len(parts) <= _MOST_PARTS else [topic]
    encodings = embedder.start_encoding(texts) if embedder else [None for _ in texts]

    every_term = list(dict.fromkeys(terms.terms(text)))
    telling = ([term for term in every_term if term not in terms.STOP_TERMS] or every_term)[:_MOST_LOOKUPS]
    total, counts = passages.count(database), fulltext.frequencies(database, telling)
    rarity = {term: _rarity(counts.get(term, 0), total) for term in telling}
    keywords = sorted(counts, key=lambda term: (counts[term], term))[:_MOST_WORDS]
    readings = [_reading(each, rarity, encoding) for each, encoding in zip(texts, encodings, strict=True)]
    is_about_period = period is not None and len({*terms.terms(text.replace(period.phrase, ""))} - terms.STOP_TERMS) < 2
    return Query(
        text=text,
        request=requests[0] if requests else text,
        readings=[reading for reading in readings if reading],
        keywords={term: rarity[term] for term in keywords},
        people=people,
        period=period,
        is_about_period=is_about_period,
        looks_back=is_about_period and bool(_ASKS_WHAT_WAS.search(text)),
        asks_when=bool(_ASKS_WHEN.match(text)),
        passages_in_vault=total,
    )


def _in_first_person(database: Database, text: str) -> tuple[str, list[str]]:
    """People do not say their own names, so "where did Pat go" is nearer to their words as "where did I go"."""
    people: dict[str, None] = {}

    def replace(found: re.Match[str]) -> str:
        name = found[1].casefold()
        if name in _ROLES or name in terms.STOP_TERMS:
            return found[0]
        may_be_short = found[1].istitle() and found.start() > 0 and len(name) > 2
        speaker = passages.speaker_named(database, name, or_longer=may_be_short)
        if speaker is None:
            return found[0]
        people[speaker] = None
        return "my" if found[2] else "I"

    return _NAME.sub(replace, text, count=_MOST_LOOKUPS), list(people)


def _literalness(word: str) -> float:
    # A small number may be "invoice 17", or only a quantity.
    if word.isdigit() and len(word) < 4:
        return 0.3
    return float(bool(_IDENTIFIER.search(word)) or terms.is_unspaced(word))


def _rarity(count: int, total: int) -> float:
    rarity = math.log(1 + (total - count + 0.5) / (count + 0.5))
    return max(min(rarity, _HEAVIEST * math.log(2 * total + 2)), _LIGHTEST)


def _reading(text: str, rarity: dict[str, float], encoded: Future[Encoded] | None) -> Reading | None:
    words: dict[str, tuple[float, tuple[int, int], list[str]]] = {}
    for start, end in terms.content_spans(text):
        word = terms.terms(text[start:end])
        if word[-1] in rarity:
            words.setdefault(word[-1], (rarity[word[-1]], (start, end), word))
    if not words:
        return None
    chosen = sorted(words.values(), key=lambda word: -word[0])[:_MOST_WORDS]
    weights = np.array([weight for weight, _, _ in chosen], np.float32)
    literal = weights * np.array([_literalness(text[slice(*span)]) for _, span, _ in chosen], np.float32)
    return Reading(
        words=[word for _, _, word in chosen],
        weights=weights / weights.sum(),
        literal_weights=literal / max(literal.sum(), weights.max()),
        spans=[span for _, span, _ in chosen],
        encoded=encoded,
    )
