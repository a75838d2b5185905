"""How a folder is known from one session or machine to the next: by its repository's remote, or by its path."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clawvault.config import openclaw_home
from clawvault.errors import VaultError
from clawvault.files import checkouts
from clawvault.files.write import Files
from clawvault.model import STATE_FOLDER
from clawvault.projects.exclusions import real

CHECKOUTS = f"{STATE_FOLDER}/local/checkouts.json"


@dataclass(frozen=True, slots=True)
class Location:
    identity: str
    """What a new project would list: a remote, or the path of a repository or plain folder."""
    candidates: tuple[str, ...]
    """What a project may list for this folder to be part of it, the most specific first."""
    is_repository: bool
    branch: str | None = None
    top: str = ""
    """The path of its repository."""
    checkout: str = ""
    """Tells this clone from any other that is made in its place."""

    @property
    def is_part(self) -> bool:
        """Whether the folder lies below the top of its repository."""
        return self.is_repository and self.candidates[0] != self.top

    @property
    def remotes(self) -> list[str]:
        """Its repository's remote, then the one that it had before."""
        return [each for each in self.candidates if not is_path(each)]


def locate(folder: str | None, vault: Path) -> Location | None:
    """Return None for a folder that can be no project: home, the vault, or an assistant's workspace."""
    if not folder or "\0" in folder:
        return None
    place = real(folder)
    checkout = checkouts.find(place)
    top, home = checkout.top if checkout else place, checkouts.home()
    # A repository that was cloned into the vault or into a workspace is still a project.
    for own in (vault, *_workspaces(top)):
        if place.is_relative_to(own) and not (checkout and top != own and top.is_relative_to(own)):
            return None
    if home.is_relative_to(top) or top == top.parent or (checkout and checkout.main == vault):
        return None
    if checkout is None:
        above = (each for each in (place, *place.parents) if not home.is_relative_to(each))
        return Location(path_name(place), tuple(map(path_name, above)), is_repository=False)
    inside = place.relative_to(top)
    paths = [path_name(checkout.main / part) for part in (inside, *inside.parents)]
    remote = _remote_name(checkout.remote)
    mark = checkout.made and f"{paths[-1]} {checkout.made}"
    former = former_names(vault).get(mark) if mark else None
    names = dict.fromkeys([*paths, *filter(None, [remote, former])])
    return Location(remote or paths[-1], tuple(names), True, checkout.branch, paths[-1], mark)


def former_names(vault: Path) -> dict[str, str]:
    """Return what each checkout on this machine was last known by, so that it keeps its project under a new remote."""
    with suppress(VaultError, AttributeError, TypeError, LookupError):
        files = Files(vault)
        stored = files.read_json(CHECKOUTS)
        return {str(key): str(name) for key, name in stored["names"].items()} if stored["seal"] == files.seal() else {}
    return {}


def path_name(folder: Path) -> str:
    """Write a path from `~`, which is the same on the owner's other machines."""
    home = checkouts.home()
    return f"~/{folder.relative_to(home).as_posix()}" if folder.is_relative_to(home) else folder.as_posix()


def is_path(name: str) -> bool:
    return bool(re.match(r"[/~]|[a-zA-Z]:[\\/]", name))


def normal_name(listed: str) -> str:
    """Put a remote or a path, as a person typed it in a project's note, into the form of `Location.identity`."""
    if is_path(listed) and "\0" not in listed:
        return path_name(real(listed))
    return checkouts.normal_remote(listed)


def _remote_name(remote: str | None) -> str | None:
    if remote is None or not os.path.isabs(remote):
        return remote
    # A clone of another checkout on this machine is whatever that one is.
    source = checkouts.find(Path(remote))
    further = source.remote if source and str(source.top) == remote else None
    return further if further and not os.path.isabs(further) else path_name(Path(further or remote))


def _workspaces(top: Path) -> list[Path]:
    state = openclaw_home()
    named = [Path(folder) for folder in [os.environ.get("OPENCLAW_WORKSPACE_DIR")] if folder]
    # OpenClaw marks the commands that its agent runs, and a workspace may be anywhere.
    by_persona = [top] if os.environ.get("OPENCLAW_SHELL") and os.path.exists(top / "SOUL.md") else []
    return [each.expanduser().resolve() for each in (state, *state.glob("workspace*"), *named, *by_persona)]
