"""Building expressions for the embedded engine from forms, in which `#0` and `#1` stand for the operands."""

import re
from collections import Counter

from clawvault.errors import InvalidInput
from clawvault.graph.cypher.syntax import QUOTED

FAILURE = "_cv_failure"
LIST = "LIST<ANY>"
NUMBER = "INTEGER | FLOAT"
TIMES = "ZONED DATETIME | LOCAL DATETIME | ZONED TIME | LOCAL TIME"
_PLACE = re.compile(rf"{QUOTED}|#(\d+)", re.DOTALL)
_ATOM = rf"\s*(?:\$?\w+|{QUOTED})\s*"
_PLAIN = re.compile(rf"(?:\s*-)?{_ATOM}(?:\.{_ATOM})?", re.DOTALL)


def fill(form: str, *operands: str) -> str:
    return _PLACE.sub(lambda place: operands[int(place[1])] if place[1] else place[0], form)


def apply(form: str, *operands: str) -> str:
    """Fill a form so that an operand which takes work is written and computed only once."""
    if not all(map(str.strip, operands)):
        raise InvalidInput("An operator or a function in the query lacks a value.", "Look for a stray sign or comma.")
    places, size = Counter(_PLACE.findall(form)), sum(map(len, operands))
    # The engine may take a hidden variable for the one that hides it. By their size, no names within are the same.
    names = {
        number: f"_cv_{number}_of_{size}"
        for number, operand in enumerate(operands)
        if places[str(number)] > 1 and not _PLAIN.fullmatch(operand)
    }
    text = fill(form, *(names.get(number, operand) for number, operand in enumerate(operands)))
    for number, name in names.items():
        text = let(name, operands[number], text)
    return text


def let(name: str, value: str, body: str) -> str:
    return f"[{name} IN [{value}] | {body}][0]"


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def replaced(text: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        text = f"replace({text}, {literal(old)}, {literal(new)})"
    return text


def holds(value: str, types: str) -> str:
    """Test for one of some types. By itself, `IS ::` is also true of null."""
    return f"{value} IS :: {types.replace(' |', ' NOT NULL |')} NOT NULL"


def fail(reason: str, *details: str) -> str:
    """Return an expression that ends the query. The engine's error repeats its text, which `refusals` then reads."""
    return "duration(" + " + '~' + ".join([f"'{FAILURE}~{reason}'", *details, "''"]) + ")"


def wrong_type(user: str, *values: str) -> str:
    return fail("type", literal(user), " + ' and ' + ".join(f"valueType({value})" for value in values))


def guarded(form: str, place: str, types: str, user: str) -> str:
    """Return a form that fails unless one of its operands is null, or has one of the types that `user` takes."""
    return f"CASE WHEN {place} IS :: {types} THEN {form} ELSE {wrong_type(user, place)} END"
