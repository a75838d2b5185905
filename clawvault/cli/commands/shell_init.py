"""Print shell lines that set CLAWVAULT_PATH and a few aliases."""

import re
import shlex
from typing import Annotated, Literal

import typer

from clawvault.cli import output
from clawvault.cli.options import VaultOption, example, new_app, open_vault

_ALIASES = {"cvwake": "wake", "cvsleep": "sleep", "cvcheck": "doctor"}

app = new_app()


@app.command(epilog=example("vault shell-init >> ~/.bashrc", "vault shell-init --shell fish | source"))
def shell_init(
    shell: Annotated[Literal["sh", "bash", "zsh", "fish", "powershell"], typer.Option(help="The syntax.")] = "sh",
    vault: VaultOption = None,
) -> None:
    """Print shell lines that set CLAWVAULT_PATH and a few aliases."""
    root = str(open_vault(vault).root)
    if shell == "powershell":
        quoted = re.sub("(['‘’‚‛])", r"\1\1", root)
        lines = [f"if (-not $env:CLAWVAULT_PATH) {{ $env:CLAWVAULT_PATH = '{quoted}' }}"]
        lines += [f"function {alias} {{ clawvault {command} @args }}" for alias, command in _ALIASES.items()]
    else:
        if shell == "fish":
            quoted = re.sub(r"(['\\])", r"\\\1", root)
            lines = [f"set -q CLAWVAULT_PATH; or set -gx CLAWVAULT_PATH '{quoted}'"]
        else:
            lines = [f'[ -n "${{CLAWVAULT_PATH:-}}" ] || export CLAWVAULT_PATH={shlex.quote(root)}']
        lines += [f"alias {alias}='clawvault {command}'" for alias, command in _ALIASES.items()]
    output.say("\n".join(["# ClawVault", *lines]))
