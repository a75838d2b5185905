"""Show what is known of a person or project."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

_SHOWN = 30

app = new_app()


@app.command(epilog=example('vault entity "Felix Aydin"'))
def entity(
    name: Annotated[str, typer.Argument(help="A name, an alias, or an unambiguous part of one.")],
    refresh: Annotated[bool, typer.Option("--refresh", hidden=True)] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Show what is known of a person or project."""
    found = open_vault(vault).graph.entity(name)
    if json:
        output.as_json(found)
        return
    note = found.note
    body = note.content.strip().removeprefix(f"# {note.title}").strip()
    lines = [f"# {note.title} ({note.type}, {note.path})", *([body] if body else [])]
    if found.related:
        lines += ["", "## Related", ", ".join(list(found.related)[:_SHOWN])]
    if found.mentions:
        lines += ["", "## Mentions"]
        lines += [f"- {seen.note.date} {seen.note.path}: {seen.text}" for seen in found.mentions[:_SHOWN]]
    if len(found.mentions) > _SHOWN:
        lines.append(f"- … {len(found.mentions) - _SHOWN} more, which --json lists")
    output.markdown("\n".join(lines))
