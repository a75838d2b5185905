"""`ledger/state/forgotten.txt`: what was forgotten, as ids and hashes. Entries are only added, so copies merge."""

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal, cast

from clawvault.clock import timestamp
from clawvault.files.journal import Journal
from clawvault.files.write import Files
from clawvault.text import restatement, values
from clawvault.text.observations import turn_id
from clawvault.text.resolve import name_key
from clawvault.text.restatement import Leeway, Wording

MARK = restatement.MARK

Kind = Literal[
    "turn",  # the id of a whole turn
    "statement",  # the id of an observation
    "wording",  # a sentence, wherever it was said before
    "said",  # a turn that it was taken from
    "echo",  # another turn that had it
    "reply",  # one of those that answered it
    "within",  # a project to which the wordings are limited, beside what is global
    "note",  # of a note's `fingerprints`
    "kept",  # one of those that has been written anew since
    "session",
    "project",
    "purged",
    "restored",
]
_NAME = "forgotten"
_PER_LINE = 200
# An agent that has forgotten something goes on to say what it was.
_REPLY_TIME = timedelta(minutes=10)


@dataclass
class Tombstone:
    """One act of forgetting."""

    id: str
    """Its time, and a few random digits."""
    entries: defaultdict[Kind, set[str]] = field(default_factory=lambda: defaultdict(set))
    answered: set[str | None] = field(default_factory=set)
    """While turns are read: the sessions whose last message from the person had it."""
    resumed: set[str] = field(default_factory=set)
    """While turns are read: the forgotten sessions in which a person has spoken since."""

    @classmethod
    def new(cls, now: datetime) -> "Tombstone":
        return cls(f"{timestamp(now)}/{os.urandom(3).hex()}")

    @cached_property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.id.partition("/")[0])

    @cached_property
    def wordings(self) -> list[Wording]:
        return [found for stored in self.entries["wording"] if (found := Wording.parse(stored))]

    @property
    def is_purged(self) -> bool:
        return bool(self.entries["purged"])

    def takes_note(self, properties: Mapping[str, Any], body: str) -> bool:
        return not (self.entries["note"] - self.entries["kept"]).isdisjoint(fingerprints(properties, body))

    def takes_whole(self, turn: str, session: str | None, project: str | None, time: datetime) -> bool:
        entries = self.entries
        is_part = (entries["session"] and session and digest(session) in entries["session"]) or (
            entries["project"] and project and digest(name_key(project)) in entries["project"]
        )
        return turn in entries["turn"] or bool(is_part and time <= self.time)

    def takes_reply(self, role: str, session: str | None, time: datetime) -> bool:
        """Given a forgotten session's later turns in order, tell whether this is of the answer that was under way."""
        if not (session and time <= self.time + _REPLY_TIME and digest(session) in self.entries["session"]):
            return False
        if role in ("user", "other"):
            self.resumed.add(session)
        return session not in self.resumed

    def spans(
        self, text: str, turn: str, role: str, project: str | None, time: datetime, session: str | None = None
    ) -> list[tuple[int, int]]:
        """Find the sentences that it takes out of a text. What the person says afterwards is said anew.

        Given a session's turns in order, it knows the agent's reply to the statement, which rewords it freely.
        """
        entries = self.entries
        is_earlier = time <= self.time or (role != "user" and time <= self.time + _REPLY_TIME)
        is_within = not (project and entries["within"]) or digest(name_key(project or "")) in entries["within"]
        is_reply = turn in entries["reply"] or bool(session and session in self.answered)
        leeway: Leeway = "little" if role == "user" else "reply" if is_reply else "echo"
        found = []
        if self.wordings and (turn in entries["said"] or turn in entries["echo"] or (is_earlier and is_within)):
            found = restatement.spans(text, self.wordings, "own" if turn in entries["said"] else leeway)
        if abs(time - self.time) <= _REPLY_TIME and (is_earlier or turn in entries["echo"]):
            found = sorted({*found, *restatement.requests(text, self.wordings)})
        if role == "user" and session:
            (self.answered.add if found else self.answered.discard)(session)
        return found

    def cut(
        self, text: str, turn: str, role: str, project: str | None, time: datetime, session: str | None = None
    ) -> str:
        """Return `text` with a mark for each sentence that it takes, or empty if that is all of them."""
        return restatement.replace(text, self.spans(text, turn, role, project, time, session), MARK)


def read(files: Files) -> list[Tombstone]:
    """Return those in force, oldest first."""
    return [each for _, each in sorted(_stored(files).items()) if each.is_purged or not each.entries["restored"]]


def save(files: Files, tombstone: Tombstone) -> None:
    """Add the entries that the file lacks."""
    stored, lines = _stored(files).get(tombstone.id, Tombstone(tombstone.id)), []
    for kind, some in tombstone.entries.items():
        new = sorted(some - stored.entries[kind])
        lines += [" ".join([tombstone.id, kind, *new[at : at + _PER_LINE]]) for at in range(0, len(new), _PER_LINE)]
    Journal(files, _NAME).update(add=lines)


def keep_note(files: Files, properties: Mapping[str, Any], body: str) -> None:
    """Let a note stand that is being written anew, though one just like it was forgotten."""
    own = fingerprints(properties, body)
    Journal(files, _NAME).update(
        add=[f"{each.id} kept {one}" for each in read(files) for one in own if one in each.entries["note"]]
    )


def digest(name: str) -> str:
    return turn_id(name)


def fingerprints(properties: Mapping[str, Any], body: str) -> list[str]:
    """Return what a note is still known by once it has been moved: all of it, then ever less of it.

    The shorter ones know a note with a title and date that has been added to meanwhile.
    """
    stated = [values.text_of(properties, key) or "" for key in ("title", "date", "created")]
    parts = [body, body.strip().partition("\n")[0], ""] if stated[0] and any(stated[1:]) else [body]
    return [
        turn_id(*stated, values.text_of(properties, "project") or "", *restatement.words_of(part)) for part in parts
    ]


def _stored(files: Files) -> dict[str, Tombstone]:
    found: dict[str, Tombstone] = {}
    for entry in Journal(files, _NAME).read():
        with suppress(ValueError):
            id, kind, *some = entry.split()
            if id in found or Tombstone(id).time.tzinfo:
                found.setdefault(id, Tombstone(id)).entries[cast(Kind, kind)].update(some)
    return found
