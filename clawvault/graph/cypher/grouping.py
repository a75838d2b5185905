"""Grouping in the embedded engine, which takes an aggregate only as a whole column, and tells 1 from 1.0."""

from collections.abc import Callable
from itertools import count

from clawvault.graph.cypher import syntax
from clawvault.graph.cypher.refusals import refused
from clawvault.graph.cypher.risks import Risks
from clawvault.graph.cypher.statement import column
from clawvault.graph.cypher.syntax import Clause, Part, Parts, aliased, source, split, word_at

_Shape = tuple[str, ...]
_Test = Callable[[Parts], bool]
_PAIRS = "collect(DISTINCT CASE WHEN {0} IS NOT NULL THEN [_cv_comparable({0}), {0}] END)"
_ONCE_EACH = (
    f"CASE WHEN size({_PAIRS}) = count(DISTINCT _cv_comparable({{0}})) THEN [_cv_pair IN {_PAIRS} | _cv_pair[1]]"
    f" ELSE reduce(_cv_seen = [], _cv_pair IN {_PAIRS}"
    " | CASE WHEN _cv_pair[1] IN _cv_seen THEN _cv_seen ELSE _cv_seen + [_cv_pair[1]] END) END"
)
_DISTINCT_FORMS = {
    "COLLECT": _ONCE_EACH,
    "SUM": f"reduce(_cv_sum = 0, _cv_number IN {_ONCE_EACH} | _cv_sum + _cv_number * 1)",
    **{name: f"{name}(DISTINCT _cv_comparable({{0}}))" for name in ("COUNT", "AVG", "STDEV")},
}
# Where the percentile falls on one of the values, Neo4j gives that, which may be an integer.
_PERCENTILE = (
    "coalesce(CASE WHEN ({1}) * (count({0}) - 1) % 1 = 0"
    " THEN [_cv_value IN collect({0}) WHERE _cv_value = percentileCont({0},{1})][0] END, percentileCont({0},{1}))"
)


def union_as_distinct(query: Parts) -> Parts:
    """Return a query whose UNION is a DISTINCT instead, which can be told how to compare."""
    return syntax.parse(_united(query, "") or source(query))


def call_as_distinct(body: Parts) -> Parts:
    """Return the same for what follows CALL."""
    scope = source(body[:-1])
    united = _united(body[-1].inside, scope)
    return syntax.parse(f"{scope or '(*)'} {{ {united} }}") if united else body


def _united(query: Parts, scope: str) -> str | None:
    clauses = syntax.clauses(query)
    unions = {clause.opening[0].start for clause in clauses if clause.keyword == "UNION" and len(clause.opening) == 1}
    if not unions or clauses[0].keyword in ("EXPLAIN", "PROFILE"):
        return None
    columns = [column(item) for item in split(clauses[-1].body) if item]
    if "*" in columns:
        raise refused("star")
    branches = "".join(source([part]) + " ALL" * (part.start in unions) for part in query)
    return f"CALL {scope} {{ {branches} }} RETURN DISTINCT {', '.join(map(syntax.quoted, columns))}"


def grouped_first(clause: Clause, risks: Risks, is_open: _Test) -> list[Clause]:
    """Return the clauses that stand for a WITH or RETURN. One that is not grouped by all it uses then fails.

    `is_open` says whether an expression's type leaves room for the risks.
    """
    items = [(_mended(aliased(item)[0], risks, is_open), column(item)) for item in split(clause.body) if item]
    subclauses = {word: list(_mended(parts, risks, is_open)) for word, parts in clause.subclauses.items()}
    keys = [value for value, _ in items if not _calls(value)]
    calls = [call for value, _ in items for call in _calls(value)]
    is_grouped = calls or clause.opening[-1].word == "DISTINCT"
    mixed = list(filter(is_open, keys)) if is_grouped and risks.grouping else []
    nested = [value for value, _ in items if not (len(value) == 2 and _is_call(value, 0))]
    is_mended = _mended(clause.body, risks, is_open) is not clause.body
    if any(name == "*" for _, name in items):
        if mixed or is_mended:
            raise refused("star")
        return [clause]
    # Beside an aggregate it also takes the variables of a comprehension in ORDER BY for ones that are not grouped.
    order = subclauses.get("ORDER", [])
    sorts_by_work = calls and order and (risks.sorting or any(not (part.name or part.text in ".,") for part in order))
    if not (mixed or is_mended or sorts_by_work or any(map(has_aggregate, nested))):
        return [clause]
    grouped = {_shape(value): value for value in (*keys, *calls)}
    names = {shape: f" _cv_{number}" for number, shape in enumerate(grouped)}
    names |= {_shape(key): f" {key[0].text}" for key in keys if len(key) == 1 and _is_variable(key[0])}
    # The values of a group are equal, so min() only picks the first.
    first = ",".join(
        f"_cv_comparable({source(value)}) AS _cv_group{number}, min({source(value)}) AS{names[shape]}"
        if value in mixed
        else f"{source(value)} AS{names[shape]}"
        for number, (shape, value) in enumerate(grouped.items())
    )
    second = ",".join(f"{_replaced(value, names)} AS {syntax.quoted(name)}" for value, name in items)
    # In ORDER BY a column's name hides a variable's.
    columns = {name for _, name in items}
    seen = {shape: name for shape, name in names.items() if shape[0] not in columns or _calls(grouped[shape])}
    for value, name in items:
        if _shape(value) in seen:
            seen[_shape(value)] = f" {syntax.quoted(name)}"
    subclauses = {
        word: parts if word in ("SKIP", "LIMIT") else syntax.parse(_replaced(parts, seen))
        for word, parts in subclauses.items()
    }
    return [
        Clause("WITH", syntax.parse("WITH"), syntax.parse(first)),
        Clause(clause.keyword, clause.opening[:1], syntax.parse(second), subclauses),
    ]


