"""How a command reaches its vault's resident process, and starts one if there is none.

This loads on every prompt, so it imports only what costs next to nothing: `socket` alone takes 4 ms, and `typing` more.

A frame is one byte for its kind, four for its length, and fields that each start with their own length. The resident
process speaks first, and only when it is free. So a caller that tires of waiting has sent nothing, and can do the
work itself without its being done twice. HELLO and STOP must never change: by them, versions replace each other.
"""

import _socket
import os
import stat
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HELLO = b"H"  # The version, and the vault's root.
STOP = b"Q"  # Answered by the end of the connection, when the process ends.
STATUS = b"S"  # Answered in kind, with JSON.
RUN = b"R"  # The fields of a `daemon.caller.Caller`.
STDERR = b"E"  # Sent as it is written, so that progress shows.
DONE = b"D"  # The exit code, and standard output.
DECLINED = b"N"  # Nothing was done; the caller runs the command itself.

# Set for whatever a hook starts. A hook that finds it set does nothing, so hooks cannot set each other off.
NESTED_VARIABLE = "CLAWVAULT_IN_HOOK"
RESIDENT_MODULE = "clawvault.cli.resident"
_LARGEST_FRAME = 1 << 30
# 104 bytes on macOS and the BSDs, with the closing NUL.
_LONGEST_ADDRESS = 103
# OpenClaw gives a prompt hook 15 s and a shutdown hook 5 s. The shim in hooks/ waits a little longer than these.
_HOOK_SECONDS = {
    "before_prompt_build": 8,
    "UserPromptSubmit": 8,
    "BeforeAgent": 8,
    "gateway:shutdown": 4,
    "upkeep": 900,
}
_OTHER_HOOK_SECONDS = 20


class Channel:
    """One connection. Every fault in it is an OSError."""

    def __init__(self, connection: _socket.socket) -> None:
        self._connection = connection

    def send(self, kind: bytes, *fields: bytes, seconds: float | None = None) -> None:
        body = b"".join(len(field).to_bytes(4) + field for field in fields)
        self._connection.settimeout(seconds)
        self._connection.sendall(kind + len(body).to_bytes(4) + body)

    def receive(self, seconds: float | None = None) -> tuple[bytes, list[bytes]]:
        self._connection.settimeout(seconds)
        head = self._read(5)
        body = self._read(int.from_bytes(head[1:]))
        fields, start = [], 0
        while start < len(body):
            end = start + 4 + int.from_bytes(body[start : start + 4])
            fields.append(body[start + 4 : end])
            start = end
        return head[:1], fields

    def close(self) -> None:
        self._connection.close()

    def _read(self, size: int) -> bytes:
        if size > _LARGEST_FRAME:
            raise ConnectionAbortedError("The frame is too large.")
        parts = []
        while size:
            parts.append(self._connection.recv(min(size, 1 << 18)))
            if not parts[-1]:
                raise ConnectionResetError("The other side has gone.")
            size -= len(parts[-1])
        return b"".join(parts)


class Unreachable(OSError):
    """No resident process can be used here. The text says why."""


# Holds the caller's parent while the resident process runs a command for it.
forwarded_parent: list[int] = []


def caller_parent() -> int:
    """The process that ran `vault`, whichever process is doing the work."""
    return forwarded_parent[-1] if forwarded_parent else os.getppid()


left_for_later: "list[Callable[[], None]]" = []


def after_reply(job: "Callable[[], None]") -> None:
    """For bookkeeping that may fail unheard. The resident process does it before its next call; any other, at once."""
    if forwarded_parent:
        left_for_later.append(job)
    else:
        job()


def hook_seconds(event: str) -> float:
    """How long a hook may take, and so how long its caller waits."""
    return _HOOK_SECONDS.get(event, _OTHER_HOOK_SECONDS)


def is_turned_off() -> bool:
    return os.environ.get("CLAWVAULT_NO_DAEMON", "").lower() not in ("", "0", "false", "no")


if sys.platform == "win32":

    def address_of(root: str) -> str:
        raise Unreachable("Windows has no resident process")

    def connect(address: str) -> Channel | None:
        return None

    def start(root: str, address: str) -> Channel | None:
        return None

else:

    def address_of(root: str) -> str:
        """The vault's socket, in a folder that only this user can enter."""
        # Not TMPDIR or XDG_RUNTIME_DIR: a shell, a hook and cron differ in those, and would each get a process.
        folder = os.path.abspath(os.environ.get("CLAWVAULT_RUNTIME_DIR") or f"/tmp/clawvault-{os.geteuid()}")
        vault = os.stat(root)
        address = f"{folder}/{vault.st_dev:x}-{vault.st_ino:x}.sock"
        if len(os.fsencode(address)) > _LONGEST_ADDRESS:
            raise Unreachable(f"{folder} is too long a path for a socket; set CLAWVAULT_RUNTIME_DIR to a shorter one")
        if not os.path.lexists(folder):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.lstat(folder)
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
            raise Unreachable(f"{folder} is not a folder of yours alone; set CLAWVAULT_RUNTIME_DIR to one of mode 700")
        return address

    def connect(address: str) -> Channel | None:
        """None when no process listens there."""
        connection = _socket.socket(_socket.AF_UNIX)
        try:
            connection.settimeout(1)
            connection.connect(address)
        except (FileNotFoundError, ConnectionRefusedError):
            connection.close()
            return None
        return Channel(connection)

    def start(root: str, address: str) -> Channel | None:
        """Connect, starting the process unless another caller has just done so.

        The caller itself opens the socket and hands it over. So later callers queue on it while the process loads,
        and however many come at once, one process starts.
        """
        import fcntl

        folder = os.open(os.path.dirname(address), os.O_RDONLY)
        try:
            for _ in range(400):
                try:
                    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    time.sleep(0.005)
                else:
                    return connect(address) or _spawn(root, address)
            return None
        finally:
            os.close(folder)

    def _spawn(root: str, address: str) -> Channel | None:
        import subprocess

        if os.path.lexists(address):
            os.unlink(address)  # Left by a process that was killed.
        listener = _socket.socket(_socket.AF_UNIX)
        try:
            listener.bind(address)
            listener.listen(128)
            channel = connect(address)
            # It holds none of the caller's pipes or folders, and -P keeps it from importing code that lies around.
            subprocess.Popen(
                [sys.executable, "-P", "-m", RESIDENT_MODULE, root],
                stdin=listener.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                start_new_session=True,
            )
        finally:
            listener.close()
        return channel
