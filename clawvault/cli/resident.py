"""The resident process, as `wire.start` runs it: the vault is its argument, and the socket its standard input.

It runs the same commands as `vault` does, so the answers cannot differ.
"""

import os
import signal
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

from clawvault.cli import output
from clawvault.cli.main import run
from clawvault.cli.options import vault_provider
from clawvault.daemon.server import Server
from clawvault.daemon.warm import WarmVault


class _Terminated(BaseException):
    """Not SystemExit, which a command would take for its own end."""


def _run_warm(arguments: list[str], warm: WarmVault) -> int:
    vault_provider.set(warm.provide)
    with ExitStack() as bars:
        warm.progress = output.long_work("Indexing notes", bars)
        try:
            return run(arguments)
        finally:
            warm.progress = None


def _terminate(*_: object) -> None:
    raise _Terminated


def main() -> None:
    listener = socket.socket(fileno=os.dup(0))
    # A program that a command starts must not inherit the socket.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    signal.signal(signal.SIGTERM, _terminate)
    server = Server(Path(sys.argv[1]), listener, _run_warm)
    try:
        server.serve()
    finally:
        # At once, so that no library's thread can keep the process alive.
        os._exit(0)


if __name__ == "__main__":
    main()
