"""When each hook last fired and what last went wrong. A hook hides its failures from its host, so they show here."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from clawvault.clock import system_time, timestamp
from clawvault.errors import VaultError
from clawvault.files.write import Files
from clawvault.health.finding import Finding
from clawvault.model import STATE_FOLDER
from clawvault.store import Store

FOLDER = f"{STATE_FOLDER}/local/hooks"
_LOG = f"{FOLDER}/errors.log"
_LOG_BYTES = 256 * 1024
_VERSION = 1


@dataclass(frozen=True)
class Firing:
    """The last time that a hook ran, and its last error, which may be older."""

    host: str
    event: str
    fired: str
    seconds: float
    error: str | None = None
    failed: str | None = None

    @property
    def is_failing(self) -> bool:
        return self.failed == self.fired


def record(files: Files, host: str, event: str, seconds: float, error: str | None) -> None:
    """Takes no lock, since waiting for the lock may be what went wrong."""
    now, path = timestamp(system_time()), f"{FOLDER}/{host}.{event.replace(':', '-')}.json"
    with suppress(OSError, VaultError):
        files.private_folder("local")
        files.place(FOLDER).mkdir(exist_ok=True)
        last = _read(files, path)
        failure = (error, now) if error else (last.error, last.failed) if last else (None, None)
        firing = Firing(host, event, now, round(seconds, 3), *failure)
        files.place(path).write_text(json.dumps({"version": _VERSION, **vars(firing)}), encoding="utf-8")
        if error:
            log = files.place(_LOG)
            is_full = log.exists() and log.stat().st_size > _LOG_BYTES
            with log.open("w" if is_full else "a", encoding="utf-8", errors="replace") as file:
                file.write(f"{now} {host} {event}: {error}\n")


def firings(files: Files) -> list[Firing]:
    names = sorted(file.name for file in files.place(FOLDER).glob("*.json"))
    return [firing for name in names if (firing := _read(files, f"{FOLDER}/{name}"))]


def findings(store: Store) -> list[Finding]:
    def local(stamp: str | None) -> str:
        return f"{store.clock.local(datetime.fromisoformat(stamp or '')):%Y-%m-%d %H:%M:%S}"

    fired = firings(store.files)
    found = [Finding("hooks", "info", f"{each.host} {each.event} last fired {local(each.fired)}.") for each in fired]
    failed = sorted((each for each in fired if each.failed), key=lambda each: each.failed or "")
    for each in failed:
        message = f"{each.host} {each.event} failed {local(each.failed)}: {each.error}"
        if each.is_failing:
            found.append(Finding("hooks", "warning", message, "Check the setup with `vault hooks status`.", _LOG))
        elif each is failed[-1]:
            found.append(Finding("hooks", "info", f"{message} It has worked since.", path=_LOG))
    return found


def _read(files: Files, path: str) -> Firing | None:
    with suppress(VaultError, AttributeError, KeyError, TypeError, ValueError):
        values = files.read_json(path)
        if values.pop("version") == _VERSION:
            firing = Firing(**values)
            for stamp in (firing.fired, firing.failed or firing.fired):
                datetime.fromisoformat(stamp)
            return firing
    return None
