"""Cypher's functions: the types that each takes and gives, and its form where the embedded engine's own differs."""

from dataclasses import dataclass

from clawvault.graph.cypher import text_forms
from clawvault.graph.cypher.engine_values import BUILT_IN_KEYS, MARK
from clawvault.graph.cypher.forms import LIST, NUMBER, TIMES, fail, holds, let
from clawvault.graph.cypher.operators import SORTABLE, comparable

ANY = ""
ELEMENT = "NODE | RELATIONSHIP"
WITH_KEYS = f"MAP | {ELEMENT}"


@dataclass(frozen=True, slots=True)
class Function:
    takes: tuple[str, ...]
    gives: str = ANY
    forms: tuple[str | None, ...] = ()
    """For no argument, for one, and so on. Without one it is called as it is written."""


def _one(takes: str, gives: str, form: str | None = None) -> Function:
    return Function((takes,), gives, (None, form))


def _of_time(name: str, gives: str) -> Function:
    """Python's times end at microseconds, so a finer one could not be returned."""
    fraction = "nanosecondsOfSecond" if name == "duration" else "nanosecond"
    checked = f"CASE WHEN _cv_time.{fraction} % 1000 <> 0 THEN {fail('nanoseconds')} ELSE _cv_time END"
    now = f"{name}.truncate('microsecond', {name}())"
    made = f"CASE WHEN #0 IS :: MAP THEN {name}(#0) ELSE {let('_cv_time', f'{name}(#0)', checked)} END"
    return Function(
        (ANY,), gives, (None, let("_cv_time", "duration(#0)", checked)) if name == "duration" else (now, made)
    )


def _counting(call: str, *counts: str) -> str:
    return f"CASE WHEN {' OR '.join(f'{count} < 0' for count in counts)} THEN {fail('negative')} ELSE {call} END"


def _logarithm(name: str) -> str:
    return f"CASE WHEN #0 = 0 THEN -1 * 0 ^ -1 WHEN NOT #0 >= 0 THEN toFloat('NaN') ELSE {name}(#0) END"


_NAME = f"replace(_cv_name, '{MARK}', '')"
# It measures between the clocks of two times, whatever their zones.
_IN_UTC = ", ".join(
    f"CASE WHEN {holds(time, 'ZONED DATETIME')} THEN datetime({{datetime: {time}, timezone: 'Z'}}) ELSE {time} END"
    for time in ("#0", "#1")
)
_MONTHS = "duration.inMonths(#0, #1)"
_OF_DATES = f"CASE WHEN #0 IS :: DATE AND #1 IS :: DATE THEN %s ELSE {fail('months')} END"
_WHOLE = f"CASE WHEN abs(#0) > 2 ^ 63 THEN {fail('digits')} ELSE floor(#0 + 0.5) END"
_DIGITS = "floor(abs(#0) * 10 ^ #1)"
_ROUNDED = (
    f"coalesce(sign(#0) * toInteger({_DIGITS} + CASE WHEN abs(#0) < ({_DIGITS} + 0.5) / 10 ^ #1 THEN 0 ELSE 1 END)"
    " / 10 ^ #1, #0 + 0.0 * #1)"
)
_INTEGER = (
    f"coalesce(toInteger(#0), CASE WHEN #0 <> #0 THEN 0 WHEN {holds('#0', 'FLOAT')}"
    f" OR #0 =~ '[+-]?[0-9]+' THEN {fail('digits')} END)"
)
_NO_NAN = let("_cv_each", "#0", f"CASE WHEN _cv_each <> _cv_each THEN {fail('nan')} ELSE _cv_each END")
_BOOLEAN = (
    f"toBoolean(CASE WHEN #0 IS :: STRING THEN {text_forms.trimmed('trim')}"
    " WHEN #0 IS :: INTEGER THEN #0 <> 0 ELSE #0 END)"
)
_HAS_TEXT = f"STRING | {NUMBER} | BOOLEAN | DATE | DURATION | {TIMES}"
_CONVERTIBLE = f"STRING | {NUMBER}"
_MATHEMATICS = ("ACOS", "ASIN", "ATAN", "CEIL", "COS", "COT", "DEGREES", "EXP", "FLOOR", "HAVERSIN", "RADIANS")
TIME_NAMES = ("DATE", "DATETIME", "LOCALDATETIME", "LOCALTIME", "TIME")

