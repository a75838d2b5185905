"""The sign bits of every passage vector, by which a large vault shortlists the vectors worth comparing."""

import json
from collections.abc import Mapping
from weakref import WeakKeyDictionary

import apsw
import numpy as np
from numpy.typing import NDArray

from clawvault.index.database import Database
from clawvault.index.passages import IN_LIST

_CODE_BYTES = 48
_WORDS = _CODE_BYTES // 8
_BLOCK = 512
ERASED = bytes(_CODE_BYTES)


class _Copy:
    """The table `codes` in memory, since reading it takes longer than comparing it all."""

    def __init__(self, blocks: list[int]) -> None:
        self.blocks = blocks
        self.stamps: dict[int, int] = {}
        self.keys = (np.array(blocks, np.int64)[:, None] * _BLOCK + np.arange(_BLOCK)).ravel()
        self.columns = np.zeros((_WORDS, len(blocks), _BLOCK), np.uint64)

    def catch_up(self, database: Database, stamps: Mapping[int, int]) -> None:
        places = {block: place for place, block in enumerate(self.blocks) if self.stamps.get(block) != stamps[block]}
        sql = f"SELECT block, stamp, bits FROM codes WHERE block {IN_LIST}"
        for block, stamp, bits in database.rows(sql, (json.dumps(list(places)),)) if places else []:
            self.columns[:, places[block]] = np.frombuffer(bits, np.uint64).reshape(_BLOCK, _WORDS).T
            self.stamps[block] = stamp


_copies: WeakKeyDictionary[Database, _Copy] = WeakKeyDictionary()


def code_of(vector: NDArray[np.float32]) -> bytes:
    return np.packbits(vector > 0).tobytes()[:_CODE_BYTES].ljust(_CODE_BYTES, b"\0")


def room(database: Database) -> int:
    """At least as many as there are vectors, without counting those."""
    return int(database.value("SELECT count(*) FROM codes")) * _BLOCK


def distances(database: Database, query: NDArray[np.float32]) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    """The vector key of every place in the table, and in how many bits its code differs from the query's."""
    stamps = dict(database.rows("SELECT block, stamp FROM codes ORDER BY block"))
    copy = _copies.get(database)
    if copy is None or copy.blocks != list(stamps):
        copy = _copies[database] = _Copy(list(stamps))
    copy.catch_up(database, stamps)
    differing = np.zeros(len(copy.keys), np.uint16)
    for column, wanted in zip(copy.columns, np.frombuffer(code_of(query), np.uint64), strict=True):
        differing += np.bitwise_count(column.ravel() ^ wanted)
    return copy.keys, differing


def write(connection: apsw.Connection, codes: Mapping[int, bytes]) -> None:
    """Store each code under its vector's key."""
    blocks = [(block,) for block in {key // _BLOCK for key in codes}]
    empty = f"zeroblob({_BLOCK * _CODE_BYTES})"
    connection.executemany(
        f"INSERT INTO codes VALUES (?, random(), {empty}) ON CONFLICT DO UPDATE SET stamp = excluded.stamp", blocks
    )
    for key, code in codes.items():
        block, place = divmod(key, _BLOCK)
        with connection.blob_open("main", "codes", "bits", block, True) as blob:
            blob.seek(place * _CODE_BYTES)
            blob.write(code)
    connection.executemany(f"DELETE FROM codes WHERE block = ? AND bits = {empty}", blocks)
