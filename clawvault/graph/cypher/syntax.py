"""A query as words and brackets, and as clauses. Its grammar is left to the engines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from clawvault.errors import InvalidInput, LimitExceeded

QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|(?:`[^`]*+`)++"""
AGGREGATES = ("COUNT", "COLLECT", "SUM", "AVG", "MIN", "MAX", "STDEV", "STDEVP", "PERCENTILECONT", "PERCENTILEDISC")
DIRECTIONS = ("ASC", "ASCENDING", "DESC", "DESCENDING")
WITH_VARIABLES = ("ALL", "ANY", "NONE", "SINGLE", "REDUCE")
_NUMBER = r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_OPERATOR = r"<-(?=\s*[-\[])|->|<>|[<>!]=|=~|::|\.\.|\|\|"
_TOKEN = re.compile(rf"(?P<skip>\s+|//[^\n\r]*|/\*.*?\*/)|{QUOTED}|\$\w+|{_NUMBER}|\w+|{_OPERATOR}|/\*|.", re.DOTALL)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_MAX_NESTING = 50
CLAUSES = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL", "UNION", "EXPLAIN", "PROFILE")
SUBCLAUSES = ("WHERE", "ORDER", "SKIP", "LIMIT")
# After one of these, a keyword is a name or part of an operator.
_BEFORE_NAMES = (".", ":", ",", "AS", "BY", "STARTS", "ENDS", "RETURN", "DISTINCT")
# After one of these comes a value, which some keywords can open.
_BEFORE_VALUES = {
    *(
        "",
        ",",
        "AS",
        "BY",
        "RETURN",
        "WITH",
        "UNWIND",
        "DISTINCT",
        "WHERE",
        "AND",
        "OR",
        "XOR",
        "NOT",
        "IN",
        "CONTAINS",
    ),
    *("WHEN", "THEN", "ELSE", "=", "<>", "<", "<=", ">", ">=", "+", "-", "/", "|"),
}
_KEYWORDS_AS_NAMES = {"ALL", "ASC", "BY", "DESC", "LIMIT", "ON", "ORDER", "SET", "SKIP", "UNION", "YIELD"}


@dataclass(slots=True)
class Part:
    """A token, or an opening bracket or CASE with all that it holds."""

    text: str
    start: int
    gap: str
    """The space before it, with comments blanked."""
    inside: list["Part"] = field(default_factory=list)
    closing: "Part | None" = None

    @property
    def word(self) -> str:
        return self.text.upper()

    @property
    def name(self) -> str | None:
        """The variable, key or function that it could name."""
        if self.text[0] == "`":
            return self.text[1:-1].replace("``", "`")
        return self.text if self.text.isidentifier() else None


Parts = Sequence[Part]
Pieces = list[list[Part]]


@dataclass(slots=True)
class Clause:
    keyword: str
    opening: list[Part]
    """The keyword, with any MATCH, DISTINCT or ALL that belongs to it."""
    body: list[Part] = field(default_factory=list)
    subclauses: dict[str, list[Part]] = field(default_factory=dict)
    """WHERE, ORDER, SKIP and LIMIT, each from its keyword on."""

    @property
    def condition(self) -> list[Part]:
        return self.subclauses.get("WHERE", [])[1:]


def parse(text: str) -> list[Part]:
    stack, gap = [Part("", 0, "")], ""
    for match in _TOKEN.finditer(text):
        if match["skip"]:
            gap += re.sub(r"\S", " ", match[0])
            continue
        part, gap = Part(match[0], match.start(), gap), ""
        if part.text in ("'", '"', "`", "/*"):
            raise _never_closed(part)
        if part.text in _CLOSING.values():
            if len(stack) == 1:
                raise InvalidInput(f"The {part.text} at character {part.start + 1} closes nothing.", "Take it out.")
            if _CLOSING[stack[-1].text] != part.text:
                raise _never_closed(stack[-1])
            stack[-1].inside = _with_cases(stack[-1].inside)
            stack.pop().closing = part
            continue
        stack[-1].inside.append(part)
        if part.text in _CLOSING:
            stack.append(part)
    if len(stack) > 1:
        raise _never_closed(stack[-1])
    return _checked(_with_cases(stack[0].inside), _MAX_NESTING)


def _with_cases(parts: list[Part]) -> list[Part]:
    """Make each CASE hold what stands before its END."""
    found: list[Part] = []
    starts: list[int] = []
    for position, part in enumerate(parts):
        is_keyword = word_at(parts, position - 1) not in (".", "AS") and word_at(parts, position + 1) not in (":", ".")
        if is_keyword and part.word == "END" and starts:
            case = found[start := starts.pop()]
            case.inside, case.closing, found[start + 1 :] = found[start + 1 :], part, []
            continue
        if is_keyword and part.word == "CASE":
            starts.append(len(found))
        found.append(part)
    return found


def _checked(parts: list[Part], levels: int) -> list[Part]:
    for part in parts:
        if part.closing and not levels:
            raise LimitExceeded(f"The query is nested deeper than the limit of {_MAX_NESTING}.", "Simplify it.")
        _checked(part.inside, levels - 1)
    return parts


def _never_closed(part: Part) -> InvalidInput:
    return InvalidInput(f"The {part.text} at character {part.start + 1} is never closed.", "Close it.")


def tokens(parts: Parts) -> Iterator[Part]:
    for part in parts:
        yield part
        if part.closing:
            yield from tokens(part.inside)
            yield part.closing


def source(parts: Parts) -> str:
    return "".join(token.gap + token.text for token in tokens(parts))


def word_at(parts: Parts, position: int) -> str:
    return parts[position].word if 0 <= position < len(parts) else ""


def split(parts: Parts, separator: str = ",") -> list[list[Part]]:
    pieces: list[list[Part]] = [[]]
    for position, part in enumerate(parts):
        if part.word == separator and word_at(parts, position - 1) != ".":
            pieces.append([])
        else:
            pieces[-1].append(part)
    return pieces


def clauses(parts: Parts) -> list[Clause]:
    found: list[Clause] = []
    filling: list[Part] = []
    for position, part in enumerate(parts):
        last, before = found[-1] if found else None, word_at(parts, position - 1)
        is_keyword = before not in _BEFORE_NAMES and word_at(parts, position + 1) not in (".", ",")
        if last and (before, part.word) in (("OPTIONAL", "MATCH"), ("UNION", "ALL"), (last.keyword, "DISTINCT")):
            last.opening.append(part)
        elif last is None or (is_keyword and part.word in CLAUSES):
            found.append(Clause(part.word, [part]))
            filling = found[-1].body
        elif is_keyword and part.word in SUBCLAUSES and part.word not in last.subclauses:
            filling = last.subclauses[part.word] = [part]
        else:
            filling.append(part)
    return found


def aliased(item: Parts) -> tuple[Parts, Part | None]:
    """An item of WITH or RETURN as its expression and the name after AS."""
    return (item[:-2], item[-1]) if len(item) > 2 and item[-2].word == "AS" else (item, None)


def quote_keywords(parts: Parts) -> None:
    """Put in backticks each keyword that stands for a variable, as in `ORDER BY order`."""
    for position, part in enumerate(parts):
        quote_keywords(part.inside)
        is_value = word_at(parts, position - 1) in _BEFORE_VALUES and word_at(parts, position + 1) != "("
        if is_value and part.word in _KEYWORDS_AS_NAMES:
            part.text = quoted(part.text)


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
