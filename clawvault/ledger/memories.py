"""Groups observations that say the same into memories, and finds those that a later one reversed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from clawvault.ledger.claims import REVERSIBLE, Claim, Similarity, keys_of, repeats, reverses
from clawvault.ledger.days import Sighting
from clawvault.ledger.layout import OBSERVATIONS
from clawvault.text.gist import subject_terms

# How many memories that share a word are compared, newest first. It keeps the work linear.
_COMPARED_PER_WORD = 40


@dataclass(eq=False, slots=True)
class Memory:
    sightings: list[Sighting]
    superseded_by: Sighting | None = None

    @property
    def live(self) -> list[Sighting]:
        return [sighting for sighting in self.sightings if sighting.folder == OBSERVATIONS]

    @property
    def latest(self) -> Sighting:
        """Its last statement, by the user if they ever made one."""
        return max(reversed(self.sightings), key=lambda each: (each.observation.role != "assistant", each.when))

    @property
    def importance(self) -> float:
        return max(sighting.observation.importance for sighting in self.sightings)

    @property
    def days_said(self) -> int:
        """An assistant that repeats a memory is only recalling it, so it does not count."""
        return len({each.day for each in self.sightings if each.observation.role != "assistant"}) or 1


@dataclass
class Memories:
    similarity: Similarity
    all: list[Memory] = field(default_factory=list)
    _by_word: defaultdict[str, list[Memory]] = field(default_factory=lambda: defaultdict(list))
    _by_text: dict[str, Memory] = field(default_factory=dict)

    @classmethod
    def of(cls, sightings: Iterable[Sighting], similarity: Similarity) -> "Memories":
        """What is believed after all of `sightings`, taken in the order said."""
        memories = cls(similarity)
        for sighting in sorted(sightings, key=lambda each: each.when):
            for memory in memories.reversed_by(sighting):
                memory.superseded_by = sighting
            memories.add(sighting)
        return memories

    @property
    def current(self) -> list[Memory]:
        return [memory for memory in self.all if memory.superseded_by is None]

    def add(self, sighting: Sighting) -> None:
        if memory := self.repeated_by(sighting):
            memory.sightings.append(sighting)
            self._by_text[sighting.claim.text] = memory
        else:
            self.add_apart(sighting)

    def add_apart(self, sighting: Sighting) -> None:
        """Add a sighting as a memory of its own, without looking for its repeats."""
        memory = Memory([sighting])
        self.all.append(memory)
        self._by_text[sighting.claim.text] = memory
        for word in sighting.claim.keys:
            self._by_word[word].append(memory)

    def repeated_by(self, sighting: Sighting) -> Memory | None:
        claim = sighting.claim
        verbatim = self._by_text.get(claim.text)
        if verbatim and verbatim.superseded_by is None:
            return verbatim
        return next((each for each in self._sharing(claim.terms) if repeats(claim, each.sightings[0].claim)), None)

    def reversed_by(self, sighting: Sighting) -> list[Memory]:
        """Only the user's word reverses anything."""
        return [] if sighting.observation.role == "assistant" else self.contradicted_by(sighting)

    def contradicted_by(self, sighting: Sighting) -> list[Memory]:
        claim = sighting.claim
        if claim.type not in REVERSIBLE:
            return []
        return [
            memory
            for memory in self._sharing(claim.keys)
            if memory.sightings[-1].when <= sighting.when
            and not _said_together(memory.sightings[-1], sighting)
            and reverses(claim, memory.sightings[-1].claim, self.similarity)
        ]

    def touch_on(self, text: str) -> bool:
        return not self._by_word.keys().isdisjoint(keys_of(subject_terms(text)))

    def going_against(self, claim: Claim) -> list[Sighting]:
        """The user's current statements that would reverse `claim`, had it come first."""
        latest = (memory.latest for memory in self._sharing(claim.keys))
        return [
            each
            for each in latest
            if each.observation.role != "assistant" and reverses(each.claim, claim, self.similarity)
        ]

    def _sharing(self, words: Iterable[str]) -> list[Memory]:
        found = (each for word in sorted(words) for each in self._by_word.get(word, [])[-_COMPARED_PER_WORD:])
        return [memory for memory in dict.fromkeys(found) if memory.superseded_by is None]


def _said_together(one: Sighting, other: Sighting) -> bool:
    return bool(one.observation.id) and one.observation.turn == other.observation.turn
