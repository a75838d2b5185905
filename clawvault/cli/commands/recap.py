"""Look back: recent handoffs, projects, commitments, decisions and lessons."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import AgentOption, JsonOption, VaultOption, example, new_app, open_vault
from clawvault.session.briefing import handoff_lines

app = new_app()


@app.command(epilog=example("vault recap -n 5"))
def recap(
    handoffs: Annotated[int, typer.Option("--handoff-limit", "-n", min=0, help="How many handoffs.")] = 3,
    brief: Annotated[bool, typer.Option("--brief", help="One line for each handoff.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", hidden=True)] = False,
    agent: AgentOption = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Look back: recent handoffs, projects, commitments, decisions and lessons."""
    found = open_vault(vault, agent).sessions.recap(handoffs=handoffs)
    if json:
        output.as_json(found)
        return
    parts = ["# Recap"]
    for handoff in found.handoffs:
        parts.append("\n".join([f"## Handoff ({handoff.path})", *handoff_lines(handoff)[: 1 if brief else None]]))
    for heading, notes in {
        "Active projects": found.projects,
        "Commitments": found.commitments,
        "Recent decisions": found.decisions,
        "Recent lessons": found.lessons,
        "People": found.people,
    }.items():
        if notes:
            parts.append(
                "\n".join([f"## {heading}", *(f"- {note.title} ({note.path}, {note.date})" for note in notes)])
            )
    output.markdown("\n\n".join(parts) if len(parts) > 1 else "Nothing to recap yet.")
