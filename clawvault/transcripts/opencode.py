"""OpenCode's sessions: the JSON of `opencode export`, its SQLite database, and its older storage folder."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from clawvault.transcripts.database import tables
from clawvault.transcripts.reading import (
    ABANDONED,
    HOST_TEXT,
    SUBAGENT,
    UNREADABLE,
    Part,
    Reading,
    Record,
    as_record,
    as_records,
    as_text,
    clean,
    tool_call,
)
from clawvault.transcripts.records import parse_record
from clawvault.transcripts.tools import described, error_line
from clawvault.transcripts.turn import Role, ToolCall, Turn, content_id

SOURCE = "opencode"

# `opencode run "some words"` stores the quotes too, which would pass the words off as a quotation.
_QUOTED_ARGUMENT = re.compile(r'"((?:\\"|[^"])*)"')
_Message = tuple[Record, list[Record]]


def turns(export: Record, reading: Reading) -> Iterator[Turn]:
    messages = (
        (as_record(message.get("info")), as_records(message.get("parts")))
        for message in as_records(export.get("messages"))
    )
    return _session_turns(as_record(export.get("info")), messages, reading)


def typed(text: str) -> str:
    quoted = _QUOTED_ARGUMENT.fullmatch(text)
    return quoted[1].replace('\\"', '"') if quoted else text


def recognises(database: sqlite3.Connection) -> bool:
    return {"session", "message", "part"} <= tables(database)


def database_turns(database: sqlite3.Connection, reading: Reading) -> Iterator[Turn]:
    for (session,) in database.execute("SELECT id FROM session ORDER BY time_created").fetchall():
        yield from session_turns(database, session, message_ids(database, session), reading)


def main_sessions(database: sqlite3.Connection) -> list[tuple[str, int]]:
    """List the id and the time of the last change, in milliseconds, of each session that is not a subagent's."""
    return [
        (row[0], row[1]) for row in database.execute("SELECT id, time_updated FROM session WHERE parent_id IS NULL")
    ]


def message_ids(database: sqlite3.Connection, session: str, *, finished_only: bool = False) -> list[str]:
    """List a session's messages in order. With `finished_only`, leave out a reply that is still being written."""
    query = "SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id"
    ids = [row[0] for row in database.execute(query, (session,))]
    if finished_only and ids:
        last = parse_record(database.execute("SELECT data FROM message WHERE id = ?", ids[-1:]).fetchone()[0]) or {}
        if last.get("role") == "assistant" and "completed" not in as_record(last.get("time")):
            ids.pop()
    return ids


def session_turns(database: sqlite3.Connection, session: str, ids: list[str], reading: Reading) -> Iterator[Turn]:
    def rows(query: str, owner: str) -> Iterator[Record]:
        for row_id, data in database.execute(query, (owner,)):
            if (record := parse_record(data or "")) is None:
                reading.skip(UNREADABLE)
            else:
                yield {**record, "id": row_id}

    for row in database.execute("SELECT * FROM session WHERE id = ?", (session,)):
        info = {**row, "parentID": row["parent_id"], "revert": parse_record(row["revert"] or "")}
        messages = (
            (message, list(rows("SELECT id, data FROM part WHERE message_id = ? ORDER BY id", message_id)))
            for message_id in ids
            for message in rows("SELECT id, data FROM message WHERE id = ?", message_id)
        )
        yield from _session_turns(info, messages, reading)


def is_storage(folder: Path) -> bool:
    return all((folder / name).is_dir() for name in ("session", "message", "part"))


def storage_turns(storage: Path, reading: Reading) -> Iterator[Turn]:
    """The layout before the database: a JSON file for each session, message and part, named by its id."""

    def files(folder: Path, pattern: str = "*.json") -> Iterator[Record]:
        for path in sorted(folder.glob(pattern)):
            if (record := parse_record(path.read_bytes())) is None:
                reading.skip(UNREADABLE)
            else:
                yield {**record, "id": path.stem}

    for info in files(storage / "session", "*/*.json"):
        messages = (
            (message, list(files(storage / "part" / message["id"])))
            for message in files(storage / "message" / info["id"])
        )
        yield from _session_turns(info, messages, reading)


def _session_turns(info: Record, messages: Iterable[_Message], reading: Reading) -> Iterator[Turn]:
    session = as_text(info.get("id")) or reading.name
    # After an undo the messages stay stored until the next prompt; `revert` names the first of them.
    first_undone = as_record(info.get("revert")).get("messageID")
    undone = False
    for message, parts in messages:
        undone = undone or (first_undone is not None and message.get("id") == first_undone)
        if info.get("parentID"):
            reading.skip(SUBAGENT)
        elif undone:
            reading.skip(ABANDONED)
        elif message.get("summary") is True:
            reading.skip(HOST_TEXT)
        else:
            yield from _message_turns(message, parts, session, info.get("directory"), reading)


def _message_turns(
    message: Record, parts: list[Record], session: str, folder: object, reading: Reading
) -> Iterator[Turn]:
    role: Role = "user" if message.get("role") == "user" else "assistant"
    time = reading.time(as_record(message.get("time")).get("created"))
    for part in parts:
        pieces: list[Part]
        tools = {}
        if part.get("synthetic") or part.get("ignored"):
            reading.skip(HOST_TEXT)
            continue
        if part.get("type") == "text":
            text = as_text(part.get("text"))
            pieces = [(role, typed(text) if role == "user" else text)]
        elif part.get("type") == "tool":
            state = as_record(part.get("state"))
            result = as_text(state.get("output") or state.get("error"))
            pieces = [tool_call(part.get("tool"), state.get("input")), ("tool_result", result)]
            tools[0] = _tool(as_text(part.get("tool")), state, clean(result))
        else:
            continue
        part_id = as_text(part.get("id")) or content_id(session, time, pieces)
        yield from reading.turns(part_id, pieces, time=time, session=session, source=SOURCE, folder=folder, tools=tools)


def _tool(name: str, state: Record, output: str) -> ToolCall:
    call = described("", name, state.get("input"))
    if state.get("status") == "error" or as_record(state.get("metadata")).get("exit"):
        return replace(call, success=False, error=error_line(output))
    return replace(call, success=True) if state.get("status") == "completed" else call
