"""Regenerate observations from the raw ledger."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import DryRunOption, JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault rebuild", "vault rebuild --from 2027-03-01 --to yesterday"))
def rebuild(
    since: Annotated[str | None, typer.Option("--from", metavar="DATE", help="The first day.")] = None,
    until: Annotated[str | None, typer.Option("--to", metavar="DATE", help="The last day.")] = None,
    dry_run: DryRunOption = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Regenerate observations from the raw ledger.

    Lines that you wrote, changed or deleted stay so. A day whose file is gone is written afresh.
    """
    with output.progress("Rebuilding") as progress:
        result = open_vault(vault).ledger.rebuild(since=since, until=until, dry_run=dry_run, progress=progress)
    for warning in result.warnings:
        output.warn(warning)
    if json:
        output.as_json(result)
    else:
        output.say(" ".join([str(result), *result.observers, *(["Nothing was written."] if dry_run else [])]))
