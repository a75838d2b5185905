"""Link mentions of people and projects, and inspect links."""

from collections.abc import Sequence
from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import DryRunOption, JsonOption, VaultOption, example, new_app, open_vault
from clawvault.errors import InvalidInput
from clawvault.obsidian.results import LinkPlace, LinkResult

app = new_app()


@app.command(epilog=example("vault link --all --dry-run", "vault link --backlinks people/noor", "vault link --orphans"))
def link(
    file: Annotated[str | None, typer.Argument(help="The note in which to link mentions.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Link mentions in every note.")] = False,
    backlinks: Annotated[str | None, typer.Option(metavar="NOTE", help="List the links to this note.")] = None,
    orphans: Annotated[bool, typer.Option("--orphans", help="List the links that open nothing.")] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", hidden=True)] = False,
    dry_run: DryRunOption = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Link mentions of people and projects, and inspect links.

    The first mention of each is linked, but never in code, addresses, headings, properties or other links.
    """
    asked = (file is not None) + everything + (backlinks is not None) + orphans
    if asked > 1 or not (asked or rebuild):
        raise InvalidInput("Say what to do.", "Give one of: a note, --all, --backlinks NOTE or --orphans.")
    obsidian = open_vault(vault).obsidian
    if backlinks is not None:
        _print_places(obsidian.backlinks(backlinks), json, "No note links to it.")
    elif orphans:
        _print_places(obsidian.broken_links(), json, "Every link opens a file.")
    elif asked:
        with output.progress("Linking") as progress:
            result = obsidian.link(file, dry_run=dry_run, progress=progress)
        _print_linked(result, dry_run, json)
        if result.problems and (file is not None or not dry_run):
            raise typer.Exit(1)
    else:
        output.say("Backlinks are always up to date; there is nothing to rebuild.")


def _print_places(places: Sequence[LinkPlace], json: bool, if_none: str) -> None:
    if json:
        output.as_json(places)
    else:
        output.say("\n".join(f"{place.path}:{place.line}  {place.target}" for place in places) or if_none)


def _print_linked(result: LinkResult, dry_run: bool, json: bool) -> None:
    for problem in result.problems.values():
        output.warn(problem)
    if json:
        output.as_json(result)
        return
    for note in result.notes:
        output.say(note.diff if dry_run else f"{note.path}: {', '.join(note.targets)}")
    links = output.count(sum(len(note.targets) for note in result.notes), "link")
    output.say(f"{'Would add' if dry_run else 'Added'} {links} in {output.count(len(result.notes), 'note')}.")
