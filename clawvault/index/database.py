"""The index's SQLite file. It is a cache: when it is missing, damaged or of another version, it is made anew."""

import os
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from clawvault import __version__, limits
from clawvault.errors import Unavailable
from clawvault.index import passages
from clawvault.index.schema import SCHEMA

DAMAGED = (apsw.CorruptError, apsw.NotADBError)
_DISK_FAULTS = (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError)


class Database:
    def __init__(self, folder: Callable[[], Path], rebuild: Callable[[], None]) -> None:
        self._folder = folder
        self._rebuild = rebuild
        self._connection: apsw.Connection | None = None
        self._opened: tuple[Path, int] | None = None
        self._rebuilding = False

    @property
    def connection(self) -> apsw.Connection:
        if self._connection is None:
            with self.explained():
                try:
                    self._open()
                except DAMAGED:
                    self.discard()
                    self._open()
        assert self._connection is not None
        return self._connection

    def rows(self, sql: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
        """The rows of a query. Damage that it runs into is mended first."""
        with self.explained():
            try:
                return list(self.connection.execute(sql, values))
            except DAMAGED:
                if self._rebuilding or self.connection.in_transaction:
                    raise
                self.heal()
                return list(self.connection.execute(sql, values))

    def value(self, sql: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> Any:
        rows = self.rows(sql, values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[apsw.Connection]:
        connection = self.connection
        with self.explained():
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except _DISK_FAULTS as error:
            raise Unavailable(
                f"Cannot update the search index: {error}.",
                "Free some disk space or check the folder's permissions. No note was harmed.",
            ) from error
        except apsw.BusyError as error:
            raise Unavailable("Another process is holding the search index.", "Try again shortly.") from error

    def is_current(self) -> bool:
        """Whether a connection is open on the file that is on disk now, and not on one deleted since."""
        if self._opened is None or self._connection is None:
            return False
        file, inode = self._opened
        try:
            return file.stat().st_ino == inode
        except OSError:
            return False

    def heal(self) -> None:
        self.discard()
        self._rebuilding = True
        try:
            self._rebuild()
        finally:
            self._rebuilding = False

    def scrub(self) -> None:
        """Rewrite the file, so that deleted text is left neither in free pages nor in the log."""
        with self.explained():
            self.connection.execute("VACUUM")
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def discard(self) -> None:
        self.close()
        _remove(list(self._folder().glob("index-*")))

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(apsw.Error):
                connection.close(force=True)

    def _open(self) -> None:
        schema = SCHEMA + passages.SCHEMA
        file = self._folder() / f"index-{zlib.crc32((__version__ + schema).encode()):08x}.db"
        # A stranger's vault could link these names to files elsewhere.
        _remove([other for other in file.parent.glob("index-*") if other.is_symlink()])
        connection = self._connection = apsw.Connection(str(file))
        self._opened = (file, file.stat().st_ino)
        try:
            connection.set_busy_timeout(limits.LOCK_SECONDS * 1000)
            passages.prepare(connection)
            connection.execute("PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY")
            if not connection.pragma("user_version"):
                self._create(connection, schema)
                _remove([other for other in file.parent.glob("index-*") if not other.name.startswith(file.name)])
        except BaseException:
            self.close()
            raise

    def _create(self, connection: apsw.Connection, schema: str) -> None:
        # Changing the journal mode does not wait for other processes that are doing the same.
        for attempts_left in range(limits.LOCK_SECONDS * 100, -1, -1):
            try:
                connection.pragma("journal_mode", "wal")
                break
            except apsw.BusyError:
                if not attempts_left:
                    raise
                apsw.sleep(10)
        with self.transaction():
            if not connection.pragma("user_version"):
                connection.execute(schema)
                connection.execute("INSERT INTO state VALUES (?, 0)", (os.urandom(8).hex(),))
                connection.execute("PRAGMA user_version = 1")


def _remove(files: list[Path]) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
