"""The observer that needs no language model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clawvault.ledger.claims import read_claim
from clawvault.ledger.meaning import Meaning
from clawvault.ledger.observer import cues
from clawvault.ledger.observer.findings import Finding, finding
from clawvault.ledger.observer.sentences import SENTENCE_CHARS, statements
from clawvault.ledger.observer.standalone import leans_on_previous
from clawvault.ledger.raw import Record
from clawvault.text.redact import REDACTED

KEEP_FROM = 0.65
ASSISTANT_KINDS = ("decision", "milestone", "lesson", "commitment")

_PER_TURN = 12
# Most of what an assistant writes is explanation, so its sentence must say outright that something happened.
_ASSISTANT_NEWS = re.compile(
    r"\b(?:we(?:'ve| have)? (?:decided|agreed|chose|settled)|decision:|decided:|agreed:|going with|shipped|launched"
    r"|released|published|deployed|is (?:now )?(?:live|complete|finished)|rollout|learned|lesson|takeaway|root cause"
    r"|(?:was|were) caused by|came from|turned out|i(?:'ll| will) .{0,120}\b(?:\w+day|tomorrow|tonight|next week|every))\b"
)
_RECALLS = re.compile(
    r"\b(?:you|your|according to|earlier|previously|recommend|suggest|if|as we|notes?|memory shows|last time)\b(?! the)"
)
_POINTS_BACK = re.compile(
    r"\b(?:with|for|on|chose|picked|use|do) (?:that|this|it|(?:the )?(?:first|second|last|other) one)\W*$"
)
_IMPORTANCE = {
    "decision": 0.85,
    "lesson": 0.8,
    "milestone": 0.8,
    "preference": 0.8,
    "relationship": 0.8,
    "project": 0.7,
    "commitment": 0.6,
    "todo": 0.6,
    "fact": 0.5,
}


@dataclass(frozen=True, slots=True)
class _Candidate:
    record: Record
    sentence: str
    previous: str


def observe(records: Sequence[Record], meaning: Meaning) -> list[Finding]:
    candidates = [candidate for record in records for candidate in _candidates(record)]
    if not candidates:
        return []
    from clawvault.ledger.observer import classifier  # numpy is slow to load.

    features = [cues.features(each.sentence, each.record.role) for each in candidates]
    keep, kinds = classifier.load(with_embedding=False).judge(features, None)
    # What the words alone show to be noise is not worth an embedding.
    open_cases = [place for place, chance in enumerate(keep) if chance >= 0.1]
    model = classifier.load(with_embedding=True)
    vectors = meaning.vectors([candidates[place].sentence for place in open_cases], model.embedder)
    if vectors is not None:
        keep[open_cases], kinds[open_cases] = model.judge([features[place] for place in open_cases], vectors)

    found: dict[str, dict[str, Finding]] = {}
    for candidate, chance, scores in zip(candidates, keep, kinds, strict=True):
        kind = cues.explicit_type(candidate.sentence)
        confidence = min(max(float(chance), 0.9 if kind else 0.0), 0.99)
        kind = kind or classifier.KINDS[int(scores.argmax())]
        of_turn = found.setdefault(candidate.record.id, {})
        if confidence >= KEEP_FROM and len(of_turn) < _PER_TURN and _may_stand(candidate, kind):
            importance = _importance(candidate.sentence, kind, confidence)
            of_turn[candidate.sentence] = finding(candidate.record, kind, _whole(candidate), confidence, importance)
    return [each for of_turn in found.values() for each in of_turn.values()]


def _candidates(record: Record) -> Iterator[_Candidate]:
    previous = ""
    for sentence in statements(record.text) if record.role == "user" else _assistant_news(record.text):
        if REDACTED not in sentence and not cues.is_request(sentence):
            yield _Candidate(record, sentence, previous)
            previous = sentence if record.role == "user" else ""


def _assistant_news(text: str) -> list[str]:
    if not _ASSISTANT_NEWS.search(text.lower()):
        return []
    lowered = ((sentence, sentence.lower()) for sentence in statements(text))
    return [sentence for sentence, lower in lowered if _ASSISTANT_NEWS.search(lower) and not _RECALLS.search(lower)]


def _may_stand(candidate: _Candidate, kind: str) -> bool:
    if candidate.record.role != "user" and kind not in ASSISTANT_KINDS:
        return False
    return bool(read_claim(kind, _whole(candidate)).terms) and bool(
        candidate.previous or not _POINTS_BACK.search(candidate.sentence.lower()) or len(candidate.sentence) > 40
    )


def _whole(candidate: _Candidate) -> str:
    """The sentence, behind the one before it when it cannot be understood alone."""
    needs_previous = leans_on_previous(candidate.sentence) or _POINTS_BACK.search(candidate.sentence.lower())
    joined = f"{candidate.previous} {candidate.sentence}".strip()
    return joined if needs_previous and len(joined) <= SENTENCE_CHARS else candidate.sentence


def _importance(sentence: str, kind: str, confidence: float) -> float:
    hints = cues.cues_in(sentence)
    if "remember" in hints:
        return 0.9
    importance = 0.85 if kind == "fact" and hints & {"biography", "kin"} else _IMPORTANCE[kind]
    # A doubtful line has to be said again to last.
    return importance if confidence >= 0.75 else importance - 0.2
