"""The child process that holds the graph, in which a query is bounded in time and memory."""

import json
import os
import subprocess
import sys
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from clawvault import index
from clawvault.errors import LimitExceeded, Unavailable
from clawvault.graph.cypher.refusals import explain

SECONDS = 8.0
MEMORY_BYTES = 1 << 30
RESULT_BYTES = 64 << 20
NARROW_IT = "Narrow it with labels, WHERE or LIMIT, and give every `*` an upper bound."
_SCRIPT = Path(index.__file__).with_name("graph_reader.py")


class GraphFailed(Unavailable):
    """The graph could not be read, changed or saved. The child has been ended."""


class Sandbox:
    """The child stays for the next query. It ends with this object, or with this process."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._asked = self._seconds = 0.0

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def start(self, file: Path | None) -> None:
        """Start a new child, without waiting while it reads the graph from `file`. It ends if it cannot."""
        self.close()
        self._child = subprocess.Popen(
            [sys.executable, "-P", _SCRIPT, str(MEMORY_BYTES), file or ""],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Or the engine's allocator reserves 1 GB at once, which a query could use on top of its limit.
            env=os.environ | {"MIMALLOC_ARENA_RESERVE": "32MiB"},
        )
        self._end_child = weakref.finalize(self, _end, self._child)

    def close(self) -> None:
        if self._child is not None:
            self._child = None
            self._end_child()

    def call(self, method: str, *arguments: object) -> Any:
        """Change, list or save the graph."""
        self._send([0, method, *arguments])
        outcome, answer = self._receive()
        if outcome != b"ok":
            self.close()
            raise GraphFailed(
                f"Cannot update the graph for Cypher: {answer.rstrip('.') or 'the engine, kglite, stopped'}.",
                "Check the disk and the memory, and try again. No note was harmed.",
            )
        return json.loads(answer)

    def ask(self, text: str, parameters: dict[str, Any], seconds: float) -> None:
        """Start a query, without waiting for it. The next call must be `answer` or `close`."""
        self._asked, self._seconds = time.monotonic(), seconds
        self._send([seconds, "query", text, parameters])

    def answer(self, written: str = "") -> str:
        """Return JSON: the names of the columns, and a list of values for each. An error may quote from `written`."""
        outcome, answer = self._receive(RESULT_BYTES)
        if not outcome:
            self.close()
            raise too_slow(self._seconds) if time.monotonic() - self._asked >= self._seconds else _too_hungry()
        if outcome != b"ok":
            raise explain(answer, written)
        return answer

    def _send(self, request: list[object]) -> None:
        assert self._child and self._child.stdin
        try:
            with suppress(OSError):
                self._child.stdin.write(json.dumps(request).encode() + b"\n")
                self._child.stdin.flush()
        except BaseException:
            self.close()
            raise

    def _receive(self, most_bytes: float = float("inf")) -> tuple[bytes, str]:
        """A child that has died gives an empty outcome."""
        child = self._child
        assert child and child.stdout
        try:
            outcome, size = child.stdout.readline().split() or (b"", b"0")
            if int(size) > most_bytes:
                raise too_large()
            return outcome, child.stdout.read(int(size)).decode()
        except BaseException:
            self.close()  # Or the next request would be given this one's answer.
            raise


def too_slow(seconds: float) -> LimitExceeded:
    return LimitExceeded(f"The query was stopped at its limit of {seconds:g} s.", NARROW_IT)


def too_large() -> LimitExceeded:
    return LimitExceeded(f"The query's rows are over the limit of {RESULT_BYTES >> 20} MB.", NARROW_IT)


def _too_hungry() -> LimitExceeded:
    return LimitExceeded(f"The query passed its limit of {MEMORY_BYTES >> 20} MB, or crashed the engine.", NARROW_IT)


def _end(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), child:
        child.kill()
