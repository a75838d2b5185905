"""Steer tasks from a board in Obsidian's Kanban plugin."""

from typing import Annotated, Literal

import typer

from clawvault.cli import output
from clawvault.cli.options import AgentOption, JsonOption, VaultOption, example, new_app, open_vault
from clawvault.cli.work_output import describe, print_synced, warn_of, warn_of_board

app = new_app(
    "Steer tasks from a board in Obsidian's Kanban plugin.", example("vault kanban sync", "vault kanban import")
)

BoardOption = Annotated[str, typer.Option("--output", metavar="PATH", help="The board's file, inside the vault.")]


@app.command(epilog=example("vault kanban sync --group-by owner --output Team.md"))
def sync(
    path: BoardOption = "Board.md",
    group_by: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="status, priority, project or owner; else as the board is, or status."),
    ] = None,
    filter_project: Annotated[str | None, typer.Option(metavar="NAME", help="Only this project's tasks.")] = None,
    filter_owner: Annotated[str | None, typer.Option(metavar="NAME", help="Only this owner's tasks.")] = None,
    include_done: Annotated[bool, typer.Option("--include-done", help="Finished tasks too.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Draw the tasks as a board. Moves that you have not imported yet stay."""
    opened = open_vault(vault)
    result = opened.obsidian.sync_board(
        output=path, group_by=group_by, project=filter_project, owner=filter_owner, include_done=include_done
    )
    warn_of(opened.tasks.problems())
    print_synced(result, json=json)


@app.command("import", epilog=example("vault kanban import", "vault kanban import --prefer board"))
def import_board(
    path: BoardOption = "Board.md",
    prefer: Annotated[
        Literal["board", "notes"] | None, typer.Option(help="Which side wins where card and note both changed.")
    ] = None,
    agent: AgentOption = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Save moved, edited and new cards to their tasks.

    Exits with 1 if a conflict or a card that could not be saved is left. The other cards are saved all the same.
    """
    result = open_vault(vault, agent).obsidian.import_board(path, prefer=prefer)
    if json:
        output.as_json(result)
    else:
        lines = [*map(describe, result.applied), *(f"Added {created}" for created in result.created)]
        output.say("\n".join(lines) or f"Nothing was imported from {result.path}.")
    warn_of_board(result)
    if result.conflicts or result.pending:
        raise typer.Exit(1)
