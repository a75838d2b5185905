"""Find the git repository around a folder. It reads git's files, since a prompt cannot wait for the git program."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_MOST_BYTES = 1 << 20
_REMOTE = re.compile(r'^\s*\[remote "([^"\n]*)"\][^\[]*?^\s*url\s*=\s*"?([^"\n]*)', re.MULTILINE | re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*://", re.IGNORECASE)
_LOCAL = re.compile(r"file://|[/.~\\]|[a-z]:[\\/]|[^:]*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Checkout:
    top: Path
    main: Path
    """The folder that holds git's common directory, which all worktrees share."""
    remote: str | None
    """Such as `github.com/acme/api`, or the absolute path of what it was cloned from."""
    branch: str | None
    made: str
    """When it was cloned or begun, if that can be told."""


def home() -> Path:
    return _resolved(os.path.expanduser("~"))


def find(folder: Path) -> Checkout | None:
    """Return the repository that `folder` is in. One of dotfiles, in the home folder, does not count."""
    limit = home()
    for top in (folder, *folder.parents):
        if top == limit:
            break
        if own := _git_folder(top):
            common = Path(os.path.realpath(own / (_read(own / "commondir") or ".")))
            head = _read(own / "HEAD")
            branch = head.removeprefix("ref: refs/heads/") if head.startswith("ref: refs/heads/") else None
            return Checkout(
                top, common.parent if common.name == ".git" else common, _remote(common, top), branch, _made(common)
            )
    return None


def normal_remote(url: str) -> str:
    """Reduce a repository's address to host and path, the same for SSH and HTTPS and without credentials."""
    has_scheme = _SCHEME.match(url.strip())
    address = re.split("[?#]", _SCHEME.sub("", url.strip(), count=1).rpartition("@")[2])[0]
    address = re.sub(r"^([^/:]*):\d*(?=/)", r"\1", address) if has_scheme else re.sub(":/?", "/", address, count=1)
    return address.lower().rstrip("/").removesuffix(".git").removeprefix("www.")


@lru_cache(maxsize=4)
def _resolved(folder: str) -> Path:
    return Path(folder).resolve()


def _git_folder(top: Path) -> Path | None:
    marker = top / ".git"
    if os.path.isdir(marker):
        return marker if not marker.is_symlink() and not os.path.lexists(marker / "commondir") else None
    pointer = _read(marker)
    if not pointer.startswith("gitdir:"):
        return None
    own = Path(os.path.realpath(top / pointer.removeprefix("gitdir:").strip()))
    # A stranger's archive could point at one of the owner's repositories. A real worktree is pointed back to.
    if os.path.lexists(own / "commondir"):
        return own if os.path.realpath(own / _read(own / "gitdir")) == str(marker) else None
    return own if own.name != ".git" and os.path.isdir(own) else None


def _remote(common: Path, top: Path) -> str | None:
    remotes = dict(reversed(_REMOTE.findall(_read(common / "config"))))
    url = (remotes.get("origin") or next(reversed(remotes.values()), "")).strip()
    if url and _LOCAL.match(url):
        return os.path.realpath(top / os.path.expanduser(url.removeprefix("file://"))).removesuffix(f"{os.sep}.git")
    return normal_remote(url) or None


def _made(common: Path) -> str:
    with suppress(OSError):  # Git writes this file once.
        return str((common / "description").stat().st_mtime_ns)
    return ""


def _read(file: Path) -> str:
    with suppress(OSError, ValueError):
        if file.is_file():
            with file.open(encoding="utf-8", errors="replace") as opened:
                return opened.read(_MOST_BYTES).strip()
    return ""
