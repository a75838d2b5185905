"""Answer a question with a few passages."""

from typing import Annotated, Literal

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app()

_HOPS = {"quick": 0, "verification": 0, "entity": 1, "relationship": 3}


@app.command(epilog=example('vault recall "Who runs the staging server?"'))
def recall(
    query: Annotated[str, typer.Argument(help="The question, in any words.")],
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", help="The most passages.")] = 6,
    strategy: Annotated[
        Literal["quick", "entity", "temporal", "verification", "relationship"] | None,
        typer.Option(
            help="quick and verification follow no link, entity one and relationship three;"
            " temporal prefers newer notes."
        ),
    ] = None,
    no_sources: Annotated[bool, typer.Option("--no-sources", help="Leave out paths and dates.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Answer a question with a few passages. `context` does the same up to a token budget."""
    found = open_vault(vault).context(
        query, limit=limit, profile="default", max_hops=_HOPS.get(strategy or ""), recent=strategy == "temporal"
    )
    if json:
        output.as_json(found)
    elif no_sources:
        output.markdown("\n\n".join([*(passage.text for passage in found.passages), *found.notices]))
    else:
        output.markdown(str(found))
