"""OpenClaw's events, as the shim in `hooks/clawvault/` passes them on."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from clawvault.errors import InvalidInput
from clawvault.files.paths import inside
from clawvault.hosts import conversations, prompts
from clawvault.hosts.call import Call, Handler
from clawvault.hosts.conversations import Conversation
from clawvault.settings.hosts import AGENTS, GROUP_CHATS

# `lifecycle` is imported where it is used: the events of an ordinary turn, which have to be quick, need none of it.

_HOST = "openclaw"
_BRIEFING_FILE = "CLAWVAULT.md"
_PRIVATE_FILES = ("MEMORY.MD", "USER.MD")
# Parts of a session's key, in its present forms and its older ones.
_GROUP = re.compile(r"(?:^|:)(?:group|channel):|@g\.us\b|:guild-", re.IGNORECASE)
# OpenClaw keeps MEMORY.md from subagents and scheduled jobs too: either may be working for a group.
_NOT_A_CONVERSATION = re.compile(r"^(?:subagent|cron|hook|acp|internal-session-effects):|:incognito-", re.IGNORECASE)


def _startup(call: Call) -> None:
    from clawvault.hosts import lifecycle

    lifecycle.catch_up(call, _HOST)


def _shutdown(call: Call) -> None:
    from clawvault.hosts import lifecycle

    lifecycle.host_is_ending(call, _pid(call))


def _bootstrap(call: Call) -> dict[str, Any] | None:
    """Fires on every turn, since OpenClaw builds its system prompt anew for each."""
    conversation, files = _conversation(call), []
    with call.step():
        files += _resolved_directives(call, is_private=conversation is not None)
    if conversation:
        with call.step():
            files.append({"name": _BRIEFING_FILE, "path": _BRIEFING_FILE, "content": _briefing(call, conversation)})
    return {"files": files} if files else None


def _prompt(call: Call) -> dict[str, Any] | None:
    conversation = _conversation(call)
    if conversation is None or call.text("trigger") not in ("", "user", "manual"):
        return None
    vault = call.open_as(conversation.agent)
    text = prompts.recall(vault, conversation, call.text("prompt"), run=call.text("runId"), host_forgets=True)
    return {"prependContext": text} if text else None


def _reset(call: Call) -> None:
    from clawvault.hosts import lifecycle

    if conversation := _conversation(call):
        known = conversations.find(call.store.files, conversation)
        # The news of an automatic reset can come after its successor's first turn.
        if known and known.is_open and _is_another_session(known, conversation):
            lifecycle.observe(call, conversation)
        else:
            _briefing_file(call, conversation).unlink(missing_ok=True)
            lifecycle.end(call, conversation, is_reset=True)


def _before_compaction(call: Call) -> None:
    from clawvault.hosts import lifecycle

    if conversation := _conversation(call):
        _briefing_file(call, conversation).unlink(missing_ok=True)
        lifecycle.before_compaction(call, conversation, is_tracked=_is_gateway(call))


def _distil(call: Call) -> None:
    from clawvault.hosts import distilling

    distilling.work(call)


HANDLERS: dict[str, Handler] = {
    "gateway:startup": _startup,
    "gateway:shutdown": _shutdown,
    "agent:bootstrap": _bootstrap,
    "before_prompt_build": _prompt,
    "command:new": _reset,
    "command:reset": _reset,
    "session:auto-reset": _reset,
    "session:compact:before": _before_compaction,
    "distil": _distil,
}


def _conversation(call: Call) -> Conversation | None:
    """None for a session that neither reads from memory nor adds to it."""
    if not (key := call.text("sessionKey")):
        raise InvalidInput("The event has no sessionKey.")
    parts = re.fullmatch(r"agent:([^:]+):(.+)", key, re.DOTALL)
    agent, rest = (parts[1], parts[2]) if parts else (call.text("agentId") or "main", key)
    config = call.store.config
    if _NOT_A_CONVERSATION.search(rest) or (_GROUP.search(rest) and not config.get(GROUP_CHATS)):
        return None
    if config.get(AGENTS) and agent.lower() not in map(str.lower, config.get(AGENTS)):
        return None
    return Conversation(_HOST, key, None if agent == "main" else agent, call.text("sessionId") or None)


def _briefing(call: Call, conversation: Conversation) -> str:
    """The same text for a day, since any change to the system prompt empties the provider's prompt cache."""
    file, today = _briefing_file(call, conversation), str(call.store.clock.today())
    known = conversations.find(call.store.files, conversation)
    day = text = ""
    with suppress(OSError, UnicodeError):
        day, _, text = file.read_text(encoding="utf-8").partition("\n")
    goes_on = known is not None and known.is_open and known.pid == _pid(call)
    if known and goes_on and day == today and not _is_another_session(known, conversation):
        return text

    from clawvault.hosts import lifecycle

    if known and _is_another_session(known, conversation):
        if goes_on:
            lifecycle.end(call, known, is_reset=True)
        else:
            conversations.save(call.store.files, replace(known, given=[], run=None))
    elif goes_on and day:
        lifecycle.observe(call, conversation)  # A chat that is never reset is still observed once a day.
    text = lifecycle.begin(call, conversation, _pid(call), ends_unannounced=not _is_gateway(call))
    with call.step():
        file.write_text(f"{today}\n{text}", encoding="utf-8")
    return text


def _briefing_file(call: Call, conversation: Conversation) -> Path:
    # Among the derived files, which `forget --purge` deletes.
    return inside(call.store.index.folder(), f"briefing-{conversation.digest}.txt")


def _resolved_directives(call: Call, *, is_private: bool) -> list[dict[str, str]]:
    files = [
        file
        for file in call.payload.get("files") or ()
        if "GRAPH:" in (file.get("content") or "").upper()
        and (is_private or file["name"].upper() not in _PRIVATE_FILES)
    ]
    if not files:
        return []
    resolved_files = []
    # One scan for them all. They are resolved one by one, since two folders' files may have one name.
    with call.store.snapshot():
        for file in files:
            for name, resolved in call.open_as(None).workspace.resolve({file["name"]: file["content"]}).items():
                resolved_files.append({"name": name, "path": file["path"], "content": resolved.text})
                call.errors += filter(None, [resolved.warning])
    return resolved_files


def _is_another_session(known: Conversation, named: Conversation) -> bool:
    return bool(known.transcript and named.transcript and known.transcript != named.transcript)


def _pid(call: Call) -> int | None:
    pid = call.payload.get("pid")
    return pid if isinstance(pid, int) else None


def _is_gateway(call: Call) -> bool:
    return call.payload.get("isGateway") is True
