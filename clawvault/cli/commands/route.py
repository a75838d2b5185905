"""Your own rules for where observations are filed."""

from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault

app = new_app(
    help="Your own rules for where observations are filed.",
    epilog=example("vault route add Pedro people/pedro", 'vault route test "Pedro prefers email"'),
)

Pattern = Annotated[str, typer.Argument(help="Text to find, in any letter case, or /a regular expression/i.")]


@app.command(epilog=example('vault route add "/label|allergen/i" projects/allergen-labels'))
def add(
    pattern: Pattern,
    target: Annotated[str, typer.Argument(help="A folder of the vault.")],
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """File what matches in a folder, in place of its category. The newest route wins."""
    route = open_vault(vault).ledger.routes.add(pattern, target)
    if json:
        output.as_json(route)
    else:
        output.say(f"Observations that match {route.pattern} now go to {route.target}/.")


@app.command("list", epilog=example("vault route list"))
def list_routes(json: JsonOption = False, vault: VaultOption = None) -> None:
    """List the routes, in the order they are tried."""
    routes = open_vault(vault).ledger.routes.list()
    if json:
        output.as_json(routes)
    elif routes:
        output.table(("Priority", "Pattern", "Target"), ((each.priority, each.pattern, each.target) for each in routes))
    else:
        output.say("There are no routes. Add one with: vault route add PATTERN FOLDER")


@app.command(epilog=example("vault route remove Pedro"))
def remove(pattern: Pattern, vault: VaultOption = None) -> None:
    """Remove a route. What it has filed stays where it is."""
    output.say(f"Removed the route for {open_vault(vault).ledger.routes.remove(pattern).pattern}.")


@app.command(epilog=example('vault route test "Pedro prefers email"'))
def test(
    text: Annotated[str, typer.Argument(help="An observation's words.")],
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Show which route some text would take."""
    route = open_vault(vault).ledger.routes.test(text)
    if json:
        output.as_json(route)
    elif route:
        output.say(f"Matches {route.pattern} (priority {route.priority}), and goes to {route.target}/.")
    else:
        output.say("No route matches, so it would be filed by its category.")
