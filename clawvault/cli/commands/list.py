"""List the notes, or those of one folder."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault list decisions", "vault list --tag hardware --json"))
def list_notes(
    category: Annotated[str | None, typer.Argument(help="A folder.")] = None,
    type: Annotated[str | None, typer.Option(help="Only notes of this type.")] = None,
    tag: Annotated[str | None, typer.Option(help="Only notes with this tag.")] = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """List the notes, or those of one folder."""
    opened = open_vault(vault)
    notes = opened.notes.list(category, type=type, tag=tag)
    for note in notes:
        if note.problem:
            output.warn(f"{note.path}: {note.problem}")
    if json:
        output.as_json([note.to_dict(content=False) for note in notes])
    elif notes:
        retired = opened._store.index.notes.retired()
        marks = {path: " (superseded)" if successor else " (expired)" for path, successor in retired.items()}
        rows = [(note.id, note.date, note.title + marks.get(note.path, "")) for note in notes]
        output.table(["Id", "Date", "Title"], rows)
    else:
        output.say("No notes match." if category or type or tag else "No notes yet. Add one with `vault remember`.")
