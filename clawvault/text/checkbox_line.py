"""One `- [ ]` line with the fields of the Tasks plugin, as emoji or in Dataview's form: reading and changing it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from clawvault.errors import InvalidInput
from clawvault.text import dates, inline_fields, recurrence, values
from clawvault.text.habits import TasksPlugin

LINE = re.compile(r"[\s>]*+(?:[-*+]|\d{1,9}[.)])\s++\[(?P<symbol>[^\]])\](?=\s)")
# By Dataview's name for the field. The first emoji is the one that is written.
_DATES = {"created": "➕", "start": "🛫", "scheduled": "⏳⌛", "due": "📅📆🗓", "cancelled": "❌", "completion": "✅"}
_WORDS = {"repeat": "🔁", "oncompletion": "🏁", "id": "🆔", "dependson": "⛔"}
_EMOJI = _DATES | _WORDS
_NAME_OF = {emoji: name for name, each in _EMOJI.items() for emoji in each}
_PRIORITIES = {"🔺": "highest", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "lowest"}
_OTHER_KEYS = ("priority", "owner", "project")
_FIELD = re.compile(
    rf"(?P<priority>[{''.join(_PRIORITIES)}])\ufe0f?"
    rf"|[{''.join(_DATES.values())}]\ufe0f?\s*+(?P<day>\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}}|\[\[\d[^\[\]]*\]\])"
    # These emoji are also just decoration, so their words count only where no sentence goes on.
    r"|(?:🔁\ufe0f?\s*+(?P<rule>(?i:every)[\w,\s]*(?<!\s))|🏁\ufe0f?\s*+(?P<action>(?i:delete|keep))"
    r"|[🆔⛔]\ufe0f?\s*+(?P<ids>[\w-]++(?:\s*+,\s*+[\w-]++)*+))(?!\s*\w)"
)
_CODE = re.compile(r"`[^`]*`")
_BLOCK_ID = re.compile(r"(?<=\s)\^[A-Za-z0-9-]+$")
_STATUS_OF_TYPE = {"TODO": "open", "IN_PROGRESS": "in-progress", "ON_HOLD": "blocked"}
_STATUS_OF_TYPE |= {"DONE": "done", "CANCELLED": "cancelled"}
_USUAL_STATUSES = {" ": "open", "/": "in-progress", "x": "done", "X": "done", "-": "cancelled"}
_MOVING_DATES = ("due", "scheduled", "start")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str
    span: tuple[int, int]
    value_span: tuple[int, int]
    is_emoji: bool


def fields(line: str) -> list[Field]:
    """Return its fields in order. As with Dataview, they may stand anywhere outside code."""
    return sorted(_fields(_CODE.sub(lambda code: "`" * len(code[0]), line)), key=lambda field: field.span)


def status_of(symbol: str, plugin: TasksPlugin) -> str | None:
    """Return None for a mark that makes no task. Without the plugin, `[!]` and its like are only decoration."""
    for registered, kind in plugin.statuses:
        if registered == symbol:
            return _STATUS_OF_TYPE.get(kind)
    return _USUAL_STATUSES.get(symbol.replace("\xa0", " "), "open" if plugin.is_enabled else None)


def symbol_of(status: str, plugin: TasksPlugin) -> str | None:
    symbols = (*_USUAL_STATUSES, *(symbol for symbol, _ in plugin.statuses))
    return next((symbol for symbol in symbols if len(symbol) == 1 and status_of(symbol, plugin) == status), None)


def day_of(value: str | None) -> date | None:
    stored = dates.stored_moment(value and values.unlink(value))
    return date.fromisoformat(stored[:10]) if stored else None


def description(line: str) -> str:
    """Return its words, without the box, the fields and a block id."""
    for field in reversed(fields(line)):
        line = line[: field.span[0]] + line[field.span[1] + line.startswith(",", field.span[1]) :]
    opening = LINE.match(line + " ")
    return " ".join(_BLOCK_ID.sub("", line[opening.end() if opening else 0 :].rstrip()).split())


def with_symbol(line: str, symbol: str) -> str:
    opening = LINE.match(line)
    assert opening
    return line[: opening.start("symbol")] + symbol + line[opening.end("symbol") :]


def with_field(line: str, name: str, value: str | None, plugin: TasksPlugin) -> str:
    """Set a field where it stands, add it in the form that the line uses, or with None remove it."""
    found = fields(line)
    present = next((field for field in reversed(found) if field.name == name), None)
    if present and value is None:
        return line[: present.span[0]].rstrip() + line[present.span[1] :]
    if value is None:
        return line
    own = [field for field in found if field.name not in ("owner", "project")]
    is_emoji = present.is_emoji if present else own[-1].is_emoji if own else not plugin.writes_dataview
    if name == "priority" and is_emoji:
        value = next(emoji for emoji, level in _PRIORITIES.items() if level == value)
    if present:
        return line[: present.value_span[0]] + value + line[present.value_span[1] :]
    end = len(_BLOCK_ID.sub("", line.rstrip()).rstrip())
    # The plugin keeps the dates in this order, with the priority before them.
    later = [*_DATES][[*_DATES].index(name) + 1 :] if name in _DATES else ["repeat", "oncompletion", *_DATES]
    end = min([end, *(len(line[: field.span[0]].rstrip()) for field in found if field.name in later)])
    written = " ".join(["", *_EMOJI.get(name, "")[:1], value]) if is_emoji else f"  [{name}:: {value}]"
    return line[:end] + written + line[end:]


def completed(line: str, today: date, plugin: TasksPlugin) -> tuple[str | None, str | None]:
    """Return the line ticked, or None if it asks to be deleted; and its next occurrence, if it repeats."""
    found = {field.name: field.value for field in fields(line)}
    ticked = with_symbol(line, symbol_of("done", plugin) or "x")
    # Obsidian by itself only ticks the box.
    if plugin.sets_done_date and (plugin.is_enabled or found.keys() - {"owner", "project"}):
        ticked = with_field(ticked, "completion", today.isoformat(), plugin)
    ticked = with_field(ticked, "cancelled", None, plugin)
    following = _next_occurrence(line, found, today, plugin) if "repeat" in found else None
    return None if found.get("oncompletion", "").lower() == "delete" else ticked, following


def _next_occurrence(line: str, found: dict[str, str], today: date, plugin: TasksPlugin) -> str:
    rule = " ".join(found["repeat"].lower().split())
    days = {name: day for name in _MOVING_DATES if (day := day_of(found.get(name)))}
    if unread := [found[name] for name in _MOVING_DATES if name in found and name not in days]:
        raise InvalidInput(f"The task repeats, and it is unclear which day {unread[0]} is.", "Write it as YYYY-MM-DD.")
    reference = next(iter(days.values()), today)
    shift = recurrence.next_day(rule, today if rule.endswith(recurrence.WHEN_DONE) else reference) - reference
    changes: dict[str, str | None] = {
        name: found[name].replace(str(day), str(day + shift)) if str(day) in found[name] else str(day + shift)
        for name, day in days.items()
    }
    changes |= dict.fromkeys(("id", "dependson", "completion", "cancelled"))
    changes["created"] = today.isoformat() if plugin.sets_created_date else None
    if plugin.drops_scheduled and days.keys() - {"scheduled"}:
        changes["scheduled"] = None
    line = with_symbol(_BLOCK_ID.sub("", line.rstrip()).rstrip(), " ")
    for name, value in changes.items():
        line = with_field(line, name, value, plugin)
    return line


def _fields(line: str) -> Iterator[Field]:
    for match in () if line.isascii() else _FIELD.finditer(line):
        group = match.lastgroup or 0
        name, value = (
            ("priority", _PRIORITIES[match[group]]) if group == "priority" else (_NAME_OF[match[0][0]], match[group])
        )
        yield Field(name, value, match.span(), match.span(group), is_emoji=True)
    for match in inline_fields.BRACKETED.finditer(line) if "::" in line else ():
        if (name := match["key"].strip().lower()) in (*_EMOJI, *_OTHER_KEYS):
            yield Field(name, match["value"].strip(), match.span(), match.span("value"), is_emoji=False)
