"""A mark for each open session. One that nobody closed, and whose host is gone, is a session that died."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass

from clawvault.errors import InvalidInput
from clawvault.files.write import Files
from clawvault.model import STATE_FOLDER
from clawvault.session import checkpoints
from clawvault.session.checkpoints import Checkpoint

_FOLDER = f"{STATE_FOLDER}/local/sessions"
_VERSION = 1
# A process's start time is computed from the boot time, which moves when the clock is set.
_START_TIME_SLACK = 30


@dataclass(frozen=True)
class Mark:
    agent: str
    session: str | None
    opened: str
    checkpoint: Checkpoint | None = None
    host: tuple[int, float] | None = None
    """The id and start time of the process that the session lives in, if it was given."""

    @property
    def is_alive(self) -> bool:
        running = host_process(self.host[0]) if self.host else None
        return bool(running and self.host and abs(running[1] - self.host[1]) < _START_TIME_SLACK)

    @property
    def last_seen(self) -> str:
        return max(self.opened, self.checkpoint.timestamp if self.checkpoint else "")


def session_key(given: str | None) -> str | None:
    return given or os.environ.get("OPENCLAW_SESSION_KEY") or None


def host_process(pid: int | None) -> tuple[int, float] | None:
    if pid is None or pid <= 0:
        return None
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return pid, process.create_time()
    return None


def of_agent(files: Files, agent: str) -> list[Mark]:
    """Most recently seen first."""
    found = []
    for file in files.place(_FOLDER).glob(f"{_digest(agent)}-*.json"):
        with suppress(InvalidInput, KeyError, TypeError, ValueError):
            record = files.read_json(f"{_FOLDER}/{file.name}")
            host = (int(record["host"][0]), float(record["host"][1])) if record["host"] else None
            checkpoint = checkpoints.from_dict(record["checkpoint"])
            found.append(Mark(agent, record["session"], str(record["opened"]), checkpoint, host))
    return sorted(found, key=lambda mark: mark.last_seen, reverse=True)


def own(files: Files, agent: str, session: str | None) -> Mark | None:
    """A call that names no session comes from inside the one that a host has open, if there is one."""
    mine = of_agent(files, agent)
    named = next((mark for mark in mine if mark.session == session), None)
    return named if session else next((mark for mark in mine if mark.is_alive), named)


def dead(files: Files, agent: str) -> list[Mark]:
    return [mark for mark in of_agent(files, agent) if not mark.is_alive]


def save(files: Files, mark: Mark) -> None:
    files.private_folder("local")
    record = {
        "version": _VERSION,
        "agent": mark.agent,
        "session": mark.session,
        "opened": mark.opened,
        "host": mark.host,
        "checkpoint": mark.checkpoint.to_dict() if mark.checkpoint else None,
    }
    files.write_json(_path(mark), record)


def remove(files: Files, mark: Mark) -> None:
    files.delete(_path(mark))


def _path(mark: Mark) -> str:
    return f"{_FOLDER}/{_digest(mark.agent)}-{_digest(mark.session or '')}.json"


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
