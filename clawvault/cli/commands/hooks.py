"""Give your agents this memory."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clawvault.cli import output
from clawvault.cli.hooks_exclude import exclude
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault, vault_provider
from clawvault.errors import NotFound
from clawvault.hosts import NAMES, OF_PROJECT
from clawvault.hosts.host import load

if TYPE_CHECKING:
    from clawvault.health.hooks import Firing

HostArgument = Annotated[str, typer.Argument(metavar="HOST", help=f"One of {', '.join(NAMES)}.")]
ProjectOption = Annotated[Path | None, typer.Option(metavar="FOLDER", help="This project's settings, not the user's.")]
YesOption = Annotated[
    bool, typer.Option("--yes", "-y", help="Answer yes: to importing sessions, and to OpenClaw's plugin.")
]

_LINES_SHOWN = 4

app = new_app("Give your agents this memory.", example("vault hooks install"))


@app.command(
    epilog=example("vault hooks install", "vault hooks install codex", "vault hooks install claude-code --project .")
)
def install(
    host: Annotated[
        str | None, typer.Argument(metavar="[HOST]", help=f"One of {', '.join(NAMES)}; else all that are here.")
    ] = None,
    project: ProjectOption = None,
    yes: YesOption = False,
    vault: VaultOption = None,
) -> None:
    """Install the hooks and the skill. Running it again is safe.

    It makes a vault if there is none. With no host, it finds the agents on this machine and offers to import the
    sessions that they hold. The hooks read each prompt and the session's transcript.
    """
    from clawvault.cli import first_run

    if host:
        is_coding_agent = load(host).is_coding_agent
        root = first_run.vault_for_agents(vault) if is_coding_agent and not vault else open_vault(vault).root
        first_run.install(host, root, project, yes)
    else:
        first_run.set_up(vault, project, yes)


@app.command(epilog=example("vault hooks log", "vault hooks log --limit 3 --full"))
def log(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many of the latest entries.")] = 20,
    session: Annotated[str, typer.Option(metavar="ID", help="One session, by the start of its id.")] = "",
    full: Annotated[bool, typer.Option("--full", help="Show all that was told, not only its first lines.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Show what the agent was told, for which prompt and at what cost, and why it was told nothing."""
    from clawvault.text import dates

    opened = open_vault(vault)
    entries = [each for each in opened.sessions.told() if each.session.startswith(session)][-limit:]
    if json:
        output.as_json(entries)
        return
    for each in entries:
        cost = f"silent. {each.silent_because}" if each.silent_because else output.count(each.tokens, "token")
        output.heading(f"{dates.shown(each.time, opened.clock)} {each.host} {each.event} ({each.session[:24]}): {cost}")
        # The first two lines and the last are the frame.
        lines = [line for line in each.text.split("\n")[2:-1] if line]
        if not full and len(lines) > _LINES_SHOWN + 1:
            lines[_LINES_SHOWN:] = [f"… {len(lines) - _LINES_SHOWN} more lines (--full)"]
        for line in [*[f"> {each.prompt}"] * bool(each.prompt), *lines]:
            output.say(f"  {line}")
    if not entries:
        output.say("The log is empty. `vault hooks status` shows whether the hooks fire.")


@app.command(epilog=example("vault hooks uninstall claude-code"))
def uninstall(host: HostArgument, project: ProjectOption = None, yes: YesOption = False, _: VaultOption = None) -> None:
    """Remove the hooks and the skill. The vault stays as it is."""
    removed = load(host).installer.uninstall(project, yes)
    output.say(f"Removed ClawVault from {host}." if removed else f"ClawVault is not installed in {host}.")


@app.command(epilog=example("vault hooks status", "vault hooks status claude-code --json"))
def status(
    host: Annotated[str | None, typer.Argument(metavar="[HOST]", help="One host; else all.")] = None,
    project: ProjectOption = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Show where the hooks are installed, when each last fired, and its last error."""
    from clawvault.cli import findings

    with output.progress("Asking the hosts") as progress:
        installations = [load(name).installer.examine(project, progress) for name in ([host] if host else NAMES)]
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


app.command(epilog=example("vault hooks exclude ~/clients/acme", "vault hooks exclude ~/clients/acme --remove"))(
    exclude
)


# It reads its own arguments: a usage error exits with 2, and on that Claude Code throws the user's prompt away.
@app.command(
    context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
    options_metavar=f"HOST EVENT [{OF_PROJECT}] [--vault PATH]",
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
    of_project = OF_PROJECT in names
    if answer := entry.run(host, event, partial(open_vault, vault), may_exit=not is_resident, of_project=of_project):
        output.say(answer)


def _firings(host: str, vault: str | None) -> "list[Firing]":
    from clawvault.files.write import Files
    from clawvault.health.hooks import firings

    try:
        return [firing for firing in firings(Files(open_vault(vault).root)) if firing.host == host]
    except NotFound:
        return []  # The findings say so if the hooks name a vault that has gone.
