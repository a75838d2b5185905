"""Sync with the vault on another machine of your tailnet."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import DryRunOption, JsonOption, VaultOption, comma_list, example, new_app, open_vault
from clawvault.cli.syncing import PortOption, show_synced

app = new_app()


@app.command(epilog=example("vault tailscale-sync --peer desk", "vault tailscale-sync --peer desk --direction pull"))
def tailscale_sync(
    peer: Annotated[str, typer.Option("--peer", metavar="NAME", help="The machine's Tailscale name or address.")],
    port: PortOption = None,
    direction: Annotated[
        str, typer.Option("--direction", metavar="WAY", help="push, pull or bidirectional.")
    ] = "bidirectional",
    categories: Annotated[
        str | None, typer.Option("--categories", metavar="LIST", help="Only these folders, separated by commas.")
    ] = None,
    delete_orphans: Annotated[
        bool, typer.Option("--delete-orphans", help="With pull: move every file that the peer lacks to the trash.")
    ] = False,
    https: Annotated[bool, typer.Option("--https", help="For a peer that serves with --https or --funnel.")] = False,
    dry_run: DryRunOption = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Sync with a machine that runs `vault tailscale-serve`. A conflict keeps both versions.

    The peer's password is CLAWVAULT_PASSWORD, or else the one kept with your settings.
    """
    with output.progress("Syncing") as progress:
        synced = open_vault(vault).sync.peer(
            peer,
            port=port,
            https=https,
            direction=direction.strip().lower(),
            categories=comma_list(categories),
            delete_orphans=delete_orphans,
            dry_run=dry_run,
            progress=progress,
        )
    show_synced(synced, json)
