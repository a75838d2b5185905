"""Values on their way into the embedded engine and out of it.

The engine answers some keys by itself where a node or an edge has no such property: `n.title` with its name, `r.type`
with its type. And in a pattern it drops the backticks of a name that holds no space, so that its signs become syntax.
So those keys, and all names but plain words, go behind a mark, in the graph, in every map and in the query.
"""

import json
import re
from functools import partial
from itertools import repeat
from typing import Any

from clawvault.graph.cypher.rows import Rows, time_text
from clawvault.graph.cypher.statement import Statement

MARK = "_cv_ "
PLAIN_NAME = "[A-Za-z_][A-Za-z0-9_]*"
BUILT_IN_KEYS = (
    *("id", "title", "name", "type", "label", "node_type"),
    *("connection_type", "start", "end", "start_id", "end_id"),
)
_is_plain = re.compile(PLAIN_NAME).fullmatch
_BUILT_IN = frozenset(BUILT_IN_KEYS)
_DURATION = {"months", "days", "seconds"}
_DURATION_CALL = re.compile(r"duration`?\s*[.(]", re.IGNORECASE)


def stored_name(name: str) -> str:
    """Return the engine's name for a label, an edge's type or a variable."""
    return name if _is_plain(name) else MARK + name


def stored_key(key: str) -> str:
    return MARK + key if key in _BUILT_IN else stored_name(key)


def stored(value: Any) -> Any:
    if isinstance(value, dict):
        return {stored_key(key): item if isinstance(item, str) else stored(item) for key, item in value.items()}
    return [stored(item) for item in value] if isinstance(value, list) else value


def rows(answer: str, statement: Statement) -> Rows:
    has_durations = bool(_DURATION_CALL.search(statement.text))  # The engine gives one as a map.
    hook = partial(_shown, has_durations=has_durations) if "{" in answer else None
    names, columns = json.loads(answer, object_hook=hook)
    names = [name.removeprefix(MARK) for name in names]
    if statement.after_star is not None:
        end, by_name = len(names) - len(statement.after_star), dict(zip(names, columns, strict=True))
        names = [*sorted(names[:end]), *statement.after_star]
        columns[:end] = [by_name[name] for name in names[:end]]
    names = statement.columns or tuple(names)
    return Rows(names, list(map(dict, map(zip, repeat(names), zip(*columns, strict=True)))))


def _shown(value: dict[str, Any], has_durations: bool) -> Any:
    match value:
        case {"id": _, "labels": [label], "properties": properties}:
            return {"labels": [label.removeprefix(MARK)], "properties": properties}
        case {"id": _, "type": kind, "properties": properties}:
            return {"type": kind.removeprefix(MARK), "properties": properties}
        case {"_cv_time": str(time)}:
            return time_text(time)
    if has_durations and value.keys() - {"nanoseconds"} == _DURATION and {*map(type, value.values())} == {int}:
        return _duration_text(**value)
    return {key.removeprefix(MARK): item for key, item in value.items() if key not in _BUILT_IN}


def _duration_text(months: int, days: int, seconds: int, nanoseconds: int = 0) -> str:
    nanoseconds += seconds * 10**9
    minutes, rest = divmod(abs(nanoseconds), 60 * 10**9)
    sign, years = -1 if nanoseconds < 0 else 1, int(months / 12)
    date = {"Y": years, "M": months - 12 * years, "D": days}
    time = {"H": sign * (minutes // 60), "M": sign * (minutes % 60)}
    first, second = ("".join(f"{size}{unit}" for unit, size in part.items() if size) for part in (date, time))
    second += f"{sign * rest / 10**9:.9f}".rstrip("0").rstrip(".") + "S" if rest else ""
    return f"P{first}" if first and not second else f"P{first}T{second or '0S'}"
