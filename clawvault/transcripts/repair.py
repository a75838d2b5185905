"""Find and mend the faults that make a host refuse to continue a JSON Lines session."""

import codecs
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from clawvault.transcripts import claude_code, openclaw
from clawvault.transcripts.reading import TOOL_CALL_BLOCKS, Record, as_record, as_records, as_text
from clawvault.transcripts.records import parse_record

FaultKind = Literal[
    "torn_line", "unreadable_line", "aborted_call", "unanswered_call", "orphaned_result", "broken_parent"
]

# The keys of an entry's id and of its parent's, in each host's files.
_LINK_KEYS = {openclaw.SOURCE: ("id", "parentId"), claude_code.SOURCE: ("uuid", "parentUuid")}
_OTHER_POINTERS = ("targetId", "appendParentId", "firstKeptEntryId", "logicalParentUuid", "leafUuid")
_THINKING_BLOCKS = ("thinking", "redacted_thinking")


@dataclass(frozen=True, slots=True)
class SessionFault:
    """`line` is the line of the file, or the event's place on the live branch of a database session."""

    line: int
    kind: FaultKind
    detail: str


@dataclass(slots=True)
class _Entry:
    line: int
    record: Record
    is_changed: bool = False
    is_removed: bool = False

    @property
    def message(self) -> Record:
        return as_record(self.record.get("message"))


@dataclass
class _Call:
    entry: _Entry
    block: Record
    is_aborted: bool
    is_answered: bool = False


def mend(content: bytes, host: str) -> tuple[bytes, list[SessionFault]]:
    """The mended file and what was wrong with it. A line that needs no change keeps its bytes."""
    lines = content.split(b"\n")
    last_line = len(content.rstrip().split(b"\n"))
    entries: list[_Entry] = []
    faults: list[SessionFault] = []
    for number, line in enumerate(lines, 1):
        if (record := parse_record(line)) is not None:
            entries.append(_Entry(number, record))
        elif line.removeprefix(codecs.BOM_UTF8).strip():
            kind: FaultKind = "torn_line" if number == last_line else "unreadable_line"
            faults.append(SessionFault(number, kind, f"{len(line)} bytes that are not a JSON object"))
    kept: dict[int, bytes] = dict(enumerate(lines, 1))
    for fault in faults:
        del kept[fault.line]
    faults += _mend_parents(entries, *_LINK_KEYS[host])
    reader = openclaw if host == openclaw.SOURCE else claude_code
    live = reader.live_positions(entry.record for entry in entries)
    faults += _mend_tool_pairs([entry for position, entry in enumerate(entries) if position in live])
    if host == openclaw.SOURCE:
        _keep_branch(entries)
    _bridge_removed(entries, *_LINK_KEYS[host])
    for entry in entries:
        if entry.is_removed:
            del kept[entry.line]
        elif entry.is_changed:
            text = json.dumps(entry.record, ensure_ascii=False, separators=(",", ":"))
            line_end = b"\r" if kept[entry.line].endswith(b"\r") else b""
            # Half a surrogate pair goes back as the JSON escape that it came from.
            kept[entry.line] = text.encode(errors="backslashreplace") + line_end
    if not faults:
        return content, []
    mended = b"\n".join(kept.values()).removesuffix(b"\n") + b"\n"
    return mended, sorted(faults, key=lambda fault: fault.line)


def diagnose(live_events: Iterable[Record | None]) -> list[SessionFault]:
    """The faults on the live branch of a database session. None stands for an unreadable event."""
    events = list(enumerate(live_events, 1))
    faults = [
        SessionFault(number, "unreadable_line", "an event that cannot be decoded")
        for number, event in events
        if event is None
    ]
    faults += _mend_tool_pairs([_Entry(number, event) for number, event in events if event])
    return sorted(faults, key=lambda fault: fault.line)


def _mend_parents(entries: list[_Entry], id_key: str, parent_key: str) -> Iterator[SessionFault]:
    """Hang each entry whose parent is missing, or is its own descendant, from the entry before it."""
    linked = [entry for entry in entries if parent_key in entry.record and as_text(entry.record.get(id_key))]
    known = {as_text(entry.record.get(id_key)) for entry in entries}
    stand_ins: dict[str, str | None] = {}
    ancestors: dict[str, str] = {}
    placed: set[str] = set()
    for position, entry in enumerate(linked):
        own, parent = entry.record[id_key], as_text(entry.record[parent_key])
        if own in placed:
            continue
        placed.add(own)
        if parent and (parent not in known or _root(parent, ancestors) == own):
            previous = linked[position - 1].record[id_key] if position else None
            new_parent = stand_ins.setdefault(parent, previous)
            if new_parent and _root(new_parent, ancestors) == own:
                new_parent = None
            problem = "leads back to this entry" if parent in known else "is not in the file"
            yield SessionFault(entry.line, "broken_parent", f"its parent {parent} {problem}")
            entry.record[parent_key], entry.is_changed = new_parent, True
            parent = new_parent or ""
        if parent:
            ancestors[own] = parent


