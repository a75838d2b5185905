"""The passages of each searched note: keeping them, and reading them back."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import apsw

if TYPE_CHECKING:
    from clawvault.index.database import Database

SCHEMA = """
-- Cutting and terms, version 9. The passages of a note have consecutive keys, in reading order.
CREATE TABLE passages (
    key INTEGER PRIMARY KEY,
    note INTEGER NOT NULL,
    line INTEGER NOT NULL,
    text TEXT NOT NULL,
    heading TEXT NOT NULL,
    speaker TEXT NOT NULL,
    terms TEXT NOT NULL,
    label_terms TEXT NOT NULL,
    asks INTEGER NOT NULL,
    tells_time INTEGER NOT NULL,
    prose_share REAL NOT NULL,
    label TEXT NOT NULL,
    lead TEXT NOT NULL,
    digest INTEGER NOT NULL,
    is_code INTEGER NOT NULL,
    turn TEXT NOT NULL,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    time TEXT NOT NULL,
    exchange INTEGER NOT NULL,
    closes INTEGER NOT NULL,
    at_work INTEGER NOT NULL,
    start INTEGER NOT NULL,
    turn_chars INTEGER NOT NULL,
    wording INTEGER NOT NULL,
    is_edited INTEGER NOT NULL
);
CREATE INDEX passages_by_note ON passages (note, digest);
-- Holds what a search needs of a passage that it may not show.
CREATE INDEX passages_by_digest ON passages (digest, note, project, speaker, exchange, turn);
CREATE INDEX passages_by_turn ON passages (turn) WHERE turn != '';
CREATE INDEX passages_by_session ON passages (session, time, turn) WHERE session != '';
CREATE INDEX passages_by_speaker ON passages (speaker) WHERE speaker != '';
CREATE INDEX passages_by_project ON passages (project);
CREATE INDEX notes_by_moment ON notes (moment) WHERE dated;

-- Counting them takes as long as a search.
CREATE TABLE passage_count (total INTEGER NOT NULL);
INSERT INTO passage_count VALUES (0);

