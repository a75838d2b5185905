"""A Claude Code session file: JSON Lines that form a tree through `parentUuid`."""

import re
from collections.abc import Iterable, Iterator

from clawvault.transcripts.branches import Link, parent_positions, path_to
from clawvault.transcripts.reading import (
    ABANDONED,
    BOOKKEEPING,
    HOST_TEXT,
    SUBAGENT,
    Reading,
    Record,
    as_record,
    as_records,
    as_text,
    content_parts,
)
from clawvault.transcripts.turn import Turn, content_id

SOURCE = "claude-code"

# What Claude Code, its hooks and the editor write into messages whose role is "user".
_HOST_TEXT = re.compile(
    r"<(system-reminder|(?:local-)?command-[a-z]+|bash-(?:input|stdout|stderr)|ide_[a-z_]+|task-notification"
    r"|user-prompt-submit-hook|session-start-hook|teammate-message)\b[^<>]*>.*?(?:</\1>|\Z)"
    r"|^\[Request interrupted by user[^\]\n]{0,40}\]",
    re.DOTALL | re.MULTILINE,
)


def recognises(record: Record) -> bool:
    return "parentUuid" in record or (record.get("type") in ("user", "assistant") and "sessionId" in record)


def live_positions(records: Iterable[Record]) -> set[int]:
    """The records that no rewind or edit replaced.

    Parallel tool calls fork the tree too, so a side branch is abandoned only if it starts with a prompt.
    """
    positions: list[int] = []
    links: list[Link] = []
    prompts: list[bool] = []
    head = None
    for position, record in enumerate(records):
        if _is_subagent(record) or (not _message(record) and "uuid" not in record):
            continue
        if _message(record):
            head = len(links)
        # A compaction starts a new root, and names the entry that it continues as its logical parent.
        parent = record.get("parentUuid", "") or record.get("logicalParentUuid")
        is_root = not parent and "parentUuid" in record and record.get("subtype") != "compact_boundary"
        positions.append(position)
        links.append(Link(as_text(record.get("uuid")), None if is_root else as_text(parent)))
        prompts.append(_is_prompt(record))
    parents = parent_positions(links)
    live = set(path_to(head, parents))
    for index, parent_index in enumerate(parents):
        if parent_index in live and not prompts[index]:
            live.add(index)
    return {positions[index] for index in live}


def turns(records: Iterable[Record], live: set[int], reading: Reading) -> Iterator[Turn]:
    for position, record in enumerate(records):
        message = _message(record)
        if not message:
            reading.skip(BOOKKEEPING)
        elif _is_subagent(record):
            reading.skip(SUBAGENT)
        elif position not in live:
            reading.skip(ABANDONED)
        elif record.get("isMeta") or record.get("isCompactSummary") or record.get("isApiErrorMessage"):
            reading.skip(HOST_TEXT)
        else:
            yield from _message_turns(record, message, reading)


def _message_turns(record: Record, message: Record, reading: Reading) -> Iterator[Turn]:
    is_reply = record.get("type") == "assistant"
    parts = content_parts(message.get("content"), "assistant" if is_reply else "user")
    if not is_reply:
        typed, removed = _HOST_TEXT.subn("", parts[0][1])
        parts[0] = "user", typed
        if removed and not typed.strip() and len(parts) == 1:
            reading.skip(HOST_TEXT)
            return
    yield from reading.turns(
        as_text(record.get("uuid")) or content_id(record.get("timestamp"), parts),
        parts,
        time=reading.time(record.get("timestamp")),
        session=as_text(record.get("sessionId")) or reading.name,
        source=SOURCE,
    )


def _message(record: Record) -> Record:
    if record.get("type") in ("user", "human", "assistant"):
        return as_record(record.get("message"))
    # A prompt typed while the agent was at work is stored as an attachment.
    attachment = as_record(record.get("attachment"))
    if attachment.get("type") == "queued_command" and attachment.get("commandMode") in (None, "prompt"):
        return {"content": attachment.get("prompt")}
    return {}


def _is_subagent(record: Record) -> bool:
    return bool(record.get("isSidechain") or record.get("teamName"))


def _is_prompt(record: Record) -> bool:
    blocks = as_records(_message(record).get("content"))
    return record.get("type") == "user" and all(block.get("type") != "tool_result" for block in blocks)
