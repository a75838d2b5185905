"""Hands the commands that run on every prompt to the resident process. Like `wire`, it imports next to nothing."""

import io
import os
import sys
import time

# Spelled so, it does not pass through the package's lazy exports, which load `importlib`.
import clawvault.wire as wire
from clawvault import __version__

# Each can safely run twice, as it does when the resident process dies before it answers.
_FORWARDED = ("context", "search", "vsearch", "recall", "inject", "wake", "remember")
# These need no vault, or are slow enough to hold up other callers.
_LOCAL_FLAGS = ("--help", "-h", "--enable-llm", "--deep")
_MARKER_FILE = ".clawvault.json"
_SECONDS_TO_BE_FREE = 2.0
_MOST_INPUT_BYTES = 16 << 20


def forward(arguments: list[str]) -> int | None:
    """The command's exit code, or None if it is still to be run, in this process."""
    if sys.platform == "win32" or wire.is_turned_off() or not (sys.stdin and sys.stdout and sys.stderr):
        return None
    words = arguments[2:] if arguments[:1] in (["-v"], ["--vault"]) else arguments
    is_hook = words[:2] == ["hooks", "run"]
    if not (is_hook or (words and words[0] in _FORWARDED)) or any(map(_needs_this_process, words)):
        return None
    deadline = None
    if is_hook:
        # `upkeep` can take minutes.
        if "upkeep" in words or os.environ.get(wire.NESTED_VARIABLE) or os.isatty(0):
            return None
        deadline = time.monotonic() + min(map(wire.hook_seconds, words))
    channel = None
    try:
        root = _guess_vault(arguments)
        if root is None:
            return None
        address = wire.address_of(root)
        # Read first, so that a slow writer holds up no one else.
        given = _take_input(deadline) if is_hook or "--stdin" in words else None
        if given is not None and len(given) > _MOST_INPUT_BYTES:
            return None
        request = _describe_call(arguments, given)
        channel = _reach(root, address)
        return None if channel is None else _ask(channel, request, deadline)
    except OSError:
        # A hook never holds up its host. What the resident process has begun, it finishes without us.
        return 0 if deadline is not None and time.monotonic() >= deadline else None
    finally:
        if channel is not None:
            channel.close()


def _needs_this_process(word: str) -> bool:
    # A path such as /dev/stdin or /dev/fd/63 means something else in another process.
    return word in _LOCAL_FLAGS or word.removeprefix("--file=").startswith(("/dev/", "/proc/"))


def _guess_vault(arguments: list[str]) -> str | None:
    """As `config.find_vault` would, which takes 20 ms to import. The resident process declines a wrong guess."""
    named = os.environ.get("CLAWVAULT_PATH")
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before in ("-v", "--vault"):
            named = word
        elif word.startswith("--vault="):
            named = word.removeprefix("--vault=")
    folder = os.path.realpath(os.path.expanduser(named)) if named else os.getcwd()
    while not os.path.isfile(os.path.join(folder, _MARKER_FILE)):
        if named or folder == os.path.dirname(folder):
            return None if named else _default_vault()
        folder = os.path.dirname(folder)
    return folder


def _default_vault() -> str | None:
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    with open(f"{os.environ.get('CLAWVAULT_CONFIG_DIR') or f'{settings}/clawvault'}/default-vault", "rb") as file:
        folder = os.fsdecode(file.read().strip())
    return folder if os.path.isfile(os.path.join(folder, _MARKER_FILE)) else None


def _take_input(deadline: float | None) -> bytes:
    """Standard input, which stays readable in case the command runs here after all."""
    from select import select

    given = bytearray()
    while len(given) <= _MOST_INPUT_BYTES:
        if not select([sys.stdin], [], [], _seconds_until(deadline))[0]:
            raise TimeoutError
        if not (more := os.read(sys.stdin.fileno(), 1 << 16)):
            break
        given += more
    sys.stdin = io.TextIOWrapper(io.BytesIO(given), encoding="utf-8")
    return bytes(given)


def _seconds_until(deadline: float | None) -> float | None:
    return None if deadline is None else max(deadline - time.monotonic(), 0.001)


def _describe_call(arguments: list[str], given: bytes | None) -> list[bytes]:
    environment = dict(os.environ)
    terminals = [number for number in (0, 1, 2) if os.isatty(number)]
    if terminals:
        environment.setdefault("COLUMNS", str(os.get_terminal_size(terminals[0]).columns or 80))
    umask = os.umask(0o077)
    os.umask(umask)
    return [
        os.fsencode("\0".join(arguments)),
        os.fsencode("\0".join(f"{name}={value}" for name, value in environment.items())),
        os.getcwdb(),
        bytes(terminals),
        b"%d %d %d" % (umask, os.getppid(), given is not None),
        given or b"",
    ]


def _reach(root: str, address: str) -> wire.Channel | None:
    """A connection to a process of this version that is free for a call."""
    started = False
    for _ in range(3):
        channel = wire.connect(address)
        if channel is None and not started:
            channel, started = wire.start(root, address), True
        if channel is None:
            break
        try:
            if channel.receive(_SECONDS_TO_BE_FREE) == (wire.HELLO, [__version__.encode(), os.fsencode(root)]):
                return channel
            channel.send(wire.STOP)
            channel.receive(_SECONDS_TO_BE_FREE)
        except ConnectionError:
            pass  # It has ended, so another can start.
        except TimeoutError:
            channel.close()
            break
        channel.close()
    return None


def _ask(channel: wire.Channel, request: list[bytes], deadline: float | None) -> int | None:
    channel.send(wire.RUN, *request, seconds=_SECONDS_TO_BE_FREE)
    while True:
        kind, fields = channel.receive(_seconds_until(deadline))
        if kind == wire.STDERR:
            _write(2, fields[0])
        elif kind == wire.DONE:
            return int(fields[0]) if _write(1, fields[1]) or deadline else 1
        else:
            return None


def _write(descriptor: int, data: bytes) -> bool:
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        return False
    return True
