"""Reading a query just far enough to refuse what is not a read, and to name its columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from clawvault import limits
from clawvault.errors import InvalidInput, LimitExceeded

QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|`[^`]*+`"""
_TOKEN = re.compile(rf"(?P<skip>\s+|//[^\n\r]*|/\*.*?\*/)|{QUOTED}|\$\w+|\d+|\w+|/\*|.", re.DOTALL)
_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_MAX_NESTING = 50

_CREATE = "Add a note with `vault remember` or `vault store`, and a relation with `vault relate`."
_CHANGE = "Change a note with `vault patch`, or in an editor."
_DELETE = "Remove a note with `vault forget`."
_WRITES = {
    **dict.fromkeys(("CREATE", "MERGE", "INSERT"), _CREATE),
    **dict.fromkeys(("SET", "REMOVE", "FOREACH"), _CHANGE),
    **dict.fromkeys(("DELETE", "DETACH", "DROP"), _DELETE),
}
_OPENINGS = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL", "EXPLAIN", "PROFILE")
_CHANGING = {"DATE", "DATETIME", "LOCALDATETIME", "LOCALTIME", "RAND", "RANDOMUUID", "TIME", "TIMESTAMP"}
_AGGREGATES = ("COUNT", "COLLECT", "SUM", "AVG", "MIN", "MAX")
# A server's plugins, under other names, can reach files and the network.
_BUILT_IN_NAMESPACES = ("DATE", "DATETIME", "DURATION", "LOCALDATETIME", "LOCALTIME", "POINT", "TIME", "VECTOR")


@dataclass(frozen=True, slots=True)
class _Token:
    text: str
    start: int
    depth: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def word(self) -> str:
        return self.text.upper()


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    embedded_text: str
    """The same query, spelled around the faults of the embedded engine."""
    parameters: frozenset[str]
    columns: tuple[str, ...]
    """Empty where the text does not tell, as with `RETURN *`."""
    is_repeatable: bool
    """Whether the same graph gives the same rows: it reads neither the clock nor chance."""


@lru_cache(maxsize=64)
def read_statement(query: str) -> Statement:
    if len(query) > limits.QUERY_CHARS:
        raise LimitExceeded(
            f"The query is over the limit of {limits.QUERY_CHARS:,} characters.", "Pass long values as parameters."
        )
    text = _unescaped(query.removeprefix("\ufeff")).rstrip()
    tokens = list(_tokens(text))
    if tokens and tokens[-1].text == ";":
        text = text[: tokens.pop().start]
    _check_is_read(tokens)
    items, tail = ([], []) if tokens[0].word in ("EXPLAIN", "PROFILE") else _returned(tokens)
    columns = [_alias(item) or _unnamed(text, item) for item in items]
    if len(set(columns)) < len(columns):
        raise InvalidInput("Two columns have the same name.", "Name one of them with AS.")
    return Statement(
        text=text,
        embedded_text=_with_text_extremes(_without_shadowing(text, items, tail)),
        parameters=frozenset(token.text[1:] for token in tokens if token.text[0] == "$" and token.text[1:]),
        columns=() if "*" in columns else tuple(columns),
        is_repeatable=not any(
            name.word.strip("`") in _CHANGING and after.text in ("(", ".") for name, after in pairwise(tokens)
        ),
    )


def _unescaped(query: str) -> str:
    """Neo4j expands `\\u0041` anywhere before it parses, so the checks must see what it will."""

    def expand(match: re.Match[str]) -> str:
        if match[1] and match[1].lower() == "005c":
            raise InvalidInput("The query spells a backslash as \\u005c.", "Write two backslashes instead.")
        return chr(int(match[1], 16)) if match[1] else match[0]

    try:
        text = _ESCAPE.sub(expand, query).encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise InvalidInput("The query is not valid Unicode.", "Give it as UTF-8.") from None
    if "\0" in text:
        raise InvalidInput("The query holds a NUL character.", "Take it out.")
    return text


def _tokens(text: str) -> Iterator[_Token]:
    depth = 0
    for match in _TOKEN.finditer(text):
        if match["skip"]:
            continue
        if match[0] in ("'", '"', "`", "/*"):
            raise InvalidInput(f"The {match[0]} at character {match.start() + 1} is never closed.", "Close it.")
        depth -= match[0] in (")", "]", "}")
        yield _Token(match[0], match.start(), depth)
        depth += match[0] in ("(", "[", "{")
        if depth > _MAX_NESTING:
            raise LimitExceeded(f"The query is nested deeper than the limit of {_MAX_NESTING}.", "Simplify it.")


