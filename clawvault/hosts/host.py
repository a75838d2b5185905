"""The record of a program that runs agents, and one call of its hooks."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from clawvault.errors import InvalidInput, VaultError
from clawvault.hosts import NAMES
from clawvault.hosts.installation import Installer
from clawvault.session.hosted import HostedSessions
from clawvault.session.records import SessionRecord
from clawvault.store import Store
from clawvault.transcripts.reading import as_text
from clawvault.transcripts.sessions import HostSession
from clawvault.vault import Vault

Reply = dict[str, Any] | None


def transcript_file(session: SessionRecord) -> Path | None:
    file = Path(session.transcript).expanduser() if session.transcript else None
    return None if file is None or os.path.isdir(file) else file


@dataclass(frozen=True)
class Host:
    name: str
    events: Mapping[str, Callable[["Call"], str | Reply]]
    """A handler for each event. It returns text for the model, a whole reply, or None."""
    reply: Callable[[str, str], Reply]
    """Puts text for the model into the form that the host reads after the named event."""
    installer: Installer
    program: str
    home: Callable[[], Path] | None = None
    """A coding agent's folder of settings. Either this or its `program` shows that it is on the machine."""
    transcript: Callable[[SessionRecord], Path | HostSession | None] = transcript_file

    @property
    def is_coding_agent(self) -> bool:
        return self.home is not None


def load(name: str) -> Host:
    if name not in NAMES:
        raise InvalidInput(f"There is no host {name!r}.", f"Use one of {', '.join(NAMES)}.")
    host: Host = import_module(f"clawvault.hosts.{name.replace('-', '_')}").HOST
    return host


def _transcript(session: SessionRecord) -> Path | HostSession | None:
    return load(session.host or "").transcript(session)


@dataclass
class Call:
    payload: dict[str, Any]
    open_as: Callable[[str | None], Vault]
    """Gives the vault as an agent sees it, or with None as the default agent does."""
    host: str = ""
    errors: list[str] = field(default_factory=list)
    prompt: str = ""
    briefed: str = ""
    """A briefing that was composed along with another answer."""
    told: str | None = None
    """The text for the model, or None after an event that gives it none."""
    silent_because: str = ""
    """Why the model is told nothing, if it is."""

    @property
    def folder(self) -> str | None:
        """The event's working folder. An assistant's events have none."""
        return next(iter(self.folders), None)

    @property
    def folders(self) -> list[str]:
        """An editor may have several open."""
        roots = self.payload.get("workspace_roots")
        return [*filter(None, [self.text("cwd"), *map(as_text, roots if isinstance(roots, list) else ())])]

    @cached_property
    def sessions(self) -> HostedSessions:
        return HostedSessions(self.host, self.store, self.step, self.errors, _transcript)

    @property
    def store(self) -> Store:
        return self.open_as(None)._store

    def text(self, name: str) -> str:
        value = self.payload.get(name)
        return value if isinstance(value, str) else ""

    @contextmanager
    def step(self) -> Iterator[None]:
        """A step whose failure must not cost the later ones, as a damaged transcript must not cost the briefing."""
        try:
            yield
        except VaultError as error:
            self.errors.append(str(error))
        except Exception as error:
            self.errors.append(f"{type(error).__name__}: {error}")
