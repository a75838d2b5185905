"""A Codex rollout file: JSON Lines that follow one `session_meta` line."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from clawvault.transcripts.envelopes import without_blocks
from clawvault.transcripts.reading import (
    ABANDONED,
    BOOKKEEPING,
    HOST_TEXT,
    SUBAGENT,
    Reading,
    Record,
    as_record,
    as_text,
    clean,
    content_text,
    tool_call,
)
from clawvault.transcripts.records import parse_record
from clawvault.transcripts.tools import described, outcome, with_outcomes
from clawvault.transcripts.turn import Role, ToolCall, Turn, content_id

SOURCE = "codex"

_TAGS = "environment_context|user_instructions|turn_aborted|subagent_notification|user_shell_command|user_action|skill"
_MARKS = re.compile(rf"<(?P<open>{_TAGS})>|</(?P<close>{_TAGS})>")
_EDITOR_CONTEXT = re.compile(
    r"\A\s*# (?:Context from my IDE|Files mentioned by).*^## My request for Codex:", re.S | re.M
)
_SPEAKERS: dict[str, Role] = {
    "user_message": "user",
    "agent_message": "assistant",
    "UserMessage": "user",
    "AgentMessage": "assistant",
}
_TOLD_FOLDER = re.compile(r"\s*<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)")
_OPENING_RECORDS = 10
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)$", re.MULTILINE)
_REFUSAL = re.compile(r"apply_patch verification failed|failed to |exec command rejected|aborted")


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()


def recognises(record: Record) -> bool:
    # Before it wrapped each line, Codex began with a bare header.
    return record.get("type") == "session_meta" or {"id", "timestamp", "instructions"} <= record.keys()


def typed(text: str) -> str:
    """Return a prompt without what Codex or the editor put around it."""
    if text.lstrip().startswith("# AGENTS.md instructions"):
        return ""
    return without_blocks(_EDITOR_CONTEXT.sub("", text), _MARKS)


def names_its_folder(transcript: Path) -> bool:
    if transcript.suffix == ".zst":
        return True  # Every version that compresses its rollouts does.
    with suppress(OSError), transcript.open("rb") as file:
        for line in islice(file, _OPENING_RECORDS):
            record = parse_record(line) or {}
            if as_record(record.get("payload")).get("cwd") or _folder_named_in(*_message(record)[:2]):
                return True
    return False


def live_positions(records: Iterable[Record]) -> set[int]:
    """Return the records that no rollback undid."""
    live: list[int] = []
    prompts: list[int] = []
    for position, record in enumerate(records):
        payload = as_record(record.get("payload"))
        if payload.get("type") == "thread_rolled_back" and isinstance(count := payload.get("num_turns"), int):
            for _ in range(min(count, len(prompts))):
                del live[prompts.pop() :]
        elif _message(record)[0] == "user":
            prompts.append(len(live))
        live.append(position)
    return set(live)


def turns(records: Iterable[Record], live: set[int], reading: Reading) -> Iterator[Turn]:
    return with_outcomes(_live_turns(records, live, reading))


def _live_turns(records: Iterable[Record], live: set[int], reading: Reading) -> Iterator[Turn]:
    about = as_record(reading.head.get("payload")) or reading.head
    session, folder = as_text(about.get("id")) or reading.name, about.get("cwd")
    is_subagent = about.get("parent_thread_id") or "subagent" in as_record(about.get("source"))
    for position, record in enumerate(records):
        item = as_record(record.get("payload")) or record
        if record.get("type") == "turn_context":
            folder = item.get("cwd") or folder
        role, text, given_id = _message(record)
        folder = folder or _folder_named_in(role, text)
        tool = None if role or record.get("type") == "event_msg" else _tool(item)
        if not (role or tool):
            reading.skip(BOOKKEEPING)
        elif is_subagent:
            reading.skip(SUBAGENT)
        elif position not in live:
            reading.skip(ABANDONED)
        elif role == "user" and text.strip() and not (text := typed(text)).strip():
            reading.skip(HOST_TEXT)
        else:
            make = partial(
                reading.turns,
                time=reading.time(record.get("timestamp") or about.get("timestamp")),
                session=session,
                source=SOURCE,
                folder=folder,
                branch=as_record(about.get("git")).get("branch"),
            )
            if role:
                yield from make(content_id(given_id, record.get("timestamp"), role, text), [(role, text)])
            elif tool:
                part, call = tool
                yield from make(content_id(call.id, record.get("timestamp"), part[0]), [part], tools={0: call})


def _message(record: Record) -> tuple[Role | None, str, str]:
    """Return the role, text and id of what the person or the agent said. The model's own input repeats these."""
    if record.get("type") == "message" and record.get("role") in ("user", "assistant"):
        return record["role"], content_text(record.get("content")), ""
    payload = as_record(record.get("payload")) if record.get("type") == "event_msg" else {}
    item = as_record(payload.get("item")) if payload.get("type") == "item_completed" else payload
    text = as_text(item.get("message")) or content_text(item.get("content"))
    return _SPEAKERS.get(as_text(item.get("type"))), text, as_text(item.get("id"))


def _folder_named_in(role: Role | None, text: str) -> str | None:
    """Before a rollout's header held the folder, only what Codex told the model did."""
    found = _TOLD_FOLDER.match(text) if role == "user" else None
    return found[1] if found else None


def _tool(item: Record) -> tuple[tuple[Role, str], ToolCall] | None:
    kind, call_id = item.get("type"), as_text(item.get("call_id"))
    if kind in ("function_call", "custom_tool_call", "local_shell_call"):
        name = as_text(item.get("name")) or "shell"
        given = parse_record(as_text(item.get("arguments"))) or item.get("action") or item.get("input")
        if isinstance(given, dict) and isinstance(words := given.get("command"), list):
            words = [*map(str, words)]
            if words[:1] == ["apply_patch"]:
                name, given = "apply_patch", words[-1]
            else:
                given = {"command": words[-1] if words[1:2] in (["-lc"], ["-c"]) else " ".join(words)}
        return tool_call(name, given), described(call_id, name, given)
    if kind not in ("function_call_output", "custom_tool_call_output"):
        return None
    output = clean(content_text(item.get("output")))
    if "metadata" in (wrapped := parse_record(output) or {}):
        failed, output = bool(as_record(wrapped["metadata"]).get("exit_code")), as_text(wrapped.get("output"))
    else:
        header, found, body = output.partition("\nOutput:")
        code = _EXIT_CODE.search(header[:300])
        failed, output = (code[1] != "0", body if found else output) if code else (bool(_REFUSAL.match(output)), output)
    return ("tool_result", output), outcome(call_id, output, failed=failed)
