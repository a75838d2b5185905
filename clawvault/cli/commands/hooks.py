"""Give OpenClaw or Claude Code this memory."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault, vault_provider
from clawvault.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from clawvault.health.hooks import Firing
    from clawvault.hosts.installation import Installation

Host = Literal["openclaw", "claude-code"]
HostArgument = Annotated[Host, typer.Argument(metavar="HOST", help="openclaw or claude-code.")]
ProjectOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Claude Code: this project's settings, not the user's.")
]
YesOption = Annotated[
    bool, typer.Option("--yes", "-y", help="OpenClaw: consent to the plugin, and to its reading prompts.")
]

app = new_app("Give OpenClaw or Claude Code this memory.", example("vault hooks install claude-code"))


@app.command(epilog=example("vault hooks install openclaw", "vault hooks install claude-code --project ."))
def install(
    host: HostArgument, project: ProjectOption = None, yes: YesOption = False, vault: VaultOption = None
) -> None:
    """Install the hooks and the skill, for this vault. Running it again is safe.

    The hooks read each prompt and the session's transcript. For OpenClaw you are asked for your consent.
    """
    from clawvault.hosts import claude_code_setup, openclaw_setup

    _check_project(host, project)
    root = open_vault(vault).root
    if host == "openclaw":
        granted = openclaw_setup.install(root, consented=yes, ask=typer.confirm)
        access = "Its plugin may read prompts and add to them." if granted else "Prompts get no recall."
        output.say(f"OpenClaw now remembers in {root}. {access}")
        output.say("Check it with `vault compat`.")
    else:
        file = claude_code_setup.settings_file(project)
        changed = claude_code_setup.install(root, file)
        output.say(f"Claude Code {'now' if changed else 'already'} remembers in {root}. The hooks are in {file}.")


@app.command(epilog=example("vault hooks uninstall claude-code"))
def uninstall(host: HostArgument, project: ProjectOption = None, yes: YesOption = False, _: VaultOption = None) -> None:
    """Remove the hooks and the skill. The vault stays as it is."""
    from clawvault.hosts import claude_code_setup, openclaw_setup

    _check_project(host, project)
    if host == "openclaw":
        removed = openclaw_setup.uninstall(consented=yes)
    else:
        removed = claude_code_setup.uninstall(claude_code_setup.settings_file(project))
    output.say(f"Removed ClawVault from {host}." if removed else f"ClawVault is not installed in {host}.")


@app.command(epilog=example("vault hooks status", "vault hooks status claude-code --json"))
def status(
    host: Annotated[Host | None, typer.Argument(metavar="[HOST]", help="openclaw or claude-code; else both.")] = None,
    project: ProjectOption = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Show where the hooks are installed, when each last fired, and its last error."""
    from clawvault.cli import findings

    installations = [_examine(name, project) for name in ([host] if host else ["openclaw", "claude-code"])]
    reports = [(each, _firings(each.host, vault or each.vault)) for each in installations]
    if json:
        output.as_json(
            {
                each.host: {
                    "installed": each.installed,
                    "vault": each.vault,
                    "checks": [findings.as_check(finding) for finding in each.findings],
                    "hooks": fired,
                }
                for each, fired in reports
            }
        )
        return
    for each, fired in reports:
        where = f", for {each.vault}" if each.vault else ""
        output.heading(f"{each.host}: {f'installed{where}' if each.installed else 'not installed'}")
        findings.report(each.findings)
        if fired:
            rows = [(one.event, one.fired, one.seconds, one.error and f"{one.failed} {one.error}") for one in fired]
            output.table(["Hook", "Last fired", "Seconds", "Last error"], rows)
        elif each.installed:
            output.say("No hook has fired yet.")


@app.command(epilog=example('openclaw hooks install "$(vault hooks path)"'))
def path() -> None:
    """Print the folder of the hook pack, for OpenClaw's own installer."""
    from clawvault.hosts import openclaw_setup

    output.say(openclaw_setup.installable_copy())


# It reads its own arguments: a usage error exits with 2, and on that Claude Code throws the user's prompt away.
@app.command(
    context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
    options_metavar="HOST EVENT [--vault PATH]",
    epilog=example("""echo '{"session_id": "1", "prompt": "Which database?"}' |""")
    + "\n    vault hooks run claude-code UserPromptSubmit",
)
def run(context: typer.Context) -> None:
    """What a host calls, with its event as JSON on standard input. It always exits with 0."""
    from clawvault.hosts import entry

    names, vault, words = [], None, iter(context.args)
    for word in words:
        if word in ("--vault", "-v"):
            vault = next(words, None)
        elif word.startswith("--vault="):
            vault = word.removeprefix("--vault=")
        else:
            names.append(word)
    host, event, *_ = [*names, "", ""]
    is_resident = vault_provider.get() is not None
    if answer := entry.run(host, event, partial(open_vault, vault), may_exit=not is_resident):
        output.say(answer)


def _check_project(host: str, project: Path | None) -> None:
    if project is not None and host != "claude-code":
        raise InvalidInput("Only Claude Code has settings for a project.", "Leave out --project.")


def _examine(host: str, project: Path | None) -> "Installation":
    from clawvault.hosts import claude_code_setup, openclaw_setup
    from clawvault.hosts.installation import Installation

    if host == "openclaw":
        if not openclaw_setup.is_present():
            return Installation(host)
        with output.progress("Asking OpenClaw") as progress:
            return openclaw_setup.examine(progress)
    places = [project] if project else [Path.cwd(), None]
    found = [claude_code_setup.examine(claude_code_setup.settings_file(place)) for place in places]
    return next((each for each in found if each.findings), found[0])


def _firings(host: str, vault: str | None) -> "list[Firing]":
    from clawvault.health.hooks import firings

    try:
        return [firing for firing in firings(open_vault(vault)._store.files) if firing.host == host]
    except NotFound:
        return []  # The findings say so if the hooks name a vault that has gone.