-- Terms arrive ready made, so FTS5 only has to split at spaces and keep the lists.
CREATE VIRTUAL TABLE postings USING fts5(
    terms, label_terms, content=passages, content_rowid=key, tokenize=ascii, detail=none, columnsize=0
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(postings, row);

CREATE TABLE vectors (
    key INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    digest INTEGER NOT NULL,
    whole BLOB NOT NULL,  -- int8, of the passage with its label
    body BLOB NOT NULL,   -- int8, of the passage's own tokens
    words BLOB NOT NULL,  -- the sign bits of each word's vector
    UNIQUE (digest, model)
);
-- Most of a shortlist is in other projects, and this tells so without reading its vectors.
CREATE INDEX vectors_by_key ON vectors (key, digest, model);
-- The sign bits of every `whole`, many to a row, at the place that its key gives. `stamp` changes when they do.
CREATE TABLE codes (block INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, bits BLOB NOT NULL);
-- The digests that lack a vector from the one model in `backlog_model`, in the order of their passages.
CREATE TABLE backlog (place INTEGER PRIMARY KEY, digest INTEGER NOT NULL UNIQUE);
CREATE TABLE backlog_model (model TEXT NOT NULL);
INSERT INTO backlog_model VALUES ('');
"""

_EXCHANGE_REACH = 30
_CACHE_KB = 56_000
# A year of daily work, which is about 500 MB, and 4 MB in a step.
_MOST_READ_AHEAD, _READ_IN_A_STEP = 250_000, 2000
# Every search goes through these. They are read last, so that SQLite's own cache keeps them.
_ALWAYS_SEARCHED = (
    "postings_data",
    "passages INDEXED BY passages_by_digest",
    "vectors INDEXED BY vectors_by_key",
    "vectors INDEXED BY sqlite_autoindex_vectors_1",
)

IN_LIST = "IN (SELECT value FROM json_each(?))"
FOUND = "passages.key, note, exchange > 0, speaker = 'assistant'"


class Row(NamedTuple):
    """A passage, its note and its vectors, which are None until it is embedded."""

    key: int
    note: int
    line: int
    text: str
    heading: str
    speaker: str
    terms: str
    label_terms: str
    asks: int
    tells_time: int
    prose_share: float
    label: str
    lead: str
    digest: int
    is_code: int
    turn: str
    session: str
    project: str
    time: str
    exchange: int
    closes: int
    at_work: int
    start: int
    turn_chars: int
    wording: int
    is_edited: int
    path: str
    title: str
    type: str
    role: str
    moment: str
    dated: int
    status: str | None
    whole: bytes | None
    body: bytes | None
    words: bytes | None


class Found(NamedTuple):
    """What a search tells of a passage, in the columns `FOUND`."""

    key: int
    note: int
    is_turn: int
    is_reply: int


@dataclass(frozen=True)
class Scope:
    """What a search may return, as a condition on the tables `notes` and `passages`."""

    condition: str = "1"
    values: tuple[Any, ...] = ()
    is_narrow: bool = False
    """Whether it may leave out most notes, so that it must apply before any cut and not after."""

    def of_types(self, types: Collection[str]) -> "Scope":
        return self._and(f"notes.type {IN_LIST}", json.dumps(list(types)))

    def of_paths(self, paths: Collection[str]) -> "Scope":
        return self._and(f"notes.path {IN_LIST}", json.dumps(list(paths)))

    def in_folder(self, folder: str) -> "Scope":
        return self._and("notes.path > ? AND notes.path < ?", folder + "/", folder + "0")

    def in_category(self, category: str) -> "Scope":
        """A folder in any letter case, `root`, or a type."""
        return self._and(
            "(notes.type = lower(?) OR lower(substr(notes.path, 1, ?)) = lower(?)"
            " OR (? AND NOT instr(notes.path, '/')))",
            *(category, len(category) + 1, category + "/", category == "root"),
        )

    def tagged(self, tags: Collection[str]) -> "Scope":
        """With any of `tags`, or a tag nested under one."""
        return self._and(
            "notes.key IN (SELECT note FROM json_each(?) CROSS JOIN tags"
            " WHERE tag >= value AND tag < value || '0' AND (tag = value OR tag > value || '/'))",
            json.dumps(list(tags)),
        )

    def dated_between(self, first: str, end: str) -> "Scope":
        return self._and("notes.dated AND notes.moment >= ? AND notes.moment < ?", first, end)

    def dated_before(self, day: str, start_in_utc: str) -> "Scope":
        """Before a local day. A note without a date stays, since nothing says when it was written."""
        return self._and("(NOT notes.dated OR notes.moment < iif(notes.moment GLOB '*Z', ?, ?))", start_in_utc, day)

    def without_type(self, kind: str) -> "Scope":
        return self._and("notes.type != ?", kind, narrows=False)

    def without_paths(self, paths: Collection[str]) -> "Scope":
        return self._and(f"notes.path NOT {IN_LIST}", json.dumps(list(paths)), narrows=False)

    def without_projects(self, keys: Collection[str]) -> "Scope":
        return self._and(f"+passages.project NOT {IN_LIST}", json.dumps(list(keys)), narrows=False) if keys else self

    def stating(self, types: Collection[str], observed_in: str) -> "Scope":
        """Notes of these types, and the observations of these types in the folder `observed_in`."""
        lines = " OR ".join("instr(lower(substr(passages.text, 1, 20)), ?)" for _ in types)
        return self._and(
            f"(notes.type {IN_LIST} OR (notes.path > ? AND notes.path < ? AND ({lines})))",
            *(json.dumps(list(types)), f"{observed_in}/", f"{observed_in}0", *(f"[{kind}" for kind in types)),
        )

    def without_session(self, session: str, since: str) -> "Scope":
        """Without the session's turns from a time on, and the lines that were made from them."""
        turns = "SELECT turn FROM passages WHERE session != '' AND session = ? AND time >= ? AND turn != ''"
        return self._and(f"passages.turn NOT IN ({turns})", session, since, narrows=False)

    def without_raw(self) -> "Scope":
        return self._and("notes.role = 'note'", narrows=False)

    def _and(self, condition: str, *values: Any, narrows: bool = True) -> "Scope":
        return Scope(f"{self.condition} AND {condition}", (*self.values, *values), self.is_narrow or narrows)


def prepare(connection: apsw.Connection) -> None:
    """Called for each new connection, before any table is made or read."""
    # Importing sqlite_vec would import numpy, which most commands never need.
    package = find_spec("sqlite_vec")
    assert package is not None and package.origin is not None
    connection.enable_load_extension(True)
    connection.load_extension(str(Path(package.origin).with_name("vec0")))
    connection.enable_load_extension(False)
    # What every search reads does not fit the default cache.
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KB}")


