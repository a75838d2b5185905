"""The lists of what is known: the timeline, and a project's sessions, rules, decisions and open ends."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from clawvault.browse.model import ListEntry, Topic
from clawvault.browse.reading import VaultReading
from clawvault.files.ledger import OBSERVATIONS
from clawvault.index import statements
from clawvault.index.statements import Placed
from clawvault.memory import session_statements
from clawvault.memory.model import MEMORY_TYPES
from clawvault.model import Note
from clawvault.session import checkpoints, handoffs
from clawvault.session.hosted import AUTOMATIC
from clawvault.session.standing_rules import gist
from clawvault.text import rules, session_lines, values
from clawvault.text.observations import Observation
from clawvault.text.restatement import Wording, spans

_OVER = ("cancelled", "completed", "done", "kept")
# A briefing gives these in every project, if they belong to none, or to one that lists no repository.
SHARED_TOPICS = ("rules", "decisions")


class Entries:
    """Those of one project, or with None of all. A project's rules and decisions end with the shared ones."""

    def __init__(self, reading: VaultReading, project: str | None, limit: int | None) -> None:
        self._reading, self._project, self._limit = reading, project, limit

    def on(self, topic: Topic) -> list[ListEntry]:
        found = {
            "timeline": self._timeline,
            "sessions": self._sessions,
            "rules": self._rules,
            "decisions": self._decisions,
            "open": self._open_ends,
        }[topic]()
        kept = [each for each in found if self._admits(each, topic)]
        kept.sort(key=lambda each: (each.day, each.time), reverse=True)
        if topic not in SHARED_TOPICS:
            return kept[: self._limit]
        kept.sort(key=lambda each: not each.is_about(self._project))
        return list(map(self._in_full, kept[: self._limit]))

    def _admits(self, entry: ListEntry, topic: Topic) -> bool:
        if topic != "timeline" and entry.state != "current":
            return False
        return entry.is_about(self._project) or (topic in SHARED_TOPICS and self._is_everywhere(entry))

    def _is_everywhere(self, entry: ListEntry) -> bool:
        is_of_a_session = (entry.path or "").startswith(f"{session_lines.FOLDER}/")
        return not is_of_a_session and self._reading.is_seen_everywhere(entry.project)

    def _in_full(self, entry: ListEntry) -> ListEntry:
        earlier = self._reading.lineage(entry.source or entry.path or "").replaces
        replaces = tuple(dict.fromkeys(each.text for each in earlier))
        return replace(entry, replaces=replaces, everywhere=self._is_everywhere(entry))

    def _timeline(self) -> Iterator[ListEntry]:
        reading = self._reading
        yield from self._sessions()
        yield from self._statements("timeline")
        for note in self._notes(*MEMORY_TYPES, "rule", "person", "project"):
            # A note that only lies in a folder was not stored as a memory, and has no day but that of its last edit.
            is_stored = values.text_of(note.frontmatter, "memoryType") or (
                note.type not in ("note", "daily-summary") and values.text_of(note.frontmatter, "date")
            )
            if is_stored:
                yield reading.of_note(note)
        for note in self._notes("handoff"):
            left = handoffs.read(note)
            day, time = reading.local(left.created, note.date)
            details = (*_labelled("Blocked", left.blocked), *_labelled("Next", left.next_steps))
            text = "; ".join(left.working_on) or note.title
            yield replace(reading.of_note(note), text=text, day=day, time=time, details=details)
        for saved in checkpoints.history(reading.store.files):
            if (saved.focus or "").startswith(AUTOMATIC):
                continue  # It holds only the last prompt of a session that has its own note.
            yield ListEntry(
                "checkpoint",
                saved.working_on or saved.focus or "Saved without a description",
                *reading.local(saved.timestamp, reading.clock.today()),
                project=reading.directory.slug_of(saved.project or "") or None,
                details=(
                    *_labelled("Blocked", [saved.blocked]),
                    *_labelled("Focus", [saved.working_on and saved.focus]),
                ),
            )

    def _sessions(self) -> Iterator[ListEntry]:
        for note in self._session_notes():
            entry = self._reading.of_note(note)
            day, time = self._reading.local(values.text_of(note.frontmatter, "ended"), note.date)
            replies = session_lines.sections(note.content).get(session_lines.CONVERSATION, [])
            replies = [line for line in replies if not session_lines.is_request(line)]
            outcome = [*filter(session_lines.is_finding, replies), *replies][:1]
            details = tuple(map(session_lines.plain, outcome))
            yield replace(entry, time=(day == note.date and time) or entry.time, details=details)

    def _rules(self) -> Iterator[ListEntry]:
        yield from self._statements("rules")
        yield from map(self._reading.of_note, filter(is_rule, self._notes("rule", "preference")))

    def _decisions(self) -> Iterator[ListEntry]:
        yield from self._statements("decisions")
        yield from map(self._reading.of_note, self._notes("decision"))
        for note in self._session_notes():
            if session_lines.DECIDED in note.content:
                yield from self._said_in(note, session_statements.DECISION)

    def _open_ends(self) -> Iterator[ListEntry]:
        """What an earlier session or handoff left open, the later one has dealt with or repeats."""
        reading = self._reading
        for note in self._latest_of_each_project(self._session_notes()):
            said = {each.source: each for each in self._said_in(note, session_statements.OPEN)}
            for line in session_lines.sections(note.content).get(session_lines.LEFT_OPEN, []):
                for end in session_lines.open_ends({session_lines.LEFT_OPEN: [line]}):
                    written = replace(reading.of_note(note), kind=session_statements.OPEN, text=end, details=())
                    yield said.get(session_lines.block_id(line), written)
        for note in self._latest_of_each_project(self._notes("handoff")):
            left, entry = handoffs.read(note), replace(reading.of_note(note), details=())
            for kind, items in (("blocked", left.blocked), ("next", left.next_steps), ("question", left.questions)):
                yield from (replace(entry, kind=kind, text=item) for item in items)
        for note in self._notes("commitment"):
            if values.word(values.text_of(note.frontmatter, "status") or "") not in _OVER:
                yield reading.of_note(note)

    def _statements(self, topic: Topic) -> Iterator[ListEntry]:
        """Read whole days, newest first, until there are enough."""
        reading, count = self._reading, 0
        yield from self._observed(reading.withdrawn.reinstated, topic)
        days = (path for path in sorted(reading.titles, reverse=True) if path.startswith(f"{OBSERVATIONS}/"))
        for path in days:
            if self._limit is not None and count >= self._limit:
                return
            for entry in self._observed(reversed(statements.at(reading.index.database, path)), topic):
                count += entry.is_about(self._project)
                yield entry

    def _observed(self, some: Iterable[Placed], topic: Topic) -> Iterator[ListEntry]:
        reading = self._reading
        for placed in some:
            entry = reading.of_statement(placed)
            seen = reading.observation(placed) if self._admits(entry, topic) else None
            if seen and _is_on(topic, seen) and not reading.withdrawn.hides(placed.statement):
                yield replace(entry, time=seen.time and seen.time.zfill(5))

    def _said_in(self, session: Note, kind: str) -> Iterator[ListEntry]:
        """Yield a session's statements of one kind, less those that the observer took for the same kind."""
        reading, database = self._reading, self._reading.index.database
        whole, again = reading.notes.get(session.path) or session, reading.withdrawn.reinstated
        for placed in (each for each in reading.session_statements(whole) if each.statement.type == kind):
            line = placed.statement
            of_turn = statements.of_turns(database, [line.turn])
            observed = (each.statement for each in of_turn if each.statement.state == "current" or each in again)
            if not spans(line.text, [Wording.of(each.text) for each in observed if each.type == kind], "own"):
                entry = reading.of_statement(placed)
                yield entry if statements.turn_at(database, line.turn) else replace(entry, source=None)

    def _session_notes(self) -> Iterator[Note]:
        reading = self._reading
        for note in self._notes(session_lines.TYPE):
            if self._project in (None, reading.project(note)):
                yield replace(note, content=reading.withdrawn.session_note(note, reading.clock.today()).content)

    def _latest_of_each_project(self, notes: Iterable[Note]) -> Iterable[Note]:
        def ended(note: Note) -> tuple[object, ...]:
            stated = values.text_of(note.frontmatter, "ended") or values.text_of(note.frontmatter, "created")
            return *self._reading.local(stated, note.date), note.modified

        return {self._reading.project(note): note for note in sorted(notes, key=ended)}.values()

    def _notes(self, *types: str) -> Iterator[Note]:
        return (note for kind in types for note in self._reading.notes.select(type=kind, order="newest"))


def is_rule(note: Note) -> bool:
    return note.type == "rule" or (note.type == "preference" and rules.states_a_rule(gist(note)))


def _is_on(topic: Topic, seen: Observation) -> bool:
    if topic == "timeline":
        return True
    return rules.is_rule(seen) if topic == "rules" else seen.type == "decision" and not rules.is_rule(seen)


def _labelled(label: str, items: Iterable[str | None]) -> list[str]:
    return [f"{label}: {joined}"] if (joined := "; ".join(filter(None, items))) else []
