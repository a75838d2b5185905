"""`vault hooks exclude`."""

from pathlib import Path
from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption
from clawvault.config import Config
from clawvault.configure import set_for_user
from clawvault.errors import NotFound
from clawvault.settings.hosts import EXCLUDED


def exclude(
    folder: Annotated[Path | None, typer.Argument(help="The folder; else list those that are excluded.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Record in it again.")] = False,
    json: JsonOption = False,
    _: VaultOption = None,
) -> None:
    """Never record anything in a folder or below it. The hooks do nothing there, and replay leaves it out."""
    excluded = list(Config.of_user().get(EXCLUDED))
    named = str(folder.expanduser().resolve()) if folder else None
    if named and remove and named not in excluded:
        raise NotFound(f"{named} is not excluded.", "See `vault hooks exclude`.")
    if named:
        excluded = [each for each in excluded if each != named] + [named] * (not remove)
        set_for_user(EXCLUDED, excluded)
    if json:
        output.as_json(excluded)
    elif named is None:
        output.say("\n".join(excluded) or "No folder is excluded.")
    elif remove:
        output.say(f"Recording in {named} again.")
    else:
        output.say(
            f"Nothing in {named} is recorded from now on." + ("" if Path(named).is_dir() else " It does not exist yet.")
        )
        output.say("To remove what was recorded before, run: vault forget --project NAME")
