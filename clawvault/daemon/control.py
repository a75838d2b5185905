"""Asking after a vault's resident process, and stopping it. Neither starts one."""

import json
import time
from contextlib import closing, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

import psutil

from clawvault import wire

_SECONDS_TO_ANSWER = 3.0


@dataclass(frozen=True)
class Resident:
    state: Literal["running", "busy", "stopped", "off"]
    """`busy` is a process that does not answer in time, and `off` means that none can start."""
    reason: str | None = None
    """Why it is off."""
    pid: int | None = None
    version: str | None = None
    memory_bytes: int | None = None
    uptime_seconds: int | None = None
    idle_seconds: int | None = None
    calls: int | None = None
    working: bool = False
    """Whether it is still taking in edits or embedding."""
    scans_because: str | None = None
    """Why each call must scan the vault, when the files cannot be watched."""
    problem: str | None = None


def status(root: Path) -> Resident:
    try:
        channel = wire.connect(wire.address_of(str(root)))
        if channel is not None:
            with closing(channel):
                channel.receive(_SECONDS_TO_ANSWER)
                channel.send(wire.STATUS)
                told = json.loads(channel.receive(_SECONDS_TO_ANSWER)[1][0])
            # Another version may tell more, or less.
            known = {field.name: told[field.name] for field in fields(Resident) if field.name in told}
            return Resident("running", memory_bytes=_memory_of(told["pid"]), **known)
    except wire.Unreachable as reason:
        return Resident("off", str(reason))
    except (TimeoutError, BlockingIOError):
        pid = next((process.pid for process in processes(root)), None)
        return Resident("busy", pid=pid, memory_bytes=_memory_of(pid) if pid else None)
    except ConnectionError:
        pass  # It has just ended.
    return Resident("off", "CLAWVAULT_NO_DAEMON is set") if wire.is_turned_off() else Resident("stopped")


def stop(root: Path) -> bool:
    """Returns once the process is gone, and says whether there was one."""
    found = processes(root)
    channel = None
    with suppress(OSError):
        channel = wire.connect(wire.address_of(str(root)))
        if channel is not None:
            with closing(channel):
                channel.receive(_SECONDS_TO_ANSWER)
                channel.send(wire.STOP)
                channel.receive(_SECONDS_TO_ANSWER)
    # What is left is stuck, or has lost its socket. Killing loses nothing: writes are atomic, and its caller retries.
    for process in found:
        with suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + _SECONDS_TO_ANSWER
    while any(map(_is_alive, found)) and time.monotonic() < deadline:
        time.sleep(0.01)
    return channel is not None or bool(found)


def processes(root: Path) -> list[psutil.Process]:
    """This user's resident processes for the vault, found by their exact command line."""
    wanted = ["-m", wire.RESIDENT_MODULE, str(root)]
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cmdline()[-3:] == wanted and process.username() == psutil.Process().username():
                found.append(process)
    return found


def _is_alive(process: psutil.Process) -> bool:
    # In a container, nothing may ever collect an ended process.
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _memory_of(pid: int) -> int | None:
    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return None
