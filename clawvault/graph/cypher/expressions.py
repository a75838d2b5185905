"""Expressions and patterns in the embedded engine's dialect."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import chain, groupby

from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.graph.cypher import operators, syntax, text_forms
from clawvault.graph.cypher.engine_values import stored_key, stored_name
from clawvault.graph.cypher.forms import LIST, NUMBER, TIMES, apply, fail, guarded
from clawvault.graph.cypher.functions import ANY, ELEMENT, FUNCTIONS, WITH_KEYS
from clawvault.graph.cypher.grouping import has_aggregate
from clawvault.graph.cypher.refusals import check_call, refusal, refused, unknown_function
from clawvault.graph.cypher.risks import Risks
from clawvault.graph.cypher.syntax import Part, Parts, Pieces, quoted, source, split, word_at
from clawvault.graph.cypher.value_types import function_name, is_pattern, is_random, is_stored, type_of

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
    *(",", "|", "..", "ELSE", "AS", "DISTINCT"),
}
_SIGNS = (("+", "-"), ("*", "/", "%"), ("^",))
_SUBQUERIES = ("CALL", "COLLECT", "COUNT", "EXISTS")
_NOT_FUNCTIONS = ("SHORTESTPATH", "ALLSHORTESTPATHS", "EXISTS", *syntax.WITH_VARIABLES)
_TIME_TYPES = {"DATE", *TIMES.split(" | ")}
# The types that can hold any value.
_OPEN_TYPES = (ANY, LIST, "MAP")


def too_involved() -> LimitExceeded:
    return LimitExceeded("The query's expressions are nested too deeply.", "Name their inner parts with WITH.")


class Expressions:
    """Spells those of one query, and follows its variables. `query` spells a subquery."""

    def __init__(self, risks: Risks, query: Callable[[Parts], str]) -> None:
        self._query = query
        self._risks = risks
        self._spelled = 0
        self.types: dict[str | None, str] = {}
        """Of the variables, as far as the text tells."""
        self.local: Counter[str | None] = Counter()
        """How often each name hides a variable. It is changed, since the engine would take the hidden one."""

    def type_of(self, parts: Parts) -> str:
        return type_of(parts, self.types)

    def is_open(self, value: Parts) -> bool:
        """Whether it may need a stand-in to be grouped or sorted. A random value cannot be computed a second time."""
        types = self.types.values() if word_at(value, 0) == "*" else [self.type_of(value)]
        return not is_random(value) and any(each in (*_OPEN_TYPES, *_TIME_TYPES) for each in types)

    def _counted(self, text: str) -> str:
        self._spelled += len(text)
        if self._spelled > _MOST_CHARACTERS:
            raise too_involved()
        return text

    def variable(self, name: str) -> str:
        return quoted(stored_name(f"_cv_own{self.local[name]}_{name}" if name in self.local else name))

    def spell(self, parts: Parts, *, before: str = "") -> str:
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
        """Spell a term for the place where it stands: as a list, a condition, or a value."""
        term, earlier, after = terms[position], between[position].upper(), between[position + 1].upper()
        if not term or term[0].text == "::":
            return source(term)
        if earlier == "IN":
            return self.as_list(term)
        text = self._term(term)
        is_condition = earlier in _BEFORE_CONDITIONS or after in _CONNECTIVES
        is_condition &= {earlier, after}.isdisjoint((*_COMPARISONS, *_TESTS))
        return apply(operators.CONDITION, text) if is_condition and not self._is(term, "BOOLEAN") else text

    def _compared(self, left: Parts, operator: str, right: Parts, texts: list[str]) -> str:
        types = {self.type_of(left), self.type_of(right)}
        stored = [is_stored(side, self.types) for side in (left, right)]
        form = f"#0 {operator} #1"
        if operator not in (*_EQUALITIES, "IN"):
            is_plain = any(stored) and (not self._risks.equality or all(stored) or types & {"INTEGER", "FLOAT"})
            form = form if is_plain else operators.order(operator)
        elif self._risks.equality and types <= {"STRING", *_OPEN_TYPES, *_TIME_TYPES}:
            form = operators.equality(operator, may_be_maps=not stored[0] and (operator == "IN" or not stored[1]))
        if types & _TIME_TYPES and operator in _EQUALITIES:  # In Neo4j this is merely false, but never what was meant.
            form = operators.of_like_times(form)
        if self._risks.dates and not all(stored) and types <= {"STRING", "DATE", ANY, LIST}:
            form = operators.dates_as_text(form, operator)
        return apply(form, *texts)

    def _is(self, parts: Parts, types: str) -> bool:
        return types == ANY or self.type_of(parts) in ("NULL", *types.split(" | "))

    def _checked(self, parts: Parts, text: str, types: str, user: str, form: str = "#0") -> str:
        """Put an operand into `form`, with a check that it has one of the types that `user` takes."""
        return apply(form if self._is(parts, types) else guarded(form, "#0", types, user), text)

    def as_list(self, parts: Parts) -> str:
        text = self.operand(parts)
        if not parts or (len(parts) == 1 and self._is(parts, LIST) and not _is_comprehension(parts[0])):
            return text
        # After IN, the engine takes a bracket for the start of a list that is written out.
        return f"coalesce({text if self._is(parts, LIST) else apply(operators.AS_LIST, text)})"

    def operand(self, parts: Parts) -> str:
        """Make one operand of an expression. In plain brackets it could be taken for a node."""
        text = self.spell(parts)
        return f"coalesce({text})" if len(_terms(parts)[0]) > 1 or is_pattern(parts) else text

    def _term(self, parts: Parts) -> str:
        if any(part.text == "||" for part in parts):
            raise refusal("||", "Use +")
        if is_pattern(parts):
            return self.pattern(parts)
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
        if word_at(parts, 0) == "+" and len(parts) > 1:
            return self._checked(parts[1:], self._signed(parts[1:]), NUMBER, "+")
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
        is_changed = part.name and (part.name in self.local or _needs_quotes(part.name))
        return self.variable(part.name) if part.name and is_changed else part.text

    def _call(self, owner: Parts, inside: Parts) -> str:
        name, written = function_name(owner), source(owner).strip().replace("`", "")
        if name in _NOT_FUNCTIONS:
            is_subquery = word_at(inside, 0) in syntax.CLAUSES
            return f"{written}({self._query(inside) if is_subquery else self._comprehension(inside)})"
        distinct = word_at(inside, 0) == "DISTINCT"
        arguments = split(inside[distinct:]) if inside else []
        check_call(name, arguments)
        if (function := FUNCTIONS.get(name)) is None:
            raise unknown_function(written)
        if 0 < len(function.takes) < len(arguments):
            raise InvalidInput(f"The embedded engine's {written}() takes no more arguments.", "Leave the last out.")
        places = [f"#{number}" for number in range(len(arguments))]
        texts, takes = list(map(self.operand, arguments)), list(zip(places, arguments, function.takes, strict=False))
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
            return f"{text}[{self.spell(inside)}]"
        key = self.operand(inside)
        key = key if self._is(inside, "INTEGER") or self._is(owner, LIST) else apply(operators.STORED_KEY, key)
        return f"{self._checked(owner, text, f'{LIST} | {WITH_KEYS}', '[]')}[{key}]"

    def _subquery(self, opener: str, inside: Parts) -> str:
        words = [part.word for part in inside]
        if words and words[0] not in syntax.CLAUSES:
            return self._query([*syntax.parse("MATCH "), *inside])
        if words and "UNION" not in words and (last := syntax.clauses(inside)[-1]).keyword == "RETURN":
            keeps_rows = not (last.subclauses or has_aggregate(last.body) or (opener == "COUNT" and last.opening[1:]))
            if keeps_rows and opener in ("COUNT", "EXISTS") and words[0] != "RETURN":  # The engine takes none there.
                inside = inside[: -len(last.opening) - len(last.body)]
        return self._query(inside)

    def _inside(self, part: Part) -> str:
        if part.text == "{":
            return ",".join(map(self._entry, split(part.inside)))
        if part.text == "[" and word_at(part.inside, 1) == "IN" and part.inside[0].name:
            return self._comprehension(part.inside)
        return self._case(part.inside) if part.word == "CASE" else self.spell(part.inside)

    def _case(self, parts: Parts) -> str:
        subject, *branches = split(parts, "WHEN")
        stand_in = operators.comparable("#0") if self._risks.equality else "#0"
        texts = [apply(stand_in, self.operand(subject))] if subject else []
        for test, *results in (split(branch, "THEN") for branch in branches):
            if subject and (len(split(test)) > 1 or word_at(test, 0) in (*_COMPARISONS, *_TESTS)):
                raise refusal("a list of values or a test after CASE x WHEN", "Write CASE WHEN x IN [1, 2] THEN ...")
            texts += ["WHEN", apply(stand_in, self.operand(test)) if subject else self.spell(test, before="WHERE")]
            texts += (f"THEN {self.spell(result)}" for result in results)
        return " ".join(texts)

    def _entry(self, item: Parts, *, is_matched: bool = False) -> str:
        """Spell `key: value` in a map, or in a pattern."""
        if word_at(item, 1) != ":" or not (key := item[0].name):
            return self.spell(item)
        value = self.spell(item[2:])
        if is_matched and key in self._risks.list_like_keys:
            raise refused("brackets")
        if is_matched and self._risks.equality:
            value = apply(operators.MATCHED, value)
        return f"{quoted(stored_key(key))}: {value}"

    def pattern(self, parts: Parts) -> str:
        texts = []
        for position, part in enumerate(parts):
            if not part.closing:
                text = self._token(part)
            elif part.text == "{":  # `{1,3}`
                text = source([part])
            else:
                is_call = position and parts[position - 1].name
                text = part.text + (self.pattern(part.inside) if is_call else self._element(part)) + part.closing.text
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
                self.types[each.name] = "NODE" if part.text == "(" else LIST if "*" in words else "RELATIONSHIP"
                texts.append(self._token(each))
            else:
                texts.append(self.pattern([each]) if each.closing else _label(each))
        return "".join(texts) + "".join(f" WHERE {self.spell(each, before='WHERE')}" for each in conditions)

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
                items.append(f"{key}: {f'{owner}.{key}' if len(item) == 2 else self.spell(item)}")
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
            return self.spell(parts)
        start, items = self.spell(parts[1 : at - 1]), self.as_list(parts[at + 1 : end])
        around, own = (self.local, self.types), {parts[0].name, parts[at - 1].name}
        self.local, self.types = self.local + Counter(own), self.types | dict.fromkeys(own, ANY)
        first = self.spell(parts[:1]) + start if at > 1 else ""
        text = f"{first} {self.spell(parts[at - 1 : at])} IN {items} {self.spell(parts[end:])}"
        self.local, self.types = around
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


def _needs_quotes(variable: str) -> bool:
    return stored_name(variable) != variable or variable.upper() == "END"


def _unescape(escape: re.Match[str]) -> str:
    """Neo4j keeps a backslash that escapes nothing, as in `'\\d'`."""
    return {"b": "\b", "f": "\f"}.get(escape[1]) or (escape[0] if escape[1] in "\\'\"nrt" else f"\\{escape[0]}")
