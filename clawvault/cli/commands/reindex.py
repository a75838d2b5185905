"""Read every note again and export the graph. Reads never need this."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault reindex"))
def reindex(
    qmd: Annotated[bool, typer.Option("--qmd", hidden=True)] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Read every note again and export the graph. Reads never need this."""
    counts = open_vault(vault).reindex()
    output.result(counts, f"Indexed {output.count(counts.documents, 'note')}.", json)
