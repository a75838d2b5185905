"""Where a note's `%%` and HTML comments are. A mark that lacks its partner must not bring a later comment to light."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import pyromark

# Stands for what a comment held, since a line that holds nothing else must not split a list or a table.
_CUT = b"\0"
_OPENING = re.compile(rb"%%|(?<!\\)<!--")
_HTML_COMMENT = re.compile(rb"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")


def shown_lines(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    """Yield each line without its comments, with its number. A line that is all comment is left out."""
    source = text.replace("\0", "").encode(errors="replace")
    if b"%%" in source or b"<!--" in source:
        result = bytearray(source)
        for start, end in _comments(_without_code(source)):
            result[start:end] = re.sub(rb"[^\n]", _CUT, source[start:end])
        source = re.sub(rb"(?<=\0)\n+(?=\0)", lambda gap: gap[0].replace(b"\n", b"\n\0"), bytes(result))
    for number, line in enumerate(source.split(b"\n"), first_line):
        if _CUT not in line or line.strip(_CUT + b" \t"):
            yield number, line.replace(_CUT, b"").decode()


def shown(text: str) -> str:
    """Return `text` without its comments."""
    return "\n".join(line for _, line in shown_lines(text)) if "%%" in text or "<!--" in text else text


def _comments(source: bytes) -> Iterator[tuple[int, int]]:
    """A mark that is never closed hides the rest if it starts a line, and is otherwise only text."""
    outside_html = _HTML_COMMENT.sub(lambda found: b"x" * len(found[0]), source)
    marks = [found.start() for found in re.finditer(b"%%", outside_html)]
    last_html_end, place = source.rfind(b"-->"), 0
    while found := _OPENING.search(source, place):
        start, place = found.span()
        starts_line = source[start - 1 : start] in (b"", b"\n")
        if found[0] == b"%%":
            end = _partner(source, place, marks, starts_line)
        else:
            end = source.index(b"-->", place) + 3 if place <= last_html_end else None
        if end or starts_line:
            yield start, (place := end or len(source))


def _partner(source: bytes, place: int, marks: list[int], starts_line: bool) -> int | None:
    """Return the end of the `%%` that closes the one before `place`. `marks` are those outside HTML comments."""
    after = bisect_left(marks, place)
    if after == len(marks):
        return None
    # In "100%% sure", the mark is the odd one out if the others pair up without it.
    is_odd = not starts_line and (len(marks) - after) % 2 == 0
    is_glued = source[place - 3 : place - 2].isdigit()
    return None if is_odd and (is_glued or _BLANK_LINE.search(source, place, marks[after])) else marks[after] + 2


def _without_code(source: bytes) -> bytes:
    masked = bytearray(source)
    event: Any
    for event, place in pyromark.events_with_range(source.decode()):
        if isinstance(event, dict) and ("Code" in event or "CodeBlock" in event.get("Start", "")):
            span = slice(place["start"], place["end"])
            masked[span] = re.sub(rb"[^\n]", b"x", source[span])
    return bytes(masked)
