"""Which of a vault's symbolic links are followed.

A link may have come with a stranger's vault, and nothing on the disk says who made it. So one that leads out of the
vault's own notes is followed only once the user has said so, and only for as long as it leads to the same place.
"""

import json
import os
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from clawvault.config import joined, parse_settings, user_config_file
from clawvault.errors import InvalidInput, Unavailable
from clawvault.files.atomic import write_outside
from clawvault.model import TYPE_OF_FOLDER

# What a file is depends on its being under one of these names.
OWN_NAMES = (*TYPE_OF_FOLDER, "daily", "inbox", "ledger", "templates", "workspace", "MEMORY.md")
# Until then, another change could land in the same tick of the disk's clock.
_SETTLED_SECONDS = 2.0


def followed(root: Path) -> dict[str, Path]:
    """The real place of each link that is followed, by the link's vault path."""
    found = {}
    for name in _own_links(root):
        target = target_of(root, name)
        parts = target.relative_to(root).parts if target.is_relative_to(root) else ()
        if parts and parts[0] not in OWN_NAMES and not any(part.startswith(".") for part in parts):
            found[name] = target
    for path, allowed in _allowed().get(str(root), {}).items():
        if (target := target_of(root, path)) == Path(allowed):
            found[path] = target
    return found


def target_of(root: Path, path: str) -> Path:
    return Path(os.path.realpath(root / path))


def is_link(root: Path, path: str) -> bool:
    """Whether the last name of `path` is a symbolic link, or a junction of Windows."""
    try:
        os.readlink(f"{root}/{path}")
    except (OSError, ValueError):
        return False
    return True


def holds(link: str, path: str) -> bool:
    return f"{path}/".startswith(f"{link}/")


def follow(root: Path, path: str) -> Path:
    """Record the user's consent, and give the place that the link leads to."""
    if not is_link(root, path):
        raise InvalidInput(f"{path} is not a symbolic link in the vault.", "`vault doctor` names those that are.")
    target = target_of(root, path)
    if not target.exists():
        raise InvalidInput(f"{path} leads to {target}, which does not exist.", "Correct the link.")
    if root.is_relative_to(target):
        raise InvalidInput(f"{path} leads to {target}, which holds the vault itself.", "Link a folder beside it.")
    allowed = _allowed()
    allowed.setdefault(str(root), {})[path] = str(target)
    _save(allowed)
    return target


def unfollow(root: Path, path: str) -> None:
    allowed = _allowed()
    if allowed.get(str(root), {}).pop(path, None) is None:
        raise InvalidInput(f"{path} is no link that you chose to follow.", "`vault follow` lists them.")
    _save(allowed)


def refusal(root: Path, link: str) -> InvalidInput:
    """Why nothing behind a link can be used, and the fix."""
    target = target_of(root, link)
    if not target.exists():
        return InvalidInput(f"{link} is a link to {target}, which is missing.", "Mount its disk, or correct the link.")
    return InvalidInput(
        f"{link} is a link to {target}, and is not followed, so nothing there is found or written.",
        f'If the link is yours, run: vault follow "{link}"',
    )


def closed(root: Path) -> list[str]:
    """The links that keep a part of the memory itself out of reach."""
    opened = followed(root)
    outside = (name for name in _own_links(root) if not target_of(root, name).is_relative_to(root))
    return sorted({*(name for name in outside if name not in opened), *missing(opened)})


def missing(opened: dict[str, Path]) -> list[str]:
    return [link for link, target in opened.items() if not target.exists()]


def refuse_missing(root: Path) -> None:
    """Before a sync, which would take the notes on a disk that is not mounted for deleted."""
    for link in missing(followed(root)):
        error = refusal(root, link)
        raise Unavailable(error.message, error.hint)


def _own_links(root: Path) -> list[str]:
    """A link comes or goes only with a change to its folder, and one look at that is quicker than one at each name."""
    with suppress(OSError):
        status = os.stat(root)
        if time.time() - max(status.st_mtime, status.st_ctime) > _SETTLED_SECONDS:
            return _settled_links(root, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns))
    return _find_own_links(root)


@lru_cache(maxsize=16)
def _settled_links(root: Path, _version: object) -> list[str]:
    return _find_own_links(root)


def _find_own_links(root: Path) -> list[str]:
    return [name for name in OWN_NAMES if is_link(root, name)]


def _file() -> Path:
    return joined(os.path.dirname(user_config_file()), "followed-links.json")


def _allowed() -> dict[str, dict[str, str]]:
    """By vault, then by link: where it led when the user chose to follow it."""
    file = _file()
    try:
        return parse_settings(file.read_bytes(), file) if os.access(file, os.F_OK) else {}
    except OSError:
        return {}


def _save(allowed: dict[str, dict[str, str]]) -> None:
    write_outside(
        _file(), json.dumps({root: links for root, links in allowed.items() if links}, indent=2) + "\n", 0o600
    )
