"""Show and change settings."""

from json import dumps
from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault
from clawvault.errors import InvalidInput

app = new_app(__doc__, example("vault config set timezone Europe/Lisbon"))

Key = Annotated[str, typer.Argument(help="A key from `vault config list`.")]


@app.command(epilog=example("vault config get timezone"))
def get(key: Key, json: JsonOption = False, vault: VaultOption = None) -> None:
    """Print one setting."""
    value = open_vault(vault).settings.get(key)
    output.result(value, _as_typed(value), json)


@app.command("set", epilog=example("vault config set git.autoCommit true"))
def set_value(
    key: Key,
    value: Annotated[str, typer.Argument(help="Lists are separated by commas.")],
    vault: VaultOption = None,
) -> None:
    """Change one setting. One that names a host, a program or an outside path is kept with the user."""
    saved = open_vault(vault).settings.set(key, value)
    output.say(f"{saved.key} = {_as_typed(saved.value)}" + (" (for all your vaults)" if saved.scope == "user" else ""))


@app.command("list", epilog=example("vault config list"))
def list_values(json: JsonOption = False, vault: VaultOption = None) -> None:
    """Print every setting with its value and meaning."""
    settings = open_vault(vault).settings.all()
    if json:
        output.as_json({setting.key: setting.value for setting in settings})
        return
    for setting in settings:
        output.heading(f"{setting.key} = {_as_typed(setting.value)}")
        output.say(f"    {setting.help}")


@app.command(epilog=example("vault config reset timezone", "vault config reset --confirm"))
def reset(
    key: Annotated[str | None, typer.Argument(help="One setting; all of the vault's if left out.")] = None,
    confirm: Annotated[bool, typer.Option("--confirm", help="Needed to reset them all.")] = False,
    vault: VaultOption = None,
) -> None:
    """Go back to the defaults."""
    if key is None and not confirm:
        raise InvalidInput("This would reset every setting of the vault.", "Add --confirm, or name one setting.")
    open_vault(vault).settings.reset(key)
    output.say(f"Reset {key or 'the settings of this vault'}.")


def _as_typed(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_typed, value))
    return value if isinstance(value, str) else dumps(value, ensure_ascii=False, default=str)
