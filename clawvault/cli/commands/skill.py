"""Write a SKILL.md that describes this vault to an agent."""

from pathlib import Path
from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import VaultOption, example, new_app, open_vault

app = new_app(__doc__, example("vault skill generate"))


@app.callback()
def skill() -> None:
    pass


@app.command(epilog=example("vault skill generate --output ~/.claude/skills/memory"))
def generate(
    target: Annotated[Path | None, typer.Option("--output", "-o", help="A file or folder; else under skills/.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file that --output names.")] = False,
    vault: VaultOption = None,
) -> None:
    """Write the file: what the vault holds, and when to use which command."""
    output.say(f"Wrote {open_vault(vault).knowledge.generate_skill(output=target, force=force)}")
