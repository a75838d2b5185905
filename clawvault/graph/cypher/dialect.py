"""A query in the embedded engine's dialect, so that it gives the rows that Neo4j would."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain, groupby

from clawvault.errors import LimitExceeded
from clawvault.graph.cypher import grouping, operators, syntax, text_forms
from clawvault.graph.cypher.engine_values import stored_key, stored_name
from clawvault.graph.cypher.forms import LIST, TIMES, apply, fail, guarded
from clawvault.graph.cypher.functions import ANY, ELEMENT, FUNCTIONS, WITH_KEYS
from clawvault.graph.cypher.refusals import check_call, check_match, is_shortest, refusal, refused, unknown_function
from clawvault.graph.cypher.risks import Risks
from clawvault.graph.cypher.statement import column
from clawvault.graph.cypher.syntax import Clause, Part, Parts, aliased, quoted, source, split, word_at
from clawvault.graph.cypher.value_types import function_name, is_pattern, is_stored, type_of

Pieces = list[list[Part]]

# Each level of an expression is written out again by the next.
_MOST_CHARACTERS = 50_000_000
_EQUALITIES = ("=", "<>", "!=")
_COMPARISONS = (*_EQUALITIES, "<", "<=", ">", ">=")
# These bind more tightly than a comparison.
_TESTS = ("IN", "IS", "STARTS", "ENDS", "WITH", "CONTAINS", "=~")
_CONNECTIVES = ("AND", "OR", "XOR")
_BEFORE_CONDITIONS = ("WHERE", "NOT", *_CONNECTIVES)
# What binds less tightly than arithmetic.
_BETWEEN_TERMS = {
    *(*_COMPARISONS, *_TESTS, *_BEFORE_CONDITIONS, *syntax.SUBCLAUSES),
    *(",", "|", "..", "WHEN", "THEN", "ELSE", "AS", "DISTINCT"),
}
_SIGNS = (("+", "-"), ("*", "/", "%"), ("^",))
_SUBQUERIES = ("CALL", "COLLECT", "COUNT", "EXISTS")
_NOT_FUNCTIONS = ("SHORTESTPATH", "ALLSHORTESTPATHS", "EXISTS", *syntax.WITH_VARIABLES)
_TIME_TYPES = {"DATE", *TIMES.split(" | ")}
# The types that can hold any value.
_OPEN_TYPES = (ANY, LIST, "MAP")


@lru_cache(maxsize=64)
def translate(query: str, risks: Risks) -> str:
    try:
        parts = syntax.parse(query)
        return _Translation(risks).query(grouping.union_as_distinct(parts) if risks.grouping else parts)
    except RecursionError:
        raise _too_involved() from None


def _too_involved() -> LimitExceeded:
    return LimitExceeded("The query's expressions are nested too deeply.", "Name their inner parts with WITH.")


class _Translation:
    def __init__(self, risks: Risks) -> None:
        self._risks = risks
        self._spelled = 0
        self._types: dict[str | None, str] = {}
        self._local: Counter[str | None] = Counter()
        """How often each name hides a variable. It is changed, since the engine would take the hidden one."""

    def query(self, parts: Parts) -> str:
        clauses = syntax.clauses(parts)
        text = " ".join(map(self._clause, clauses))
        if any(clause.keyword == "UNION" for clause in clauses):
            self._types |= {column(item): ANY for item in split(clauses[-1].body) if item}
        return text

    def _clause(self, clause: Clause) -> str:
        opening = source(clause.opening)
        if clause.keyword in ("MATCH", "OPTIONAL"):
            return f"{opening} {self._match(clause)}"
        if clause.keyword in ("WITH", "RETURN"):
            return " ".join(map(self._projection, grouping.grouped_first(clause, self._risks, self._is_open)))
        value, alias = aliased(clause.body)
        if clause.keyword == "UNWIND" and alias:
            items = self._list(value)
            self._types[alias.name] = ANY
            return f"{opening} {items} AS {self._spell([alias])}{self._subclauses(clause)}"
        if clause.keyword == "CALL" and word_at(clause.body, len(clause.body) - 1) == "{":
            *scope, body = grouping.call_as_distinct(clause.body) if self._risks.grouping else clause.body
            return f"{opening} {self._spell(scope)} {{ {self.query(body.inside)} }}{self._subclauses(clause)}"
        return opening + self._spell(clause.body) + self._subclauses(clause)

    def _type(self, parts: Parts) -> str:
        return type_of(parts, self._types)

    def _is_open(self, value: Parts) -> bool:
        types = self._types.values() if word_at(value, 0) == "*" else [self._type(value)]
        return any(each in (*_OPEN_TYPES, *_TIME_TYPES) for each in types)

    def _subclauses(self, clause: Clause) -> str:
        subclauses = clause.subclauses.items()
        return "".join(
            f" {self._order(parts) if word == 'ORDER' else self._spell(parts)}" for word, parts in subclauses
        )

    def _order(self, parts: Parts) -> str:
        keys = []
        for item in split(parts[2:]):
            end = len(item) - (
                word_at(item, len(item) - 1) in syntax.DIRECTIONS and word_at(item, len(item) - 2) != "."
            )
            may_be_time = self._risks.sorting and self._is_open(item[:end]) and not is_stored(item[:end], self._types)
            key = apply(operators.SORTABLE, self._operand(item[:end])) if may_be_time else self._spell(item[:end])
            keys.append(key + source(item[end:]))
        return f"{source(parts[:2])} {','.join(keys)}"

    def _match(self, clause: Clause) -> str:
        check_match(clause)
        conditions = [clause.subclauses.pop("WHERE")[1:]] if "WHERE" in clause.subclauses else []
        for part in clause.body:  # `(n WHERE ...)`
            if part.text in ("(", "[") and len(pieces := split(part.inside, "WHERE")) == 2:
                part.inside, conditions = pieces[0], [*conditions, pieces[1]]
        texts = []
        for patterns, tests in _steps(split(clause.body), conditions, may_part=clause.keyword == "MATCH"):
            self._types |= {pattern[0].name: "PATH" for pattern in patterns if word_at(pattern, 1) == "="}
            text = ",".join(map(self._pattern, patterns))
            spelled = [self._spell(test, before="WHERE") for test in tests]
            where = " AND ".join(
                f"(true AND {each})" if _has_or(test) else each for test, each in zip(tests, spelled, strict=True)
            )
            texts.append(text + (where and f" WHERE {where}"))
        return " MATCH ".join(texts) + self._subclauses(clause)

    def _projection(self, clause: Clause) -> str:
        items = [(*aliased(item), column(item)) for item in split(clause.body) if item]
        values = [self._spell(value) for value, _, _ in items]
        hiding = {name for value, alias, name in items if alias and name in self._types}
        hiding = hiding if clause.subclauses and word_at(clause.body, 0) != "*" else set()
        self._types |= {name: self._type(value) for value, alias, name in items if alias}
        if not hiding:  # Left to name columns by itself, the engine may give two the same name.
            names = [name if alias or len(value) > 1 else "" for value, alias, name in items]
            return f"{source(clause.opening)} {_listed(values, names)}{self._subclauses(clause)}"
        around, self._local = self._local, self._local + Counter(hiding)
        inner = [self._variable(name) for _, _, name in items]
        text = ",".join(f"{value} AS {name}" for value, name in zip(values, inner, strict=True))
        text = f"WITH{source(clause.opening[1:])} {text}{self._subclauses(clause)}"
        self._local = around
        return f"{text} {clause.keyword} {_listed(inner, [name for _, _, name in items])}"

    def _counted(self, text: str) -> str:
        self._spelled += len(text)
        if self._spelled > _MOST_CHARACTERS:
            raise _too_involved()
        return text

    def _variable(self, name: str) -> str:
        return quoted(stored_name(f"_cv_own{self._local[name]}_{name}" if name in self._local else name))

    def _spell(self, parts: Parts, *, before: str = "") -> str:
        """Spell expressions, one term at a time. A term is a pattern, or operands with arithmetic between them."""
        terms, between = _terms(parts, before)
        texts = [self._placed(terms, between, position) for position in range(len(terms))]
        spelled = texts[:1]
        for position in range(1, len(terms)):
            earlier, operator, after = (word.upper() for word in between[position - 1 : position + 2])
            (left, right), pair = terms[position - 1 : position + 1], texts[position - 1 : position + 1]
            is_whole = left and right and earlier not in _TESTS and after not in _TESTS and left[0].word != "NULL"
            if operator == "=~" and left and right:
                spelled[-1] = apply(text_forms.MATCHES, *pair)
            elif is_whole and operator in _COMPARISONS and earlier in _COMPARISONS:  # `a < b < c`
                spelled[-1] = f"(true AND {spelled[-1]} AND {self._compared(left, operator, right, pair)})"
            elif is_whole and operator in (*_COMPARISONS, "IN"):
                spelled[-1] = self._compared(left, operator, right, pair)
            else:
                spelled += [between[position], texts[position]]
        return self._counted(" ".join(filter(None, spelled)))

    def _placed(self, terms: Pieces, between: list[str], position: int) -> str:
        """Spell a term for the place where it stands: as a list, a condition, or what a CASE compares."""
        term, earlier, after = terms[position], between[position].upper(), between[position + 1].upper()
        if not term or term[0].text == "::":
            return source(term)
        if earlier == "IN":
            return self._list(term)
        text = self._term(term)
        if terms[0] and (earlier == "WHEN" or (after == "WHEN" and not position)):
            return apply(operators.comparable("#0"), text) if self._risks.equality else text
        is_condition = earlier in (*_BEFORE_CONDITIONS, "WHEN") or after in _CONNECTIVES
        is_condition &= {earlier, after}.isdisjoint((*_COMPARISONS, *_TESTS))
        return apply(operators.CONDITION, text) if is_condition and not self._is(term, "BOOLEAN") else text

    def _compared(self, left: Parts, operator: str, right: Parts, texts: list[str]) -> str:
        types = {self._type(left), self._type(right)}
        stored = [is_stored(side, self._types) for side in (left, right)]
        form = f"#0 {operator} #1"
        if operator not in (*_EQUALITIES, "IN"):
            is_plain = any(stored) and (not self._risks.equality or all(stored) or types & {"INTEGER", "FLOAT"})
            return apply(form if is_plain else operators.order(operator), *texts)
        if self._risks.equality and types <= {"STRING", *_OPEN_TYPES, *_TIME_TYPES}:
            form = operators.equality(operator, may_be_maps=not stored[0] and (operator == "IN" or not stored[1]))
        # In Neo4j this is merely false, but it is never what was meant.
        return apply(operators.of_like_times(form) if types & _TIME_TYPES and operator != "IN" else form, *texts)

    def _is(self, parts: Parts, types: str) -> bool:
        return types == ANY or self._type(parts) in ("NULL", *types.split(" | "))

    def _checked(self, parts: Parts, text: str, types: str, user: str, form: str = "#0") -> str:
        """Put an operand into `form`, with a check that it has one of the types that `user` takes."""
        return apply(form if self._is(parts, types) else guarded(form, "#0", types, user), text)

    def _list(self, parts: Parts) -> str:
        text = self._operand(parts)
        if not parts or (len(parts) == 1 and self._is(parts, LIST) and not _is_comprehension(parts[0])):
            return text
        # After IN, the engine takes a bracket for the start of a list that is written out.
        return f"coalesce({text if self._is(parts, LIST) else apply(operators.AS_LIST, text)})"

    def _operand(self, parts: Parts) -> str:
        """Make one operand of an expression. In plain brackets it could be taken for a node."""
        text = self._spell(parts)
        return f"coalesce({text})" if len(_terms(parts)[0]) > 1 or is_pattern(parts) else text

    def _term(self, parts: Parts) -> str:
        if any(part.text == "||" for part in parts):
            raise refusal("||", "Use +")
        if is_pattern(parts):
            return self._pattern(parts)
        owner = split(parts, ":")[0]
        if owner and len(owner) < len(parts):  # `n:Label`
            labels = "".join(_label(part) for part in parts[len(owner) :])
            return self._checked(owner, self._arithmetic(owner), ELEMENT, "A label", f"(true AND #0{labels})")
        return self._arithmetic(parts)

    def _arithmetic(self, parts: Parts, level: int = 0) -> str:
        if level == len(_SIGNS):
            return self._signed(parts)
        operands, signs = _operands(parts, _SIGNS[level])
        texts = (self._arithmetic(operand, level + 1) for operand in operands)
        text = next(texts)
        for sign, run in groupby(signs):
            text = self._counted(operators.arithmetic(sign, [text, *(next(texts) for _ in run)]))
        return text

    def _signed(self, parts: Parts) -> str:
        is_literal = len(parts) == 2 and parts[1].text[0].isdigit()
        if word_at(parts, 0) == "-" and len(parts) > 1 and not is_literal:
            return apply(operators.NEGATIVE, self._signed(parts[1:]))
        return self._chain(parts)

    def _chain(self, parts: Parts) -> str:
        """Spell a value with the calls, keys, positions and map projections that follow it."""
        text = ""
        for position, part in enumerate(parts):
            owner, earlier, after = parts[:position], word_at(parts, position - 1), word_at(parts, position + 1)
            if part.text == "(" and owner and owner[-1].name:
                text = self._call(owner, part.inside)
            elif part.name and earlier == "." and after != "(":
                key, text = quoted(stored_key(part.name)), text.removesuffix(".")
                is_sure = self._is(owner[:-1], WITH_KEYS)
                text = f"{text}.{key}" if is_sure else apply(operators.key_of(key, part.name), text)
            elif part.text == "[" and owner:
                text = self._lookup(owner, text, part.inside)
            elif part.text == "{" and earlier in _SUBQUERIES and len(owner) == 1:
                text += f" {{ {self._subquery(earlier, part.inside)} }}"
            elif part.text == "{" and owner and owner[-1].name:
                text = self._map_projection(owner, text, part.inside)
            elif part.closing:
                text += f" {part.text} {self._inside(part)} {part.closing.text}"
            else:
                text += part.gap * (part.text != ".") + self._token(part)
            self._counted(text)
        return text

    def _token(self, part: Part) -> str:
        if part.text[0] in "'\"":
            return re.sub(r"\\(.)", _unescape, part.text, flags=re.DOTALL)
        is_changed = part.name and (part.name in self._local or _needs_quotes(part.name))
        return self._variable(part.name) if part.name and is_changed else part.text

    def _call(self, owner: Parts, inside: Parts) -> str:
        name, written = function_name(owner), source(owner).strip().replace("`", "")
        if name in _NOT_FUNCTIONS:
            is_subquery = word_at(inside, 0) in syntax.CLAUSES
            return f"{written}({self.query(inside) if is_subquery else self._comprehension(inside)})"
        distinct = word_at(inside, 0) == "DISTINCT"
        arguments = split(inside[distinct:]) if inside else []
        check_call(name, arguments)
        if (function := FUNCTIONS.get(name)) is None:
            raise unknown_function(written)
        places = [f"#{number}" for number in range(len(arguments))]
        texts, takes = list(map(self._operand, arguments)), list(zip(places, arguments, function.takes, strict=False))
        form = function.forms[len(texts)] if len(texts) < len(function.forms) else None
        form = (form or f"{written}(DISTINCT {', '.join(places)})").replace("DISTINCT ", "DISTINCT " * distinct)
        for number, (place, argument, types) in enumerate(takes):
            if name in syntax.AGGREGATES:  # The engine takes one only as a whole column.
                texts[number] = self._checked(argument, texts[number], types, f"{written}()")
            elif not self._is(argument, types):
                form = guarded(form, place, types, f"{written}()")
        return apply(form, *texts)

    def _lookup(self, owner: Parts, text: str, inside: Parts) -> str:
        if len(split(inside, "..")) > 1:
            text = text if self._is(owner, LIST) else apply(operators.AS_LIST, text)
            return f"{text}[{self._spell(inside)}]"
        key = self._operand(inside)
        key = key if self._is(inside, "INTEGER") or self._is(owner, LIST) else apply(operators.STORED_KEY, key)
        return f"{self._checked(owner, text, f'{LIST} | {WITH_KEYS}', '[]')}[{key}]"

    def _subquery(self, opener: str, inside: Parts) -> str:
        words = [part.word for part in inside]
        has_idle_return = opener == "EXISTS" and words[-2:-1] == ["RETURN"] and "UNION" not in words
        is_bare = words and words[0] not in syntax.CLAUSES
        return self.query([*syntax.parse("MATCH " * bool(is_bare)), *(inside[:-2] if has_idle_return else inside)])

    def _inside(self, part: Part) -> str:
        if part.text == "{":
            return ",".join(map(self._entry, split(part.inside)))
        if part.text == "[" and word_at(part.inside, 1) == "IN" and part.inside[0].name:
            return self._comprehension(part.inside)
        return self._spell(part.inside)

    def _entry(self, item: Parts, *, is_matched: bool = False) -> str:
        """Spell `key: value` in a map, or in a pattern."""
        if word_at(item, 1) != ":" or not (key := item[0].name):
            return self._spell(item)
        value = self._spell(item[2:])
        if is_matched and key in self._risks.list_like_keys:
            raise refused("brackets")
        if is_matched and self._risks.equality:
            value = apply(operators.MATCHED, value)
        return f"{quoted(stored_key(key))}: {value}"

    def _pattern(self, parts: Parts) -> str:
        texts = []
        for position, part in enumerate(parts):
            if not part.closing:
                text = self._token(part)
            elif part.text == "{":  # `{1,3}`
                text = source([part])
            else:
                is_call = position and parts[position - 1].name
                text = part.text + (self._pattern(part.inside) if is_call else self._element(part)) + part.closing.text
            texts.append(part.gap + text)
        return self._counted("".join(texts))

    def _element(self, part: Part) -> str:
        """Spell what the brackets of a node or an edge hold."""
        inside, *conditions = split(part.inside, "WHERE")
        words, texts = [each.text for each in inside], []
        for position, each in enumerate(inside):
            if each.text == "{":
                # With one label, a property that no such node has is an error.
                either = "|_cv_none" if part.text == "(" and words.count(":") == 1 else ""
                texts.append(f"{either} {{{','.join(self._entry(e, is_matched=True) for e in split(each.inside))}}}")
            elif each.name and not position:
                self._types[each.name] = "NODE" if part.text == "(" else LIST if "*" in words else "RELATIONSHIP"
                texts.append(self._token(each))
            else:
                texts.append(self._pattern([each]) if each.closing else _label(each))
        return "".join(texts) + "".join(f" WHERE {self._spell(each, before='WHERE')}" for each in conditions)

    def _map_projection(self, variable: Parts, owner: str, parts: Parts) -> str:
        """The engine gives null for that of a map, or of a node from a list, and knows no `n {name}`."""
        items, has_all = [], False
        for item in filter(None, split(parts)):
            key = quoted(stored_key(item[-1].name or ""))
            if source(item).strip() == ".*":
                has_all = True
            elif len(item) > 2:
                items.append(self._entry(item))
            else:
                items.append(f"{key}: {f'{owner}.{key}' if len(item) == 2 else self._spell(item)}")
        checked = self._checked(variable, owner, WITH_KEYS, "A map projection")
        if not has_all:
            return f" CASE WHEN {checked} IS NULL THEN null ELSE {{{','.join(items)}}} END"
        if not items:
            return f" properties({checked})"
        failure = f"CASE WHEN {owner} IS NOT NULL THEN {fail('projection')} END"
        return f" coalesce({owner} {{{','.join(['.*', *items])}}}, {failure})"

    def _comprehension(self, parts: Parts) -> str:
        """Spell `x IN list WHERE ... | ...`, which in reduce() follows `total = start,`."""
        words = [part.word for part in parts]
        at = words.index("IN") if "IN" in words else 0
        ends = (position for position, word in enumerate(words) if word in ("WHERE", "|") and position > at)
        end = next(ends, 0 if "," in words else len(words))
        if not (at and end):
            return self._spell(parts)
        start, items = self._spell(parts[1 : at - 1]), self._list(parts[at + 1 : end])
        around, own = (self._local, self._types), {parts[0].name, parts[at - 1].name}
        self._local, self._types = self._local + Counter(own), self._types | dict.fromkeys(own, ANY)
        first = self._spell(parts[:1]) + start if at > 1 else ""
        text = f"{first} {self._spell(parts[at - 1 : at])} IN {items} {self._spell(parts[end:])}"
        self._local, self._types = around
        return text


def _terms(parts: Parts, before: str = "") -> tuple[Pieces, list[str]]:
    """Return the terms, some of them empty, and the words before, between and after them."""
    terms: Pieces = [[]]
    between = [before]
    for position, part in enumerate(parts):
        is_name = part.name and (word_at(parts, position - 1) in (".", ":") or word_at(parts, position + 1) == ".")
        if part.word in _BETWEEN_TERMS and not is_name:
            between.append(part.text)
            terms.append([])
        else:
            terms[-1].append(part)
    return terms, [*between, ""]


def _operands(parts: Parts, signs: tuple[str, ...]) -> tuple[Pieces, list[str]]:
    """Split a term at those of its signs that stand between two operands."""
    operands: Pieces = [[]]
    found = []
    for position, part in enumerate(parts):
        if part.text in signs and word_at(parts, position - 1) not in ("", *chain(*_SIGNS)):
            operands.append([])
            found.append(part.text)
        else:
            operands[-1].append(part)
    return operands, found


def _is_comprehension(part: Part) -> bool:
    return any(each.word in ("IN", "|") for each in part.inside)


def _label(part: Part) -> str:
    """A label may be a keyword."""
    return part.gap + (quoted(stored_name(part.name)) if part.name else source([part]))


def _steps(patterns: Pieces, conditions: Pieces, *, may_part: bool) -> list[tuple[Pieces, Pieces]]:
    """Give each pattern its own MATCH where no edge could be shared, and each test to the first that it can follow.

    The engine takes a shortest path only so, and would otherwise hold every combination of the patterns in memory.
    """
    if not may_part or sum(len(each) > 1 and not is_shortest(each) for each in patterns) > 1:
        return [(patterns, conditions)]
    steps: list[tuple[Pieces, Pieces]] = [([pattern], []) for pattern in patterns]
    bound = {token.name: at for at, each in reversed(list(enumerate(patterns))) for token in syntax.tokens(each)}
    for condition in conditions:
        for test in [condition] if _has_or(condition) else split(condition, "AND"):
            needs = [bound.get(token.name, 0) for token in syntax.tokens(test) if token.name]
            is_random = "RAND" in (token.word for token in syntax.tokens(test))
            steps[-1 if is_random else max(needs, default=0)][1].append(test)
    return steps


def _has_or(condition: Parts) -> bool:
    return any(part.word in ("OR", "XOR") for part in condition)


def _listed(values: list[str], names: list[str]) -> str:
    pairs = zip(values, names, strict=True)
    return ",".join(f"{value} AS {quoted(stored_name(name))}" if name else value for value, name in pairs)


def _needs_quotes(variable: str) -> bool:
    return not variable.isascii() or variable.upper() == "END"


def _unescape(escape: re.Match[str]) -> str:
    """Neo4j keeps a backslash that escapes nothing, as in `'\\d'`."""
    return {"b": "\b", "f": "\f"}.get(escape[1]) or (escape[0] if escape[1] in "\\'\"nrt" else f"\\{escape[0]}")
