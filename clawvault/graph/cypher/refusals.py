"""The forms that the embedded engine would answer wrongly, and its errors, each with what to write instead."""

import re

from clawvault.errors import InvalidInput
from clawvault.graph.cypher import syntax
from clawvault.graph.cypher.engine_values import MARK
from clawvault.graph.cypher.forms import FAILURE
from clawvault.graph.cypher.syntax import Clause, Parts, Pieces, split, word_at

_FAILED = f"cannot parse '{FAILURE}~"
_ON_NEO4J = "Or run it with --engine neo4j."
_OWN_NAMES = re.compile(rf"_cv_own\d+_|{MARK}?")
_OWN_SIGNS = re.compile(rf"`|{_OWN_NAMES.pattern}")
_ON_WRONG_TYPES = (
    "Convert it with toFloat(), toString() or date(), compare it, or leave such values out, as in WHERE x IS :: STRING."
)
_ADVICE = {
    "Undefined variable": "Bind it first. Beside an aggregate, group by it first: WITH n, count(*) AS c ...",
    "EXISTS pattern": "Keep to MATCH and WHERE in the braces, or use CALL (n) { ... }.",
    "map projection": "For COLLECT { }, use a pattern comprehension, or collect() in CALL (n) { ... }.",
    "regular expression": f"Check it. For look-around, join tests with AND NOT; there is no \\1 or \\Q. {_ON_NEO4J}",
    r"^length\(\) cannot take": "For text or a list, use size().",
    r"^size\(\) cannot take .* boolean": "For a pattern, use COUNT { }.",
    r"^date\(\): cannot parse": "Cut off a time with date(left(x, 10)), and leave out other text with WHERE.",
    "'epoch(Millis|Seconds)'": "Write datetime.fromEpochMillis(x).",
    "clause: NOT|Unexpected Not": "For x NOT IN list, write NOT x IN list.",
    "expression: =": "For ==, write =.",
    "character '!'": "For :!Label, write WHERE NOT n:Label.",
    "Pipe|clause: \\|": "In a condition, write n:A OR n:B for n:A|B.",
    "but found '{'": "For -->{1,3}, write -[*1..3]->.",
    r"(expression|pattern): [A-Z]+\b": "If that word is meant as a name, put it in backticks.",
}
# Where only its values tell that the engine would be wrong, a translated query fails with one of these reasons.
_REASONS = {
    "brackets": ('text such as ["a"] in the braces of a pattern', "Compare it in WHERE"),
    "case": ("(?i) with this pattern or text, which is not ASCII", "Write (?iu), which ignores case in any script"),
    "depth": ("comparing lists or maps that are nested so deeply", "Compare what they hold"),
    "digits": ("converting a number this large", "Divide it first"),
    "duration": ("a duration divided, or multiplied by a fraction", "Divide its .days or .seconds"),
    "hours": ("hours added to a date", "Add days, or use datetime()"),
    "line": ("a pattern on text with a last or an unusual line end", "Use rtrim() or replace() on the text"),
    "months": ("months between times", "Give it two date()s, or use duration.inDays() or inSeconds()"),
    "nan": ("a percentile of NaN", "Leave it out with WHERE NOT isNaN(x)"),
    "nanoseconds": ("a time finer than a microsecond", "Shorten its fraction, as in left(t, 23) + 'Z'"),
    "order": ("< or > on a whole node, edge, map or duration", "Compare a property, elementId() or .seconds"),
    "pattern": (
        r"a pattern with *+ or ++, with -- or [: in a class, with \p{Alpha} and the like, or with (?x) or a late (?u)",
        "Use plain * and +, escape the signs in a class, write [a-zA-Z], and put flags first",
    ),
    "projection": ("{.*, ...} on a map or a computed node", "Name the keys, as in n {.a, .b}, or use properties(n)"),
    "star": ("DISTINCT or an aggregate beside *, where a value may be 1 or 1.0", "Name the variables"),
    "times": (
        "a time compared with text, or with another kind of time",
        "Convert both sides alike, as in datetime(t.created) < datetime(), or compare text with text",
    ),
}


