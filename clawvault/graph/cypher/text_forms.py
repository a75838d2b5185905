"""Writing, reading, trimming and matching text as Neo4j does in Java, for the embedded engine, which is Rust."""

from clawvault.graph.cypher.forms import TIMES, fail, fill, holds, let, literal, replaced, wrong_type


def _has(text: str, pattern: str) -> str:
    return f"{text} =~ {literal(f'(?s).*(?:{pattern}).*')}"


def _without_zeros(trim: str, digits: str) -> str:
    return f"replace({trim}(replace({digits}, '0', ' ')), ' ', '0')"


_DIGITS = "replace(_cv_plain, '.', '')"
_POWER = f"size(split(_cv_plain, '.')[0]) - 1 - size({_DIGITS}) + size({_without_zeros('ltrim', _DIGITS)})"
_MANTISSA = "left(_cv_digits, 1) + '.' + CASE size(_cv_digits) WHEN 1 THEN '0' ELSE substring(_cv_digits, 1) END"
_SCIENTIFIC = f"{let('_cv_digits', _without_zeros('trim', _DIGITS), _MANTISSA)} + 'E' + toString({_POWER})"
# Past 2 ^ 53 the engine writes more digits than tell a float from the next.
FLOAT_TEXT = (
    "CASE WHEN #0 = 0 OR #0 <> #0 OR (abs(#0) >= 0.001 AND abs(#0) < 10000000) THEN toString(#0)"
    " WHEN #0 * 2 = #0 THEN replace(toString(#0), 'inf', 'Infinity')"
    f" WHEN abs(#0) > 2 ^ 53 THEN {fail('digits')}"
    f" ELSE CASE WHEN #0 < 0 THEN '-' ELSE '' END + {let('_cv_plain', 'toString(abs(#0))', _SCIENTIFIC)} END"
)

# The engine leaves out seconds that are zero, and pads a fraction to three, six or nine digits.
_MINUTES_END = "CASE WHEN #0 IS :: ZONED TIME | LOCAL TIME THEN 5 ELSE 16 END"
_WITH_SECONDS = (
    "CASE WHEN substring(toString(#0), _cv_at, 1) = ':' THEN toString(#0)"
    " ELSE left(toString(#0), _cv_at) + ':00' + substring(toString(#0), _cv_at) END"
)
_FRACTION = _without_zeros("rtrim", "substring(toString(1000000000 + #0.nanosecond), 1)")
_UNPADDED = "replace(toString(#0), '.' + left(_cv_part + '00', (size(_cv_part) + 2) / 3 * 3), '.' + _cv_part)"
TO_STRING = (
    f"CASE WHEN #0 IS :: STRING | INTEGER | BOOLEAN | DATE | DURATION THEN toString(#0)"
    f" WHEN #0 IS :: FLOAT THEN {FLOAT_TEXT} WHEN NOT #0 IS :: {TIMES} THEN {wrong_type('toString()', '#0')}"
    f" WHEN #0.nanosecond = 0 THEN {let('_cv_at', _MINUTES_END, _WITH_SECONDS)}"
    f" ELSE {let('_cv_part', _FRACTION, _UNPADDED)} END"
)

_DECIMAL = r"(?-u:\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%s\s*)"
TO_FLOAT = (
    f"CASE WHEN NOT {holds('#0', 'STRING')} THEN toFloat(#0)"
    f" WHEN #0 =~ {literal(_DECIMAL % '' + '| *[+-]?(NaN|Infinity) *')} THEN toFloat(trim(#0))"
    f" WHEN #0 =~ {literal(_DECIMAL % '[fFdD]')} THEN toFloat(left(trim(#0), size(trim(#0)) - 1)) END"
)

# Each of the two takes some characters for spaces that the other does not.
_SPACES = dict.fromkeys("\x85\xa0\u2007\u202f", "x") | dict.fromkeys("\x1c\x1d\x1e\x1f", " ")


def trimmed(function: str) -> str:
    """Return the form of `trim`, `ltrim` or `rtrim`."""
    start = "0" if function == "rtrim" else "size(#0) - size(ltrim(_cv_masked))"
    kept = let("_cv_masked", replaced("#0", _SPACES), f"substring(#0, {start}, size({function}(_cv_masked)))")
    return f"CASE WHEN {_has('#0', '|'.join(_SPACES))} THEN {kept} ELSE {function}(#0) END"


