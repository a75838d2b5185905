"""OpenClaw's session events, which are the same in its JSON Lines files and in its database."""

import re
from collections.abc import Iterable, Iterator

from clawvault.transcripts.branches import Link, parent_positions, path_to
from clawvault.transcripts.reading import (
    ABANDONED,
    BOOKKEEPING,
    HOST_TEXT,
    Reading,
    Record,
    as_record,
    as_text,
    content_parts,
    content_text,
)
from clawvault.transcripts.turn import Role, Turn, content_id

SOURCE = "openclaw"

_NOT_THE_OWNER = "messages of senders outside OpenClaw's commands.ownerAllowFrom (kept, but not distilled)"
# What OpenClaw wraps around the words of a message that came in through a channel.
_STAMP = re.compile(r"\A\[[A-Za-z]{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] *")
_ENVELOPE = re.compile(
    r"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)"
    r"|^(?:Context:\n)?<active_memory_plugin>.*?(?:</active_memory_plugin>|\Z)"
    r"|^Context: ⟦openclaw:ctx⟧$.*"
    r"|^[^\n]{1,200}(?:⟦openclaw:ctx⟧|\(untrusted[^\n)]{0,40}\):)\n(?:```json\n.*?(?:^```|\Z)|.*?(?:\n\n|\Z))",
    re.DOTALL | re.MULTILINE,
)


def recognises(record: Record) -> bool:
    if record.get("type") == "session":
        return "id" in record and ("cwd" in record or "version" in record)
    return record.get("type") == "message" and isinstance(record.get("message"), dict)


def live_positions(records: Iterable[Record]) -> set[int]:
    """The events on the way from the root to the last one. A `leaf` event jumps to its target."""
    links: list[Link] = []
    head = None
    header = None
    for position, record in enumerate(records):
        is_leaf = record.get("type") == "leaf"
        parent = record.get("targetId" if is_leaf else "parentId", "")
        # Roots hang from their header, so that sessions joined into one file are all read.
        links.append(Link(as_text(record.get("id")), header if parent is None else as_text(parent)))
        if record.get("type") == "session":
            header = links[-1].id
        if is_leaf or record.get("appendMode") != "side":
            head = position
    return set(path_to(head, parent_positions(links)))


def turns(records: Iterable[Record], live: set[int], reading: Reading) -> Iterator[Turn]:
    session = reading.name
    for position, record in enumerate(records):
        if record.get("type") == "session":
            session = as_text(record.get("id")) or session
        if position in live:
            yield from event_turns(record, session, reading)
        else:
            reading.skip(ABANDONED if record.get("type") == "message" else BOOKKEEPING)


def event_turns(event: Record, session: str, reading: Reading) -> Iterator[Turn]:
    message = as_record(event.get("message"))
    if event.get("type") != "message" or not message:
        reading.skip(BOOKKEEPING)
        return
    role = _role(message)
    if role is None:
        reading.skip(HOST_TEXT)
        return
    content = message.get("content")
    parts = content_parts(content, role)
    if role in ("user", "other"):
        parts[0] = role, _STAMP.sub("", _ENVELOPE.sub("", parts[0][1]).lstrip())
    if role == "other":
        reading.skip(_NOT_THE_OWNER)
    details = as_record(message.get("__openclaw"))
    sender = as_text(details.get("senderName") or details.get("senderId")) or None
    yield from reading.turns(
        event_id(event),
        parts,
        time=reading.time(event.get("timestamp") or message.get("timestamp")),
        session=session,
        source=SOURCE,
        speaker=sender if role == "other" else None,
    )


def event_id(event: Record) -> str:
    """Older versions number events with eight digits, which are unique only within a session."""
    given = as_text(event.get("id"))
    if len(given) >= 32:
        return given
    message = as_record(event.get("message"))
    text = content_text(message.get("content"))
    return content_id(given, event.get("timestamp"), message.get("role"), text)


def _role(message: Record) -> Role | None:
    """None for what the host or another agent wrote."""
    role = message.get("role")
    if role == "assistant":
        return "assistant"
    if role in ("toolResult", "tool"):
        return "tool_result"
    if role != "user" or as_record(message.get("provenance")).get("kind") not in (None, "external_user"):
        return None
    return "other" if as_record(message.get("__openclaw")).get("senderIsOwner") is False else "user"
