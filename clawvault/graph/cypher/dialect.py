"""A query in the embedded engine's dialect, so that it gives the rows that Neo4j would."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise

from clawvault.graph.cypher import grouping, operators, syntax
from clawvault.graph.cypher.engine_values import stored_name
from clawvault.graph.cypher.expressions import Expressions, too_involved
from clawvault.graph.cypher.forms import apply
from clawvault.graph.cypher.functions import ANY, FUNCTIONS
from clawvault.graph.cypher.refusals import check_match, is_shortest
from clawvault.graph.cypher.risks import Risks
from clawvault.graph.cypher.statement import column
from clawvault.graph.cypher.syntax import Clause, Parts, Pieces, aliased, quoted, source, split, word_at
from clawvault.graph.cypher.value_types import is_pattern, is_random, is_stored


@lru_cache(maxsize=64)
def translate(query: str, risks: Risks) -> str:
    try:
        syntax.quote_keywords(parts := syntax.parse(query))
        return _Translation(risks).query(grouping.union_as_distinct(parts) if risks.grouping else parts)
    except RecursionError:
        raise too_involved() from None


class _Translation:
    def __init__(self, risks: Risks) -> None:
        self._risks = risks
        self._expressions = Expressions(risks, self.query)

    def query(self, parts: Parts) -> str:
        clauses = syntax.clauses(parts)
        text = " ".join(map(self._clause, clauses))
        if any(clause.keyword == "UNION" for clause in clauses):
            self._expressions.types |= {column(item): ANY for item in split(clauses[-1].body) if item}
        return text

    def _clause(self, clause: Clause) -> str:
        opening = source(clause.opening)
        if clause.keyword in ("MATCH", "OPTIONAL"):
            return f"{opening} {self._match(clause)}"
        if clause.keyword in ("WITH", "RETURN"):
            return " ".join(
                map(self._projection, grouping.grouped_first(clause, self._risks, self._expressions.is_open))
            )
        value, alias = aliased(clause.body)
        if clause.keyword == "UNWIND" and alias:
            items = self._expressions.as_list(value)
            self._expressions.types[alias.name] = ANY
            return f"{opening} {items} AS {self._expressions.spell([alias])}{self._subclauses(clause)}"
        if clause.keyword == "CALL" and word_at(clause.body, len(clause.body) - 1) == "{":
            *scope, body = grouping.call_as_distinct(clause.body) if self._risks.grouping else clause.body
            return (
                f"{opening} {self._expressions.spell(scope)} {{ {self.query(body.inside)} }}{self._subclauses(clause)}"
            )
        return opening + self._expressions.spell(clause.body) + self._subclauses(clause)

    def _subclauses(self, clause: Clause) -> str:
        text = ""
        for word, parts in clause.subclauses.items():
            if word == "ORDER":
                text += f" {source(parts[:2])} {','.join(map(self._sort_key, split(parts[2:])))}"
            else:
                text += self._where([parts[1:]]) if word == "WHERE" else f" {self._expressions.spell(parts)}"
        return text

    def _where(self, conditions: Pieces) -> str:
        """The engine reorders tests by cost, which could put one that fails before the one that was to prevent it."""
        tests = [test for condition in conditions for test in _tests(condition)]
        texts = [self._expressions.spell(test, before="WHERE") for test in tests]
        texts = [f"(true AND {text})" if _has_or(test) else text for test, text in zip(tests, texts, strict=True)]
        safe = [text for test, text in zip(tests, texts, strict=True) if not _may_fail(test)]
        if len(safe) < len(texts) and (len(texts) > 1 or _has_or(tests[0])):
            texts = [*safe, f"coalesce({' AND '.join(texts)})"]
        return f" WHERE {' AND '.join(texts)}" if texts else ""

    def _sort_key(self, item: Parts) -> str:
        has_direction = word_at(item, len(item) - 1) in syntax.DIRECTIONS and word_at(item, len(item) - 2) != "."
        value, expressions = item[: len(item) - has_direction], self._expressions
        if self._risks.sorting and expressions.is_open(value) and not is_stored(value, expressions.types):
            return apply(operators.SORTABLE, expressions.operand(value)) + source(item[len(value) :])
        return expressions.spell(value) + source(item[len(value) :])

    def _match(self, clause: Clause) -> str:
        check_match(clause)
        conditions = [clause.subclauses.pop("WHERE")[1:]] if "WHERE" in clause.subclauses else []
        for part in clause.body:  # `(n WHERE ...)`
            if part.text in ("(", "[") and len(pieces := split(part.inside, "WHERE")) == 2:
                part.inside, conditions = pieces[0], [*conditions, pieces[1]]
        texts = []
        for patterns, tests in _steps(split(clause.body), conditions, may_part=clause.keyword == "MATCH"):
            self._expressions.types |= {pattern[0].name: "PATH" for pattern in patterns if word_at(pattern, 1) == "="}
            text = ",".join(map(self._expressions.pattern, patterns))
            texts.append(text + self._where(tests))
        return " MATCH ".join(texts) + self._subclauses(clause)

    def _projection(self, clause: Clause) -> str:
        items = [(*aliased(item), column(item)) for item in split(clause.body) if item]
        values = [self._expressions.spell(value) for value, _, _ in items]
        hiding = {name for value, alias, name in items if alias and name in self._expressions.types}
        hiding = hiding if clause.subclauses and word_at(clause.body, 0) != "*" else set()
        self._expressions.types |= {name: self._expressions.type_of(value) for value, alias, name in items if alias}
        if not hiding:  # Left to name columns by itself, the engine may give two the same name.
            names = [name if alias or not _is_own_name(value) else "" for value, alias, name in items]
            return f"{source(clause.opening)} {_listed(values, names)}{self._subclauses(clause)}"
        around, self._expressions.local = self._expressions.local, self._expressions.local + Counter(hiding)
        inner = [self._expressions.variable(name) for _, _, name in items]
        text = ",".join(f"{value} AS {name}" for value, name in zip(values, inner, strict=True))
        text = f"WITH{source(clause.opening[1:])} {text}{self._subclauses(clause)}"
        self._expressions.local = around
        return f"{text} {clause.keyword} {_listed(inner, [name for _, _, name in items])}"


def _steps(patterns: Pieces, conditions: Pieces, *, may_part: bool) -> list[tuple[Pieces, Pieces]]:
    """Give each pattern its own MATCH where no edge could be shared, and each test to the first that it can follow.

    The engine takes a shortest path only so, and would otherwise hold every combination of the patterns in memory.
    """
    if not may_part or sum(len(each) > 1 and not is_shortest(each) for each in patterns) > 1:
        return [(patterns, conditions)]
    steps: list[tuple[Pieces, Pieces]] = [([pattern], []) for pattern in patterns]
    bound = {token.name: at for at, each in reversed(list(enumerate(patterns))) for token in syntax.tokens(each)}
    for condition in conditions:
        for test in _tests(condition):
            needs = [bound.get(token.name, 0) for token in syntax.tokens(test) if token.name]
            steps[-1 if is_random(test) else max(needs, default=0)][1].append(test)
    return steps


def _tests(condition: Parts) -> Pieces:
    return [list(condition)] if _has_or(condition) else split(condition, "AND")


def _may_fail(test: Parts) -> bool:
    """Whether it calls a function, computes, or matches a regular expression."""
    words = [token.word for token in syntax.tokens(test)]
    calls = any(word in FUNCTIONS and after == "(" for word, after in pairwise(words))
    return calls or (not is_pattern(test) and not {*"+-*/%^", "=~"}.isdisjoint(words))


def _has_or(condition: Parts) -> bool:
    return any(part.word in ("OR", "XOR") for part in condition)


def _is_own_name(value: Parts) -> bool:
    """Whether it is a lone variable or `*`."""
    return len(value) == 1 and not value[0].closing and (bool(value[0].name) or value[0].text == "*")


def _listed(values: list[str], names: list[str]) -> str:
    pairs = zip(values, names, strict=True)
    return ",".join(f"{value} AS {quoted(stored_name(name))}" if name else value for value, name in pairs)