FUNCTIONS = {
    # Aggregates. A form's DISTINCT stays only where the call has it.
    "AVG": _one(NUMBER, "FLOAT", "avg(DISTINCT #0)"),
    "COLLECT": _one(ANY, LIST),
    "COUNT": _one(ANY, "INTEGER"),
    "MAX": _one(ANY, ANY),
    "MIN": _one(ANY, ANY),
    "PERCENTILECONT": Function((NUMBER, NUMBER), ANY, (None, None, f"percentile_cont(DISTINCT {_NO_NAN}, #1)")),
    "STDEV": _one(NUMBER, "FLOAT", "coalesce(stdev(DISTINCT #0), 0.0)"),
    "SUM": _one(NUMBER, ANY),
    # Numbers.
    **dict.fromkeys((*_MATHEMATICS, "SIN", "TAN"), _one(NUMBER, "FLOAT")),
    "ABS": _one(NUMBER, ANY),
    "ATAN2": Function((NUMBER, NUMBER), "FLOAT"),
    "E": Function((), "FLOAT", ("exp(1)",)),
    "ISNAN": _one(NUMBER, "BOOLEAN", "(true AND #0 <> #0)"),
    "LOG": _one(NUMBER, "FLOAT", _logarithm("log")),
    "LOG10": _one(NUMBER, "FLOAT", _logarithm("log10")),
    **dict.fromkeys(("PI", "RAND"), Function((), "FLOAT")),
    "ROUND": Function((NUMBER, "INTEGER"), "FLOAT", (None, _WHOLE, _ROUNDED)),
    "SIGN": _one(NUMBER, "INTEGER"),
    "SQRT": _one(NUMBER, "FLOAT", "CASE WHEN NOT #0 >= 0 THEN toFloat('NaN') ELSE sqrt(#0) END"),
    # Text.
    **dict.fromkeys(("CHAR_LENGTH", "CHARACTER_LENGTH"), _one("STRING", "INTEGER", "size(#0)")),
    **dict.fromkeys(("LOWER", "TOLOWER"), _one("STRING", "STRING", "toLower(#0)")),
    **dict.fromkeys(("UPPER", "TOUPPER"), _one("STRING", "STRING", "toUpper(#0)")),
    **{name.upper(): _one("STRING", "STRING", text_forms.trimmed(name)) for name in ("trim", "ltrim", "rtrim")},
    "LEFT": Function(("STRING", "INTEGER"), "STRING", (None, None, _counting("left(#0, #1)", "#1"))),
    "RANDOMUUID": Function((), "STRING"),
    "REPLACE": Function(("STRING",) * 3, "STRING"),
    "RIGHT": Function(("STRING", "INTEGER"), "STRING", (None, None, _counting("right(#0, #1)", "#1"))),
    "SPLIT": Function(("STRING", "STRING"), LIST),
    "SUBSTRING": Function(
        ("STRING", "INTEGER", "INTEGER"),
        "STRING",
        (None, None, _counting("substring(#0, #1)", "#1"), _counting("substring(#0, #1, #2)", "#1", "#2")),
    ),
    # Lists.
    **dict.fromkeys(("HEAD", "LAST"), _one(LIST, ANY)),
    "ISEMPTY": _one(f"STRING | {LIST} | MAP", "BOOLEAN", "(size(#0) = 0)"),
    "RANGE": Function(("INTEGER",) * 3, LIST),
    "REVERSE": _one(
        f"STRING | {LIST}", ANY, "CASE WHEN #0 IS :: STRING THEN left(reverse('x' + #0), size(#0)) ELSE reverse(#0) END"
    ),
    "SIZE": _one(f"STRING | {LIST}", "INTEGER"),
    "TAIL": _one(LIST, LIST),
    # Nodes, edges and paths.
    "ELEMENTID": _one(ELEMENT, "STRING"),
    "ENDNODE": _one("RELATIONSHIP", "NODE", let("_cv_edge", "#0", "[()-[_cv_edge]->(_cv_node) | _cv_node][0]")),
    "ID": _one(ELEMENT, "INTEGER", "toInteger(elementId(#0))"),
    "KEYS": _one(WITH_KEYS, LIST, f"[_cv_name IN keys(#0) WHERE NOT _cv_name IN {list(BUILT_IN_KEYS)} | {_NAME}]"),
    "LABELS": _one("NODE", LIST, f"[_cv_name IN labels(#0) | {_NAME}]"),
    "LENGTH": _one("PATH", "INTEGER"),
    **dict.fromkeys(("NODES", "RELATIONSHIPS"), _one("PATH", LIST)),
    "PROPERTIES": _one(WITH_KEYS, "MAP"),
    "STARTNODE": _one("RELATIONSHIP", "NODE", let("_cv_edge", "#0", "[(_cv_node)-[_cv_edge]->() | _cv_node][0]")),
    "TYPE": _one("RELATIONSHIP", "STRING", f"replace(type(#0), '{MARK}', '')"),
    # Times.
    **{f"{name}.TRUNCATE": Function(()) for name in TIME_NAMES},
    "DATE": _one(ANY, "DATE"),
    "DATETIME": _of_time("datetime", "ZONED DATETIME"),
    "DATETIME.FROMEPOCHMILLIS": _one(
        "INTEGER", "ZONED DATETIME", "coalesce(datetime('1970-01-01T00:00Z') + duration({milliseconds: #0}))"
    ),
    "DURATION": _of_time("duration", "DURATION"),
    "DURATION.BETWEEN": Function(
        (), "DURATION", (None, None, _OF_DATES % f"{_MONTHS} + duration.inDays(#0 + {_MONTHS}, #1)")
    ),
    "DURATION.INDAYS": Function((), "DURATION", (None, None, f"duration.inDays({_IN_UTC})")),
    "DURATION.INMONTHS": Function((), "DURATION", (None, None, _OF_DATES % _MONTHS)),
    "DURATION.INSECONDS": Function((), "DURATION", (None, None, f"duration.inSeconds({_IN_UTC})")),
    "LOCALDATETIME": _of_time("localdatetime", "LOCAL DATETIME"),
    "LOCALTIME": _of_time("localtime", "LOCAL TIME"),
    "TIME": _of_time("time", "ZONED TIME"),
    "TIMESTAMP": Function((), "INTEGER", ("datetime().epochMillis",)),
    # Values of any type.
    "COALESCE": Function(()),
    "NULLIF": Function(
        (), ANY, (None, None, f"CASE WHEN #0 = #1 AND {comparable('#0')} = {comparable('#1')} THEN null ELSE #0 END")
    ),
    "TOBOOLEAN": _one(ANY, "BOOLEAN", _BOOLEAN),
    "TOBOOLEANORNULL": _one(ANY, "BOOLEAN", f"CASE WHEN #0 IS :: STRING | INTEGER | BOOLEAN THEN {_BOOLEAN} END"),
    "TOFLOAT": _one(_CONVERTIBLE, "FLOAT", text_forms.TO_FLOAT),
    "TOFLOATORNULL": _one(ANY, "FLOAT", text_forms.TO_FLOAT),
    "TOINTEGER": _one(f"{_CONVERTIBLE} | BOOLEAN", "INTEGER", _INTEGER),
    "TOINTEGERORNULL": _one(ANY, "INTEGER", _INTEGER),
    "TOSTRING": _one(ANY, "STRING", text_forms.TO_STRING),
    "TOSTRINGORNULL": _one(ANY, "STRING", f"CASE WHEN #0 IS :: {_HAS_TEXT} THEN {text_forms.TO_STRING} END"),
    "VALUETYPE": _one(ANY, "STRING"),
    # Ours, for `grouping`.
    "_CV_COMPARABLE": _one(ANY, "COMPARABLE", comparable("#0")),
    "_CV_SORTABLE": _one(ANY, "SORTABLE", SORTABLE),
}
