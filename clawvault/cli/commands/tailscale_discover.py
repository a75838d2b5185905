"""Find the machines of your tailnet that serve a vault."""

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app
from clawvault.cli.syncing import PortOption, show_machines
from clawvault.sync.service import Sync

app = new_app()


@app.command(epilog=example("vault tailscale-discover"))
def tailscale_discover(port: PortOption = None, json: JsonOption = False, vault: VaultOption = None) -> None:
    """Find the machines of your tailnet that serve a vault. No password is sent."""
    found = Sync.discover(port=port)
    if json:
        output.as_json(found)
    elif found:
        show_machines(found)
        output.say(f"\nSync with: vault tailscale-sync --peer {found[0].name}" + (f" --port {port}" if port else ""))
    else:
        output.say("No machine of the tailnet serves a vault. Run `vault tailscale-serve` on one.")
