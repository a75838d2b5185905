"""Open another program's SQLite database without ever changing it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clawvault.errors import InvalidInput

MAGIC = b"SQLite format 3\0"


@contextmanager
def open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            # One snapshot for all queries, since the owner may be writing.
            database.execute("BEGIN")
            yield database
    except sqlite3.Error as error:
        raise InvalidInput(
            f"Cannot read the database {path}: {error}.",
            hint="Check that it is a session database of OpenClaw or OpenCode, and that you may read it.",
        ) from None


def tables(database: sqlite3.Connection) -> set[str]:
    return {row[0] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
