"""Draw dashboards as Obsidian canvases."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault
from clawvault.obsidian.service import CANVAS_VIEWS

app = new_app()


@app.command(epilog=example("vault canvas", "vault canvas brain --output maps/brain.canvas"))
def canvas(
    view: Annotated[
        str | None, typer.Argument(help="overview, brain or projects; else all three, or with --output the overview.")
    ] = None,
    path: Annotated[str | None, typer.Option("--output", metavar="PATH", help="The file, inside the vault.")] = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Draw dashboards as Obsidian canvases."""
    opened = open_vault(vault)
    views = [view] if view else ["overview"] if path else CANVAS_VIEWS
    results = [opened.obsidian.canvas(name, output=path) for name in views]
    for result in results:
        if result.replaced_edits:
            output.warn(f"{result.path} held cards that were not drawn by this command. It is kept in the trash.")
    if json:
        output.as_json(results)
    else:
        output.say(f"Wrote {', '.join(result.path for result in results)}")
