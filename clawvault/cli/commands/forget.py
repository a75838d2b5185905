"""Forget a note, a statement, a turn, some text, a session or a project."""

import shlex
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import DryRunOption, JsonOption, VaultOption, example, new_app, open_vault
from clawvault.errors import InvalidInput

if TYPE_CHECKING:
    from clawvault.memory.forgetting.service import Forgotten

_SHOWN = 10
_LINE_CHARS = 160

app = new_app()


@app.command(
    epilog=example(
        "vault forget facts/door-code",
        "vault forget ledger/observations/2027/03/04.md:7",
        'vault forget --matching "Tansy Lane" --purge',
    )
)
def forget(
    id: Annotated[
        str | None, typer.Argument(help="A note's id, path or title; a statement's or turn's id or path:line.")
    ] = None,
    matching: Annotated[
        str | None, typer.Option(metavar="TEXT", help="All that holds this text. It asks first.")
    ] = None,
    session: Annotated[str | None, typer.Option(metavar="KEY", help="All of one session.")] = None,
    project: Annotated[str | None, typer.Option(metavar="NAME", help="All of one project, but its own note.")] = None,
    purge: Annotated[bool, typer.Option("--purge", help="For good: leave it in no file, index or trash.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: DryRunOption = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Take something out of every copy and out of recall, and move it to the trash."""
    opened = open_vault(vault)
    run = partial(opened.forget, id, matching=matching, session=session, project=project, purge=purge)
    must_ask = not yes and (matching is not None or (id is None and sys.stdin.isatty()))
    if must_ask and not dry_run:  # As `forget` will, so that the list is whole.
        opened.ledger.observe_pending(use_llm=False)
    if dry_run or must_ask:
        found = run(dry_run=True)
        if json:
            output.as_json(found)
        else:
            output.say("\n".join(_items(found)) or "Nothing holds it.")
        if dry_run or not (_items(found) or purge):
            raise typer.Exit(int(not dry_run))
        if not sys.stdin.isatty():
            raise InvalidInput("Nothing was forgotten, since there is nobody to ask.", "Add --yes.")
        typer.confirm(f"{'Purge' if purge else 'Forget'} all of this?", abort=True, err=True)
    result = run()
    if json:
        output.as_json(result)
    else:
        _report(result, is_listed=must_ask)
    for problem in result.problems:
        output.error(f"It may still be in a file that could not be changed. {problem}")
    if result.problems:
        raise typer.Exit(1)


def _items(found: "Forgotten") -> list[str]:
    return [
        *(f"{id} (the whole note)" for id in found.notes),
        *(" ".join(str(each).split())[:_LINE_CHARS] for each in found.lines),
    ]


def _report(result: "Forgotten", *, is_listed: bool) -> None:
    output.say(f"{'Purged' if result.purged else 'Forgot'}: {result.id}")
    items = [] if is_listed else [each for each in _items(result) if each != f"{result.id} (the whole note)"]
    for item in items[:_SHOWN]:
        output.say(f"  {item}")
    if len(items) > _SHOWN:
        output.say(f"  and {len(items) - _SHOWN:,} more")
    if not result.purged:
        output.say(f"Undo with: vault restore {shlex.quote(result.id)}")
    if result.linked_from:
        output.say(f"Still linked from: {', '.join(result.linked_from[:_SHOWN])}")
    if result.current_again:
        output.say(f"Current again, since it had replaced them: {', '.join(result.current_again)}")
    if result.still_in:
        output.say(f"Left alone, though it or a part of it is there: {', '.join(result.still_in[:_SHOWN])}")
        output.say(
            "Edit those, or use `vault forget --matching TEXT`. A project's name goes with `vault project rename`."
        )
    if result.in_git_history:
        output.say("Git history still has it. Removing it there takes a tool such as git filter-repo.")
    if result.purged:
        output.say("Out of reach: your agents' own transcripts, backups, a Neo4j server, and copies until they sync.")
