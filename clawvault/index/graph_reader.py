"""The process in which Cypher runs, since the engine can be stopped only by ending it.

It is started as a script, with the engine's path and the memory limit, and imports nothing of ours. Each line of
standard input is a request in JSON. Each answer is a line holding `ok` or `error` and a size, then that many bytes.
"""

import faulthandler
import json
import os
import re
import signal
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import apsw

DISTINCT_MARK = "_cv_distinct"
SPLIT_MARK = "_cv_split"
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
        replacements: dict[str, Callable[..., Any]] = {
            "lower": partial(_in_case, str.lower),
            "upper": partial(_in_case, str.upper),
            "ltrim": _trimmed_or_marked,
            "_gql_order_rank": _sort_rank,
            "_gql_order_key": _sort_key,
        }
        for name, function in replacements.items():
            connection.create_scalar_function(name, function, 1, deterministic=True)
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


def _in_case(change: Callable[[str], str], value: object) -> str | None:
    """SQLite's own functions know only ASCII."""
    return None if value is None else change(str(value))


def _sort_rank(value: object) -> int:
    return 0 if isinstance(value, str) else 2 if value is None else 1


def _sort_key(value: object) -> object:
    """Text sorts as text. The engine's own key puts every timestamp before every date. A list arrives as JSON."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, struct.error):
            return "[" + "\x01".join(map(_sortable, json.loads(value, strict=False)))
    return value


def _sortable(item: object) -> str:
    if not isinstance(item, int | float):
        return str(item)
    [bits] = struct.unpack(">Q", struct.pack(">d", item))
    return f"{bits ^ (2**64 - 1 if item < 0 else 2**63):016x}"


def _trimmed_or_marked(value: object) -> str | None:
    """The engine takes no new functions, so `ltrim` also serves for lists that start with a mark, which it keeps.

    Its own `collect` ignores DISTINCT, and its `split` drops empty pieces.
    """
    if value is None:
        return None
    text = str(value)
    if text.startswith(f'["{DISTINCT_MARK}"'):
        items = dict.fromkeys(map(_as_json, json.loads(text, strict=False)))
        return f"[{','.join(items)}]"
    if text.startswith(f'["{SPLIT_MARK}"'):
        match json.loads(text, strict=False):
            case [mark, str(whole), str(separator)]:
                return _as_json([mark, *(whole.split(separator) if separator else whole)])
        return None
    return text.lstrip()


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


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
