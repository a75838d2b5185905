"""Finds the user's own notes that a later statement goes against. They are named, and never changed."""

import shlex
from collections.abc import Iterator

from clawvault.clock import Clock
from clawvault.memory.days import Occurrence
from clawvault.memory.job import Job
from clawvault.memory.results import Outdated, entry_of
from clawvault.memory.statements import Statements
from clawvault.model import Note
from clawvault.text import observations
from clawvault.text.claims import REVERSIBLE, Claim, read_claim
from clawvault.text.documents import project_of
from clawvault.text.gist import FRAMING
from clawvault.text.sentences import statements
from clawvault.text.terms import terms

_NOTE_TYPES = ("decision", "preference", "fact", "rule")
_OPENING_CHARS = 300


def outdated_notes(job: Job, memories: Statements) -> Iterator[Outdated]:
    if not any(memory.latest.observation.type in REVERSIBLE for memory in memories.current):
        return
    # The router refreshed the index before the job wrote. Doing so again would index all of an import.
    _ = job.router
    notes = job.store.index.notes
    retired = notes.retired()
    for note in (note for kind in _NOTE_TYPES for note in notes.select(type=kind) if note.path not in retired):
        project = project_of(note)
        # Reading a claim is slow, and most notes have no word in common with what was said.
        if not memories.touch_on(f"{note.title}\n{note.content[:_OPENING_CHARS]}", project):
            continue
        claims = _claims(note)
        against = [said for claim in claims for said in memories.going_against(claim, project)]
        if later := [
            said for said in against if _is_later(said, note, job.store.clock) and not _agrees(said.claim, claims)
        ]:
            said = max(later, key=lambda each: each.when)
            title = said.observation.plain.rstrip(".")
            command = shlex.join(["vault", "remember", note.type, title, "--supersedes", note.id])
            yield Outdated(note.id, entry_of(said), command)


def _claims(note: Note) -> list[Claim]:
    """Its title and first sentence. What follows is reasons and alternatives, which it does not assert."""
    opening = note.content[:_OPENING_CHARS]
    if any(map(observations.parse, opening.split("\n"))):
        return []  # The router filed these lines, and they are superseded with their observations.
    kind = "decision" if note.type == "rule" else note.type
    # "Use Postgres" says something, while "Postgres" only names the topic.
    title = [] if FRAMING.isdisjoint(terms(note.title)) else [note.title]
    return [read_claim(kind, text) for text in (*title, *statements(opening, may_paste=False)[:1])]


def _agrees(said: Claim, claims: list[Claim]) -> bool:
    """Whether it turns down what the note does too, as "no emojis" under the title "Use of emojis"."""
    return any(phrase in claim.rejected for claim in claims for phrase in said.rejected)


def _is_later(said: Occurrence, note: Note, clock: Clock) -> bool:
    """A note that was saved since the statement is taken to stand, which is also how the user dismisses this."""
    saved = clock.local(note.modified)
    return (saved.date(), f"{saved:%H:%M}") <= said.when