def refusal(form: str, instead: str) -> InvalidInput:
    return InvalidInput(f"The embedded engine would give wrong rows for {form}.", f"{instead}. {_ON_NEO4J}")


def refused(reason: str) -> InvalidInput:
    return refusal(*_REASONS[reason])


def unknown_function(name: str) -> InvalidInput:
    return InvalidInput(f"The embedded engine has no function {name}().", f"Check its name. {_ON_NEO4J}")


def explain(error: str, query: str) -> InvalidInput:
    """Put the engine's error about a translation in terms of `query`, which is what the user wrote."""
    if failure := re.search(rf"{_FAILED}type~(.*)~(.*)~", error):
        types = failure[2].replace(" NOT NULL", "").lower()
        message = f"{failure[1]} cannot take a value of type {types}."
        return InvalidInput(message, _advice(message, _ON_WRONG_TYPES))
    if f"{_FAILED}negative" in error:
        return InvalidInput("A position or a length in text is negative.", "For the end of a text, use right().")
    if f"{_FAILED}zero" in error:
        return InvalidInput("A number is divided by zero.", "Divide by nullIf(x, 0), which gives null instead.")
    if (failure := re.search(rf"{_FAILED}(\w+)", error)) and failure[1] in _REASONS:
        return refused(failure[1])
    message = re.sub(r"^\w[\w ]* error[^:]*: | — a reserved keyword.*", "", error.partition("\n")[0]).rstrip(".")
    message = re.sub(r" at position \d+", "", message)  # Positions are those of the translated query.
    message = message.replace("(?R)", "").removesuffix(": regex parse error:")
    if place := re.search(r"line \d+, col.*\n(.*)\n( *)\^", error):
        near = _OWN_SIGNS.sub("", place[1][max(len(place[2]) - 25, 0) : len(place[2]) + 15]).split()
        if "".join(near) in "".join(_OWN_SIGNS.sub("", query).split()):
            message += f", near: {' '.join(near)}"
        else:  # What the engine expected in our own text is not the writer's concern.
            message = re.sub(r"Expected RBracket, found", "Unexpected", message)
    advice = _advice(message, "See `vault query --help` for examples.")
    return InvalidInput(f"The query failed: {_OWN_NAMES.sub('', message)}.", advice)


def _advice(message: str, otherwise: str) -> str:
    return next((text for sign, text in _ADVICE.items() if re.search(sign, message)), otherwise)


def check_match(clause: Clause) -> None:
    for pattern in filter(is_shortest, split(clause.body)):
        if any(part.text == "[" and part.inside and part.inside[0].name for part in pattern[-1].inside):
            raise refusal("a variable on the edge of a shortest path", "Use relationships(path)")
        if word_at(pattern, 1) == "=" and pattern[0].text in (each.text for each in syntax.tokens(clause.condition)):
            raise refusal("a condition on a shortest path", "Match [*..4] with it, and ORDER BY length(path)")


def check_call(name: str, arguments: Pieces) -> None:
    if name == "POINT":
        raise refusal("point()", "Compare the coordinates as numbers")
    if name == "ROUND" and len(arguments) == 3:
        raise refusal("a mode of rounding", "Use floor() or ceil()")
    if name == "SPLIT" and arguments and word_at(arguments[-1], 0) == "[":
        raise refusal("several separators", "Make them one with replace()")
    entries = (entry for each in arguments if word_at(each, 0) == "{" for entry in split(each[0].inside))
    if "TIME" in name and any(word_at(entry, 0) == "NANOSECOND" for entry in entries):
        raise refused("nanoseconds")


def is_shortest(pattern: Parts) -> bool:
    return word_at(pattern, len(pattern) - 2) in ("SHORTESTPATH", "ALLSHORTESTPATHS")
