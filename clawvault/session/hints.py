"""What earlier sessions know at the moment of need: when a command has failed, and before a file is edited."""

import os
import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from clawvault.files import checkouts
from clawvault.projects.scope import visible
from clawvault.recall.budget import clip
from clawvault.recall.withdrawn import Withdrawn
from clawvault.session import history
from clawvault.session.history import PastSession
from clawvault.store import Store
from clawvault.text import recalled, session_lines, tokens

MOST_TOKENS = 120

_ERROR = re.compile(r" failed with (`+) ?(.+?) ?\1\. Fixed by ")
_DIGITS = re.compile(r"\d")
_PASSING_NUMBER = re.compile(
    r"""\.(?!com\b|net\b|org\b|io\b|local\b)[a-z]+[:(]\d+(?:[:,]\d+)?  # A place in a file.
    |\b(?:line|col|column|position|offset|pid|process|goroutine)\ \d+
    |(?<![\w.])\d[\d.]*\ ?(?:m?s|sec|seconds)\b
    |\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d[\d.]*""",
    re.VERBOSE | re.IGNORECASE,
)
_CHANGED = re.compile(r"Changed ((?:`[^`]+`(?:, )?)+)(?: and \d+ more)?(?: under `([^`]+)`)?")
# Shorter errors, such as "Error: failed", are the same by chance.
_SHORTEST_ERROR = 20
_FINDINGS = 2


@dataclass(frozen=True)
class Hint:
    key: str
    """Names the error or the file, so that a session is told once."""
    text: str


def for_error(store: Store, error: str, session: str | None) -> Hint | None:
    """Tell what cleared the same error in an earlier session of the project."""
    gist = _without_numbers(error)
    if len(gist) < _SHORTEST_ERROR:
        return None
    for past in _earlier(store, session, holding=_DIGITS.split(error.strip())[0][:_SHORTEST_ERROR]):
        for line in map(session_lines.content, past.section(session_lines.ERRORS)):
            known = _ERROR.search(line)
            earlier = _without_numbers(known[2]) if known else ""
            if known and (gist == earlier or (earlier.endswith("…") and gist.startswith(earlier[:-1]))):
                said = f"This error was met on {past.note.date} and fixed by {line[known.end() :]}"
                return Hint(f"error {gist}", _fitted(said, f"({past.note.path})"))
    return None


def for_file(store: Store, file: Path, session: str | None) -> Hint | None:
    """Tell the decisions and causes that the last session to record any gave for a file."""
    checkout = checkouts.find(file.parent)
    path = file.relative_to(checkout.top).as_posix() if checkout else file.name
    for past in _earlier(store, session):
        if found := _findings_about(path, past):
            since = ""
            with suppress(OSError):
                is_newer = os.path.getmtime(file) > (past.ended + timedelta(minutes=1)).timestamp()
                since = "It has changed since. " if is_newer else "It has not changed since. "
            said = f"About {file.name}, on {past.note.date}: {' '.join(found[-_FINDINGS:])}"
            return Hint(f"file {path}", _fitted(said, f"{since}({past.note.path})"))
    return None


def _earlier(store: Store, session: str | None, holding: str = "") -> list[PastSession]:
    with store.snapshot() as index:
        seen = visible(store)
        found = history.latest(index, seen, Withdrawn.of(store), store.clock, holding) if seen.own else []
    return [past for past in found if past.key != session]


def _findings_about(path: str, past: PastSession) -> list[str]:
    """Pick the findings that name a file which the session changed, or are the reason for changing it alone."""
    name, reasons = posixpath.basename(path), None
    for line in past.section(session_lines.FILES):
        if changed := _CHANGED.match(session_lines.content(line)):
            listed = re.findall("`([^`]+)`", changed[1])
            if path in listed or (name in listed and path.startswith(changed[2] or "")):
                reasons = {*(reasons or ()), *([session_lines.cited_turn(line)] if len(listed) == 1 else [])}
    if reasons is None:
        return []
    findings = filter(session_lines.is_finding, past.section(session_lines.CONVERSATION))
    named = re.compile(rf"(?<![\w.-]){re.escape(name)}\b")
    return [
        session_lines.plain(line)
        for line in findings
        if named.search(line) or session_lines.cited_turn(line) in reasons - {""}
    ]


def _without_numbers(error: str) -> str:
    """Take out the numbers that differ each time. A status, a port or a version tells one error from another."""
    return _PASSING_NUMBER.sub(lambda found: _DIGITS.sub("", found[0]), error).strip()


def _fitted(said: str, source: str) -> str:
    room = MOST_TOKENS - tokens.estimate(recalled.wrap(source)) - 2
    return recalled.wrap(f"{clip(said, room)} {source}")
