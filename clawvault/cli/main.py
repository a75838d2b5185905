"""Finds the command, runs it, and turns every failure into a message and an exit code."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from clawvault import __version__
from clawvault.cli import output
from clawvault.errors import InvalidInput, VaultError

_ALIASES = {f"ts-{name}": f"tailscale-{name}" for name in ("status", "sync", "serve", "discover")}
_USAGE_ERROR = 2


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        code = _dispatch(list(arguments))
        sys.stdout.flush()
    except VaultError as error:
        output.error(error.message, error.hint)
        return 1
    except BrokenPipeError:
        # The reader has gone; keep the interpreter from trying to flush to it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        output.error(f"{error.strerror or error}: {error.filename}" if error.filename else str(error))
        return 1
    except UnicodeError:
        output.error("The input is not valid UTF-8 text.", "Convert it to UTF-8 and try again.")
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("CLAWVAULT_DEBUG"):
            raise
        output.error(
            f"Unexpected {type(error).__name__}: {error}",
            "Try `vault reindex`. If it stays, report it with the output of CLAWVAULT_DEBUG=1.",
        )
        return 1
    return code


@cache
def load_command(name: str) -> Any:
    """The click command for `vault NAME`."""
    from typer.main import get_command

    module = f"clawvault.cli.commands.{name.replace('-', '_')}"
    if not (name.replace("-", "").isalnum() and find_spec(module)):
        from clawvault.cli.overview import closest_command

        raise InvalidInput(f"There is no command {name!r}.", closest_command(name))
    return get_command(import_module(module).app)


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] in (["-v"], ["--vault"]) and len(arguments) > 2:
        arguments = arguments[2:] + arguments[:2]
    if arguments[:1] == ["help"] and len(arguments) > 1:
        arguments = [*arguments[1:], "--help"]
    name, *rest = arguments or ["--help"]
    if name in ("--version", "-V"):
        output.say(__version__)
        return 0
    if name in ("--help", "-h", "help"):
        from clawvault.cli.overview import print_overview

        print_overview()
        return 0
    name = _ALIASES.get(name, name)
    try:
        command = load_command(name)
    except InvalidInput as error:
        output.error(error.message, error.hint)
        return _USAGE_ERROR
    from clawvault.cli.options import opened_vaults

    with ExitStack() as vaults:
        token = opened_vaults.set(vaults)
        try:
            command.main(rest, prog_name=f"vault {name}", windows_expand_args=False)
        except SystemExit as stop:
            return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        finally:
            opened_vaults.reset(token)
    return 0