def add(connection: apsw.Connection, rows: list[tuple[Any, ...]]) -> None:
    """Each row is a note's key and then a `Passage`. Those of one note are together, in reading order."""
    if not rows:
        return
    last = connection.execute("SELECT coalesce(max(key), 0) FROM passages").get
    connection.executemany(f"INSERT INTO passages VALUES (NULL{', ?' * len(rows[0])})", rows)
    connection.execute("UPDATE passage_count SET total = total + ?", (len(rows),))
    connection.execute(
        "INSERT OR IGNORE INTO backlog (digest) SELECT digest FROM passages WHERE key > ? AND NOT EXISTS"
        " (SELECT 1 FROM vectors WHERE digest = passages.digest AND model = (SELECT model FROM backlog_model))"
        " ORDER BY key",
        (last,),
    )
    connection.execute(
        "INSERT INTO postings (rowid, terms, label_terms) SELECT key, terms, label_terms FROM passages WHERE key > ?",
        (last,),
    )


def remove(connection: apsw.Connection, note: int) -> None:
    rows = connection.execute(
        "DELETE FROM passages WHERE note = ? RETURNING key, terms, label_terms, digest", (note,)
    ).fetchall()
    connection.execute("UPDATE passage_count SET total = total - ?", (len(rows),))
    connection.executemany(
        "INSERT INTO postings (postings, rowid, terms, label_terms) VALUES ('delete', ?, ?, ?)",
        sorted(row[:3] for row in rows),
    )
    connection.executemany(
        "DELETE FROM backlog WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM passages WHERE digest = ?1)",
        [row[3:] for row in rows],
    )


def erase_traces(connection: apsw.Connection) -> None:
    """Inside a transaction, remove every vector and term of text that is no longer in the vault."""
    from clawvault.index import vectors

    vectors.drop_unused(connection)
    # FTS5 only marks a deletion, and keeps the term until a merge.
    connection.execute("INSERT INTO postings (postings) VALUES ('rebuild')")


def read_ahead(database: Callable[[], "Database"]) -> Iterator[bool]:
    """Bring the newest rows into the system's file cache, step by step. From disk, a search takes twice as long.

    It goes through SQLite, since closing the file by any other handle would drop this process's locks on it.
    """
    for table in ("vectors", "passages"):
        end = database().value(f"SELECT coalesce(max(key), 0) FROM {table}")
        for start in range(max(end - _MOST_READ_AHEAD, 0), end, _READ_IN_A_STEP):
            database().value(
                f"SELECT count(*) FROM {table} WHERE key BETWEEN ? AND ?", (start, start + _READ_IN_A_STEP)
            )
            yield True
    for source in _ALWAYS_SEARCHED:
        database().value(f"SELECT count(*) FROM (SELECT 1 FROM {source} LIMIT {_MOST_READ_AHEAD})")
        yield True


def count(database: "Database") -> int:
    return int(database.value("SELECT total FROM passage_count"))


def read(database: "Database", keys: Iterable[int], model: str, scope: Scope = Scope()) -> list[Row]:
    """Return those in `scope`, in the order of their keys."""
    rows = database.rows(
        "SELECT passages.*, notes.path, title, notes.type, role, moment, dated, status, whole, body, words"
        " FROM json_each(?) AS wanted CROSS JOIN passages ON passages.key = wanted.value"
        " CROSS JOIN notes ON notes.key = passages.note"
        f" LEFT JOIN vectors ON vectors.digest = passages.digest AND model = ? WHERE {scope.condition}",
        (json.dumps(sorted(keys)), model, *scope.values),
    )
    return list(map(Row._make, rows))


