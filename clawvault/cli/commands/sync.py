"""Mirror the vault to a folder."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import DryRunOption, JsonOption, VaultOption, example, new_app, open_vault
from clawvault.cli.syncing import show_synced

app = new_app()


@app.command(epilog=example("vault sync /media/backup/memory --delete --dry-run"))
def sync(
    target: Annotated[str, typer.Argument(help="The folder to copy to. It is made if need be.")],
    delete: Annotated[
        bool, typer.Option("--delete", help="Move files that the vault no longer has to the mirror's trash.")
    ] = False,
    dry_run: DryRunOption = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Mirror the vault to a folder, one way. Only files that changed are copied."""
    with output.progress("Copying") as progress:
        synced = open_vault(vault).sync.mirror(target, delete=delete, dry_run=dry_run, progress=progress)
    show_synced(synced, json)
