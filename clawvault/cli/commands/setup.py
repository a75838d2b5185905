"""Write the views and graph colours for Obsidian."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault setup --theme minimal --canvas"))
def setup(
    bases: Annotated[bool, typer.Option(help="The Bases views of tasks and the backlog.")] = True,
    graph_colors: Annotated[bool, typer.Option(help="A colour for each folder in the graph.")] = True,
    canvas: Annotated[bool, typer.Option(help="The three canvases.")] = False,
    theme: Annotated[
        str | None, typer.Option(metavar="STYLE", help="neural, minimal or none; else the setting `theme`.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace what you edited; a copy goes to the trash.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Write the views and graph colours for Obsidian.

    Your own settings are kept, and so is any view that you edited.
    """
    result = open_vault(vault).obsidian.setup(bases=bases, graph=graph_colors, theme=theme, canvas=canvas, force=force)
    if json:
        output.as_json(result)
    else:
        kept = "Kept as you have them (--force replaces them)"
        for label, paths in (("Wrote", result.written), ("Up to date", result.unchanged), (kept, result.kept)):
            if paths:
                output.say(f"{label}: {', '.join(paths)}")
    for problem in result.problems.values():
        output.error(problem)
    if result.problems:
        raise typer.Exit(1)
