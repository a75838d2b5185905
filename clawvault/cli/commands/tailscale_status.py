"""Show the Tailscale connection and its machines."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app
from clawvault.cli.syncing import show_machines
from clawvault.sync.service import Sync

app = new_app()


@app.command(epilog=example("vault tailscale-status --peers"))
def tailscale_status(
    peers: Annotated[bool, typer.Option("--peers", help="List the machines that are offline too.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Show the Tailscale connection and its machines."""
    tailnet = Sync.tailnet()
    if json:
        output.as_json({"connected": tailnet.connected, **vars(tailnet)})
    elif not tailnet.connected or tailnet.machine is None:
        output.say(f"Tailscale is not connected ({tailnet.state}). Run `tailscale up`.")
    else:
        online = [peer for peer in tailnet.peers if peer.online]
        output.say(f"Connected to {tailnet.name} as {tailnet.machine.name} ({tailnet.machine.address}).")
        output.say(f"Other machines: {len(online)} online, {len(tailnet.peers) - len(online)} offline.")
        if shown := tailnet.peers if peers else online:
            output.say()
            show_machines(shown)
