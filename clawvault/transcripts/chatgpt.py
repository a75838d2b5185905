"""One conversation of ChatGPT's data export."""

from collections.abc import Iterator

from clawvault.transcripts.branches import Link, parent_positions, path_to
from clawvault.transcripts.reading import (
    ABANDONED,
    HOST_TEXT,
    Part,
    Reading,
    Record,
    as_record,
    as_text,
    content_text,
    tool_call,
)
from clawvault.transcripts.turn import Turn

SOURCE = "chatgpt"


def turns(conversation: Record, reading: Reading) -> Iterator[Turn]:
    session = as_text(conversation.get("conversation_id") or conversation.get("id")) or reading.name
    nodes = {key: as_record(node) for key, node in as_record(conversation.get("mapping")).items()}
    links = [Link(key, as_text(node.get("parent")) or None) for key, node in nodes.items()]
    messages = [as_record(node.get("message")) for node in nodes.values()]
    head = _head(as_text(conversation.get("current_node")), list(nodes), messages)
    live = [position for position in path_to(head, parent_positions(links)) if messages[position]]
    reading.skip(ABANDONED, sum(map(bool, messages)) - len(live))
    time = reading.time(conversation.get("create_time"))
    for position in live:
        message = messages[position]
        time = reading.time(message.get("create_time")) or time
        if part := _part(message):
            key = links[position].id
            # Real ids are UUIDs. Anything shorter may recur in the next conversation.
            turn_id = key if len(key) >= 32 else f"{session}/{key}"
            yield from reading.turns(turn_id, [part], time=time, session=session, source=SOURCE)
        else:
            reading.skip(HOST_TEXT)


def _head(current: str, keys: list[str], messages: list[Record]) -> int | None:
    """The node that the export marks as current, or else the newest."""
    if current in keys:
        return keys.index(current)

    def recency(position: int) -> tuple[float, int]:
        created = messages[position].get("create_time")
        return (created if isinstance(created, int | float) else 0), position

    return max(range(len(keys)), key=recency, default=None)


def _part(message: Record) -> Part | None:
    role = as_record(message.get("author")).get("role")
    content = as_record(message.get("content"))
    hidden = as_record(message.get("metadata")).get("is_visually_hidden_from_conversation")
    if hidden or role not in ("user", "assistant", "tool"):
        return None
    text = content_text(content.get("parts")) or as_text(content.get("text") or content.get("result"))
    if role == "tool":
        return "tool_result", text
    if role == "user":
        return "user", text
    recipient = message.get("recipient") or "all"
    return ("assistant", text) if recipient == "all" else tool_call(recipient, text)
