"""The table of statements: each one's id, turn, project, type and successor, in every place where it stands."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from clawvault.index.database import Database
from clawvault.index.passages import IN_LIST
from clawvault.text.marked_part import START
from clawvault.text.statement_lines import MEMORY_FILE, StatementLine

_DAYS_AT_ONCE = 30
_IN_LEDGER = "state IN ('current', 'expired', 'superseded')"
_TWIN = "SELECT 1 FROM statements AS twin WHERE twin.id = statements.id AND twin."
_BODY = "(SELECT body FROM notes CROSS JOIN contents ON contents.note = notes.key WHERE notes.path = {})"


class Placed(NamedTuple):
    path: str
    statement: StatementLine


class TurnPlace(NamedTuple):
    path: str
    line: int
    time: str


def find(database: Database, id: str) -> list[Placed]:
    """Return the statement with this id, from the ledger or its archive."""
    return _select(database, f"id = ? AND {_IN_LEDGER}", [id])


def at(database: Database, path: str, line: int | None = None) -> list[Placed]:
    return _select(database, "path = ?1 AND line = coalesce(?2, line)", [path, line])


def of_turns(database: Database, turns: Collection[str]) -> list[Placed]:
    """Return the statements that were observed in these turns."""
    rows = database.rows(
        "SELECT statements.rowid FROM json_each(?) AS turn CROSS JOIN statements"
        f" ON statements.id > turn.value AND statements.id < turn.value || '.' WHERE {_IN_LEDGER}",
        [json.dumps(list(turns))],
    )
    return _select(database, f"statements.rowid {IN_LIST}", [json.dumps([key for (key,) in rows])])


def turns_with_expired(database: Database) -> set[str]:
    turns = database.value(
        "SELECT group_concat(substr(id, 1, instr(id, '-') - 1)) FROM statements WHERE state = 'expired'"
    )
    return set((turns or "").split(","))


def in_state(database: Database, state: str) -> list[Placed]:
    return _select(database, "state = ?", [state])


def newest(database: Database, type: str | None) -> Iterator[Placed]:
    """Yield the current statements, newest first, reading a month at a time."""
    sql = "SELECT key FROM notes WHERE path > 'ledger/observations/' AND path < 'ledger/observations0'"
    days = [key for (key,) in database.rows(f"{sql} ORDER BY path DESC")]
    condition = f"note {IN_LIST} AND statements.type = coalesce(?, statements.type)"
    for start in range(0, len(days), _DAYS_AT_ONCE):
        yield from reversed(_select(database, condition, [json.dumps(days[start : start + _DAYS_AT_ONCE]), type]))


def places(database: Database, id: str) -> list[Placed]:
    """Return the line itself and each view of it."""
    return _select(database, f"id = ? AND ({_IN_LEDGER} OR state = 'view')", [id])


def files(database: Database) -> list[str]:
    return [path for (path,) in database.rows("SELECT path FROM notes WHERE key IN (SELECT note FROM statements)")]


def stale_views(database: Database) -> list[Placed]:
    """Return the lines of views that nobody edited, and whose statement has changed or gone.

    MEMORY.md may cite an expired one, if it was said often. A filed line without an id is the original tool's
    copy if the archive has the same words, and otherwise the user's own.
    """
    stands = f"{_TWIN}text = statements.text AND (twin.state = 'current' OR (twin.state = 'expired' AND path = ?))"
    archived = "SELECT text FROM statements WHERE state IN ('expired', 'superseded') AND instr(id, '-') = 0"
    current = "SELECT text FROM statements WHERE state = 'current'"
    is_copy = f"(instr(id, '-') = 0 AND statements.type != '' AND text IN ({archived} EXCEPT {current}))"
    return _select(database, f"state = 'view' AND (NOT edited OR {is_copy}) AND NOT EXISTS ({stands})", [MEMORY_FILE])


def copies_without_id(database: Database) -> list[Placed]:
    return _select(database, f"state = 'view' AND instr(id, '-') = 0 AND EXISTS ({_TWIN}{_IN_LEDGER})")


def removed_by_hand(database: Database) -> list[Placed]:
    """Return the journal's entries for lines that a person deleted or changed. A missing file is lost, not deleted."""
    return _select(
        database,
        f"state = 'written' AND NOT EXISTS ({_TWIN}{_IN_LEDGER} AND NOT twin.edited)"
        f" AND trim({_BODY.format('link')}, char(10, 32)) != ''",
    )


def deleted_from_memory(database: Database) -> list[Placed]:
    """Return the statements whose line a person deleted from MEMORY.md. Without its marks there is no telling."""
    shown = "SELECT id FROM notes CROSS JOIN statements ON note = key WHERE path = ?1 AND NOT edited"
    promoted = f"state = 'promoted' AND id NOT IN ({shown}) AND instr({_BODY.format('?1')}, ?2)"
    condition = f"id IN (SELECT id FROM statements WHERE state = 'deleted' OR ({promoted})) AND +{_IN_LEDGER}"
    return _select(database, condition, [MEMORY_FILE, START])


def passages_at(database: Database, path: str, line: int | None) -> list[int]:
    """Return the keys of the passages that start on a line, or of a note's first."""
    sql = "SELECT passages.key FROM notes CROSS JOIN passages ON note = notes.key WHERE path = ?1"
    rows = database.rows(f"{sql} AND line = coalesce(?2, line) ORDER BY +passages.key", [path, line])
    return [key for (key,) in rows[: None if line else 1]]


def turn_at(database: Database, turn: str) -> TurnPlace | None:
    sql = "SELECT path, line, time FROM passages CROSS JOIN notes ON notes.key = note"
    rows = database.rows(f"{sql} WHERE turn = ? AND turn != '' AND role = 'raw' LIMIT 1", [turn])
    return TurnPlace(*rows[0]) if rows else None


def said_after(database: Database, turn: str, subjects: Collection[str], verbs: Collection[str]) -> list[int]:
    """Return the keys of the person's later passages, in the turn's project, with one of each set of terms."""
    wanted = " AND ".join("(" + " OR ".join(f'"{term}"' for term in some) + ")" for some in (subjects, verbs))
    sql = """SELECT later.key
        FROM (SELECT time, project FROM passages WHERE turn = ?2 AND turn != '' AND exchange LIMIT 1) AS own
        CROSS JOIN postings CROSS JOIN passages AS later ON later.key = postings.rowid
        WHERE postings MATCH ?1 AND later.speaker = 'user' AND later.time > own.time AND later.project = own.project
        ORDER BY later.time DESC LIMIT 5"""
    return [key for (key,) in database.rows(sql, [wanted, turn])] if subjects else []


def sessions(database: Database) -> list[str]:
    return [key for (key,) in database.rows("SELECT DISTINCT session FROM passages WHERE session != ''")]


def _select(database: Database, condition: str, values: Sequence[Any] = ()) -> list[Placed]:
    columns = ", ".join(f"statements.{name}" for name in StatementLine._fields)
    sql = f"SELECT path, {columns} FROM statements JOIN notes ON notes.key = statements.note WHERE {condition}"
    return [Placed(path, StatementLine(*row)) for path, *row in database.rows(f"{sql} ORDER BY +path, +line", values)]
