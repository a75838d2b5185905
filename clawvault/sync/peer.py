"""Syncing with another machine's vault. What both held after the last sync tells which side changed a file since."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress

from clawvault.errors import Conflict, InvalidInput, VaultError
from clawvault.files.shared import read_shared, receive, shared_files
from clawvault.files.trash import Trash
from clawvault.model import MARKER_FILE, STATE_FOLDER, Progress
from clawvault.store import Store
from clawvault.sync import merge, protocol
from clawvault.sync.client import PeerClient, Unreachable
from clawvault.sync.namesakes import step_aside
from clawvault.sync.results import SyncConflict, Synced
from clawvault.text.slugs import fold

DIRECTIONS = ("bidirectional", "push", "pull")
_FORMAT = 1


def check_options(direction: str, delete_orphans: bool) -> None:
    if direction not in DIRECTIONS:
        raise InvalidInput(f"There is no direction {direction!r}.", f"Use one of {', '.join(DIRECTIONS)}.")
    if delete_orphans and direction != "pull":
        raise InvalidInput("--delete-orphans is for a pull.", "Add --direction pull.")


class PeerSync:
    def __init__(self, store: Store, peer: PeerClient, report: Synced, direction: str) -> None:
        self._store = store
        self._files = store.files
        self._peer = peer
        self._report = report
        self._pushes, self._pulls = direction != "pull", direction != "push"
        peer.connect()
        if fold(peer.name) != fold(ours := protocol.folder_name(store)):
            raise Conflict(
                f"The peer serves the vault {peer.name!r}, and this one is {ours!r}.",
                "If they are to be one vault, give this one that name with `vault config set name`.",
            )
        self._record = f"{STATE_FOLDER}/local/peers/{peer.replica}.json"
        self._agreed: dict[str, list[str]] = {}
        """By path: the hash of the version that both had, then the fingerprint of each of its lines."""
        with suppress(InvalidInput):
            record = self._files.read_json(self._record)
            if isinstance(record, dict) and record.get("format") == _FORMAT:
                self._agreed = record["files"]
        self._joining = not self._agreed
        self._there = peer.hashes()

    def run(self, categories: Sequence[str], *, delete_orphans: bool, progress: Progress | None) -> Synced:
        folders = tuple(f"{category.strip('/')}/" for category in categories) or ("",)
        if self._pulls:
            self._make_room([path for path in self._there if path.startswith(folders)])
        here = {path for path, _ in shared_files(self._store.root)}
        wanted = [path for path in {*here, *self._there, *self._agreed} if path.startswith(folders)]
        # Deletions first: a name may have changed only its letter case.
        wanted.sort(key=lambda path: (path not in self._agreed or (path in here and path in self._there), path))
        try:
            for done, path in enumerate(wanted, start=1):
                try:
                    self._sync_file(path, delete_orphans)
                except Unreachable:
                    raise
                except VaultError as error:
                    self._report.problems.append(str(error))
                if progress:
                    progress(done, len(wanted))
        finally:
            if not self._report.dry_run:
                self._files.write(self._record, json.dumps({"format": _FORMAT, "files": self._agreed}))
        return self._report

    def _make_room(self, paths: list[str]) -> None:
        for path in paths:
            # A file that cannot be read is reported when its turn comes.
            with suppress(InvalidInput):
                ours = None if path in self._agreed else read_shared(self._files, path)
                if ours is None or _hash(ours) == self._there[path]:
                    continue
                if merge.are_different_notes(path, ours, self._peer.get(path), both_new=not self._joining):
                    free = step_aside(self._store, path, self._there, dry_run=self._report.dry_run)
                    self._report.renamed[path] = free

    def _sync_file(self, path: str, delete_orphans: bool) -> None:
        if self._report.dry_run and path in self._report.renamed:
            self._report.received.append(path)
            self._report.sent += [self._report.renamed[path]] * self._pushes
            return
        ours = read_shared(self._files, path)
        here, there, agreed = _hash(ours), self._there.get(path), self._agreed.get(path, [None])[0]
        if here == there:
            if here != agreed:
                self._agree(path, ours)
        elif there is None and delete_orphans:
            self._pull(path, ours)
        elif there == agreed:
            if self._pushes:
                self._put_there(path, ours)
                self._agree(path, ours)
                (self._report.deleted_there if ours is None else self._report.sent).append(path)
        elif here == agreed:
            if self._pulls:
                self._pull(path, ours)
        else:
            self._reconcile(path, ours)

    def _pull(self, path: str, ours: bytes | None) -> None:
        theirs = self._get(path)
        self._put_here(path, theirs, over=ours)
        self._agree(path, theirs)
        (self._report.deleted_here if theirs is None else self._report.received).append(path)

    def _reconcile(self, path: str, ours: bytes | None) -> None:
        """In a one-way sync the receiving side merges, and the other takes the result in a later one."""
        base, theirs = self._agreed.get(path, [])[1:], self._get(path)
        if self._pulls:
            outcome = merge.reconcile(path, base, ours, theirs, joining=self._joining)
        else:
            outcome = merge.reconcile(path, base, theirs, ours)
        copy = None if outcome.other is None else merge.conflict_copy(path, outcome.other)
        if self._pulls:
            if copy and not self._files.exists(copy):
                self._put_here(copy, outcome.other, over=None)
            self._put_here(path, outcome.content, over=ours)
            self._agree(path, theirs)
        if outcome.is_conflict:
            self._report.conflicts.append(SyncConflict(path, copy))
        else:
            self._report.merged.append(path)
        if self._pushes:
            if copy and copy not in self._there:
                self._put_there(copy, outcome.other)
                if self._pulls:
                    self._agree(copy, outcome.other)
            self._put_there(path, outcome.content)
            self._agree(path, outcome.content if self._pulls else ours)

    def _get(self, path: str) -> bytes | None:
        if path not in self._there:
            return None
        content = self._peer.get(path)
        if _hash(content) != self._there[path]:
            raise Conflict(f"{path} changed on the peer during the sync.", "Sync again.")
        return content

    def _put_here(self, path: str, content: bytes | None, *, over: bytes | None) -> None:
        if content is None and path == MARKER_FILE:
            raise Conflict(f"The peer has no {MARKER_FILE}, so this vault keeps its own.")
        if self._report.dry_run:
            return
        with self._files.lock():
            if read_shared(self._files, path) != over:
                raise Conflict(f"{path} changed here during the sync.", "Sync again.")
            if content is None:
                Trash(self._files).put(path)
            else:
                receive(self._files, path, content)

    def _put_there(self, path: str, content: bytes | None) -> None:
        if self._report.dry_run or _hash(content) == self._there.get(path):
            return
        if content is None:
            self._peer.delete(path, over=self._there.pop(path))
        else:
            self._peer.put(path, content, over=self._there.get(path))
            self._there[path] = hashlib.sha256(content).hexdigest()

    def _agree(self, path: str, content: bytes | None) -> None:
        if content is None:
            self._agreed.pop(path, None)
        else:
            self._agreed[path] = [hashlib.sha256(content).hexdigest(), *merge.base_of(path, content)]


def _hash(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
