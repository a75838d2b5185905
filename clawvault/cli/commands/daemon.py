"""See or stop the background process that makes calls instant."""

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app
from clawvault.config import find_vault
from clawvault.daemon import control

app = new_app(
    "See or stop the vault's resident process. It starts by itself with the first `context`, `search`, `wake` or"
    " hook, and ends when idle. CLAWVAULT_NO_DAEMON=1 turns it off.",
    example("vault daemon status"),
)


@app.command(epilog=example("vault daemon status --json"))
def status(json: JsonOption = False, vault: VaultOption = None) -> None:
    """Say whether it is running, and what it is doing."""
    resident = control.status(find_vault(vault))
    if json:
        output.as_json(resident)
    elif resident.state == "off":
        output.say(f"Off: {resident.reason}. Each command does its own work.")
    elif resident.state == "stopped":
        output.say("Not running. The next `context`, `search` or `wake` starts it.")
    elif resident.state == "busy":
        output.say(f"Busy: process {resident.pid} does not answer. If it stays so, run `vault daemon stop`.")
    else:
        scanning = f"scanned on each call, since {resident.scans_because}"
        output.say(f"Running: process {resident.pid}, version {resident.version}, up {_span(resident.uptime_seconds)}")
        output.say(f"Calls: {resident.calls:,}, the last {_span(resident.idle_seconds)} ago")
        if resident.memory_bytes:
            output.say(f"Memory: {resident.memory_bytes / 1e6:,.0f} MB")
        output.say(f"Files: {scanning if resident.scans_because else 'watched'}")
        output.say(f"Background: {resident.problem or ('indexing and embedding' if resident.working else 'idle')}")


@app.command(epilog=example("vault daemon stop"))
def stop(json: JsonOption = False, vault: VaultOption = None) -> None:
    """Stop it. Nothing is lost, and the next call starts another."""
    stopped = control.stop(find_vault(vault))
    if json:
        output.as_json({"stopped": stopped})
    else:
        output.say("Stopped." if stopped else "It was not running.")


def _span(seconds: int | None) -> str:
    minutes, rest = divmod(seconds or 0, 60)
    return f"{minutes // 60} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min" if minutes else f"{rest} s"
