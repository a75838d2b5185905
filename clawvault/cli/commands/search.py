"""Find notes by keywords and meaning together."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, comma_list, example, new_app, open_vault

app = new_app()


@app.command(epilog=example('vault search "retry policy" --category decisions'))
def search(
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
    semantic: Annotated[bool, typer.Option("--semantic", hidden=True)] = False,
    rebuild_embeddings: Annotated[bool, typer.Option("--rebuild-embeddings", hidden=True)] = False,
    vault: VaultOption = None,
) -> None:
    """Find notes by keywords and meaning together."""
    opened = open_vault(vault)
    if rebuild_embeddings:
        with output.progress("Embedding") as progress:
            opened.embed(progress=progress)
    found = opened.search(query, limit=limit, category=category, tags=comma_list(tags), recent=recent, as_of=as_of)
    if json:
        output.as_json(found)
    else:
        output.markdown(found.render(full=full))
