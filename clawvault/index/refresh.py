"""Bringing the index up to date with the files."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import apsw

from clawvault.clock import timestamp
from clawvault.errors import VaultError
from clawvault.files.scan import Scanner, is_document
from clawvault.files.write import Files
from clawvault.index import links, passages
from clawvault.index.database import Database
from clawvault.index.notes import body_hash, title_key
from clawvault.model import PRIORITIES, Progress
from clawvault.text import dates, values
from clawvault.text.resolve import name_key

if TYPE_CHECKING:
    from clawvault.text.documents import Document

# Other readers wait for one transaction at most, and an interrupted first index keeps what it has done.
_BATCH = 1000
_ATTACHMENT = "attachment"
# Stored for a file that must be read again next time, whatever its status says.
UNSURE = ""


def refresh(database: Database, files: Files, only: Iterable[str] | None, progress: Progress | None) -> int:
    """Take in what changed in the whole vault, or in `only` these files and folders. Returns how many files did."""
    scanner = Scanner(files.root)
    changed: set[str] = set()
    for under in [""] if only is None else only:
        stored = _stored_signatures(database, under)
        for path, status in scanner.files(under):
            if stored.pop(path, None) != _signature(path, status):
                changed.add(path)
        changed.update(stored)

    pending = sorted(changed)
    for start in range(0, len(pending), _BATCH):
        with database.transaction() as connection:
            batch = _Batch(connection, files, scanner)
            for path in pending[start : start + _BATCH]:
                batch.take_in(path)
            batch.finish()
        if progress:
            progress(min(start + _BATCH, len(pending)), len(pending))
    return len(pending)


def _stored_signatures(database: Database, under: str) -> dict[str, str]:
    if not under:
        return dict(database.rows("SELECT path, signature FROM files"))
    sql = "SELECT path, signature FROM files WHERE path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0')"
    return dict(database.rows(sql, (under.encode(errors="replace").decode(),)))


def _signature(path: str, status: os.stat_result) -> str:
    # The change time catches a file restored with its old size and modification time.
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}" if is_document(path) else _ATTACHMENT


def _is_too_recent(status: os.stat_result) -> bool:
    """Whether another save could still land in the same tick of the disk's clock, and so go unseen."""
    tick = 2.0 if status.st_mtime_ns % 1_000_000_000 == status.st_ctime_ns % 10_000_000 == 0 else 0.02
    return abs(time.time() - max(status.st_mtime, status.st_ctime)) < tick


class _Batch:
    """One transaction. It looks at each file again, since another process may have got there first."""

    def __init__(self, connection: apsw.Connection, files: Files, scanner: Scanner) -> None:
        self._sql = connection
        self._files = files
        self._scanner = scanner
        self._names_come_or_gone: set[str] = set()
        self._rewritten_notes: list[int] = []

    def take_in(self, path: str) -> None:
        stored = self._sql.execute("SELECT signature FROM files WHERE path = ?", (path,)).get
        found, status = next(self._scanner.files(path), (None, None))
        if status is None or found != path:
            self._sql.execute("DELETE FROM files WHERE path = ?", (path,))
            self._names_come_or_gone.add(name_key(path))
            for (key,) in self._sql.execute("DELETE FROM notes WHERE path = ? RETURNING key", (path,)).fetchall():
                self._clear(key)
            return
        signature = _signature(path, status)
        if stored == signature:
            return
        if stored is None:
            self._names_come_or_gone.add(name_key(path))
        if is_document(path):
            if _is_too_recent(status):
                signature = UNSURE
            self._read(path, status)
        self._sql.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (path, name_key(path), signature))

    def finish(self) -> None:
        if self._names_come_or_gone or self._rewritten_notes:
            links.resolve(self._sql, self._rewritten_notes, self._names_come_or_gone)
            self._sql.execute("UPDATE state SET generation = generation + 1")

    def _read(self, path: str, status: os.stat_result) -> None:
        text, problem = "", None
        try:
            text = self._files.read_scanned(path)
        except VaultError as error:
            problem = str(error).replace(path, "it", 1)
        digest = hashlib.blake2b((problem or text).encode(), digest_size=16).digest()
        changed_at = timestamp(datetime.fromtimestamp(max(status.st_mtime, 86400), UTC))
        key, old_digest = self._sql.execute("SELECT key, hash FROM notes WHERE path = ?", (path,)).get or (
            None,
            None,
        )
        if digest == old_digest:
            self._sql.execute(
                "UPDATE notes SET modified = ?, moment = iif(dated, moment, ?) WHERE key = ?",
                (status.st_mtime, changed_at, key),
            )
            return
        # Loaded late: a read that finds nothing changed needs no YAML or markdown parser.
        from clawvault.text.documents import read_document

        if key is not None:
            self._clear(key)
        document = read_document(path, text, problem)
        self._sql.execute(
            "INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(key, path, digest, document.role, document.type, document.title, title_key(document.title)),
                *(document.moment or changed_at, document.moment is not None, status.st_mtime),
                *_clean_fields(document),
                document.problem,
            ),
        )
        self._add(self._sql.last_insert_rowid(), document)

    def _add(self, key: int, document: "Document") -> None:
        body = "" if document.role == "raw" else document.body
        self._sql.execute(
            "INSERT INTO contents VALUES (?, ?, ?, ?, ?)",
            (key, json.dumps(document.tags), json.dumps(document.properties), body_hash(body), body),
        )
        self._sql.executemany("INSERT INTO tags VALUES (?, ?)", [(tag, key) for tag in document.tags])
        links.add(self._sql, key, document.references)
        if document.role in ("note", "raw"):
            passages.add(self._sql, key, document)
        self._rewritten_notes.append(key)

    def _clear(self, key: int) -> None:
        passages.remove(self._sql, key)
        for table in ("contents", "tags", "links"):
            self._sql.execute(f"DELETE FROM {table} WHERE note = ?", (key,))


def _clean_fields(document: "Document") -> tuple[str | None, int | None, str | None, str | None]:
    """Status, priority, due date and expiry."""
    status = values.text_of(document.properties, "status")
    priority = values.word(values.text_of(document.properties, "priority") or "")
    rank = PRIORITIES.index(priority) if priority in PRIORITIES else None
    if document.type == "task":
        status = values.task_status(status)
        rank = PRIORITIES.index("medium") if rank is None else rank
    due, expires = (dates.stored_moment(values.text_of(document.properties, key)) for key in ("due", "expires"))
    return status and values.word(status), rank, due, expires
