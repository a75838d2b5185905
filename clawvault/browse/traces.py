"""Follow a statement back to the turn in which it was said."""

import re
from dataclasses import replace
from datetime import date
from functools import lru_cache

from clawvault.browse.model import Message, Trace
from clawvault.browse.reading import VaultReading
from clawvault.errors import NotFound
from clawvault.index import passages, statements
from clawvault.index.statements import Placed
from clawvault.model import Note
from clawvault.text import dates, rules
from clawvault.text.observations import STATEMENT_ID, TURN_ID_LENGTH
from clawvault.text.raw_lines import RawTurn, read_turns
from clawvault.text.restatement import Wording

_STATEMENT_ID = re.compile(STATEMENT_ID)


class Traces:
    def __init__(self, reading: VaultReading) -> None:
        self._reading = reading
        self._turns = lru_cache(maxsize=8)(self._read_turns)

    def of(self, name: str) -> Trace:
        """`name` is the id of a statement or a turn, or the `path:line` of a turn."""
        reading, database = self._reading, self._reading.index.database
        placed = reading.statement(name)
        path, line = self._place_of(placed.statement.turn if placed else name)
        turns = self._turns(path) if path else []
        turn = next((each for each in turns if each.line == line), None)
        day = date.fromisoformat(dates.date_in_path(path) or str(reading.clock.today()))
        own = self._message(turn, day) if turn else None
        session = self._session(turn, day) if turn and turn.session else None
        in_session = reading.session_statements(session) if session else []
        quoted = [each for each in in_session if turn and each.statement.turn == turn.id]
        same = [each for each in quoted if each.statement.id == name]
        placed = placed or next(iter(same), None)
        if not (placed or own) or (not placed and _STATEMENT_ID.fullmatch(name)):
            raise NotFound("That is not in the vault. It may have been forgotten.")
        statement = reading.of_statement(placed, own.time if own else "") if placed else None
        around = (self._message(each, day) for each in (_exchange(turn, turns) if turn and own else ()))
        observed = statements.of_turns(database, [turn.id]) if turn and turn.id else []
        kept = [each for each in observed if not reading.withdrawn.hides(each.statement)]
        known = [Wording.of(each.statement.text) for each in kept]
        archived = {each.statement.id for each in kept}
        kept += (
            each
            for each in quoted
            if each.statement.id not in archived and Wording.of(each.statement.text) not in known
        )
        seen = reading.observation(placed) if placed else None
        return Trace(
            turn=own.id if own else None,
            project=statement.project if statement else (turn and reading.directory.slug_of(turn.project)) or None,
            statement=statement,
            lineage=reading.lineage_of(placed) if placed else None,
            messages=tuple(filter(None, around)),
            session=replace(reading.of_note(session), details=()) if session else None,
            observed=tuple(reading.of_statement(each) for each in kept if not _is_same(each, placed)),
            places=tuple((at, each.line) for at, each in (*same, *statements.places(database, name)) if placed),
            is_rule=bool(seen and rules.is_rule(seen)),
        )

    def _place_of(self, name: str) -> tuple[str, int]:
        path, _, line = name.rpartition(":")
        if path.endswith(".jsonl") and line.isdecimal() and len(line) < 10:
            return path, int(line)
        turn = name[:TURN_ID_LENGTH] if _STATEMENT_ID.fullmatch(name) else name
        found = statements.turn_at(self._reading.index.database, turn) if turn else None
        return (found.path, found.line) if found else ("", 0)

    def _read_turns(self, path: str) -> list[RawTurn]:
        is_recorded = path in self._reading.notes.paths_with_role("raw")
        return read_turns((is_recorded and self._reading.store.files.read(path)) or "")

    def _message(self, turn: RawTurn, day: date) -> Message | None:
        text = self._reading.withdrawn.cut(turn.text, turn.id, turn.speaker, turn.project, turn.time, None)[0]
        return Message(turn.id, turn.speaker, text, *self._reading.local(turn.time, day)) if text else None

    def _session(self, turn: RawTurn, day: date) -> Note | None:
        reading = self._reading
        path = passages.session_note(reading.index.database, turn.session, str(reading.local(turn.time, day)[0]))
        return reading.notes.get(path) if path else None


def _is_same(one: Placed, other: Placed | None) -> bool:
    return other is not None and (one.statement.id == other.statement.id or one.statement.text == other.statement.text)


def _exchange(turn: RawTurn, turns: list[RawTurn]) -> list[RawTurn]:
    """Return the turn with the request and the closing reply of its exchange."""
    return [
        each
        for each in turns
        if each.exchange == turn.exchange and (each is turn or each.line == turn.exchange or each.closes)
    ]
