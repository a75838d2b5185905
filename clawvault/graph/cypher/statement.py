"""Reading a query just far enough to refuse what is not a read, and to name its columns."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from clawvault import limits
from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.graph.cypher import syntax
from clawvault.graph.cypher.syntax import Parts

_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")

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
# A server's plugins, under other names, can reach files and the network.
_BUILT_IN_NAMESPACES = ("DATE", "DATETIME", "DURATION", "LOCALDATETIME", "LOCALTIME", "POINT", "TIME", "VECTOR")


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    parameters: frozenset[str]
    columns: tuple[str, ...]
    """Empty where the text does not tell, as with `RETURN *`."""
    after_star: tuple[str, ...] | None
    """The columns that follow a `RETURN *`."""
    is_repeatable: bool
    """Whether the same graph gives the same rows: it reads neither the clock nor chance."""


@lru_cache(maxsize=64)
def read_statement(query: str) -> Statement:
    if len(query) > limits.QUERY_CHARS:
        raise LimitExceeded(
            f"The query is over the limit of {limits.QUERY_CHARS:,} characters.", "Pass long values as parameters."
        )
    text = _unescaped(query.removeprefix("\ufeff")).rstrip()
    parts = syntax.parse(text)
    if parts and parts[-1].text == ";":
        text = text[: parts.pop().start]
    tokens = list(syntax.tokens(parts))
    _check_is_read(tokens)
    last = syntax.clauses(parts)[-1]
    has_rows = last.keyword == "RETURN" and tokens[0].word != "EXPLAIN"
    columns = [column(item) for item in syntax.split(last.body) if item and has_rows]
    if len(set(columns)) < len(columns):
        raise InvalidInput("Two columns have the same name.", "Name one of them with AS.")
    return Statement(
        text=text,
        parameters=frozenset(token.text[1:] for token in tokens if token.text[0] == "$" and token.text[1:]),
        columns=() if "*" in columns else tuple(columns),
        after_star=tuple(columns[1:]) if "*" in columns else None,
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


def _check_is_read(tokens: Parts) -> None:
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


def column(item: Parts) -> str:
    """Return the name that an item of RETURN gives its column."""
    if alias := syntax.aliased(item)[1]:
        return alias.name or alias.text
    is_map_projection = len(item) == 2 and item[1].text == "{" and item[0].word not in ("EXISTS", *syntax.AGGREGATES)
    is_variable = is_map_projection or (len(item) == 1 and not item[0].closing)
    return (is_variable and item[0].name) or syntax.source(item).strip()
