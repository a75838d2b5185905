"""Keeps what was forgotten out of turns that are read later, and out of the notes of sessions."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from clawvault.capture.raw import Raw, Record
from clawvault.errors import Unavailable, VaultError
from clawvault.files import tombstones
from clawvault.files.tombstones import Tombstone
from clawvault.store import Store

if TYPE_CHECKING:
    from clawvault.memory.forgetting.sweep import RewriteSessions


def not_forgotten(store: Store, records: Sequence[Record]) -> list[Record]:
    """Return the records less each turn and sentence that has a tombstone."""
    every, kept = tombstones.read(store.files) if records else [], []
    for record in records:
        left: Record | None = record
        for tombstone in every:
            left = left and _what_is_left(tombstone, left)
        kept += [left] if left else []
    return kept


def session_rewriter(store: Store) -> "RewriteSessions":
    def rewrite(sessions: Collection[tuple[str, str]]) -> None:
        from clawvault.capture.session_notes.writer import SessionNotes  # Slow to load, and seldom needed.

        problems: list[str] = []
        SessionNotes(store, Raw(store.files, lambda: store.clock), problems).rewrite_sessions(sessions)
        if problems:
            raise Unavailable(problems[0], "Then run `vault reflect`, which finishes the forgetting.")

    return rewrite


def sweep_again(store: Store, arrived: Collection[str] = ()) -> list[str]:
    """Take out what a sync brought back, or a `forget` that was cut off left behind. Return what went wrong."""
    try:
        if not tombstones.read(store.files):
            return []
        from clawvault.memory.forgetting.sweep import sweep  # Slow to load.

        return sweep(store, session_rewriter(store), arrived)
    except VaultError as error:
        return [str(error)]


def _what_is_left(tombstone: Tombstone, record: Record) -> Record | None:
    if tombstone.takes_whole(record.id, record.session, record.project, record.time):
        tombstone.answered.add(record.session)
        return None
    if tombstone.takes_reply(record.role, record.session, record.time):
        return None
    call = record.tool
    said = "\n".join([call.command or "", call.error or "", *call.files]) if call else record.text
    left = tombstone.cut(said, record.id, record.role, record.project, record.time, record.session)
    return record if left == said else replace(record, text=left) if left and not call else None
