"""What the hooks keep about an open conversation from one event to the next. It holds none of a note's text."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field

from clawvault.errors import VaultError
from clawvault.files.atomic import explained
from clawvault.files.write import Files
from clawvault.health.hooks import FOLDER
from clawvault.model import STATE_FOLDER
from clawvault.session.marks import Mark

_FOLDER = f"{FOLDER}/conversations"
_VERSION = 1


@dataclass
class Conversation:
    host: str
    key: str
    """The host's name for it, which is also the name of its session in the vault."""
    agent: str | None = None
    transcript: str | None = None
    """The file, or for OpenClaw the session's id."""
    pid: int | None = None
    """The host's process, until that has said it is ending."""
    pid_started: float = 0
    opened: str = ""
    is_open: bool = False
    """Until its transcript has been observed for the last time."""
    given: list[str] = field(default_factory=list)
    """The keys of what its prompts were given, oldest first."""
    run: str | None = None
    given_before_run: int = 0
    """How many of `given` came before `run`, the host's id for the latest prompt."""

    @property
    def is_running(self) -> bool:
        return self.pid is not None and Mark("", self.key, self.opened, host=(self.pid, self.pid_started)).is_alive

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii((self.host, self.agent, self.key)).encode()).hexdigest()[:20]


def find(files: Files, like: Conversation) -> Conversation | None:
    return _read(files, f"{like.digest}.json")


def every(files: Files) -> list[Conversation]:
    found = (_read(files, file.name) for file in files.place(_FOLDER).glob("*.json"))
    return sorted(filter(None, found), key=lambda conversation: conversation.opened)


def save(files: Files, conversation: Conversation) -> None:
    # Neither locked nor synced: a prompt must not wait for another writer, and a loss only repeats a passage.
    files.private_folder("local")
    place = files.place(f"{_FOLDER}/{conversation.digest}.json")
    with explained(f"write {place}"):
        place.parent.mkdir(parents=True, exist_ok=True)
        temporary = place.with_suffix(f".{os.urandom(4).hex()}.tmp")
        record = {"version": _VERSION, "seal": _seal(files), **vars(conversation)}
        temporary.write_text(json.dumps(record), encoding="utf-8")
        temporary.replace(place)


def remove(files: Files, conversation: Conversation) -> None:
    files.place(f"{_FOLDER}/{conversation.digest}.json").unlink(missing_ok=True)


def _read(files: Files, name: str) -> Conversation | None:
    with suppress(OSError, VaultError, AttributeError, KeyError, TypeError):
        values = files.read_json(f"{_FOLDER}/{name}")
        if (values.pop("version"), values.pop("seal")) == (_VERSION, _seal(files)):
            return Conversation(**values)
    return None


def _seal(files: Files) -> int:
    """What no copy of the vault has. A record names a file to read, so one that came with the vault must not count."""
    status = os.stat(f"{files.root}/{STATE_FOLDER}/local/.gitignore")
    return status.st_ctime_ns ^ status.st_ino
