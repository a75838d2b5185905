"""Some values need a slower translation, which a query gets only if it could meet one.

The engine groups 1.0 apart from 1. Its `=` is wrong for text such as `["a"]`, for times, and for `properties()`. What a
query could meet follows from its text, its parameters, and the values of the properties that it names.
"""

import time
from collections.abc import Mapping
from functools import lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple

from clawvault.graph.cypher import syntax
from clawvault.graph.cypher.engine_values import stored_key
from clawvault.graph.cypher.forms import fill, holds
from clawvault.graph.cypher.functions import FUNCTIONS, TIME_NAMES
from clawvault.graph.cypher.operators import AS_LIST, LOOKS_LIKE_A_LIST
from clawvault.graph.cypher.sandbox import Sandbox, too_slow
from clawvault.graph.cypher.syntax import word_at

_MAKING_FLOATS = {"PERCENTILECONT", *(name for name, each in FUNCTIONS.items() if each.gives == "FLOAT")}
# Whether a property holds a float, text with `["` in it, and text that looks like a list.
_SURVEY = (
    f"MATCH (n) WHERE NOT #0 IS :: INTEGER | BOOLEAN AND (NOT #0 IS :: STRING OR #0 CONTAINS '[\"') AND #0 <> []"
    f" RETURN max({holds('#0', 'FLOAT | LIST<FLOAT>')}) AS floats,"
    f" max(any(_cv_item IN {AS_LIST} WHERE _cv_item CONTAINS '[\"')) AS brackets, max({LOOKS_LIKE_A_LIST}) AS lists"
)


class Risks(NamedTuple):
    grouping: bool = False
    """Whether the engine could group values otherwise than Neo4j."""
    equality: bool = False
    """Whether the engine's `=` could be wrong."""
    sorting: bool = False
    """Whether there may be times of day, which the engine could sort wrongly."""
    list_like_keys: frozenset[str] = frozenset()
    """The properties that hold text such as `["a"]` in some note."""
    dates: bool = False
    """Whether there may be a `date()`, which is compared with text as text."""

    def join(self, other: "Risks") -> "Risks":
        return Risks._make(map(or_, self, other))


NONE = Risks()


class Survey:
    """Finds out what the properties hold, in one state of the sandbox's graph."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._of_keys: dict[str, Risks] = {}

    def risks(self, query: str, parameters: Mapping[str, Any], seconds: float) -> Risks:
        (found, keys), started = _read(query), time.monotonic()
        for key in keys.difference(self._of_keys):
            self._of_keys[key] = self._of_key(key)
            if time.monotonic() - started > seconds:
                raise too_slow(seconds)
        for each in (*(self._of_keys[key] for key in keys), *map(_of_value, parameters.values())):
            found = found if each == NONE else found.join(each)
        return found

    def _of_key(self, key: str) -> Risks:
        query = fill(_SURVEY, f"n.{syntax.quoted(stored_key(key))}")
        _, ([floats], [brackets], [list_like]) = self._sandbox.call("query", query, {})
        return Risks(bool(floats), bool(brackets), False, frozenset([key] if list_like else []))


def _of_value(value: Any) -> Risks:
    if isinstance(value, list | dict):
        return reduce(Risks.join, map(_of_value, value.values() if isinstance(value, dict) else value), NONE)
    return Risks(isinstance(value, float), isinstance(value, str) and '"' in value)


@lru_cache(maxsize=64)
def _read(query: str) -> tuple[Risks, set[str]]:
    """Return the risks in a query's own text, and the keys that it names."""
    tokens, found, keys = list(syntax.tokens(syntax.parse(query))), NONE, set()
    for position, token in enumerate(tokens):
        before, after = word_at(tokens, position - 1), word_at(tokens, position + 1)
        # These read properties that they do not name.
        is_open = (before, token.text) == (".", "*") or token.word == "PROPERTIES" or _is_lookup(tokens, position)
        is_float = token.text[0].isdigit() and (before == "." or not token.text.isdigit())
        makes_float = (token.word.strip("`") in _MAKING_FLOATS and after == "(") or token.name == "weight"
        has_quote = token.text[0] in "'\"" and '"' in token.text[1:-1]
        is_time = token.word.strip("`") in TIME_NAMES and after in ("(", ".")
        has_clock = is_time and token.word.strip("`") != "DATE"
        grouping = is_open or is_float or makes_float or token.text == "^" or has_clock
        found = found.join(Risks(grouping, is_open or has_quote or is_time, has_clock, dates=is_time and not has_clock))
        if token.name and (before == "." or (before in ("{", ",") and after == ":")):
            keys.add(token.name)
    return found, keys


def _is_lookup(tokens: syntax.Parts, position: int) -> bool:
    """Whether this is the bracket of `n[key]`."""
    before, after = tokens[position - 1], word_at(tokens, position + 1)
    has_owner = (before.name and before.word not in ("IN", "UNWIND", "RETURN", "THEN", "ELSE")) or before.text in ")]}"
    return tokens[position].text == "[" and bool(has_owner) and after[0] not in "-.0123456789"
