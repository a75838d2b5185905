"""Sum up a day's memories in one note that links to them."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import AgentOption, JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault compact", "vault compact yesterday"))
def compact(
    day: Annotated[str | None, typer.Argument(help="Today if left out.")] = None,
    agent: AgentOption = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Sum up a day's memories in one note that links to them. The memories stay."""
    summary = open_vault(vault, agent).knowledge.compact(day)
    said = f"Summed up {output.count(len(summary.sources), 'note')} in {summary.note.path}" if summary else None
    output.result(summary, said or "There are no memories of that day.", json)
