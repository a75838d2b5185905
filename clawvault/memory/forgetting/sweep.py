"""Carry out tombstones: take what they cover out of every file. A sweep that was cut off is finished by the next."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

from clawvault.errors import VaultError
from clawvault.files import tombstones
from clawvault.files.atomic import TEMPORARY_PREFIX, explained
from clawvault.files.tombstones import Tombstone, fingerprints
from clawvault.files.trash import Trash
from clawvault.index import statements
from clawvault.memory import summaries
from clawvault.memory.days import is_bare
from clawvault.memory.forgetting import notes, successors, undo
from clawvault.memory.forgetting.cleaner import Cleaner
from clawvault.model import STATE_FOLDER, Note
from clawvault.store import Store
from clawvault.text import frontmatter, session_lines

# By tombstone, how many entries it had and when this machine last carried it out.
_SWEPT = f"{STATE_FOLDER}/local/swept.json"
_CHECKPOINTS = (f"{STATE_FOLDER}/checkpoints/*.json", f"{STATE_FOLDER}/last-checkpoint*.json")
_LOCAL_STATE = (f"{STATE_FOLDER}/local/**/*.json", f"{STATE_FOLDER}/local/**/*.jsonl")

# Brings the notes of sessions, each given by its key and a day, into line with their turns.
RewriteSessions = Callable[[Collection[tuple[str, str]]], None]


@dataclass
class Sweep:
    """What one tombstone takes out of the vault as it is now. Build and `run` it with the lock held."""

    store: Store
    tombstone: Tombstone
    cleaner: Cleaner
    notes: list[Note] = field(default_factory=list)
    edits: dict[str, Callable[[str], str]] = field(default_factory=dict)
    """Changes to the user's own notes, which only a new tombstone makes."""
    changes: list[undo.Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def look(self, paths: Collection[str]) -> None:
        gone = {note.path for note in self.notes}
        for path in (each for each in dict.fromkeys([*paths, *self.edits]) if each not in gone):
            try:
                before = _read(self.store, path)
                if (after := self._changed(path, before)) != before:
                    self.changes += undo.changes(path, before, after)
            except VaultError as error:
                self.problems.append(str(error))

    def run(self, way_back: undo.Undo, rewrite_sessions: RewriteSessions) -> None:
        files = self.store.files
        takes_any = self.cleaner.is_new or self.changes or self.notes
        if takes_any and not self.tombstone.is_purged:
            way_back.changes += [each for each in self.changes if "/local/" not in each.path]
            way_back.notes = list(dict.fromkeys([*way_back.notes, *(note.path for note in self.notes)]))
            way_back.sessions = sorted({*way_back.sessions, *self.cleaner.sessions})
            undo.save(files, way_back)
        tombstones.save(files, self.tombstone)
        leaving = {note.path for note in self.notes} | {path for path in way_back.notes if not files.exists(path)}
        try:
            successors.relink(self.store, self.tombstone.entries["statement"], leaving, purge=self.tombstone.is_purged)
        except VaultError as error:
            self.problems.append(str(error))
        # The journals first, or a crash would make a line that we took out look deleted by the user.
        for path in sorted(dict.fromkeys(each.path for each in self.changes), key=lambda path: "/state/" not in path):
            try:
                self._write(path)
            except VaultError as error:
                self.problems.append(str(error))
        for note in self.notes:
            if (
                self.tombstone.is_purged
                and fingerprints(note.frontmatter, note.content)[0] not in self.tombstone.entries["note"]
                and not self.cleaner.is_new
            ):
                # What another machine added to it meanwhile was not purged.
                Trash(files).keep_text("added-to-a-purged-note.md", self.cleaner.scrub("", note.content))
            if not _is_all_ours(note):
                notes.remove(self.store, note.path, purge=self.tombstone.is_purged)
        rewrite_sessions(self.cleaner.sessions)
        for note in filter(lambda note: _is_all_ours(note) and files.exists(note.path), self.notes):
            notes.remove(self.store, note.path, purge=self.tombstone.is_purged)
        summaries.remove_stale_lines(self.store)
        if self.tombstone.is_purged:
            self._erase(way_back)
        elif takes_any:
            self.store.index.delete_derived_files()

    def _changed(self, path: str, text: str) -> str:
        left = self.edits.get(path, str)(self.cleaner.clean(path, text))
        # A day of the ledger keeps its heading: without the file, what the user deleted from it would count as lost.
        is_empty = left != text and (not left.strip() or (is_bare(left) and not self._is_needed(path)))
        return "" if is_empty else left

    def _is_needed(self, path: str) -> bool:
        return any(each.statement.link == path for each in statements.removed_by_hand(self.store.index.database))

    def _write(self, path: str) -> None:
        files = self.store.files
        if path.endswith(".md"):
            files.edit(path, lambda text: self._changed(path, text))
        else:
            files.write_bytes(path, [self._changed(path, _read(self.store, path)).encode(errors="surrogateescape")])
        if not _read(self.store, path):
            notes.delete(self.store, path)

    def _erase(self, way_back: undo.Undo) -> None:
        """Leave the text neither in the trash nor in the index."""
        files, trash, cleaner = self.store.files, Trash(self.store.files), Cleaner(self.tombstone, is_new=True)
        for item in trash.items():
            text = (files.read_bytes(item.stored_at) or b"").decode(errors="surrogateescape")
            parsed = frontmatter.parse(text) if item.path.endswith(".md") else None
            is_note = parsed and self.tombstone.takes_note(parsed.properties, parsed.body)
            is_named = parsed and cleaner.says(item.path.rpartition("/")[2].removesuffix(".md"))
            if is_note or is_named or item.path in way_back.notes or any(item.path == n.path for n in self.notes):
                trash.purge(item)
            elif (
                item.path.endswith((".md", ".json", ".jsonl", ".txt"))
                and (left := cleaner.scrub(item.path, text)) != text
            ):
                files.write_bytes(item.stored_at, [left.encode(errors="surrogateescape")])
        files.delete(way_back.path)
        for other in undo.every(files):
            scrubbed = [
                each._replace(
                    before=cleaner.scrub(each.path, "\n".join(each.before)).split("\n"),
                    after=cleaner.scrub(each.path, "\n".join(each.after)).split("\n") if each.after else [],
                )
                for each in other.changes
            ]
            # The text that it was asked to forget may be a part of what is purged.
            other.text = cleaner.scrub("", other.text) if scrubbed == other.changes else ""
            other.changes = [each for each in scrubbed if any(each.before)]
            undo.save(files, other)
        # A write that was killed leaves its hidden file behind.
        staged = (file.relative_to(files.root).as_posix() for file in files.root.rglob(f"{TEMPORARY_PREFIX}*"))
        holding = [
            path for path in staged if cleaner.scrub(path, text := _read(self.store, path).replace("\\n", "\n")) != text
        ]
        for path in (*notes.EXPORTS, *holding):
            files.delete(path)
        self.store.fresh().erase_traces()


def sweep(store: Store, rewrite_sessions: RewriteSessions, arrived: Collection[str] = ()) -> list[str]:
    """Carry out every tombstone on the files that changed since it last was. Return what went wrong.

    A note that equals a forgotten one was written anew and stays, unless it has just `arrived` by sync.
    """
    if not tombstones.read(store.files):
        return []
    problems: list[str] = []
    with store.files.lock(), store.snapshot():
        swept, paths = _swept(store), our_files(store)
        every_note = store.index.notes.paths_with_role("note")
        changed_at = cache(partial(_changed_at, store))
        # Purges first, or another tombstone would put their text into the trash.
        for tombstone in sorted(tombstones.read(store.files), key=lambda each: not each.is_purged):
            size, last = swept.get(tombstone.id, (0, 0))
            found = Sweep(store, tombstone, Cleaner(tombstone, is_new=False))
            for note in _notes_like(store, tombstone, (path for path in every_note if changed_at(path) >= last)):
                if note.path in arrived or not last or note.modified.timestamp() * 1e9 < last:
                    found.notes.append(note)
                else:
                    tombstone.entries["kept"].update(
                        tombstone.entries["note"].intersection(fingerprints(note.frontmatter, note.content))
                    )
            since = last if size == _size(tombstone) else 0
            found.look(
                [
                    path
                    for path in paths
                    if changed_at(path) >= since and store.files.exists(path) and not (last and "/local/" in path)
                ]
            )
            if found.changes or found.notes or size != _size(tombstone):
                found.run(undo.of(store.files, tombstone.id), rewrite_sessions)
            else:
                rewrite_sessions(found.cleaner.sessions)
            problems += found.problems
            swept[tombstone.id] = (_size(tombstone), time.time_ns()) if not found.problems else (0, last)
        _save(store, swept)
    return problems


def mark_swept(store: Store, tombstone: Tombstone) -> None:
    _save(store, {**_swept(store), tombstone.id: (_size(tombstone), time.time_ns())})


def our_files(store: Store) -> list[str]:
    """List the files that may repeat a turn, in the order in which a `Cleaner` needs them."""
    index, root = store.fresh(), store.root

    def matching(*patterns: str) -> list[str]:
        found = (
            file for pattern in patterns for file in root.glob(pattern) if file.is_file() and not file.is_symlink()
        )
        return sorted(file.relative_to(root).as_posix() for file in found)

    written = [note.path for kind in ("handoff", session_lines.TYPE) for note in index.notes.select(type=kind)]
    copies = [path for path in index.notes.paths_with_role("conflict") if path.endswith(".md")]
    listed = sorted([*statements.files(index.database), *copies], key=lambda path: not path.startswith("ledger/"))
    notes_first = [*matching("ledger/raw/**/*.jsonl"), *(path for path in listed if path.endswith(".md")), *written]
    state = [
        path
        for path in matching("ledger/state/*.txt", "ledger/state/written/*.txt", *_CHECKPOINTS, *_LOCAL_STATE)
        if path != _SWEPT
    ]
    return list(dict.fromkeys([*notes_first, *state]))


def _is_all_ours(note: Note) -> bool:
    """Such a session note goes with its turns and comes back with them, so the trash need not keep it."""
    return note.type == session_lines.TYPE and session_lines.is_all_generated(note.content)


def _notes_like(store: Store, tombstone: Tombstone, paths: Iterable[str]) -> list[Note]:
    wanted = tombstone.entries["note"] - tombstone.entries["kept"]
    found = store.fresh().notes.many(paths) if wanted else []
    return [note for note in found if tombstone.takes_note(note.frontmatter, note.content)]


def _read(store: Store, path: str) -> str:
    if path.endswith(".md"):
        return store.files.read(path) or ""
    return (store.files.read_bytes(path) or b"").decode(errors="surrogateescape")


def _changed_at(store: Store, path: str) -> int:
    with suppress(FileNotFoundError), explained(f"read {path}"):
        status = os.stat(store.root / path)
        # The disk's clock is coarser than the system's.
        return max(status.st_mtime_ns, status.st_ctime_ns) + 2_000_000_000
    return 0


def _size(tombstone: Tombstone) -> int:
    return sum(map(len, tombstone.entries.values()))


def _swept(store: Store) -> dict[str, tuple[int, int]]:
    with suppress(VaultError, AttributeError, TypeError, ValueError):
        return {id: (int(size), int(last)) for id, (size, last) in store.files.read_json(_SWEPT).items()}
    return {}


def _save(store: Store, swept: Mapping[str, tuple[int, int]]) -> None:
    store.files.write_json(_SWEPT, swept)
