"""Show how the notes link up: summary, hubs, orphans, neighbours, paths."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app(
    __doc__,
    example("vault graph", "vault graph neighbours felix-aydin --hops 2", "vault graph path felix-aydin use-postgres"),
)

NoteArgument = Annotated[str, typer.Argument(help="A note's id, file name or title.")]


@app.callback(invoke_without_command=True, no_args_is_help=False)
def graph(
    context: typer.Context,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Write .clawvault/graph-index.json even if there is none.")
    ] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    context.obj = vault
    if context.invoked_subcommand and not refresh:
        return
    opened = open_vault(vault)
    if refresh:
        opened.graph.export()
    if context.invoked_subcommand:
        return
    summary = opened.graph.summary()
    if json:
        output.as_json(summary)
        return
    groups = f"{output.count(summary.clusters, 'linked group')} and {output.count(summary.orphans, 'orphan')}"
    output.say(f"{output.count(summary.notes, 'note')}: {groups}")
    for label, counts in (("Nodes", summary.node_types), ("Edges", summary.edge_types)):
        output.say(f"{label}: " + (", ".join(f"{kind} {number:,}" for kind, number in counts.items()) or "none"))
    output.say("Hubs:  " + (", ".join(f"{hub.id} ({hub.neighbours})" for hub in opened.graph.hubs(limit=5)) or "none"))


@app.command(epilog=example("vault graph hubs -n 5"))
def hubs(
    context: typer.Context,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many.")] = 10,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """List the notes that are joined to the most others."""
    found = open_vault(vault or context.obj).graph.hubs(limit=limit)
    rows = [(hub.id, hub.neighbours, hub.title) for hub in found]
    output.listing(found, ["Id", "Neighbours", "Title"], rows, "No note links to another yet.", json)


@app.command(epilog=example("vault graph orphans"))
def orphans(context: typer.Context, json: JsonOption = False, vault: VaultOption = None) -> None:
    """List the notes with no link in or out."""
    notes = open_vault(vault or context.obj).graph.orphans()
    rows = [(note.id, note.title) for note in notes]
    output.listing([note.to_dict(content=False) for note in notes], ["Id", "Title"], rows, "No orphans.", json)


@app.command("neighbors", hidden=True, epilog=example("vault graph neighbors felix-aydin"))
@app.command(epilog=example("vault graph neighbours felix-aydin --hops 2"))
def neighbours(
    context: typer.Context,
    note: NoteArgument,
    hops: Annotated[int, typer.Option(min=1, help="How many links away.")] = 1,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """List the notes near one."""
    found = open_vault(vault or context.obj).graph.neighbours(note, hops=hops)
    rows = [(near.id, near.hops, f"{'from' if near.outgoing else 'to'} {near.via}", near.relation) for near in found]
    output.listing(found, ["Id", "Hops", "Link", "Property"], rows, "It has no links in or out.", json)


@app.command(epilog=example("vault graph path felix-aydin use-postgres"))
def path(
    context: typer.Context, start: NoteArgument, end: NoteArgument, json: JsonOption = False, vault: VaultOption = None
) -> None:
    """Show a shortest chain of links between two notes."""
    ids = [note.id for note in open_vault(vault or context.obj).graph.path(start, end)]
    output.result(ids, " → ".join(ids) or "No chain of links joins them.", json)
