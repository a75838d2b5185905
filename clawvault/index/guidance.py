"""What `inject` and recall ask of the index about the ledger. Passage keys stay text, being only compared."""

import json
from collections.abc import Collection

from clawvault.index.database import Database
from clawvault.index.notes import Notes
from clawvault.index.passages import IN_LIST
from clawvault.model import Note


def notes_with_triggers(notes: Notes, types: Collection[str]) -> list[Note]:
    condition = f"type {IN_LIST} AND role = 'note' AND properties LIKE '%\"trigger%'"
    return notes.where(condition, (json.dumps(list(types)),), "ORDER BY +path")


def passages_of_types(database: Database, types: Collection[str], observed_in: str) -> set[str]:
    """The passages of notes of these types, and the observations of these types in the folder `observed_in`."""
    listed = json.dumps(list(types))
    keys_of = "SELECT group_concat(passages.key) FROM notes CROSS JOIN passages ON note = notes.key"
    of_notes = f"{keys_of} WHERE type {IN_LIST}"
    of_observations = (
        f"{keys_of} WHERE path > ? AND path < ?"
        " AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(lower(substr(text, 1, 20)), '[' || value))"
    )
    found = [
        database.value(of_notes, (listed,)),
        database.value(of_observations, (f"{observed_in}/", f"{observed_in}0", listed)),
    ]
    return {key for keys in found if keys for key in keys.split(",")}


def passages_with(database: Database, term: str) -> list[str]:
    keys = database.value("SELECT group_concat(rowid) FROM postings WHERE postings MATCH ?", (f'"{term}"',))
    return keys.split(",") if keys else []


def first_line(database: Database, path: str) -> int:
    """Where a note's text begins, below its properties."""
    sql = "SELECT min(line) FROM passages WHERE note = (SELECT key FROM notes WHERE path = ?) AND line > 1"
    return int(database.value(sql, (path,)) or 1)


def body_of(database: Database, path: str) -> str:
    return str(database.value("SELECT body FROM notes CROSS JOIN contents ON note = key WHERE path = ?", (path,)) or "")


def bodies_in(database: Database, folder: str) -> list[str]:
    sql = "SELECT body FROM notes CROSS JOIN contents ON note = key WHERE path > ? AND path < ?"
    return [body for (body,) in database.rows(sql, (f"{folder}/", f"{folder}0"))]