def _check_is_read(tokens: list[_Token]) -> None:
    words = ["", *(token.word for token in tokens), ""]
    for position, (before, word, after) in enumerate(zip(words, words[1:], words[2:], strict=False), start=1):
        if word == "LOAD" and after == "CSV":
            raise InvalidInput("A query cannot read files, so LOAD CSV is refused.", _CREATE)
        if word == ";":
            raise InvalidInput("There is more than one statement.", "Run one at a time.")
        if word == "(" and _names_plugin(words, position):
            raise InvalidInput("A query cannot call a server's plugins.", "Use Cypher's own functions.")
        if before in (".", ":", "AS") or after in (":", ",", ")", ""):
            continue  # A property, a label or a variable.
        if word in _WRITES:
            raise InvalidInput(f"Queries only read, so {word} is refused: the notes are the truth.", _WRITES[word])
        if word == "CALL" and after not in ("{", "("):
            raise InvalidInput(
                "A query cannot call procedures.", "For the labels, try: MATCH (n) RETURN DISTINCT labels(n)[0]"
            )
    if words[1] not in _OPENINGS or "RETURN" not in words:
        raise InvalidInput(
            "A query starts with MATCH, WITH, UNWIND or RETURN, and ends in a RETURN clause.",
            "Try: MATCH (n) RETURN n.title LIMIT 5",
        )


def _names_plugin(words: list[str], bracket: int) -> bool:
    first = bracket - 1
    if words[first].startswith("`") and "." in words[first]:
        return True
    while first > 2 and words[first - 1] == ".":
        first -= 2
    return first < bracket - 1 and words[first] not in _BUILT_IN_NAMESPACES


def _returned(tokens: list[_Token]) -> tuple[list[list[_Token]], list[_Token]]:
    """The items of the last RETURN, and the ORDER BY, SKIP and LIMIT after them."""
    clauses = [
        position
        for position, token in enumerate(tokens)
        if token.depth == 0
        and token.word in ("RETURN", "ORDER", "SKIP", "LIMIT")
        and (position == 0 or tokens[position - 1].word not in (".", "AS"))
    ]
    start = max((position for position in clauses if tokens[position].word == "RETURN"), default=len(tokens))
    end = min((position for position in clauses if position > start), default=len(tokens))
    items: list[list[_Token]] = [[]]
    for token in tokens[start + 1 : end]:
        if token.text == "," and token.depth == 0:
            items.append([])
        elif token.word != "DISTINCT" or items != [[]]:
            items[-1].append(token)
    return [item for item in items if item], tokens[end:]


def _alias(item: list[_Token]) -> str | None:
    return item[-1].text.strip("`") if len(item) > 2 and item[-2].word == "AS" else None


def _unnamed(text: str, item: list[_Token]) -> str:
    is_map_projection = len(item) > 2 and item[1].text == "{" and item[0].word not in ("EXISTS", *_AGGREGATES)
    return item[0].text if is_map_projection and item[0].text.isidentifier() else text[item[0].start : item[-1].end]


def _with_text_extremes(text: str) -> str:
    """The engine makes a number of a bare property in `min` or `max`, so that every text and date gives 0."""
    tokens = list(_tokens(text))
    for position in reversed(range(len(tokens) - 5)):
        if tokens[position].word in ("MIN", "MAX") and tokens[position + 1].text == "(":
            first = position + 2 + (tokens[position + 2].word == "DISTINCT")
            if [token.text for token in tokens[first + 1 : first + 4 : 2]] == [".", ")"]:
                start, end = tokens[first].start, tokens[first + 2].end
                text = f"{text[:start]}coalesce({text[start:end]}, null){text[end:]}"
    return text


def _without_shadowing(text: str, items: list[list[_Token]], tail: list[_Token]) -> str:
    """The engine fails on `count(n) AS n` and groups wrongly by `c.name AS c`, so such columns get other names."""
    used = {token.text for item in items for before, token in pairwise([item[-1], *item[:-1]]) if before.text != "."}
    shadowing = {item[-1].text: item[-1] for item in items if len(item) > 3 and _alias(item) and item[-1].text in used}
    renamed, aggregate_depth = list(shadowing.values()), None
    for before, token in pairwise(tail):
        if aggregate_depth is not None:
            aggregate_depth = None if token.depth <= aggregate_depth else aggregate_depth
        elif token.text == "(" and before.word in _AGGREGATES:
            aggregate_depth = token.depth  # Inside, a name still means the variable.
        elif token.text in shadowing and before.text != ".":
            renamed.append(token)
    for token in sorted(renamed, key=lambda token: -token.start):
        text = f"{text[: token.start]}`{token.text.strip('`')}__column`{text[token.end :]}"
    return text
