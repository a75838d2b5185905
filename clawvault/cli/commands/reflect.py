"""Sum up the week, and promote what lasts to MEMORY.md."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import DryRunOption, JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault reflect", "vault reflect --dry-run"))
def reflect(
    days: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Write only the reflections of the last N days.")
    ] = None,
    dry_run: DryRunOption = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Sum up the week, and promote what lasts to MEMORY.md.

    Reversed and expired observations move to ledger/archive/. Your own text in MEMORY.md is never touched.
    """
    result = open_vault(vault).ledger.reflect(days=days, dry_run=dry_run)
    for warning in result.warnings:
        output.warn(warning)
    if json:
        output.as_json(result)
        return
    for entry in result.promoted:
        output.say(f"Promoted: {entry.content}")
    for entry in result.superseded:
        output.say(f"Superseded: {entry.content} ({entry.date})")
    for note in result.outdated:
        output.say(note)
    for path in result.reflections:
        output.say(f"Reflection: {path}")
    output.say(" ".join(filter(None, [str(result), result.answered_by, "Nothing was written." if dry_run else ""])))
