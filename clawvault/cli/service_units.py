"""Files that have systemd or launchd keep a `--watch` command running."""

import plistlib
import re
from collections.abc import Sequence
from typing import Literal

from clawvault.hosts import program

Manager = Literal["systemd", "launchd"]


def unit(manager: Manager, name: str, arguments: Sequence[str]) -> str:
    command = [*program.command(), *arguments]
    if manager == "launchd":
        job = {"Label": f"clawvault.{name}", "ProgramArguments": command, "RunAtLoad": True}
        return plistlib.dumps(job | {"KeepAlive": {"SuccessfulExit": False}}).decode().rstrip()
    return "\n".join(
        [
            "[Unit]",
            f"Description=ClawVault {name}",
            "",
            "[Service]",
            f"ExecStart={' '.join(map(_quoted, command))}",
            "Restart=on-failure",
            "RestartSec=10",
            "",
            "[Install]",
            "WantedBy=default.target",
        ]
    )


def _quoted(argument: str) -> str:
    """systemd expands `%` and `$`, even within quotes."""
    escaped = re.sub(r'[\\"]', r"\\\g<0>", argument).replace("\n", "\\n")
    return '"' + re.sub(r"[%$]", r"\g<0>\g<0>", escaped) + '"'
