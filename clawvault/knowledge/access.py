"""How often each memory was found. It is kept in a log of its own, so that a search rewrites no note."""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from clawvault.errors import Unavailable
from clawvault.model import STATE_FOLDER
from clawvault.store import Store

_LOG = f"{STATE_FOLDER}/local/access-v1.jsonl"
_SPARE_LINES = 10_000


class AccessLog:
    """Each line adds `count` to a key's total, or with a null count forgets the key."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._totals: dict[str, tuple[int, str]] = {}
        self._lines = 0
        self._read_to = (0, 0)  # The file's inode, and the offset in it.

    def of(self, key: str) -> tuple[int, datetime | None]:
        """As of the last `catch_up`."""
        count, last = self._totals.get(key, (0, ""))
        return count, datetime.fromisoformat(last) if last else None

    def add(self, keys: Iterable[str], count: int | None = 1) -> None:
        files, now = self._store.files, self._store.clock.stamp()
        records = [{"key": key, "count": count, "at": now} for key in keys]
        if not records:
            return
        with suppress(Unavailable), files.lock():  # A read-only vault can still be searched.
            files.append_log(_LOG, records)
            self.catch_up()
            if self._lines > 2 * len(self._totals) + _SPARE_LINES:
                totals = ({"key": key, "count": total, "at": at} for key, (total, at) in self._totals.items())
                files.write_bytes(_LOG, [f"{json.dumps(record)}\n".encode() for record in totals])

    def catch_up(self) -> None:
        with suppress(FileNotFoundError), self._store.files.place(_LOG).open("rb") as log:
            status = self._store.files.place(_LOG).stat()
            inode, offset = self._read_to
            if inode != status.st_ino or offset > status.st_size:
                self._totals, self._lines, offset = {}, 0, 0
            log.seek(offset)
            for line in log:
                if line.endswith(b"\n"):
                    offset += len(line)
                    self._take(line)
            self._read_to = (status.st_ino, offset)

    def _take(self, line: bytes) -> None:
        self._lines += 1
        with suppress(ValueError, KeyError, TypeError):
            record = json.loads(line)
            datetime.fromisoformat(record["at"])
            if record["count"] is None:
                self._totals.pop(record["key"], None)
            else:
                self._totals[record["key"]] = (self.of(record["key"])[0] + record["count"], record["at"])
