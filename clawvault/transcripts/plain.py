"""Transcripts of no particular product: role-and-content JSON, and text with `User:` labels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime

from clawvault.transcripts.reading import (
    BOOKKEEPING,
    Part,
    Reading,
    Record,
    as_record,
    as_records,
    as_text,
    clean,
    content_parts,
    tool_call,
    without_colour,
)
from clawvault.transcripts.turn import Role, Turn, content_id

JSON_SOURCE = "jsonl"
TEXT_SOURCE = "text"

_SPEAKERS: dict[str, Role] = {
    **dict.fromkeys(("user", "human", "me", "you"), "user"),
    **dict.fromkeys(("assistant", "ai", "agent", "bot", "claude", "chatgpt", "gemini"), "assistant"),
    **dict.fromkeys(("tool", "toolresult", "tool_result", "tool result"), "tool_result"),
    "tool_call": "tool_call",
    "system": "system",
}
# As labels in text these would be mistaken for prose, such as "Model: X200".
_JSON_ROLES: dict[str, Role] = {
    **_SPEAKERS,
    "model": "assistant",
    "function": "tool_result",
    "developer": "system",
}
_NAMES = "|".join(_SPEAKERS)
_TIME = r"\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z| UTC| ?[+-]\d\d:?\d\d)?)?"
_LABEL = re.compile(
    rf"[ \t]{{0,3}}(?:- )?(?:\[?(?:(?P<time>{_TIME})|\d\d?:\d\d(?::\d\d)?)\]? +)?"
    rf"(?:#{{1,6}} +(?P<heading>{_NAMES}):?\s*$"
    rf"|(?:\*\*)?(?P<name>{_NAMES})(?: said)?(?:\*\*)? ?[:：](?:\*\*)?)",
    re.IGNORECASE,
)


class Messages:
    """Makes turns of messages that may have no ids, by telling apart the repeats of the same words."""

    def __init__(self, reading: Reading, source: str) -> None:
        self._reading = reading
        self._source = source
        self._occurrences: Counter[str] = Counter()

    def from_record(self, record: Record, session: str = "") -> Iterator[Turn]:
        """Read one JSON message, or a conversation that lists them under `messages`."""
        fields = {key.strip().lower(): value for key, value in record.items()}
        session = as_text(_first(fields, "session", "session_id", "sessionid", "sessionkey")) or session
        if isinstance(fields.get("messages"), list):
            for message in as_records(fields["messages"]):
                yield from self.from_record(message, session or as_text(fields.get("id")))
            return
        fields |= as_record(fields.get("message"))
        parts = _parts(fields)
        if not parts:
            self._reading.skip(BOOKKEEPING)
            return
        time = self._reading.time(_first(fields, "timestamp", "time", "created_at", "createdat", "date", "ts"))
        yield from self.make(parts, time, session, fields.get("id"))

    def make(
        self, parts: list[Part], time: datetime | None, session: str = "", given_id: object = None
    ) -> Iterator[Turn]:
        session = session or self._reading.name
        words = [f"{role} {clean(text)}" for role, text in parts]
        # Without a time, only the session tells today's "I prefer tea" from last month's.
        key = content_id(given_id, time.timestamp() if time else session, *words)
        self._occurrences[key] += 1
        message_id = content_id(key, self._occurrences[key])
        return self._reading.turns(message_id, parts, time=time, session=session, source=self._source)


def starts_with_label(text: str) -> bool:
    """Whether a speaker's label opens the text, a title aside."""
    for line in without_colour(text).splitlines():
        if _LABEL.match(line):
            return True
        if line.strip() and not line.startswith("#"):
            break
    return False


def text_turns(lines: Iterable[str], reading: Reading) -> Iterator[Turn]:
    """A label starts a turn that runs to the next label. Text without any label is all the user's."""
    messages = Messages(reading, TEXT_SOURCE)
    role: Role | None = None
    time = None
    body: list[str] = []
    fenced = False
    for coloured in lines:
        line = without_colour(coloured)
        if not fenced and (label := _LABEL.match(line)):
            if role:
                yield from messages.make([(role, "\n".join(body))], time)
            elif any(map(str.strip, body)):
                reading.skip("text before the first speaker")
            role = _SPEAKERS.get((label["heading"] or label["name"]).lower(), "other")
            time = reading.time(label["time"]) or time
            line, body = line[label.end() :], []
        fenced ^= line.count("```") % 2 == 1
        body.append(line.rstrip())
    if role is None and reading.needs_labels:
        reading.skip("files of text without `User:` labels", any(body))
    elif role or any(body):
        yield from messages.make([(role or "user", "\n".join(body))], time)


def _first(fields: Record, *keys: str) -> object:
    return next((fields[key] for key in keys if fields.get(key)), None)


def _parts(fields: Record) -> list[Part]:
    content = _first(fields, "content", "text", "parts", "message")
    name = as_text(_first(fields, "role", "sender", "speaker", "author", "type"))
    role = _JSON_ROLES.get(name.strip().lower())
    # The npm ClawVault's raw ledger writes the role into the text.
    if role is None and (label := _LABEL.match(as_text(content))) and label["name"]:
        role, content = _SPEAKERS.get(label["name"].lower()), as_text(content)[label.end() :]
    if role is None:
        return []
    functions = (as_record(call.get("function")) for call in as_records(fields.get("tool_calls")))
    calls = [tool_call(function.get("name"), function.get("arguments")) for function in functions]
    return [*content_parts(content, role), *calls]
