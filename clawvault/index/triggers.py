"""The notes that name their own triggers."""

import json
from collections.abc import Collection

from clawvault.index.database import Database
from clawvault.index.notes import Notes
from clawvault.model import Note


def notes_with_triggers(notes: Notes, types: Collection[str]) -> list[Note]:
    return notes.where(
        "type IN (SELECT value FROM json_each(?)) AND role = 'note' AND properties LIKE '%\"trigger%'",
        (json.dumps(list(types)),),
        "ORDER BY +path",
    )


def first_line(database: Database, path: str) -> int:
    """Where a note's text begins, below its properties."""
    sql = "SELECT min(line) FROM passages WHERE note = (SELECT key FROM notes WHERE path = ?) AND line > 1"
    return int(database.value(sql, (path,)) or 1)