def in_exchanges(database: "Database", keys: Iterable[int]) -> list[int]:
    """Return how the request and the closing reply open, in the exchange of each of `keys`."""
    rows = database.rows(
        "SELECT near.key FROM (SELECT key, note, exchange FROM passages"
        f" WHERE key {IN_LIST} GROUP BY note, exchange) AS seed CROSS JOIN passages AS near"
        " ON near.key BETWEEN seed.key - ?2 AND seed.key + ?2 AND +near.note = seed.note"
        " WHERE near.exchange = seed.exchange AND NOT near.is_code"
        " AND near.start < iif(near.closes, 2000, iif(near.line = near.exchange, 600, 0))",
        (json.dumps(list(keys)), _EXCHANGE_REACH),
    )
    return [key for (key,) in rows]


def of_turns(database: "Database", turns: Collection[str]) -> list[int]:
    """Return the passages of the raw ledger that these turns were cut into."""
    sql = f"SELECT key FROM passages WHERE turn != '' AND turn {IN_LIST} AND exchange ORDER BY +key"
    return [key for (key,) in database.rows(sql, (json.dumps(list(turns)),))]


def of_notes(database: "Database") -> list[int]:
    """Return every passage but those of the raw ledger."""
    sql = "SELECT passages.key FROM notes CROSS JOIN passages ON note = notes.key WHERE role = 'note'"
    return [key for (key,) in database.rows(sql)]


def session_note(database: "Database", session: str, day: str) -> str | None:
    """Return the path of the note that tells this day of a session."""
    found: str | None = database.value(
        "SELECT path FROM passages CROSS JOIN notes ON notes.key = note WHERE session != '' AND session = ?"
        " AND time = '' AND turn = '' AND role = 'note' AND substr(moment, 1, 10) <= ? ORDER BY moment DESC LIMIT 1",
        (session, day),
    )
    return found


def openings(database: "Database", scope: Scope, *, notes: int, each: int) -> list[int]:
    """The first `each` passages of the newest `notes` notes in `scope`."""
    within = f"FROM passages WHERE note = notes.key AND {scope.condition}"
    rows = database.rows(
        f"SELECT (SELECT json_group_array(key) FROM (SELECT passages.key {within} ORDER BY +passages.key LIMIT ?))"
        f" FROM notes WHERE key IN (SELECT notes.key FROM notes WHERE EXISTS (SELECT 1 {within})"
        " ORDER BY moment DESC, path LIMIT ?) ORDER BY moment DESC, path",
        (*scope.values, each, *scope.values, notes),
    )
    return [key for (keys,) in rows for key in json.loads(keys)]


def linked(database: "Database", path: str, lines: range, most: int) -> list[str]:
    """The notes that these lines or the note's properties link to, then those that link to the note."""
    rows = database.rows(
        "SELECT target FROM links WHERE note = (SELECT key FROM notes WHERE path = ?) AND target IS NOT NULL"
        " AND (relation IS NOT NULL OR line BETWEEN ? AND ?) LIMIT ?",
        (path, lines.start, lines.stop - 1, most),
    )
    # A link to a hub says little about the note that holds it.
    sources = database.rows(
        "SELECT DISTINCT path FROM links CROSS JOIN notes ON notes.key = links.note WHERE target = ? LIMIT ?",
        (path, most + 1),
    )
    return list(dict.fromkeys(found for (found,) in rows + (sorted(sources) if len(sources) <= most else [])))


def speaker_named(database: "Database", name: str, *, or_longer: bool) -> str | None:
    """`or_longer` lets `mel` stand for `melanie`."""
    found: str | None = database.value(
        "SELECT speaker FROM passages WHERE speaker != '' AND speaker BETWEEN ? AND ? ORDER BY speaker LIMIT 1",
        (name, name + "\uffff" if or_longer else name),
    )
    return found


def newest_moment(database: "Database") -> str | None:
    found: str | None = database.value("SELECT max(moment) FROM notes WHERE dated")
    return found
