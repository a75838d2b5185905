"""List the people and projects."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault
from clawvault.graph.entities import names, summary
from clawvault.obsidian.drawing import short

app = new_app()


@app.command(epilog=example("vault entities"))
def entities(
    refresh: Annotated[bool, typer.Option("--refresh", hidden=True)] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """List the people and projects."""
    notes = open_vault(vault).graph.entities()
    rows = [(note.id, note.title, short(summary(note), 80)) for note in notes]
    nobody = 'No people or projects yet. Try: vault remember relationship "Felix Aydin"'
    output.listing({note.id: names(note) for note in notes}, ["Id", "Name", "About"], rows, nobody, json)