def _mended(parts: Parts, risks: Risks, is_open: _Test) -> Parts:
    """Write each aggregate whose result would differ from Neo4j's in terms of others."""
    forms: dict[_Shape, str] = {}
    for call in _calls(parts):
        name, inside = call[0].word, call[1].inside
        value = inside[(is_distinct := word_at(inside, 0) == "DISTINCT") :]
        if is_distinct and name in _DISTINCT_FORMS and risks.grouping and is_open(value):
            forms[_shape(call)] = " " + _DISTINCT_FORMS[name].format(source(value))
        elif name in ("MIN", "MAX") and risks.sorting and is_open(value):
            forms[_shape(call)] = f" {name}(_cv_sortable({source(value)}))[1]"
        elif name == "PERCENTILECONT" and len(split(inside)) == 2:
            forms[_shape(call)] = " " + _PERCENTILE.format(*map(source, split(inside)))
    return syntax.parse(_replaced(parts, forms)) if forms else parts


def _is_variable(part: Part) -> bool:
    return bool(part.name) and not part.closing and part.word not in ("NULL", "TRUE", "FALSE")


def _is_call(parts: Parts, position: int) -> bool:
    return word_at(parts, position) in syntax.AGGREGATES and word_at(parts, position + 1) == "("


def has_aggregate(parts: Parts) -> bool:
    return bool(_calls(parts))


def _calls(parts: Parts) -> list[Parts]:
    return [
        call
        for position, part in enumerate(parts)
        for call in ([parts[position : position + 2]] if _is_call(parts, position) else _calls(part.inside))
    ]


def _shape(parts: Parts) -> _Shape:
    return tuple(token.word if token.word in syntax.AGGREGATES else token.text for token in syntax.tokens(parts))


def _replaced(parts: Parts, names: dict[_Shape, str], local: frozenset[str] = frozenset()) -> str:
    """Put its name in place of each aggregate and grouping key. `local` are the variables of comprehensions around."""
    texts, position = [], 0
    while position < len(parts):
        part, before = parts[position], word_at(parts, position - 1)
        end = next((end for end in _operand_ends(parts, position) if _shape(parts[position:end]) in names), 0)
        if end and before != "." and (part.text not in local or _is_call(parts, position)):
            texts.append(names[_shape(parts[position:end])])
            position = end
            continue
        texts.append(part.gap + part.text)
        if part.closing:
            texts.append(f"{_replaced(part.inside, names, local | _variables(part, before))} {part.closing.text}")
        position += 1
    return "".join(texts)


def _operand_ends(parts: Parts, start: int) -> list[int]:
    """Return the ends of the stretches that no operator beside them could take apart, longest first."""
    ends = [start + size for size in {".": (3, 1), "(": (2,)}.get(word_at(parts, start + 1), (1,))]
    if word_at(parts, start - 1) not in ("", ",", "BY"):
        return ends
    if word_at(parts, start + 1) == ":":  # A map's key.
        ends = []
    return [next(end for end in count(start + 1) if word_at(parts, end) in ("", ",", *syntax.DIRECTIONS)), *ends]


def _variables(part: Part, opener: str) -> set[str]:
    words = [each.word for each in part.inside]
    binds = "IN" in words and (opener in syntax.WITH_VARIABLES or (part.text == "[" and words[1:2] == ["IN"]))
    return {part.inside[0].text, part.inside[words.index("IN") - 1].text} if binds else set()
