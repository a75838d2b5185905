"""Handlers for the events that coding agents have in common, with the fields that Claude Code gave them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from clawvault import wire
from clawvault.errors import InvalidInput
from clawvault.hosts import prompts
from clawvault.hosts.host import Call, Reply
from clawvault.session.records import SessionRecord, Start

_STARTS: dict[str, Start] = {"resume": "resumed", "compact": "compacted"}
# Past 10,000 characters, Claude Code and Codex pass on only a preview.
_BRIEFING_TOKENS = 2300
_MACHINE_SOURCES = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
_GO_BETWEENS = ("sh", "bash", "dash", "zsh", "cmd", "powershell", "pwsh", "vault", "clawvault")


def start(call: Call, *, ends_unannounced: bool = False) -> str:
    how = _STARTS.get(call.text("source"), "fresh")
    return call.sessions.begin(
        session(call), _host_pid(), how, most_tokens=_BRIEFING_TOKENS, ends_unannounced=ends_unannounced
    )


def prompt_handler(typed: Callable[[str], str]) -> Callable[[Call], str]:
    """Make the handler of a prompt, given what takes the host's own text out of one."""

    def handle(call: Call) -> str:
        named, own = session(call), typed(call.text("prompt")).strip()
        call.prompt = own or call.text("prompt")
        if call.text("source") in _MACHINE_SOURCES or call.text("agent_id") or not own:
            call.silent_because = "The host wrote this prompt."
            return ""
        call.sessions.turn_begins(named)
        text, call.silent_because = prompts.recall(call.store, named, own)
        return text

    return handle


def turn_ended(call: Call) -> None:
    """Print nothing: whatever such a hook prints can start the agent again."""
    wire.after_reply(partial(call.sessions.turn_ended, session(call)))


def before_compaction(call: Call) -> None:
    call.sessions.before_compaction(session(call))


def end(call: Call) -> None:
    call.sessions.end(session(call), is_reset=call.text("reason") == "clear")


def reply(event: str, text: str) -> Reply:
    # `systemMessage` would reach only the person.
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def session(call: Call) -> SessionRecord:
    if not (key := call.text("conversation_id") or call.text("session_id")):
        raise InvalidInput("The event has no session_id.")
    return SessionRecord(call.store.agent, key, call.host, call.folder, call.text("transcript_path") or None)


def _host_pid() -> int:
    """Find the host's process, above the shell and any launcher that ran us."""
    import psutil

    pid = wire.caller_parent()
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).parents()]:
            is_launcher = ("hooks", "run") in pairwise(process.cmdline()[-7:])
            if process.name().lower().removesuffix(".exe") not in _GO_BETWEENS and not is_launcher:
                return process.pid
    return pid
