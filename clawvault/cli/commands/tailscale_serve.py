"""Serve the vault to the machines of your tailnet."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import VaultOption, example, new_app, open_vault
from clawvault.cli.serving import BackgroundOption, Proxy, StopOption, run_server, stop_server
from clawvault.cli.syncing import PortOption
from clawvault.sync import tailscale

app = new_app()


@app.command(epilog=example("vault tailscale-serve --background", "vault tailscale-serve --stop"))
def tailscale_serve(
    port: PortOption = None,
    https: Annotated[bool, typer.Option("--https", help="Serve over HTTPS, through `tailscale serve`.")] = False,
    funnel: Annotated[bool, typer.Option("--funnel", help="Serve to the whole internet, through Funnel.")] = False,
    background: BackgroundOption = False,
    stop: StopOption = False,
    vault: VaultOption = None,
) -> None:
    """Serve the vault over WebDAV on this machine's Tailscale address, for peers and phones.

    The password is CLAWVAULT_PASSWORD, or else one that is made at first use and kept with your settings.
    """
    opened = open_vault(vault)
    if stop:
        stop_server(opened, "tailscale-serve")
        return
    machine = tailscale.connected()[0]
    if funnel:
        output.warn("Anyone on the internet can reach this server. Only the password protects the vault.")
    proxy = Proxy("funnel" if funnel else "serve", f"https://{machine.dns_name}") if funnel or https else None
    flags = ["--funnel"] if funnel else ["--https"] if https else []
    host = "127.0.0.1" if proxy else machine.address
    run_server(opened, "tailscale-serve", flags, host=host, port=port, background=background, proxy=proxy)
