"""Cypher's operators as Neo4j defines them, in the embedded engine's terms.

By itself the engine gives null, or some answer, for a value of the wrong type and for a float divided by zero.
"""

from clawvault.graph.cypher.engine_values import BUILT_IN_KEYS, MARK, PLAIN_NAME
from clawvault.graph.cypher.forms import LIST, NUMBER, TIMES, apply, fail, fill, holds, wrong_type
from clawvault.graph.cypher.text_forms import FLOAT_TEXT

_DEEPEST = 4
_TIME = f"DATE | {TIMES}"
_ZONED = "ZONED DATETIME | ZONED TIME"
_TYPES_IN_ORDER = (
    *("MAP", "NODE", "RELATIONSHIP", LIST, "PATH", "ZONED DATETIME", "LOCAL DATETIME", "DATE", "ZONED TIME"),
    *("LOCAL TIME", "DURATION", "STRING", "BOOLEAN", NUMBER),
)
_RANK = " ".join(f"WHEN #0 IS :: {each} THEN {rank}" for rank, each in enumerate(_TYPES_IN_ORDER))
_NUMBERS = f"#0 IS :: {NUMBER} AND #1 IS :: {NUMBER}"
_WRITTEN = f"STRING | {NUMBER} | BOOLEAN"
_PIECE = f"CASE WHEN _cv_piece IS :: FLOAT THEN {fill(FLOAT_TEXT, '_cv_piece')} ELSE _cv_piece END"
_BY_ZERO = f"WHEN #1 = 0 AND #1 IS :: INTEGER THEN {fail('zero')} WHEN #1 = 0 THEN"
_ORDERED = f"{_WRITTEN} | LIST<{_WRITTEN}> | {_TIME}"


def _moved(time: str, duration: str, sign: str) -> str:
    return (
        f"WHEN {time} IS :: {_TIME} | DURATION AND {duration} IS :: DURATION THEN CASE WHEN {time} IS :: DATE"
        f" AND {duration}.seconds <> 0 THEN {fail('hours')} ELSE #0 {sign} #1 END"
    )


# For each sign: what it gives for two numbers, and its other cases.
_ARITHMETIC = {
    "+": (
        "#0 + #1",
        f"WHEN #0 IS :: {LIST} OR #1 IS :: {LIST} THEN #0 + #1"
        f" WHEN (#0 IS :: STRING AND #1 IS :: {_WRITTEN}) OR (#1 IS :: STRING AND #0 IS :: {_WRITTEN})"
        f" THEN reduce(_cv_text = '', _cv_piece IN [#0, #1] | _cv_text + {_PIECE})"
        f" {_moved('#0', '#1', '+')} {_moved('#1', '#0', '+')}",
    ),
    "-": ("#0 - #1", _moved("#0", "#1", "-")),
    "*": (
        "#0 * #1",
        "WHEN (#0 IS :: DURATION AND #1 IS :: INTEGER) OR (#1 IS :: DURATION AND #0 IS :: INTEGER) THEN #0 * #1"
        f" WHEN #0 IS :: DURATION OR #1 IS :: DURATION THEN {fail('duration')}",
    ),
    "/": (f"CASE {_BY_ZERO} #0 * #1 ^ -1 ELSE #0 / #1 END", f"WHEN #0 IS :: DURATION THEN {fail('duration')}"),
    "%": (f"CASE {_BY_ZERO} toFloat('NaN') ELSE #0 % #1 END", ""),
    "^": ("CASE WHEN #1 <> #1 THEN #1 ELSE #0 ^ #1 END", ""),
}
NEGATIVE = f"CASE WHEN #0 IS :: {NUMBER} THEN 0 - #0 ELSE {wrong_type('-', '#0')} END"
CONDITION = (
    f"CASE WHEN #0 IS :: BOOLEAN THEN #0 WHEN #0 IS :: {LIST} THEN #0 <> [] ELSE {wrong_type('A condition', '#0')} END"
)
# One value counts as a list of it. The engine would read text in brackets, such as a wiki link, as a list.
AS_LIST = f"CASE WHEN #0 IS :: {LIST} THEN #0 ELSE [#0] END"
STORED_KEY = (
    f"CASE WHEN {holds('#0', 'STRING')} AND (#0 IN {list(BUILT_IN_KEYS)} OR NOT #0 =~ '{PLAIN_NAME}')"
    f" THEN '{MARK}' + #0 ELSE #0 END"
)
# The engine takes the text `["a"]` to equal `a`.
LOOKS_LIKE_A_LIST = f"""any(_cv_item IN {AS_LIST} WHERE _cv_item STARTS WITH '["' AND _cv_item ENDS WITH '"]')"""
# The engine sorts dates among times, and takes no account of a zone.
SORTABLE = (
    f"CASE WHEN #0 IS NOT NULL THEN [CASE {_RANK} END, #0, CASE WHEN #0 IS :: {_ZONED} THEN #0.offsetSeconds END] END"
)
_HAS_TIME = f"any(_cv_item IN {AS_LIST} WHERE {holds('_cv_item', _TIME)})"
# For a value in the braces of a pattern, where the comparison cannot be changed.
MATCHED = (
    f"CASE WHEN #0 IS :: DATE THEN toString(#0) WHEN {LOOKS_LIKE_A_LIST} THEN {fail('brackets')}"
    f" WHEN {_HAS_TIME} THEN {fail('times')} ELSE #0 END"
)


