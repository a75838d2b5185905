"""Count the notes, links and tags."""

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app()


@app.command(epilog=example("vault stats --json"))
def stats(json: JsonOption = False, vault: VaultOption = None) -> None:
    """Count the notes, links and tags."""
    counts = open_vault(vault).stats()
    if json:
        output.as_json(counts)
        return
    totals = {"note": counts.documents, "link": counts.links, "tag": len(counts.tags)}
    output.say(", ".join(output.count(number, noun) for noun, number in totals.items()))
    if counts.categories:
        output.say()
        output.table(["Folder", "Notes"], counts.categories.items())
