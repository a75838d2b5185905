"""How a host stands with ClawVault."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from clawvault.health.finding import Finding
from clawvault.model import MARKER_FILE, Progress


@dataclass
class Installation:
    host: str
    installed: bool = False
    vault: str | None = None
    findings: list[Finding] = field(default_factory=list)

    @classmethod
    def of_all(cls, places: list["Installation"]) -> "Installation":
        """Join what was found in a project's settings and in the user's. The first vault is the one named."""
        vault = next((each.vault for each in places if each.vault), None)
        findings = dict.fromkeys(finding for each in places for finding in each.findings)
        return cls(places[0].host, any(each.installed for each in places), vault, list(findings))

    def note(self, message: str) -> None:
        self.findings.append(Finding(self.host, "info", message))

    def warn(self, message: str, fix: str) -> None:
        self.findings.append(Finding(self.host, "warning", message, fix))

    def fail(self, message: str, fix: str) -> None:
        self.findings.append(Finding(self.host, "error", message, fix))

    def check_target(self, program: str) -> None:
        """Whether what the hooks call is still there."""
        again = f"Run `vault hooks install {self.host}` again, in the vault."
        if not shutil.which(program):
            self.fail(f"The hooks call {program}, which cannot be found.", again)
        elif not shutil.which("vault"):
            self.warn(
                "The skill tells the agent to run `vault`, which is not on the PATH.", "Add its folder to the PATH."
            )
        if self.vault and not os.path.isfile(os.path.join(os.path.expanduser(self.vault), MARKER_FILE)):
            self.fail(f"The hooks use {self.vault}, which is not a vault.", again)


class Installer(Protocol):
    """`project` chooses one project's settings. With `consented`, the host's questions are answered with yes."""

    def install(self, vault: Path, project: Path | None, consented: bool, ask: Callable[[str], bool]) -> str:
        """Install the hooks for `vault`, and return what to tell the user."""

    def uninstall(self, project: Path | None, consented: bool) -> bool:
        """Remove the hooks, and say whether there were any."""

    def examine(self, project: Path | None, progress: Progress) -> Installation: ...
