"""Claude Code's events."""

import os
import shlex
from contextlib import suppress
from typing import Any

from clawvault import wire
from clawvault.errors import InvalidInput
from clawvault.hosts import prompts
from clawvault.hosts.call import Call, Handler
from clawvault.hosts.conversations import Conversation

# `lifecycle` is imported where it is used: a prompt, the one event that has to be quick, needs none of it.

_HOST = "claude-code"
_GO_BETWEENS = ("sh", "bash", "dash", "zsh", "cmd", "powershell", "pwsh", "vault", "clawvault")


def _session_start(call: Call) -> dict[str, Any] | None:
    from clawvault.hosts import lifecycle

    # Claude Code reads this file before each command, so that the agent's own `vault` reaches the same vault.
    if variables := os.environ.get("CLAUDE_ENV_FILE"):
        with call.step(), open(variables, "a", encoding="utf-8") as file:
            file.write(f"export CLAWVAULT_PATH={shlex.quote(str(call.store.root))}\n")
    return _for_the_model("SessionStart", lifecycle.begin(call, _conversation(call), _host_pid()))


def _prompt(call: Call) -> dict[str, Any] | None:
    text = prompts.recall(call.open_as(None), _conversation(call), call.text("prompt"))
    return _for_the_model("UserPromptSubmit", text)


def _before_compaction(call: Call) -> None:
    from clawvault.hosts import lifecycle

    lifecycle.before_compaction(call, _conversation(call))


def _session_end(call: Call) -> None:
    from clawvault.hosts import lifecycle

    lifecycle.end(call, _conversation(call), is_reset=call.text("reason") == "clear")


def _stop(call: Call) -> None:
    """Not installed, and silent if someone adds it: whatever a stop hook prints can start the agent again."""


def _distil(call: Call) -> None:
    from clawvault.hosts import distilling

    distilling.work(call)


HANDLERS: dict[str, Handler] = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PreCompact": _before_compaction,
    "SessionEnd": _session_end,
    "Stop": _stop,
    "distil": _distil,
}


def _conversation(call: Call) -> Conversation:
    if not (session := call.text("session_id")):
        raise InvalidInput("The event has no session_id.")
    return Conversation(_HOST, session, transcript=call.text("transcript_path") or None)


def _for_the_model(event: str, text: str) -> dict[str, Any] | None:
    # `systemMessage` would reach only the person.
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}} if text else None


def _host_pid() -> int:
    """Claude Code's process, above the shell and any launcher that ran us."""
    import psutil

    pid = wire.caller_parent()
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).parents()]:
            is_launcher = process.cmdline()[-5:-2] == ["run", _HOST, "SessionStart"]
            if process.name().lower().removesuffix(".exe") not in _GO_BETWEENS and not is_launcher:
                return process.pid
    return pid
