"""Passage vectors, cached by content and model, and the search for the nearest."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from clawvault.index import codes
from clawvault.index.database import Database
from clawvault.index.passages import FOUND, IN_LIST, Scope

Floats = NDArray[np.float32]

# Up to this many vectors, sqlite-vec compares them all. Past it, sign bits choose which ones it compares.
EXACT_UP_TO = 2048
_SHORTLIST_FACTOR, _MOST_GROWTH = 4, 8
# Vectors of deleted text are kept for a while, since a restore or a branch switch brings it back.
_UNUSED_KEPT = 2000
_DISTANCE = "vec_distance_cosine(vec_int8(whole), vec_int8(?))"


class Vectors(NamedTuple):
    digest: int
    whole: Floats
    body: Floats
    words: Floats


class Neighbour(NamedTuple):
    """The fields of `Found`, and the cosine."""

    key: int
    note: int
    is_turn: int
    is_reply: int
    cosine: float


def save(database: Database, model: str, batch: Sequence[Vectors]) -> None:
    with database.transaction() as connection:
        added = {}
        for digest, whole, body, words in batch:
            key = connection.execute(
                "INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?, ?, ?, ?) RETURNING key",
                (model, digest, _int8(whole), _int8(body), np.packbits(words > 0, axis=1).tobytes()),
            ).get
            if key is not None:
                added[key] = codes.code_of(whole)
            connection.execute(
                "DELETE FROM backlog WHERE digest = ? AND ? = (SELECT model FROM backlog_model)", (digest, model)
            )
        codes.write(connection, added)
        is_due = any(key % _UNUSED_KEPT == 0 for key in added)
        surplus = "SELECT (SELECT count(*) FROM vectors) - (SELECT count(*) FROM passages)"
        if is_due and connection.execute(surplus).get > _UNUSED_KEPT:
            drop_unused(connection)


def nearest(database: Database, model: str, query: Floats, scope: Scope, limit: int, depth: int = 1) -> list[Neighbour]:
    """Return the `limit` passages in `scope` that are nearest to `query`, best first.

    With `depth`, up to that many times more follow, among which some may have been missed.
    """
    wanted = (*scope.values, limit * depth)
    if codes.room(database) > EXACT_UP_TO and not (scope.is_narrow and _is_small(database, scope)):
        keys, distances = codes.distances(database, query)
        found: list[Neighbour] = []
        start, end = 0, limit * _SHORTLIST_FACTOR
        # What is further off than this is no match, even if it is the nearest in its project.
        last = len(keys) - 1 if scope.is_narrow else min(end * _MOST_GROWTH, len(keys) - 1)
        near = np.flatnonzero(distances <= int(np.searchsorted(np.cumsum(np.bincount(distances)), last)))
        in_order = keys[near[np.argsort(distances[near], kind="stable")]]
        # The shortlist knows nothing of the scope, so it grows until enough of it is inside.
        while start < last and len(found) < limit * 2:
            shortlist = in_order[start : min(end, last)]
            found += _compare(
                database,
                "vectors INDEXED BY vectors_by_key CROSS JOIN passages USING (digest)"
                " CROSS JOIN notes ON notes.key = passages.note",
                f"vectors.key {IN_LIST} AND model = ? AND {scope.condition}",
                (_int8(query), json.dumps(shortlist.tolist()), model, *wanted),
            )
            start, end = end, end * 2
        return sorted(found, key=lambda each: -each.cosine)[: limit * depth]
    return _compare(
        database,
        "notes CROSS JOIN passages ON passages.note = notes.key CROSS JOIN vectors USING (digest)",
        f"model = ? AND {scope.condition}",
        (_int8(query), model, *wanted),
    )


def drop_unused(connection: apsw.Connection) -> None:
    """Delete the vectors whose text is no longer in the vault."""
    sql = "SELECT key FROM vectors WHERE NOT EXISTS (SELECT 1 FROM passages WHERE digest = vectors.digest)"
    _delete(connection, connection.execute(sql).fetchall())


def drop_model(database: Database, model: str) -> None:
    with database.transaction() as connection:
        _delete(connection, connection.execute("SELECT key FROM vectors WHERE model = ?", (model,)).fetchall())
        connection.execute("UPDATE backlog_model SET model = ''")


def units(stored: Sequence[bytes]) -> Floats:
    """Return stored vectors as the rows of an array, each of length 1."""
    matrix = np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), -1 if stored else 0).astype(np.float32)
    matrix /= np.sqrt(np.einsum("ij,ij->i", matrix, matrix)).clip(1)[:, None]
    return matrix


def best_word_cosines(stored_words: Sequence[bytes], queries: Floats) -> Floats:
    """For each query word and each passage, the cosine with the signs of the passage's closest word."""
    width = queries.shape[1]
    bits = np.frombuffer(b"".join(stored_words), np.uint8).reshape(-1, -(-width // 8))
    # In slices that stay in the processor's cache.
    dots = np.concatenate(
        [
            np.unpackbits(bits[start : start + 128], axis=1, count=width).astype(np.float32) @ queries.T
            for start in range(0, len(bits), 128)
        ]
    )
    sizes = np.array([len(words) for words in stored_words]) // bits.shape[1]
    best = np.maximum.reduceat(dots, np.cumsum(sizes) - sizes)
    result: Floats = ((2 * best - queries.sum(axis=1)) / width**0.5).T
    return result


def _compare(database: Database, tables: str, condition: str, values: Sequence[Any]) -> list[Neighbour]:
    rows = database.rows(
        f"SELECT {FOUND}, 1 - {_DISTANCE} AS cosine FROM {tables} WHERE {condition}"
        " ORDER BY cosine DESC, passages.key DESC LIMIT ?",
        values,
    )
    return list(map(Neighbour._make, rows))


def _is_small(database: Database, scope: Scope) -> bool:
    sql = f"SELECT 1 FROM notes CROSS JOIN passages ON note = notes.key WHERE {scope.condition} LIMIT 1 OFFSET ?"
    return not database.rows(sql, (*scope.values, EXACT_UP_TO))


def _delete(connection: apsw.Connection, keys: list[Any]) -> None:
    connection.executemany("DELETE FROM vectors WHERE key = ?", keys)
    codes.write(connection, {key: codes.ERASED for (key,) in keys})


def _int8(vector: Floats) -> bytes:
    # A cosine ignores length, so each vector can use the whole range.
    return bytes(np.rint(vector * (127 / max(float(np.abs(vector).max()), 1e-9))).astype(np.int8).tobytes())
