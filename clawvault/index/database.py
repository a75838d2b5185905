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
_SMALLEST_BYTES = 4096
_DISK_FAULTS = (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError)
# What SQLite says, as a plain error, of a file with a bad header or without its first pages.
_SIGNS_OF_DAMAGE = ("unsupported file format", "no such table", "vtable constructor failed", "invalid fts5 file format")


class Database:
    def __init__(self, folder: Callable[[], Path], rebuild: Callable[[], None]) -> None:
        self._folder = folder
        self._rebuild = rebuild
        self._connection: apsw.Connection | None = None
        self._opened: tuple[Path, int] | None = None
        self._is_mended_by_caller = False

    @property
    def connection(self) -> apsw.Connection:
        if self._connection is None:
            try:
                self._open()
            except DAMAGED:
                self.discard()
                self._open()
        assert self._connection is not None
        return self._connection

    def rows(self, sql: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
        """The rows of a query. Damage that it runs into is mended first."""
        with self._mending(), self.explained():
            return list(self.connection.execute(sql, values))
        with self.explained():
            return list(self.connection.execute(sql, values))

    def value(self, sql: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> Any:
        rows = self.rows(sql, values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[apsw.Connection]:
        """One that runs into damage is dropped with the index, which is then made anew."""
        self.rows("SELECT 1 FROM state")
        with self._mending(), self._transaction() as connection:
            yield connection

    @contextmanager
    def mended_by_caller(self) -> Iterator[None]:
        """Inside, damage is raised as one of `DAMAGED`."""
        before, self._is_mended_by_caller = self._is_mended_by_caller, True
        try:
            yield
        finally:
            self._is_mended_by_caller = before

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except apsw.BusyError as error:
            raise Unavailable("Another process is holding the search index.", "Try again shortly.") from error
        except (apsw.Error, UnicodeDecodeError) as error:
            if self._means_damage(error):
                raise apsw.CorruptError(str(error)) from error
            if isinstance(error, _DISK_FAULTS):
                raise Unavailable(
                    f"Cannot update the search index: {error}.",
                    "Free some disk space or check the folder's permissions. No note was harmed.",
                ) from error
            raise

    def is_current(self) -> bool:
        """Whether a connection is open on the file that is on disk now, and not on one deleted since."""
        return self._connection is not None and self._is_on_disk()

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

    @contextmanager
    def _mending(self) -> Iterator[None]:
        """Ends the block early if it runs into damage, and rebuilds the index."""
        try:
            yield
        except DAMAGED:
            if self._is_mended_by_caller or (self._connection is not None and self._connection.in_transaction):
                raise
            self.discard()
            self._rebuild()

    def _means_damage(self, error: Exception) -> bool:
        if isinstance(error, _DISK_FAULTS) and self._opened is not None and not self._is_on_disk():
            return True  # Deleted while in use.
        if isinstance(error, apsw.ReadOnlyError):
            return os.access(self._folder(), os.W_OK)  # By its header or its owner; a new file will not be.
        if isinstance(error, apsw.SQLError) and str(error).endswith("already exists"):
            return True  # Its header says that it is new.
        if isinstance(error, apsw.IOError):
            return bool(getattr(error, "extendedresult", 0) == apsw.SQLITE_IOERR_SHORT_READ)
        return isinstance(error, UnicodeDecodeError) or any(sign in str(error) for sign in _SIGNS_OF_DAMAGE)

    def _is_on_disk(self) -> bool:
        try:
            return self._opened is not None and self._opened[0].stat().st_ino == self._opened[1]
        except OSError:
            return False

    @contextmanager
    def _transaction(self) -> Iterator[apsw.Connection]:
        connection = self.connection
        with self.explained():
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def _open(self) -> None:
        schema = SCHEMA + passages.SCHEMA
        file = self._folder() / f"index-{zlib.crc32((__version__ + schema).encode()):08x}.db"
        # A stranger's vault could link these names to files elsewhere.
        _remove([other for other in file.parent.glob("index-*") if other.is_symlink()])
        if _has_lost_its_content(file):
            self.discard()
        self._opened = None
        try:
            with self.explained():
                connection = self._connection = apsw.Connection(str(file))
                self._opened = (file, 0)
                with suppress(FileNotFoundError):
                    self._opened = (file, file.stat().st_ino)
                connection.set_busy_timeout(limits.LOCK_SECONDS * 1000)
                # Otherwise a statement is planned anew whenever a value bound to it changes.
                connection.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)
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
        with self._transaction():
            if not connection.pragma("user_version"):
                connection.execute(schema)
                connection.execute("INSERT INTO state VALUES (?, 0)", (os.urandom(8).hex(),))
                connection.execute("PRAGMA user_version = 1")


def _has_lost_its_content(file: Path) -> bool:
    """Emptied or deleted under another process, whose locks and log would get in the way of starting again there."""
    if not os.path.exists(f"{file}-shm"):
        return False
    try:
        return file.stat().st_size < _SMALLEST_BYTES
    except FileNotFoundError:
        return True


def _remove(files: list[Path]) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
