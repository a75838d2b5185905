"""Handlers for the events around a coding agent's tools and subagents."""

import re
from collections.abc import Callable
from pathlib import Path

from clawvault.capture.tool_calls import from_the_top
from clawvault.hosts.coding_agent import session
from clawvault.hosts.host import Call
from clawvault.session import briefing, hints, records
from clawvault.session.hints import Hint
from clawvault.text import recalled, shell
from clawvault.transcripts.reading import as_record, as_text, clean
from clawvault.transcripts.tools import described, error_line
from clawvault.transcripts.turn import content_id

_COMPLAINT = re.compile(r"error|fail|fatal|panic|cannot|not found|no such|denied", re.IGNORECASE)
_READ_CHARS = 200_000


def after_failure(call: Call, output: str) -> str | None:
    """Codex does not say whether a command failed, so output that complains of nothing is passed over."""
    error = error_line(clean(output[-_READ_CHARS:])) or ""
    command = as_text(as_record(call.payload.get("tool_input")).get("command"))
    # An error that `cat` or `grep` prints is an old one, unless it is their own.
    is_only_read = command.strip() and not shell.steps(command) and not error.startswith(f"{command.split()[0]}:")
    if is_only_read or not _COMPLAINT.search(error):
        return None
    return _once(call, lambda key: hints.for_error(call.store, from_the_top(error, call.folder), key))


def before_edit(call: Call) -> str | None:
    given = call.payload.get("tool_input")
    # Codex sends a patch as a command.
    tool = described("", "edit", {**given, "patch": given.get("command")} if isinstance(given, dict) else given)
    if not tool.files:
        return None
    return _once(call, lambda key: hints.for_file(call.store, Path(call.folder or "", tool.files[0]), key))


def subagent_start(call: Call) -> str:
    call.silent_because = "The project has no rules."
    rules = briefing.rules_alone(call.store)
    return rules and recalled.wrap(rules)


def _once(call: Call, find: Callable[[str | None], Hint | None]) -> str | None:
    named = session(call)
    if not (hint := find(named.key)):
        return None
    with records.editing(call.store.files, named) as record:
        # A subagent has its parent's session, but none of what that was told.
        if (key := content_id(hint.key, call.text("agent_id"))) in record.given:
            return None
        record.given.append(key)
    return hint.text
