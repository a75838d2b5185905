"""Find notes by keywords and meaning together."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, comma_list, example, new_app, open_vault
from clawvault.cli.search_options import (
    AsOfOption,
    CategoryOption,
    FullOption,
    LimitOption,
    QueryArgument,
    RecentOption,
    TagsOption,
)

app = new_app()


@app.command(epilog=example('vault search "retry policy" --category decisions'))
def search(
    query: QueryArgument,
    limit: LimitOption = 10,
    category: CategoryOption = None,
    tags: TagsOption = None,
    as_of: AsOfOption = None,
    recent: RecentOption = False,
    full: FullOption = False,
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