# An escaped backslash goes first, so that it starts no escape.
_ESCAPES = {"\\\\": r"\x5c", r"\<": "<", r"\>": ">", r"\v": r"[\n-\r\x85\u2028\u2029]"}
_CLASSES = {"w": "word", "d": "digit", "s": "space", "W": "^word", "D": "^digit", "S": "^space"}
_ASCII_CLASSES = {f"\\{letter}": f"[[:{name}:]]" for letter, name in _CLASSES.items()}
_CLASS_START = r"\[(?:\\.|[^\]\\])*"
_OUTSIDE_CLASSES = rf"^(?:\\[pPx](?:\{{[^}}]*\}}|[^{{])|\\[^pPx]|{_CLASS_START}\]|[^\\\[])*"
_FLAGS = r"\(\?[a-zA-Z]*"
_CASED = r"[\p{Cased}&&[:^ascii:]]"
_OTHER_SYNTAX = "|".join(
    (
        rf"{_OUTSIDE_CLASSES}(?:[*+?}}]\+|{_CLASS_START}(?:--|~~|\[:)|{_FLAGS}(?:x|-[a-zA-Z]*[uU]))",
        rf".{_FLAGS}[uU]",
        r"\\[pP]\{(?:Alpha|Cntrl|Digit|Lower|Punct|Space|Upper)\}",
    )
)
_FOLDS_ASCII_ONLY = f"{_has('#1', _FLAGS + 'i')} AND NOT {_has('#1', _FLAGS + '[uU]')}"
_CASED_ELSEWHERE = rf"{_OUTSIDE_CLASSES}(?:(?:{_CLASS_START}|\\){_CASED}|{_CLASS_START}\\[ux]|\\u|\\x[c-fC-F{{])"
_FOLDED_TO_ASCII = "\u017f\u212a"
_LINE_END = "[\n\r\x85\u2028\u2029]"
_RARE_LINE_ENDS = "\x85\u2028\u2029"
# In Java, `$` also matches before the newline at the end of a text.
_DOLLAR_BEFORE_MORE = rf"{_OUTSIDE_CLASSES}\$(?:[^|)]|(?:\|[^(]*)?\)[^|])"
_LETTER = f"CASE WHEN _cv_letter =~ {literal(_CASED)} THEN '(?-i:' + _cv_letter + ')' ELSE _cv_letter END"
_CASE_KEPT = (
    f"CASE WHEN {_has('#1', _CASED)} AND {_FOLDS_ASCII_ONLY}"
    f" THEN reduce(_cv_pattern = '', _cv_letter IN split(#1, '') | _cv_pattern + {_LETTER}) ELSE #1 END"
)
# With (?R), a carriage return ends a line too.
_PATTERN = (
    f"'(?R)' + CASE WHEN {_has('#1', _FLAGS + 'U')} THEN {replaced('#1', _ESCAPES)}"
    f" ELSE {fill(replaced('#0', _ESCAPES | _ASCII_CLASSES), _CASE_KEPT)} END"
)
# Most patterns and texts need only their classes changed, and each further test is paid for in each row.
_IS_RARE = " OR ".join(
    (
        _has("#1", "|".join((_OTHER_SYNTAX, _CASED, r"\\[ux]", _DOLLAR_BEFORE_MORE, _FLAGS + "U"))),
        *(f"#0 CONTAINS '{sign}'" for sign in _FOLDED_TO_ASCII + _RARE_LINE_ENDS),
    )
)
MATCHES = (
    f"CASE WHEN NOT {holds('#0', 'STRING')} OR #1 IS NULL THEN null"
    f" WHEN NOT #1 IS :: STRING THEN {wrong_type('=~', '#1')}"
    f" WHEN NOT ({_IS_RARE}) THEN #0 =~ '(?R)' + {replaced('#1', _ESCAPES | _ASCII_CLASSES)}"
    f" WHEN {_has('#1', _OTHER_SYNTAX)} THEN {fail('pattern')}"
    f" WHEN {_FOLDS_ASCII_ONLY} AND ({_has('#1', _CASED_ELSEWHERE)} OR {_has('#0', '|'.join(_FOLDED_TO_ASCII))})"
    f" THEN {fail('case')}"
    f" WHEN (NOT {_has('#1', _FLAGS + 's')} OR {_has('#1', _FLAGS + 'm')}) AND {_has('#0', '|'.join(_RARE_LINE_ENDS))}"
    f" OR right(#0, 1) =~ {literal(_LINE_END)} AND {_has('#1', _DOLLAR_BEFORE_MORE)} THEN {fail('line')}"
    f" ELSE #0 =~ {_PATTERN} END"
)
