"""Tells exactly which of a vault's files have changed, on Linux.

The kernel queues an event before the call that caused it returns. So emptying the queue is a barrier: it gives every
edit finished until now. Watchers that deliver events from a thread, as watchfiles does, cannot promise that.
"""

import ctypes
import errno
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from clawvault.errors import VaultError
from clawvault.files.scan import Scanner
from clawvault.model import IGNORE_FILE, MARKER_FILE

# From <sys/inotify.h>. The first is modify, attrib, close-write, both moves, create, delete, delete-self and move-self.
_ANY_CHANGE = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_UNMOUNTED = 0x2000
_OVERFLOW = 0x4000
_ONLY_A_REAL_FOLDER = 0x0100_0000 | 0x0200_0000
_IS_FOLDER = 0x4000_0000
_EVENT = struct.Struct("iIII")

# From <linux/magic.h>, and ZFS. On any other kind (NFS, SMB, FUSE, 9p) another machine can edit without an event.
_LOCAL_DISKS = {
    0xEF53: "ext4",
    0x58465342: "xfs",
    0x9123683E: "btrfs",
    0xF2F52010: "f2fs",
    0xCA451A4E: "bcachefs",
    0x2FC12FC1: "zfs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
}
# Past this, one scan is quicker than a look at each path.
_MOST_PATHS = 5000


class Watcher:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._queue: int | None = None
        self._folders: dict[int, str] = {}
        self._changed: set[str] | None = None
        self.problem: str | None = None
        """Why it cannot watch, if it cannot. `changes` then always gives None."""
        self._start()

    @property
    def descriptors(self) -> list[int]:
        """What `select` can wait on before calling `collect`."""
        return [] if self._queue is None else [self._queue]

    def changes(self) -> set[str] | None:
        """Every file and folder changed since the last call, or None when only a scan can tell."""
        self.collect()
        changed, self._changed = self._changed, None if self.problem else set()
        return changed

    def collect(self) -> bool:
        """Empty the kernel's queue, and say whether it told of a change to the vault's content or settings."""
        files: set[str] = set()
        folders: set[str] = set()
        for watch, mask, name in self._events():
            folder = self._folders.get(watch)
            if mask & (_OVERFLOW | _UNMOUNTED) or (folder == "" and name in ("", IGNORE_FILE)):
                self._start()
                return True
            if folder is not None and name and (not name.startswith(".") or folder + name == MARKER_FILE):
                (folders if mask & _IS_FOLDER else files).add(folder + name)
        if folders:
            self._watch_again(folders)
        if self._changed is not None:
            self._changed |= files | folders
            if len(self._changed) > _MOST_PATHS:
                self._changed = None
        return bool(files or folders)

    def close(self) -> None:
        if self._queue is not None:
            os.close(self._queue)
        self._queue, self._changed = None, None
        self._folders.clear()

    def _start(self) -> None:
        self.close()
        self.problem = "only Linux tells of each edit at once"
        if sys.platform == "linux":
            queue = _libc().inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
            if queue < 0:
                self.problem = "the limit fs.inotify.max_user_instances is reached"
            else:
                self._queue, self.problem = queue, None
                self._watch({""})

    def _events(self) -> Iterator[tuple[int, int, str]]:
        if self._queue is None:
            return
        # One read of all that is queued now, so that a busy writer cannot keep us here.
        size = ctypes.c_int()
        if sys.platform == "linux":
            import termios

            _libc().ioctl(self._queue, termios.FIONREAD, ctypes.byref(size))
        data = os.read(self._queue, size.value) if size.value else b""
        start = 0
        while start < len(data):
            watch, mask, _, length = _EVENT.unpack_from(data, start)
            start += _EVENT.size + length
            yield watch, mask, os.fsdecode(data[start - length : start].rstrip(b"\0"))

    def _watch_again(self, folders: set[str]) -> None:
        """After these came, went or moved. The caller scans them afterwards, which covers the gap."""
        prefixes = {folder + "/" for folder in folders}
        for watch, folder in list(self._folders.items()):
            if any(folder[: end + 1] in prefixes for end, letter in enumerate(folder) if letter == "/"):
                _libc().inotify_rm_watch(self._queue, watch)
                del self._folders[watch]
        self._watch(prefixes)

    def _watch(self, tops: set[str]) -> None:
        try:
            scanner = Scanner(self._root)
        except (VaultError, OSError):
            # Every scan reports the faulty ignore file. Its correction, in the top folder, starts the watch anew.
            self._add("")
            return
        pending = list(tops)
        while pending and not self.problem:
            folder = pending.pop()
            path = folder.removesuffix("/")
            if path and scanner.skips(path, path.rpartition("/")[2], True):
                continue
            # Watch, then list: a folder made in between is seen by one or the other.
            if self._add(folder):
                with suppress(OSError), os.scandir(self._root / folder) as entries:
                    pending += [f"{folder}{entry.name}/" for entry in entries if entry.is_dir(follow_symlinks=False)]

    def _add(self, folder: str) -> bool:
        place = bytes(self._root / folder)
        watch = _libc().inotify_add_watch(self._queue, place, _ANY_CHANGE | _ONLY_A_REAL_FOLDER)
        if watch < 0 and ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
            self.problem = "the limit fs.inotify.max_user_watches is reached"
        elif watch < 0 and folder:
            return False  # Gone or unreadable. Its parent tells when that changes.
        elif watch < 0:
            self.problem = "the vault's folder could not be read"
        elif not _is_on_local_disk(place):
            self.problem = "the vault is on a network or unknown file system"
        else:
            self._folders[watch] = folder
            return True
        self.close()
        return False


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _is_on_local_disk(place: bytes) -> bool:
    status = (ctypes.c_ulong * 32)()  # Room for a `struct statfs`, which starts with the kind of file system.
    has_just_gone = _libc().statfs(place, status) != 0 and ctypes.get_errno() == errno.ENOENT
    return has_just_gone or status[0] in _LOCAL_DISKS
