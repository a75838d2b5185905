"""The lines of a session note: `- Cause: The cache was keyed by name. ^3f9a1c0b77de-41c2`.

The Obsidian block id is that of the raw turn, then a checksum, so a line that a person edited can be told apart.
A quote repeats words of its turn. Any other signed line is made from tool calls, and stands nowhere else.
"""

import hashlib
import re

from clawvault.text.observations import STATEMENT_ID, TURN_ID_LENGTH

TYPE = "session"
FOLDER = "sessions"

CONVERSATION = "Asked and answered"
LEFT_OPEN = "Left open"
FILES = "Files changed"
COMMANDS = "Commands that worked"
ERRORS = "Errors"
HEADINGS = (CONVERSATION, LEFT_OPEN, FILES, COMMANDS, ERRORS)

CAUSE, DECIDED = "**Cause:** ", "**Decided:** "
UNANSWERED = "No answer yet to: "

_BLOCK_ID = re.compile(rf" \^({STATEMENT_ID})\s*$")
_BULLET = re.compile(r"\s*[-*+] ")
_LABEL = re.compile(r"^\*\*([^*]+:)\*\* ")
_CHANGED = re.compile(r"Changed (`[^`]+`(?:, `[^`]+`)*)")
_REQUEST = re.compile(r"\*\*(?:[\d-]{10} )?\d\d:\d\d user:\*\* ")


def sign(text: str, turn: str, *, quote: bool) -> str:
    """Return the block id of a line that says `text` and comes from `turn`."""
    return f"{turn}-{hashlib.sha256(f'{quote:d}{text}'.encode(errors='replace')).hexdigest()[:4]}"


def block_id(line: str) -> str | None:
    found = _BLOCK_ID.search(line)
    return found[1] if found else None


def content(line: str) -> str:
    """Return what a line says, without its bullet and block id."""
    bullet = _BULLET.match(line)
    return _BLOCK_ID.sub("", line[bullet.end() if bullet else 0 :]).strip()


def is_quote(line: str) -> bool:
    """Tell whether the line quotes a turn and is still as it was written."""
    return _is_signed(line, quote=True)


def is_generated(line: str) -> bool:
    """Tell whether the line is still as it was written."""
    return _is_signed(line, quote=True) or _is_signed(line, quote=False)


def is_all_generated(body: str) -> bool:
    """Tell whether a session's note holds nothing of its owner's."""
    return all(is_generated(line) for line in body.split("\n") if line.strip() and not line.startswith("## "))


def is_request(line: str) -> bool:
    """Tell whether the line gives the person's own words."""
    return bool(_REQUEST.match(content(line)))


def is_finding(line: str) -> bool:
    """Tell whether the line gives a cause or a decision."""
    return content(line).startswith((CAUSE, DECIDED))


def sections(body: str) -> dict[str, list[str]]:
    """Return the list items under each heading, as they stand in the note."""
    found: dict[str, list[str]] = {}
    items: list[str] = []
    for line in body.split("\n"):
        if line.startswith("## "):
            items = found.setdefault(line[3:].strip(), [])
        elif _BULLET.match(line):
            items.append(line)
    return found


def files(line: str) -> list[str]:
    """Return the files that a line under `FILES` names, each in its code span."""
    found = _CHANGED.match(content(line))
    return found[1].split(", ") if found else []


def open_ends(parts: dict[str, list[str]]) -> list[str]:
    """Return what `sections` leave open, less what the owner has ticked off or struck out."""
    return [end for end in map(plain, parts.get(LEFT_OPEN, [])) if not end.lower().startswith(("[x]", "~~"))]


def cited_turn(line: str) -> str:
    """Return the id of the turn that a line cites, or "" for a line without a block id."""
    return (block_id(line) or "")[:TURN_ID_LENGTH]


def cited_turns(body: str) -> set[str]:
    """Return the ids of the turns that a note's lines cite."""
    return {id[:TURN_ID_LENGTH] for id in re.findall(_BLOCK_ID.pattern, body, re.MULTILINE)}


def plain(line: str) -> str:
    """Return what a line says, with its label out of bold type."""
    return _LABEL.sub(r"\1 ", content(line))


def outline(body: str) -> list[str]:
    """Return the lines that best tell what a session did, most telling first and without their markup."""
    parts = sections(body)
    talk = parts.get(CONVERSATION, [])
    requests = [line for line in talk if is_request(line)]
    replies = [line for line in talk if not is_request(line)]
    findings = [line for line in replies if is_finding(line)]
    return [
        *map(plain, [*requests[:1], *(findings or replies)[:2]]),
        *(f"{LEFT_OPEN}: {end}" for end in open_ends(parts)[:1]),
        *map(plain, [*parts.get(FILES, [])[:2], *requests[1:], *findings[2:]]),
    ]


def _is_signed(line: str, *, quote: bool) -> bool:
    found = block_id(line)
    return found is not None and found == sign(content(line), found[:TURN_ID_LENGTH], quote=quote)
