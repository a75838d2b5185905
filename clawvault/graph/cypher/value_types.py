"""The type of an expression, where a query's text tells it. Any other is checked while the query runs."""

import re

from clawvault.graph.cypher.forms import LIST
from clawvault.graph.cypher.functions import ANY, FUNCTIONS
from clawvault.graph.cypher.syntax import Parts, tokens, word_at

# In the tokens of a term, where a bracket stands for all that it holds.
_EDGE = re.compile(r"\(<?-\[?->?\(")
_WORDS = {"NULL": "NULL", "TRUE": "BOOLEAN", "FALSE": "BOOLEAN", "[": LIST, "{": "MAP"}
_TESTS = ("ALL", "ANY", "NONE", "SINGLE", "EXISTS")
_IN_CONDITIONS = {"AND", "OR", "XOR", "NOT", "IS", "IN", "=", "<>", "<", "<=", ">", ">=", "=~", ":"}


def type_of(parts: Parts, variables: dict[str | None, str]) -> str:
    first, last = word_at(parts, 0), word_at(parts, len(parts) - 1)
    words = {part.word for position, part in enumerate(parts) if word_at(parts, position - 1) != "."}
    if is_pattern(parts) or words & _IN_CONDITIONS or (len(parts) == 2 and first in _TESTS and last in "({"):
        return "BOOLEAN"
    if len(parts) == 2 and (first, last) == ("COUNT", "{"):
        return "INTEGER"
    if last == "(" and len(parts) > 1:
        function = FUNCTIONS.get(function_name(parts[:-1]))
        return function.gives if function else ANY
    if len(parts) != 1:
        return ANY
    if first == "(":
        return type_of(parts[0].inside, variables)
    if first[0] in "'\"":
        return "STRING"
    if first[0].isdigit():
        return "INTEGER" if first.isdigit() else "FLOAT"
    return _WORDS.get(first) or variables.get(parts[0].name, ANY)


def is_stored(parts: Parts, variables: dict[str | None, str]) -> bool:
    """Whether it is sure to be something that a property could hold: no map, time, node or edge."""
    is_property = len(parts) == 3 and parts[1].text == "." and variables.get(parts[0].name) in ("NODE", "RELATIONSHIP")
    return is_property or type_of(parts, variables) in ("STRING", "INTEGER", "FLOAT", "BOOLEAN", "NULL")


def function_name(parts: Parts) -> str:
    return "".join(part.word.strip("`") for part in parts)


def is_pattern(term: Parts) -> bool:
    return bool(_EDGE.search("".join(part.text for part in term)))


def is_random(parts: Parts) -> bool:
    return any(token.word in ("RAND", "RANDOMUUID") for token in tokens(parts))
