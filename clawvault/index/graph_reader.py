"""The process in which Cypher runs, since the engine can be stopped only by ending it.

It is started as a script, with the engine's path and the memory limit, and imports nothing of ours. Each line of
standard input is a request in JSON. Each answer is a line holding `ok` or `error` and a size, then that many bytes.
"""

import faulthandler
import json
import os
import re
import signal
import sys
import time
from contextlib import suppress

import apsw

_STEPS_BETWEEN_CHECKS = 50_000
_SECONDS_BEFORE_CHECKS = 0.1


class _Reader:
    def __init__(self, extension: str, memory: int) -> None:
        self._extension = extension
        self._memory = memory
        self._parent = os.getppid()
        self._started = 0.0
        self._version: list[str] | None = None
        self._connection: apsw.Connection | None = None

    def answer(self, file: str, stamp: str, query: str, parameters: str) -> str:
        self._started = time.monotonic()
        # The engine keeps property keys and adjacency lists for as long as a connection lives.
        if self._connection is None or self._version != [file, stamp]:
            self._connection, self._version = self._open(file), [file, stamp]
        return str(self._connection.execute("SELECT cypher(?, ?)", (query, parameters)).get)

    def _open(self, file: str) -> apsw.Connection:
        connection = apsw.Connection(file, flags=apsw.SQLITE_OPEN_READONLY)
        connection.set_busy_timeout(5000)
        connection.enable_load_extension(True)
        connection.load_extension(self._extension)
        connection.enable_load_extension(False)
        connection.limit(apsw.SQLITE_LIMIT_ATTACHED, 0)
        connection.execute("PRAGMA temp_store = MEMORY; PRAGMA cache_size = -65536")
        connection.create_scalar_function("regexp", _matches_whole, 2, deterministic=True)
        connection.set_progress_handler(self._check, _STEPS_BETWEEN_CHECKS)
        return connection

    def _check(self) -> bool:
        if time.monotonic() - self._started > _SECONDS_BEFORE_CHECKS:
            import psutil

            # Only Linux enforces a limit on address space.
            if os.getppid() != self._parent or psutil.Process().memory_info().rss > self._memory:
                os._exit(1)
        return False


def _matches_whole(*values: object) -> bool | None:
    """`=~` as Cypher defines it. The engine's own accepts a match of any part."""
    pattern, text = values
    if not (isinstance(pattern, str) and isinstance(text, str)):
        return None
    return re.fullmatch(pattern, text) is not None


def _end_process_in(seconds: float) -> None:
    """Works while native code runs. Zero calls it off."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _serve(extension: str, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    # Whatever the engine prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    reader = _Reader(extension, memory)
    for line in sys.stdin.buffer:  # It ends when the parent does.
        seconds, *request = json.loads(line)
        _end_process_in(seconds)
        try:
            outcome, text = b"ok", reader.answer(*request)
        except (apsw.Error, re.error, UnicodeError) as error:
            outcome, text = b"error", str(error)
        _end_process_in(0)
        content = text.encode()
        answers.write(b"%s %d\n%s" % (outcome, len(content), content))
        answers.flush()


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]))
