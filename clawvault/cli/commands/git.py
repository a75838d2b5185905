"""Sync through a git remote."""

import sys
from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault
from clawvault.cli.syncing import show_synced

_EXAMPLE = example("vault git sync --remote git@example.com:me/memory.git", "vault git sync")

app = new_app("Sync through a git remote.", _EXAMPLE)


@app.callback()
def git() -> None:
    """Keeps `sync` a subcommand, though it is the only one."""


@app.command(epilog=_EXAMPLE)
def sync(
    remote: Annotated[
        str | None,
        typer.Option("--remote", metavar="URL", help="Sync with this from now on. Makes a repository if need be."),
    ] = None,
    message: Annotated[
        str | None, typer.Option("--message", "-m", metavar="TEXT", help="The commit's message.")
    ] = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Commit the vault's files, pull and push. A conflict keeps both versions."""
    opened = open_vault(vault)
    # A plain line, since a progress bar would draw over git's request for a password.
    if sys.stdout.isatty() and not json:
        output.say("Committing, pulling and pushing...")
    show_synced(opened.sync.git(message=message, remote=remote), json)
