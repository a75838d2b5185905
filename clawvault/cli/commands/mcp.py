"""Serve the vault to any MCP client."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import AgentOption, VaultOption, example, new_app, open_vault
from clawvault.hosts import program
from clawvault.mcp import clients

app = new_app()


@app.command(epilog=example("vault mcp --config claude-desktop", "vault mcp --read-only --vault ~/memory"))
def mcp(
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer only the tools that change nothing.")] = False,
    config: Annotated[
        clients.Client | None, typer.Option(help="Print this client's configuration, and do not serve.")
    ] = None,
    agent: AgentOption = None,
    vault: VaultOption = None,
) -> None:
    """Serve the vault to an MCP client, over standard input and output."""
    opened = open_vault(vault, agent)
    if config:
        options = ["--vault", str(opened.root), *["--read-only"] * read_only, *(["--agent", agent] if agent else [])]
        place, text = clients.configuration(config, [*program.command(), "mcp", *options])
        typer.echo(place, err=True)
        output.say(text)
    else:
        from clawvault.mcp.server import build

        build(opened, read_only=read_only).run("stdio")
