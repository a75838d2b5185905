"""Keyword search over passages. The work for a term is bounded however common it is."""

import json
from collections.abc import Collection, Mapping

import numpy as np

from clawvault.index.database import Database
from clawvault.index.passages import IN_LIST, Scope

_MOST_POSTINGS = 1500
_IN_SCOPE = "CROSS JOIN passages ON passages.key = postings.rowid CROSS JOIN notes ON notes.key = passages.note"


def frequencies(database: Database, terms: Collection[str]) -> dict[str, int]:
    """In how many passages each term occurs. A term that occurs nowhere is left out."""
    sql = "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value"
    return dict(database.rows(sql, (json.dumps(list(terms)),)))


def best(database: Database, weights: Mapping[str, float], scope: Scope, limit: int) -> list[tuple[int, int]]:
    """The key and note of the passages that hold the greatest weight of terms, best first."""
    if not weights:
        return []
    lists = [(_postings(database, [term], scope), weight) for term, weight in weights.items()]
    cut_short = [term for term, (keys, _) in zip(weights, lists, strict=True) if len(keys) == _MOST_POSTINGS]
    if cut_short and len(weights) > 1:
        # The list of a common term stops at the newest passages, so ask for those with all the rarest terms.
        rarest = sorted(weights, key=lambda term: -weights[term])
        lists += [
            (_postings(database, rarest[:size], scope), weights[rarest[size - 1]])
            for size in (2, 3)
            if size <= len(rarest) and rarest[size - 1] in cut_short
        ]
    keys, places = np.unique(np.concatenate([keys for keys, _ in lists]), return_inverse=True)
    scores = np.bincount(places, np.concatenate([np.full(len(keys), weight) for keys, weight in lists]))
    ranked: list[int] = keys[np.lexsort((-keys, -scores))].tolist()
    found: list[tuple[int, int]] = []
    for start in range(0, len(ranked), limit):
        batch = ranked[start : start + limit]
        notes = dict(
            database.rows(
                "SELECT passages.key, note FROM passages CROSS JOIN notes ON notes.key = passages.note"
                f" WHERE passages.key {IN_LIST} AND {scope.condition}",
                (json.dumps(batch), *scope.values),
            )
        )
        found += [(key, notes[key]) for key in batch if key in notes]
        if len(found) >= limit:
            break
    return found[:limit]


def _postings(database: Database, terms: list[str], scope: Scope) -> "np.typing.NDArray[np.int64]":
    """The newest passages that hold all of `terms`."""
    within = scope if scope.is_narrow else Scope()
    listed = database.value(
        f"SELECT group_concat(key) FROM (SELECT postings.rowid AS key FROM postings {_IN_SCOPE * scope.is_narrow}"
        f" WHERE postings MATCH ? AND {within.condition} ORDER BY postings.rowid DESC LIMIT {_MOST_POSTINGS})",
        (" AND ".join(f'"{term}"' for term in terms), *within.values),
    )
    return np.fromstring(listed or "", dtype=np.int64, sep=",")
