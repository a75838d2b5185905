"""Setting up with no host named: find the agents on this machine, and import the sessions that they hold."""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clawvault.config import default_vault_file, find_vault
from clawvault.errors import NotFound, VaultError
from clawvault.files.atomic import write_outside
from clawvault.hosts import NAMES, program
from clawvault.hosts.host import load
from clawvault.model import Progress
from clawvault.notes.create import create_vault
from clawvault.transcripts import codex, cursor, gemini, sessions
from clawvault.transcripts.sessions import HostSession
from clawvault.vault import Vault

_NEW_VAULT = "~/agent-memory"
_HAS_A_FOLDER: dict[str, Callable[[Path], object]] = {
    codex.SOURCE: codex.names_its_folder,
    cursor.SOURCE: cursor.folder_of,
    gemini.SOURCE: gemini.folder_of,
}


@dataclass
class History:
    sessions: list[HostSession] = field(default_factory=list)
    """Newest first."""
    warnings: list[str] = field(default_factory=list)


def hosts_here() -> list[str]:
    return [
        host.name for host in map(load, NAMES) if (host.home and host.home().is_dir()) or shutil.which(host.program)
    ]


def find_or_make_vault(named: str | None) -> tuple[Path, bool]:
    """Return the vault, and whether it had to be made."""
    try:
        return find_vault(named), False
    except NotFound:
        return create_vault(named or os.environ.get("CLAWVAULT_PATH") or _NEW_VAULT, name=None, categories=None), True


def make_default(vault: Path) -> None:
    """Let `vault` find it from any folder, as an agent in a repository needs."""
    write_outside(default_vault_file(), f"{vault}\n")


def history(hosts: Sequence[str]) -> History:
    found = History()
    for host in hosts:
        kept = sessions.history(host, found.warnings)
        # Without its folder, a session would be recalled in every project, and could not be excluded.
        placed = [each for each in kept if host not in _HAS_A_FOLDER or _HAS_A_FOLDER[host](each.path)]
        if len(placed) < len(kept):
            found.warnings.append(
                f"The folder of {len(kept) - len(placed):,} of {host}'s sessions is not known, so they are left out."
                f" `vault replay --source {host}` imports them as global, unless you exclude any folder."
            )
        found.sessions += placed
    found.sessions.sort(key=lambda session: session.updated, reverse=True)
    return found


def take_in(vault: Vault, found: History, progress: Progress) -> tuple[int, int]:
    """Import the sessions, and return how many messages and observations were new."""
    messages = observations = 0
    for done, session in enumerate(found.sessions, 1):
        try:
            observed = vault.ledger.observe(session, use_llm=False, extract_tasks=False)
            messages, observations = messages + observed.turns, observations + observed.observations
        except VaultError as error:
            found.warnings.append(str(error))
        progress(done, len(found.sessions))
    if messages:
        vault.ledger.reflect(use_llm=False)
    return messages, observations


def embed_in_background(vault: Path) -> None:
    """Fetch the embedder and make the vectors. Recall works on keywords meanwhile."""
    quiet = subprocess.DEVNULL
    command = [*program.command(), "embed", "--vault", str(vault)]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
