"""The conversation of `vault hooks install`."""

import sys
from collections import Counter
from pathlib import Path

import typer

from clawvault import wire
from clawvault.cli import output
from clawvault.cli.options import open_vault
from clawvault.errors import NotFound, VaultError
from clawvault.hosts import NAMES, first_run
from clawvault.hosts.host import load
from clawvault.settings.hosts import EXCLUDED
from clawvault.vault import Vault


def install(host: str, vault: Path, project: Path | None, yes: bool) -> None:
    output.say(load(host).installer.install(vault, project, yes, typer.confirm))
    if project is None and load(host).is_coding_agent:
        first_run.make_default(vault)


def vault_for_agents(named: str | None) -> Path:
    root, is_new = first_run.find_or_make_vault(named)
    if is_new:
        output.say(f"Made a vault in {root}.")
    return root


def set_up(named: str | None, project: Path | None, yes: bool) -> None:
    hosts = [host for host in first_run.hosts_here() if project is None or load(host).is_coding_agent]
    if not hosts:
        raise NotFound("Found no agent on this machine.", f"Install one, or name it: {', '.join(NAMES)}.")
    root = vault_for_agents(named)
    installed = []
    for host in hosts:
        try:
            install(host, root, project, yes)
            installed.append(host)
        except VaultError as error:
            output.warn(f"{host} was not set up. {error}")
    vault = open_vault(str(root))
    # One project's hooks are no reason to take in the sessions of all the others.
    if project is None:
        _offer_history(vault, installed, yes)
    if wire.is_turned_off():
        output.say("Recall works on keywords until `vault embed` has made the vectors.")
    else:
        first_run.embed_in_background(root)
        output.say("Vectors are being made in the background. Until then, recall works on keywords.")
    vault.work_in(project or Path.cwd(), as_hook=True)
    output.say("\nA session that starts here is told:\n")
    output.markdown(str(vault.wake(peek=True)))
    if installed != hosts:
        raise typer.Exit(1)


def _offer_history(vault: Vault, hosts: list[str], yes: bool) -> None:
    found = first_run.history(hosts)
    if found.sessions:
        counts = Counter(session.host for session in found.sessions)
        listed = ", ".join(f"{count:,} of {host}" for host, count in counts.most_common())
        output.say(f"\nFound {output.count(len(found.sessions), 'earlier session')}: {listed}.")
        if excluded := vault.settings.get(EXCLUDED.key):
            output.say(f"What was said in these folders is left out: {', '.join(excluded)}")
        elif not yes:
            output.say("To leave a folder out, say no and first run: vault hooks exclude FOLDER")
        question = "Import them, without secrets? You can stop at any time."
        if yes or (sys.stdin.isatty() and typer.confirm(question, default=True)):
            with output.progress("Importing, newest first") as progress:
                messages, observations = first_run.take_in(vault, found, progress)
            output.say(f"Imported {output.count(messages, 'message')}: {output.count(observations, 'observation')}.")
        else:
            output.say("To import them later, run `vault hooks install --yes`.")
    for warning in found.warnings:
        output.warn(warning)