def _root(entry_id: str, ancestors: dict[str, str]) -> str:
    """The furthest known ancestor. The way there is shortened, to keep a long session linear."""
    way = []
    while entry_id in ancestors:
        way.append(entry_id)
        entry_id = ancestors[entry_id]
    ancestors.update(dict.fromkeys(way, entry_id))
    return entry_id


def _mend_tool_pairs(live: list[_Entry]) -> Iterator[SessionFault]:
    """Providers want each tool call followed by exactly one result, and no result without its call."""
    calls: list[_Call] = []
    by_id: dict[str, _Call] = {}  # Ids may recur; a result belongs to the latest call.
    last_prompt = 0
    for entry in live:
        results = _results(entry.message)
        if entry.message.get("role") == "user" and not results and not entry.record.get("isMeta"):
            last_prompt = entry.line
        for block in as_records(entry.message.get("content")):
            if block.get("type") in TOOL_CALL_BLOCKS and block["type"] != "server_tool_use":
                calls.append(_Call(entry, block, _is_aborted(entry.message, block)))
                by_id[as_text(block.get("id")).strip()] = calls[-1]
        for call_id, result in results:
            call = by_id.get(call_id)
            if call and not call.is_aborted and not call.is_answered:
                call.is_answered = True
                continue
            why = "has no call" if call is None else "was aborted" if call.is_aborted else "is a repeat"
            yield SessionFault(entry.line, "orphaned_result", f"the result of {call_id} {why}")
            _remove_block(entry, result)
    for call in calls:
        name = f"{as_text(call.block.get('name'))} ({as_text(call.block.get('id'))})"
        if call.is_aborted:
            yield SessionFault(call.entry.line, "aborted_call", f"the call of {name} was cut off")
        # With no prompt after it, the tool may still be running.
        elif not call.is_answered and call.entry.line < last_prompt:
            yield SessionFault(call.entry.line, "unanswered_call", f"the call of {name} has no result")
        else:
            continue
        _remove_block(call.entry, call.block)


def _results(message: Record) -> list[tuple[str, Record]]:
    """OpenClaw gives a result a message of its own, and Claude Code a block of a user's message."""
    if message.get("role") == "toolResult":
        return [(as_text(message.get("toolCallId") or message.get("toolUseId")).strip(), message)]
    blocks = (block for block in as_records(message.get("content")) if block.get("type") == "tool_result")
    return [(as_text(block.get("tool_use_id")).strip(), block) for block in blocks]


def _is_aborted(message: Record, call: Record) -> bool:
    return message.get("stopReason") in ("aborted", "error") or not ("arguments" in call or "input" in call)


def _remove_block(entry: _Entry, block: Record) -> None:
    """Take a block out of its message, and the message too if nothing is left for it to say."""
    message = entry.message
    rest = [] if block is message else [other for other in message["content"] if other is not block]
    message["content"], entry.is_changed = rest, True
    entry.is_removed = all(as_record(other).get("type") in _THINKING_BLOCKS for other in rest)


def _keep_branch(entries: list[_Entry]) -> None:
    """The last event marks the live branch. If removing it would revive another, it becomes a `leaf`."""
    for before, entry in reversed(list(pairwise(entries))):
        if not entry.is_removed:
            return
        if entry.record.get("parentId", before.record.get("id")) != before.record.get("id"):
            link = {key: entry.record.get(key) for key in ("id", "parentId", "timestamp")}
            entry.record, entry.is_removed = {"type": "leaf", **link, "targetId": link["parentId"]}, False
            return


def _bridge_removed(entries: list[_Entry], id_key: str, parent_key: str) -> None:
    """Point whatever named a removed entry at that entry's nearest remaining ancestor."""
    remaining = {as_text(entry.record.get(id_key)) for entry in entries if not entry.is_removed}
    parents: dict[str, str] = {}
    for entry in entries:
        own, parent = as_text(entry.record.get(id_key)), as_text(entry.record.get(parent_key))
        if own and own not in remaining and own not in parents and _root(parent, parents) != own:
            parents[own] = parent
    for entry in entries:
        for key in (parent_key, *_OTHER_POINTERS):
            if (named := as_text(entry.record.get(key))) in parents:
                entry.record[key], entry.is_changed = _root(named, parents) or None, True
