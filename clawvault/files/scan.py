"""Listing the files of a vault that are its content."""

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from clawvault.errors import InvalidInput
from clawvault.model import IGNORE_FILE

_DEPENDENCY_FOLDERS = frozenset({"__pycache__", "bower_components", "node_modules", "site-packages", "venv"})


def is_document(path: str) -> bool:
    """Whether the index reads the file. Any other file is an attachment, known only by name."""
    return path[-3:].lower() == ".md" or (path.startswith("ledger/raw/") and path.endswith(".jsonl"))


class Scanner:
    """Skips hidden and dependency folders, symbolic links and what the ignore file names."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._is_ignored = _ignore_rules(root / IGNORE_FILE)

    def files(self, under: str = "") -> Iterator[tuple[str, os.stat_result]]:
        """Each file's vault path and status: of the whole vault, of one folder, or of one file."""
        if not under:
            yield from self._walk("")
            return
        parts = under.split("/")
        try:
            for depth, name in enumerate(parts, start=1):
                path = "/".join(parts[:depth])
                status = os.lstat(f"{self._root}/{path}")
                is_folder = stat.S_ISDIR(status.st_mode)
                if self.skips(path, name, is_folder) or (depth < len(parts) and not is_folder):
                    return
        except OSError:
            return
        if is_folder:
            yield from self._walk(under + "/")
        elif stat.S_ISREG(status.st_mode):
            yield under, status

    def skips(self, path: str, name: str, is_folder: bool) -> bool:
        if name.startswith(".") or (is_folder and name in _DEPENDENCY_FOLDERS):
            return True
        # A name that is not valid Unicode could be neither stored nor printed.
        if not name.isascii() and name.encode(errors="replace").decode() != name:
            return True
        return self._is_ignored is not None and self._is_ignored(path + "/" if is_folder else path)

    def _walk(self, start: str) -> Iterator[tuple[str, os.stat_result]]:
        folders = [start]
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(f"{self._root}/{folder}") as listing:
                    entries = list(listing)
            except OSError:
                continue
            for entry in entries:
                path = folder + entry.name
                try:
                    if entry.is_file(follow_symlinks=False):
                        if not self.skips(path, entry.name, False):
                            yield path, entry.stat(follow_symlinks=False)
                    elif entry.is_dir(follow_symlinks=False) and not self.skips(path, entry.name, True):
                        folders.append(path + "/")
                except OSError:
                    continue  # Gone since it was listed.


def _ignore_rules(file: Path) -> Callable[[str], bool] | None:
    if not file.is_file():
        return None
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(file.read_text(encoding="utf-8-sig").splitlines()).match_file
    except ValueError as error:
        raise InvalidInput(f"{IGNORE_FILE} cannot be used: {error}.", "Write it like a .gitignore.") from None
