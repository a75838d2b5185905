"""The graph as the Cypher engine stores it: a derived SQLite file beside the index.

The engine's own statements are far too slow for loading, so this writes its tables directly.
"""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import apsw

from clawvault import __version__, limits
from clawvault.errors import Unavailable
from clawvault.index.database import Database

_SCHEMA = """
CREATE TABLE IF NOT EXISTS vault_state (stamp TEXT NOT NULL);
-- A node that stands for no note, such as a tag, has no fingerprint.
CREATE TABLE IF NOT EXISTS vault_nodes (key TEXT PRIMARY KEY, node INTEGER NOT NULL, fingerprint TEXT) WITHOUT ROWID;
CREATE TRIGGER IF NOT EXISTS vault_weights AFTER DELETE ON edges
    BEGIN DELETE FROM edge_props_real WHERE edge_id = old.id; END;
"""
_TABLE_OF_TYPE = {str: "text", int: "int", float: "real", bool: "bool", list: "json"}


def link_states(database: Database) -> list[tuple[str, bytes, str | None]]:
    """Each note's path, the hash of its text, and the notes that its links open now."""
    return database.rows(
        "SELECT path, hash, (SELECT group_concat(target, char(10)) FROM links"
        " CROSS JOIN notes AS goal ON goal.path = target WHERE note = notes.key AND goal.role = 'note')"
        " FROM notes WHERE role = 'note' ORDER BY +path"
    )


@cache
def engine_path() -> str:
    from importlib.util import find_spec

    # Importing the package would cost more than most queries do.
    package = find_spec("graphqlite")
    if package is None or package.origin is None:
        raise Unavailable(
            "The Cypher engine, graphqlite, is not installed; it has no build for Intel Macs.",
            "Install it with pip, or run queries on a server with `vault config set cypher.engine neo4j`.",
        )
    return str(Path(package.origin).with_name("graphqlite"))


class GraphFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"cypher-graph-{zlib.crc32((__version__ + _SCHEMA).encode()):08x}.db"

    @contextmanager
    def update(self, stamp: str) -> Iterator["GraphWriter | None"]:
        """One transaction that brings the file to `stamp`. There is no writer if it is there already."""
        if self.path.is_symlink() or not self.path.exists():
            self._remove_strays()
        try:
            with closing(apsw.Connection(str(self.path))) as connection:
                connection.set_busy_timeout(limits.LOCK_SECONDS * 1000)
                if _stamp_of(connection) == stamp:
                    yield None
                    return
                _prepare(connection)
                connection.execute("BEGIN IMMEDIATE")
                yield GraphWriter(connection)
                connection.execute("DELETE FROM vault_state; INSERT INTO vault_state VALUES (?)", (stamp,))
                connection.execute("PRAGMA optimize = 0x10002; COMMIT")
        except (apsw.BusyError, apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
            raise Unavailable(
                f"Cannot update the graph for Cypher: {error}.", "Check the disk and try again. No note was harmed."
            ) from error

    def discard(self) -> None:
        for file in self.path.parent.glob("cypher-graph-*"):
            with suppress(OSError):
                file.unlink()

    def _remove_strays(self) -> None:
        """The files of other versions, and links that a stranger's vault could aim elsewhere."""
        for file in self.path.parent.glob("cypher-graph-*"):
            if file.is_symlink() or not file.name.startswith(self.path.name):
                with suppress(OSError):
                    file.unlink()


class GraphWriter:
    def __init__(self, connection: apsw.Connection) -> None:
        self._sql = connection
        self._property_keys: dict[str, int] = dict(self._rows("SELECT key, id FROM property_keys"))
        self._nodes: dict[str, int] = dict(self._rows("SELECT key, node FROM vault_nodes"))

    def fingerprints(self) -> dict[str, str]:
        return dict(self._rows("SELECT key, fingerprint FROM vault_nodes WHERE fingerprint IS NOT NULL"))

    def put(self, key: str, label: str, properties: Mapping[str, Any], fingerprint: str | None) -> None:
        """Add or replace a node. It keeps the edges into it and loses those out of it."""
        if node := self._nodes.get(key):
            self._clear(node)
        else:
            node = self._nodes[key] = self._sql.execute("INSERT INTO nodes DEFAULT VALUES RETURNING id").get
        self._sql.execute("INSERT OR REPLACE INTO vault_nodes VALUES (?, ?, ?)", (key, node, fingerprint))
        self._sql.execute("INSERT INTO node_labels VALUES (?, ?)", (node, label))
        for name, value in properties.items():
            stored = json.dumps(value, ensure_ascii=False, separators=(",", ":")) if isinstance(value, list) else value
            table = f"node_props_{_TABLE_OF_TYPE[type(value)]}"
            self._sql.execute(f"INSERT INTO {table} VALUES (?, ?, ?)", (node, self._property_key(name), stored))

    def connect(self, edges: Iterable[tuple[str, str, str, float]]) -> None:
        """Add edges, each given as the source's key, the type, the target's key and the weight."""
        nodes, key = self._nodes, self._property_key("weight")
        self._sql.executemany(
            "INSERT INTO edges (source_id, type, target_id) VALUES (?, ?, ?);"
            " INSERT INTO edge_props_real VALUES (last_insert_rowid(), ?, ?)",
            [(nodes[start], kind, nodes[end], key, weight) for start, kind, end, weight in edges if end in nodes],
        )

    def remove(self, key: str) -> None:
        node = self._nodes.pop(key)
        self._clear(node)
        self._sql.execute("DELETE FROM edges WHERE target_id = ?", (node,))
        self._sql.execute("DELETE FROM nodes WHERE id = ?", (node,))
        self._sql.execute("DELETE FROM vault_nodes WHERE key = ?", (key,))

    def remove_unused(self) -> None:
        """Drop the tags and clusters that no note has any more."""
        for (key,) in self._rows(
            "SELECT key FROM vault_nodes WHERE fingerprint IS NULL"
            " AND NOT EXISTS (SELECT 1 FROM edges WHERE target_id = node)"
        ):
            self.remove(key)

    def _clear(self, node: int) -> None:
        for table in ("node_labels", *(f"node_props_{kind}" for kind in _TABLE_OF_TYPE.values())):
            self._sql.execute(f"DELETE FROM {table} WHERE node_id = ?", (node,))
        self._sql.execute("DELETE FROM edges WHERE source_id = ?", (node,))

    def _property_key(self, name: str) -> int:
        if name not in self._property_keys:
            added = self._sql.execute("INSERT INTO property_keys (key) VALUES (?) RETURNING id", (name,))
            self._property_keys[name] = added.get
        return self._property_keys[name]

    def _rows(self, sql: str) -> list[Any]:
        return list(self._sql.execute(sql))


def _stamp_of(connection: apsw.Connection) -> str | None:
    has_state = connection.table_exists(None, "vault_state")
    return connection.execute("SELECT stamp FROM vault_state").get if has_state else None


def _prepare(connection: apsw.Connection) -> None:
    if not connection.table_exists(None, "vault_nodes"):
        # Another process may be doing the same, and this does not wait for it.
        with suppress(apsw.BusyError):
            connection.pragma("journal_mode", "wal")
        connection.enable_load_extension(True)
        connection.load_extension(engine_path())  # Loading it creates its tables.
        connection.execute(_SCHEMA)
    connection.execute("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -32768")
