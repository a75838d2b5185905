"""Keeping every path inside the vault."""

import itertools
import os
import sys
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from clawvault.errors import InvalidInput

# On Windows a colon names a drive, or a hidden stream of another file.
_NEVER_IN_A_PATH = frozenset("\0:" if sys.platform == "win32" else "\0")


def inside(root: Path, path: str) -> Path:
    """The real place of a vault path. Refuses one that leaves the vault, by `..` or through a link."""
    parts = path.replace("\\", "/").split("/")
    if path and _NEVER_IN_A_PATH.isdisjoint(path) and ".." not in parts and not PureWindowsPath(path).root:
        place = Path(os.path.realpath(root / path))
        if place != root and place.is_relative_to(root) and not _in_git_folder(place.relative_to(root)):
            return place
    raise InvalidInput(f"{path!r} is not a path inside the vault.", "Give one such as decisions/use-postgres.")


def relative(root: Path, typed: str | os.PathLike[str]) -> str:
    """The vault path for what a user typed: one from the vault's root, or an absolute one inside it."""
    given = Path(typed)
    if given.is_absolute() and given.resolve().is_relative_to(root):
        given = given.resolve().relative_to(root)
    inside(root, given.as_posix())
    return given.as_posix()


def numbered(path: str) -> Iterator[str]:
    """`a.md`, `a-2.md`, `a-3.md` and so on without end."""
    yield path
    stem, suffix = os.path.splitext(path)
    yield from (f"{stem}-{number}{suffix}" for number in itertools.count(2))


def _in_git_folder(path: Path) -> bool:
    # Files there are programs and settings to git.
    return any(part.lower() == ".git" for part in path.parts)