def key_of(key: str, name: str) -> str:
    """Return the form that reads a key of a value which may have none."""
    return (
        f"CASE WHEN #0 IS :: MAP | NODE | RELATIONSHIP OR (#0 IS :: {_TIME} | DURATION AND #0.{key} IS NOT NULL)"
        f" THEN #0.{key} ELSE {wrong_type(f'.{name}', '#0')} END"
    )


def arithmetic(sign: str, operands: list[str]) -> str:
    """Join operands by one sign, from the left."""
    of_numbers, others = _ARITHMETIC[sign]
    form = (
        f"CASE WHEN #0 IS NULL OR #1 IS NULL THEN null WHEN {_NUMBERS} THEN {of_numbers} {others}"
        f" ELSE {wrong_type(sign, '#0', '#1')} END"
    )
    if len(operands) == 2:
        return apply(form, *operands)
    step = fill(form, "_cv_left", "_cv_right")
    rest = ", ".join(f"#{number}" for number in range(1, len(operands)))
    return apply(f"reduce(_cv_left = #0, _cv_right IN [{rest}] | {step})", *operands)


def comparable(value: str, depth: int = _DEEPEST) -> str:
    """Return a stand-in for a value, which the engine groups and compares as Neo4j does the value itself."""
    item, is_map = f"_cv_item{depth}", f"{value} IS :: MAP"
    own = f"_cv_key IN keys({value}) WHERE NOT _cv_key IN {list(BUILT_IN_KEYS)}"  # The rest come with properties().
    items = f"CASE WHEN {is_map} THEN [{own} | {value}[_cv_key]] ELSE {value} END"
    keys = f"CASE WHEN {is_map} THEN [{own}] ELSE 0 END"
    inner = f"[{keys}, [{item} IN {items} | {comparable(item, depth - 1)}]]" if depth else fail("depth")
    return (
        f"CASE WHEN {value} IS :: STRING THEN {value} + '.' WHEN {value} IS :: {LIST} | MAP THEN {inner}"
        f" WHEN {value} IS :: {_TIME} THEN toString({value}) + valueType({value})"
        f" WHEN {value} IS :: FLOAT AND {value} = toInteger({value}) THEN toInteger({value}) ELSE {value} END"
    )


def equality(operator: str, *, may_be_maps: bool) -> str:
    """Return the form of `=`, `<>` or `IN`. The plain test comes first, since the engine finds nodes by it."""
    plain, other = f"#0 {'IN' if operator == 'IN' else '='} #1", comparable("#1")
    plain = f"({holds('#0', f'MAP | {LIST}')} OR {plain})" if may_be_maps else plain
    exact = f"IN coalesce([_cv_each IN #1 | {comparable('_cv_each')}])" if operator == "IN" else f"= {other}"
    form = f"(true AND {plain} AND {comparable('#0')} {exact})"
    return form if operator in ("=", "IN") else f"(true AND NOT {form})"


def of_like_times(form: str) -> str:
    """Let a comparison fail between a time and text, or another kind of time. The engine would convert one of them."""
    return (
        f"CASE WHEN #0 IS NULL OR #1 IS NULL THEN null WHEN #0 IS :: STRING | {_TIME} AND #1 IS :: STRING | {_TIME}"
        f" AND valueType(#0) <> valueType(#1) THEN {fail('times')} ELSE {form} END"
    )


def dates_as_text(form: str, operator: str) -> str:
    """Let a comparison take a date as its text where it meets text, since that is how notes hold dates."""
    is_mixed = " OR ".join(f"({holds(a, 'STRING')} AND {holds(b, 'DATE')})" for a, b in (("#0", "#1"), ("#1", "#0")))
    if operator == "IN":
        is_found = f"{is_mixed.replace('#1', '_cv_each')} THEN toString(#0) = toString(_cv_each)"
        return f"CASE WHEN any(_cv_each IN #1 WHERE CASE WHEN {is_found} END) THEN true ELSE {form} END"
    return f"CASE WHEN {is_mixed} THEN toString(#0) {operator} toString(#1) ELSE {form} END"


def order(operator: str) -> str:
    """Return the form of `<` and the like."""
    return of_like_times(
        f"CASE WHEN #0 IS :: {_ZONED} AND #0 = #1 THEN #0.offsetSeconds {operator} #1.offsetSeconds"
        f" WHEN #0 IS :: {_ORDERED} AND #1 IS :: {_ORDERED} THEN #0 {operator} #1 ELSE {fail('order')} END"
    )
