"""Take a note out of recall and move it to the trash."""

import shlex
from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault forget facts/door-code", "vault forget facts/door-code --purge"))
def forget(
    id: Annotated[str, typer.Argument(help="The note's id, path or title.")],
    purge: Annotated[bool, typer.Option("--purge", help="For good: leave no trace in index or trash.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Take a note out of recall and move it to the trash."""
    result = open_vault(vault).forget(id, purge=purge)
    if json:
        output.as_json(result)
        return
    undo = f"Undo with: vault restore {shlex.quote(result.id)}"
    output.say(f"Purged: {result.id}" if purge else f"Forgot: {result.id}\n{undo}")
    if result.linked_from:
        output.say(f"Still linked from: {', '.join(result.linked_from[:10])}")
    if result.current_again:
        output.say(f"Current again, since it had replaced them: {', '.join(result.current_again)}")
    if result.in_git_history:
        output.say("Git history still has this note. Removing it there takes a tool such as git filter-repo.")
