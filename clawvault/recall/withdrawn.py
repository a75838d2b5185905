"""What recall must not give though the index holds it: the superseded, the hand-deleted and the forgotten.

Raw turns are never rewritten for a correction, so the sentence is cut from a passage as it is read.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

from clawvault.files import tombstones
from clawvault.files.tombstones import Tombstone
from clawvault.files.write import Files
from clawvault.index import passages, statements
from clawvault.index.live import Index
from clawvault.index.passages import Row
from clawvault.index.statements import Placed
from clawvault.model import Note
from clawvault.projects.directory import Directory
from clawvault.store import Store
from clawvault.text import restatement, session_lines, session_quotes
from clawvault.text.documents import project_of
from clawvault.text.gist import without_dates
from clawvault.text.resolve import name_key
from clawvault.text.restatement import Leeway, Wording
from clawvault.text.statement_lines import StatementLine

_GAP = "..."
_EXPIRED = " (expired)"

_kept: "WeakKeyDictionary[Index, tuple[str, Withdrawn]]" = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class _Retired:
    """A statement that no longer holds in the turns of its project up to a day."""

    wording: Wording | None
    """None if nothing tells what it said, which takes all of its turn but the other statements."""
    turn: str
    project: str
    until: str
    """A day, or where that is known the time of its successor."""
    successor: tuple[str, str] | None = None
    """Its note, and its id if it is a statement."""


class Withdrawn:
    def __init__(self, index: Index, files: Files) -> None:
        self._index: Index = proxy(index)  # `_kept` would otherwise hold every index for good.
        database = index.database
        self._projects = Directory.indexed(index)
        # A sweep has taken their text out, but another program's sync may bring a line back before the next.
        self._forgotten: set[str] = set()
        self._cut_from: defaultdict[str, list[Tombstone]] = defaultdict(list)
        for tombstone in tombstones.read(files):
            self._forgotten |= tombstone.entries["turn"] | tombstone.entries["statement"]
            for turn_id in tombstone.entries["said"] | tombstone.entries["echo"]:
                self._cut_from[turn_id].append(tombstone)
        self._retired_notes = index.notes.retired()
        deleted = [each.statement for each in statements.deleted_from_memory(database)]
        self._deleted = [_Retired(Wording.of(each.text), each.turn, each.project, each.day) for each in deleted]
        self._copies = {(path, each.line) for path, each in statements.copies_without_id(database)}
        self._with_expired = statements.turns_with_expired(database)
        self._hidden_names: dict[str, bool] = {}
        self._outlived: list[Placed] = []
        self._by_turn: defaultdict[str, list[_Retired]] = defaultdict(list)
        self._by_term: defaultdict[int, list[_Retired]] = defaultdict(list)
        self._by_exchange: defaultdict[tuple[str, int], list[_Retired]] = defaultdict(list)
        for each in (*self._deleted, *self._removed_by_hand(), *self._superseded()):
            self._by_turn[each.turn].append(each)
            if each.wording and (turn := statements.turn_at(database, each.turn)):
                self._by_exchange[turn.path, turn.line].append(each)
            # A restatement lacks at most a quarter of the words.
            for term in sorted(each.wording.terms)[: len(each.wording.terms) // 4 + 1] if each.wording else ():
                self._by_term[term].append(each)
        self._cuts_turns = bool(self._by_turn or self._forgotten or self._cut_from)

    @classmethod
    def of(cls, store: Store) -> "Withdrawn":
        """Read it from the index as it stands, once for each change of the vault."""
        index = store.index
        if (generation := index.generation) != _kept.get(index, ("",))[0]:
            _kept[index] = (generation, cls(store.index, store.files))
        return _kept[index][1]

    @property
    def state(self) -> str:
        """Text that differs whenever what `session_note` cuts may."""
        cuts = sorted((turn, len(found)) for turn, found in self._cut_from.items() if found)
        return repr((list(filter(None, self._by_turn.values())), sorted(self._forgotten), cuts))

    @cached_property
    def holding_again(self) -> frozenset[str]:
        """The ids of the superseded statements whose successor has been forgotten."""
        return frozenset(line.id for _, line in self._outlived if not self.hides(line))

    @cached_property
    def reinstated(self) -> list[Placed]:
        """The observations among those, newest first. They stay in the archive, so `restore` need move nothing."""
        lines = [each for each in reversed(self._outlived) if each.statement.id in self.holding_again]
        # The archive also has lines of sessions' notes, which no observer wrote and which stand in their notes again.
        journals = {f"ledger/state/written/{line.day[:7]}.txt" for _, line in lines if line.edited and line.turn}
        written = {line.id for path in journals for _, line in statements.at(self._index.database, path)}
        return [
            each
            for each in lines
            if not (each.statement.edited and each.statement.turn) or each.statement.id in written
        ]

    def hides(self, line: StatementLine) -> bool:
        """Tell whether a statement in the ledger was deleted from MEMORY.md, or forgotten on another machine."""
        if line.id in self._forgotten or line.turn in self._forgotten:
            return True
        alike = [each for each in self._deleted if self._holds_for(each, line.project, line.day)]
        said = Wording.of(line.text) if alike else None
        return any(each.wording and said and each.wording.is_said_by(said, "little") for each in alike)

    def statements(self, hidden: Collection[str], *, type: str | None = None) -> Iterator[Placed]:
        """Yield the statements that stand, newest first, but for those of `hidden` projects."""
        again = (each for each in self.reinstated if type in (None, each.statement.type))
        current = statements.newest(self._index.database, type)
        for each in heapq.merge(current, again, key=lambda each: each.statement.day, reverse=True):
            if name_key(each.statement.project) not in hidden and not self.hides(each.statement):
                yield each

    def session_note(self, note: Note, today: date) -> Note:
        """Return a session's note without the quotes that no longer hold."""
        lines = self.lines_that_hold(note, note.content.split("\n"), today)
        return replace(self.named(note), content="\n".join(lines))

    def named(self, note: Note) -> Note:
        """Return a session's note under a title and a path that quote nothing which no longer holds."""
        return replace(note, title="Session", path=f"{session_lines.FOLDER}/") if self.hides_name(note.path) else note

    def lines_that_hold(self, note: Note, lines: list[str], today: date) -> list[str]:
        """Return those of a session note's `lines` whose quotes still hold. What tools did stays, less its reason."""
        if not self._cuts_turns:
            return lines
        left = (self._session_line(note, line, today)[0] for line in lines)
        return [each for each in left if each is not None]

    def hides_name(self, path: str) -> bool:
        """Tell whether a session's note is named after a statement that no longer holds."""
        if self._by_turn and path not in self._hidden_names and (note := self._index.notes.get(path)):
            turns = session_lines.cited_turns(note.content)
            wordings = [each.wording for turn in turns for each in self._by_turn.get(turn, ())]
            self._hidden_names[path] = bool(wordings) and (
                None in wordings or bool(restatement.spans(note.title, filter(None, wordings), "own"))
            )
        return self._hidden_names.get(path, False)

    def passage(self, row: Row, today: date | None) -> tuple[str, list[int]]:
        """Return what is left of a passage's text, and the keys of the passages that replace what was cut.

        What was superseded after `today` stays, and with None all that was superseded does.
        """
        if self._cuts_turns and row.type == session_lines.TYPE and row.line > 1:
            if self.hides_name(row.path):
                return "", []
            if row.heading != session_lines.CONVERSATION and (found := self._without_reason(row, today)):
                return found
        if row.session or row.exchange:
            label = f"{row.speaker}: " if row.text.startswith(f"{row.speaker}: ") else ""
            text = row.text.removeprefix(label)
            left, successors = self.cut(
                text,
                row.turn,
                row.speaker,
                row.project,
                row.time or row.moment,
                today,
                self._by_exchange.get((row.path, row.exchange), ()),
            )
            left = self._with_expiry(left, row.turn) if row.exchange and today else left
            return left and label + left, [key for each in successors for key in self._passages_of(*each)]
        is_hidden = (row.path, row.line) in self._copies or (row.type == "daily-summary" and self._is_copy(row))
        if row.type == "observations" and (self._deleted or self._forgotten):
            is_hidden |= any(self.hides(each) for _, each in statements.at(self._index.database, row.path, row.line))
        return "" if is_hidden else row.text, []

    def cut(
        self,
        text: str,
        turn: str,
        role: str,
        project: str,
        time: str,
        today: date | None,
        answered: Sequence[_Retired] = (),
    ) -> tuple[str, list[tuple[str, str]]]:
        """Cut the words of a turn, or a line that quotes one. `answered` is what the turn was a reply to."""
        spans: list[tuple[int, int]] = []
        successors = []
        shared = restatement.term_hashes(text) & self._by_term.keys() if self._by_term else ()
        echoes = (each for term in shared for each in self._by_term[term])
        for each in dict.fromkeys([*self._by_turn.get(turn or "none", ()), *answered, *echoes]):
            if each.successor and (today is None or each.until[:10] > str(today)):
                continue
            # Where only the day of a change is known, the agent's talk that day may be of the change.
            is_echo = role != "user" and not (each.successor and time[:10] == each.until)
            leeway: Leeway = "own" if turn and turn == each.turn else "echo" if is_echo else "little"
            leeway = "reply" if role != "user" and each in answered else leeway
            if leeway in ("own", "reply") or self._holds_for(each, project, time):
                found = (
                    restatement.spans(text, [each.wording], leeway) if each.wording else self._unobserved(text, turn)
                )
                spans += found
                successors += [each.successor] if found and each.successor else []
        if not (spans or turn in self._forgotten or turn in self._cut_from or tombstones.MARK in text):
            return text, []
        left = restatement.replace(text, spans, _GAP)
        left = "" if turn in self._forgotten else left
        for tombstone in self._cut_from.get(turn, ()):
            left = tombstone.cut(left, turn, role, project, tombstone.time)
        has_words = restatement.words_of(left.replace(tombstones.MARK, ""))
        return left.replace(tombstones.MARK, _GAP) if has_words else "", successors

    def _session_line(self, note: Note, line: str, today: date | None) -> tuple[str | None, list[tuple[str, str]]]:
        """Return what is left of a line of a session's note, and the successors of what it quoted."""
        turn, (done, quote) = session_lines.cited_turn(line), session_quotes.split(line)
        if not (turn and quote):
            return line, []
        project, time = project_of(note), str(note.date)
        role = "user" if session_lines.is_request(line) else "assistant"
        wordings, answered, database = [quote], [], self._index.database
        # Such a line tells too little of its turn: not who spoke, or not all that they said.
        if (done or session_quotes.is_cut_short(quote)) and (keys := passages.of_turns(database, [turn])):
            rows = passages.read(database, keys, "")
            role, time = rows[0].speaker, rows[0].time or time
            answered = self._by_exchange.get((rows[0].path, rows[0].exchange), [])
            wordings.append(session_quotes.in_full(quote, " ".join(row.text for row in rows)))
        for text in dict.fromkeys(wordings):
            left, successors = self.cut(text, turn, role, project, time, today, answered)
            if left != text:
                is_kept = done and turn not in self._forgotten
                return f"- {done} ^{session_lines.block_id(line)}" if is_kept else None, successors
        return line, []

    def _without_reason(self, row: Row, today: date | None) -> tuple[str, list[int]] | None:
        """Return what `passage` does for a change or a fix whose reason no longer holds. It may be a part of a line."""
        note = self._index.notes.get(row.path)
        line = next((each for each in note.content.split("\n") if row.text in each), "") if note else ""
        if not (note and session_lines.is_generated(line) and (done := session_quotes.split(line)[0])):
            return None
        left, successors = self._session_line(note, line, today)
        if left == line:
            return None
        kept = max(line.index(done) + len(done) - line.index(row.text), 0) if left else 0
        return row.text[:kept], [key for each in successors for key in self._passages_of(*each)]

    def _unobserved(self, text: str, turn: str) -> list[tuple[int, int]]:
        others = [
            Wording.of(each.text) for _, each in statements.of_turns(self._index.database, [turn]) if not each.edited
        ]
        return sorted(set(restatement.sentence_spans(text)).difference(restatement.spans(text, others, "own")))

    def _holds_for(self, retired: _Retired, project: str, time: str) -> bool:
        return time[: len(retired.until)] <= retired.until and self._projects.key_of(project) == self._projects.key_of(
            retired.project
        )

    def _removed_by_hand(self) -> Iterator[_Retired]:
        for _, each in statements.removed_by_hand(self._index.database):
            # The journal of 4.0.0 has no wordings, but a view may still have the line.
            copies = (line for _, line in statements.places(self._index.database, each.id) if not line.edited)
            wording = Wording.parse(each.text) or next((Wording.of(line.text) for line in copies), None)
            yield _Retired(wording, each.turn, each.project, each.day)

    def _superseded(self) -> Iterator[_Retired]:
        for path, each in statements.in_state(self._index.database, "superseded"):
            # As with notes, forgetting the newer one makes this one hold again.
            is_gone = not (each.link.startswith("ledger/") or self._index.notes.get(f"{each.link}.md"))
            if each.superseded and (is_gone or each.successor in self._forgotten):
                self._outlived.append(Placed(path, each))
            elif each.superseded:
                successor = (f"{each.link}.md", each.successor)
                later = statements.turn_at(self._index.database, each.successor.partition("-")[0])
                until = later.time if later and later.time[:10] == each.superseded else each.superseded
                yield _Retired(Wording.of(each.text), each.turn, each.project, until, successor)
        pairs = {old: new for old, new in self._retired_notes.items() if new}
        notes = {note.path: note for note in self._index.notes.many([*pairs, *pairs.values()])}
        for old, new in ((notes[old], notes[new]) for old, new in pairs.items() if old in notes and new in notes):
            wordings = set(restatement.of_note(old.title, old.content)) - set(
                restatement.of_note(new.title, new.content)
            )
            project = project_of(old)
            yield from (_Retired(each, "", project, str(new.date), (new.path, "")) for each in wordings)

    def _passages_of(self, path: str, id: str) -> list[int]:
        """Follow the successors to the one that stands."""
        database, seen = self._index.database, set()
        while (path, id) not in seen:
            seen.add((path, id))
            if not id and path not in self._retired_notes:
                return statements.passages_at(database, path, None) if not path.startswith("ledger/") else []
            if not id:
                path = self._retired_notes[path] or path
            for at, found in statements.find(database, id)[:1]:
                if found.state == "current":
                    return [] if self.hides(found) else statements.passages_at(database, at, found.line)
                path, id = f"{found.link}.md", found.successor
        return []

    def _with_expiry(self, text: str, turn: str) -> str:
        if not (text and turn and turn in self._with_expired):
            return text
        own = statements.of_turns(self._index.database, [turn])
        # A plain fact leaves the ledger with age, and may well still be true.
        dated = (each for _, each in own if each.type == "commitment" or without_dates(each.text) != each.text)
        expired = [Wording.of(each.text) for each in dated if each.state == "expired"]
        for _, end in reversed(restatement.spans(text, expired, "own")):
            text = text[:end] + _EXPIRED + text[end:]
        return text

    def _is_copy(self, row: Row) -> bool:
        """Tell whether a passage of a daily summary only repeats its source, or one that no longer holds."""
        for _, line in statements.at(self._index.database, row.path, row.line):
            source = self._index.notes.get(self._index.links.resolve(line.link, row.path) or "")
            if source is None or source.path in self._retired_notes:
                return True
            return set(restatement.words_of(line.text)) <= set(restatement.words_of(f"{source.title} {source.content}"))
        return row.line == 1 or row.text.startswith("#")
