"""Each operator and function with values of every type, and with those on which Java and Rust differ. Model-written."""

from itertools import product

_OF_EACH_TYPE = [
    *("null", "true", "0", "-3", "1", "1.0", "0.0", "2.5", "12345678.9", "0.0 / 0.0", "'a'", """'["a"]'""", "'2'"),
    *("[]", "[1]", "[1.0]", "['a']", "{k: 1}", "{k: 1.0}", "date('2026-01-31')", "datetime('2026-01-31T10:00+02:00')"),
    *(
        "'2026-01-31'",
        "datetime('2026-01-31T08:00Z')",
        "[date('2026-01-31')]",
        "duration('P1D')",
        "duration('PT90M')",
        "n",
        "r",
        "p",
    ),
]
_RARER = [
    *("-1.0 / 0.0", "1e7", "-0.00012", "0.001", "1.5e-9", "1e21", "-2.5", "''", "'[[a]]'", "'1d'", "'inf'", "' 1.5 '"),
    *("'1e3'", "'NaN'", "'99999999999999999999'", r"'\u00a0 a\u2007 '", r"'\u001c a\u0085\u001f'", r"'\u00a0true'"),
    *("time('10:00')", "localtime('10:00:01.5')", "localdatetime('2026-01-01T10:00:00.000120')"),
    *("datetime('2026-01-01T10:00[Europe/Oslo]')", "datetime('2026-01-01T10:00:00.120Z')", "'10:00:00.123456789'"),
]
_FUNCTIONS = (
    "abs ceil floor round sign sqrt log log10 exp sin asin isNaN toLower toUpper trim ltrim rtrim reverse size isEmpty"
    " head last tail labels type length toString toInteger toIntegerOrNull toFloat toFloatOrNull toBoolean localtime"
    " toBooleanOrNull toStringOrNull sum avg min stDev"
)
_OF_ONE = [
    *(f"{name}(a)" for name in _FUNCTIONS.split()),
    *("-a", "a.k", "a.year", "a[0]", "a[0..1]", "a:Task", "'x' + a", "a + 'x'", "round(a, 1)", "size(keys(a))"),
    *("CASE WHEN a THEN 1 ELSE 0 END", "NOT a", "[x IN a | 1]", "left('abc', a)", "substring('abc', a)", "left(a, 1)"),
    *("split(a, 'a')", "replace(a, 'a', 'b')", "range(0, a % 5)", "a =~ 'a'", "'a' =~ a", "percentileCont(a, 0.5)"),
]
_OF_TWO = [
    *(f"a {sign} b" for sign in ("+", "-", "*", "/", "%", "^", "=", "<>", "<", ">=", "IN", "CONTAINS")),
    *("a IN [b]", "CASE a WHEN b THEN 1 END", "a[b]"),
]
_GROUPED = [
    "UNWIND [a, b] AS v WITH DISTINCT v RETURN count(*)",
    "UNWIND [a, b] AS v WITH v, count(*) AS c RETURN max(c)",
    "UNWIND [a, b] AS v RETURN count(DISTINCT v), size(collect(DISTINCT v))",
    "UNWIND [a, b] AS v RETURN min(v) = a, max(v) = a",
    "UNWIND [a, b, 2] AS v RETURN percentileCont(v, 0.75)",
    "UNWIND [a, b] AS v RETURN sum(v), avg(v), sum(DISTINCT v)",
    "UNWIND [[a, 1], [b, 2]] AS v WITH v ORDER BY v[0], v[1] LIMIT 1 RETURN v[1]",
    "CALL (a, b) { RETURN a AS v UNION RETURN b AS v } RETURN count(*)",
]
_TEXTS = ["a", "A", "é", "É", "Éa1", "\u0663", "\u00a0", "a\r", "a\n", "a\nb", "a\u2028", "\u212a", "\\w", "<", "a-"]
_PATTERNS = [
    *(r"\w+", r"\W", r"\d", r"\D", r"\s", r"\S+", r"[\w-]+", r"[^\d\s]+", r"\\w", r"\<", r"a\v", r".*\ba.*", r"\p{L}+"),
    *("(?i)é", "(?i)éA.", "(?iu)é", "(?i)[a-z]", "(?i)[éa]", r"(?U)\w+", "a.", "(?s)a.*", "(?s)a$.*", "(?ms).*^b$"),
    *(r"\p{Alpha}", "[[:alpha:]]", "a*+a", "[-*+a]+", "^a$|^A$", "(?x)a "),
]


def _with(values: list[str]) -> str:
    """The values come from a list by position, so that neither engine knows their types before it runs."""
    return (
        f"MATCH p = (n:Person {{name: 'Greta Lund'}})-[r:WORKS_WITH]->() WITH [{', '.join(values)}] AS pool"
        " WITH pool[$a] AS a, pool[$b] AS b "
    )


def _compares_date_with_text(form: str, *values: str) -> bool:
    """The embedded engine then takes the date as text, on purpose."""
    is_comparison = any(sign in form for sign in (" = ", " <> ", " < ", " >= ", " IN "))
    return is_comparison and any("date(" in each for each in values) and any("'" in each[:2] for each in values)


def cases():
    """Yield what is tried, a query and its parameters."""
    values = _OF_EACH_TYPE + _RARER
    for form, a in product(_OF_ONE, range(len(values))):
        yield (form, values[a]), f"{_with(values)}RETURN {form} AS v", {"a": a, "b": a}
    for form in (*(f"RETURN {form} AS v" for form in _OF_TWO), *_GROUPED):
        for a, b in product(range(len(_OF_EACH_TYPE)), repeat=2):
            if _compares_date_with_text(form, values[a], values[b]):
                continue
            yield (form, values[a], values[b]), _with(_OF_EACH_TYPE) + form, {"a": a, "b": b}
    for pattern, text in product(_PATTERNS, _TEXTS):
        yield (pattern, text), "RETURN $text =~ $pattern AS v", {"text": text, "pattern": pattern}
