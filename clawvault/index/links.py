"""The links between notes: keeping them resolved, and reading them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import apsw

from clawvault.index.database import Database
from clawvault.index.passages import IN_LIST
from clawvault.text.resolve import Namesakes, name_key, resolve_link, resolve_name
from clawvault.text.slugs import fold


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    line: int
    written: str
    relation: str | None
    """The property that holds it, or None for a link in the body."""
    is_bare: bool
    target: str | None
    """The path that it opens, which may be an attachment's, or None if it opens nothing."""


class Links:
    """Links out of notes. Those of boards, templates and conflict copies show only in `into(everywhere=True)`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Edge]:
        return self._select("role = 'note'")

    def out_of(self, path: str) -> list[Edge]:
        return self._select("notes.path = ?", (path,))

    def into(self, path: str, *, everywhere: bool = False) -> list[Edge]:
        return self._select("target = ? AND (? OR role = 'note')", (path, everywhere))

    def by_relation(self, relation: str) -> list[Edge]:
        return self._select("relation = ? AND role = 'note'", (relation,))

    def broken(self) -> list[Edge]:
        return self._select("target IS NULL AND NOT is_bare AND role = 'note'")

    def counts(self) -> tuple[int, int]:
        """How many there are, and how many of those are broken."""
        [(total, broken)] = self._database.rows(
            "SELECT count(*), count(*) - count(target) FROM links JOIN notes ON notes.key = links.note"
            " WHERE role = 'note' AND (target IS NOT NULL OR NOT is_bare)"
        )
        return total, broken

    def resolve(self, target: str, source: str = "") -> str | None:
        """The path that `[[target]]` opens from the note at `source`."""
        rows = self._database.rows("SELECT path FROM files WHERE name = ? ORDER BY path", (name_key(target),))
        return resolve_link(target, source, {fold(path): path for (path,) in rows})

    def _select(self, condition: str, values: Sequence[Any] = ()) -> list[Edge]:
        rows = self._database.rows(
            "SELECT notes.path, line, written, relation, is_bare, target FROM links"
            f" JOIN notes ON notes.key = links.note WHERE {condition} ORDER BY +notes.path, links.rowid",
            values,
        )
        return [
            Edge(source, line, written, key, bool(bare), target) for source, line, written, key, bare, target in rows
        ]


def resolve(connection: apsw.Connection, notes: list[int], names: set[str]) -> None:
    """Resolve the links out of `notes`, and every link that a file with one of `names` could redirect."""
    rows = connection.execute(
        "SELECT links.rowid, notes.path, written, name, relation, is_bare, target"
        " FROM links CROSS JOIN notes ON notes.key = links.note"
        f" WHERE note {IN_LIST} OR name {IN_LIST}",
        (json.dumps(notes), json.dumps(list(names))),
    ).fetchall()
    candidates = _files_named(connection, {row[3] for row in rows})
    changes = []
    row: Any
    for row in rows:
        link, source, written, name, relation, is_bare, old_target = row
        if is_bare:
            target = resolve_name(written, relation, source, candidates[name])
        else:
            target = resolve_link(written, source, candidates[name])
        if target != old_target:
            changes.append((target, link))
    connection.executemany("UPDATE links SET target = ? WHERE rowid = ?", changes)


def _files_named(connection: apsw.Connection, names: set[Any]) -> Mapping[str, Namesakes]:
    found: defaultdict[str, Namesakes] = defaultdict(Namesakes)
    sql = f"SELECT name, path FROM files WHERE name {IN_LIST} ORDER BY name, path"
    for name, path in list[Any](connection.execute(sql, (json.dumps(list(names)),))):
        found[name][fold(path)] = path
    return found
