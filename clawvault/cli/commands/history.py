"""Show how a memory changed."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault history decisions/use-sqlite -n 5"))
def history(
    id: Annotated[str, typer.Argument(help="The note's id, file name or title. A deleted note needs its id.")],
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=100_000, help="The most changes to show.")] = 20,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Show how a memory changed: its commits, newest first, and what it replaced or was replaced by."""
    found = open_vault(vault).sync.history(id, limit=limit)
    if json:
        output.as_json(found)
        return
    output.heading(found.path)
    if found.superseded_by:
        output.say(f"Superseded by {', then '.join(found.superseded_by)}")
    if found.supersedes:
        output.say(f"Supersedes {', which superseded '.join(found.supersedes)}")
    for revision in found.revisions:
        parts = (f"{revision.time:%Y-%m-%d %H:%M}", revision.commit, revision.author, revision.message)
        earlier_name = f"  (as {revision.path})" if revision.path != found.path else ""
        output.heading("\n" + "  ".join(filter(None, parts)) + earlier_name)
        output.say(revision.diff or "The text did not change.")
    if not found.revisions:
        output.say("No edits are on record. To keep them, run `git init` in the vault, then `vault git sync`.")
