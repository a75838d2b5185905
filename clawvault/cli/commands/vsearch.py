"""Find notes by meaning alone."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, comma_list, example, new_app, open_vault

app = new_app()


@app.command(epilog=example('vault vsearch "why the database was slow"'))
def vsearch(
    query: Annotated[str, typer.Argument(help="Any text.")],
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", help="The most notes.")] = 10,
    category: Annotated[
        str | None, typer.Option("--category", "-c", metavar="NAME", help="Only this folder or type.")
    ] = None,
    tags: Annotated[str | None, typer.Option(metavar="LIST", help="Only notes with one of these tags.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Only what held on that day.")] = None,
    recent: Annotated[bool, typer.Option("--recent", help="Prefer newer notes.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Print whole notes.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Find notes by meaning alone."""
    found = open_vault(vault).search(
        query, limit=limit, category=category, tags=comma_list(tags), recent=recent, vectors_only=True, as_of=as_of
    )
    if json:
        output.as_json(found)
    else:
        output.markdown(found.render(full=full))
