"""Merging two versions of a file, without ever writing a conflict marker.

The version that both came from is known only by a fingerprint of each line, so that peer sync can remember it without
keeping text that the user has since forgotten.
"""

import hashlib
import json
import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from clawvault.model import MARKER_FILE
from clawvault.sync.union import fingerprint, is_stamp, unite
from clawvault.text import line_ends

Base = Sequence[str]

_TEXT = re.compile(r".*\.(md|txt|jsonl?|canvas|base|css|csv|ya?ml)|\.gitignore|\.clawvaultignore", re.I | re.S)
_DATED = re.compile(r"(.*/)?\d{4}-\d\d-\d\d\.md")
_LIST_LINE = re.compile(r"$|\s|#+ |[-*+] ")
_CREATED = re.compile(rb"^created: *['\"]?(\d{4}-\d\d-\d\dT[\d:.]+)", re.MULTILINE)
# The lines between which we keep a list up to date: in MEMORY.md and reflections, and the cards of a board.
_GENERATED_PARTS = (("<!-- clawvault:start -->", "<!-- clawvault:end -->"), ("---", "%% kanban:settings"))
# The settings that only record when and where the vault was made.
_BOOKKEEPING = frozenset({"name", "created", "lastUpdated", "documentCount", "qmdCollection", "qmdRoot"})
_MOST_LINES_TO_COMPARE = 20_000


@dataclass(frozen=True)
class Outcome:
    content: bytes
    """What the file is to hold."""
    is_conflict: bool = False
    other: bytes | None = None
    """The version to keep in a conflict copy."""


def base_of(path: str, content: bytes | None) -> list[str]:
    return [*map(fingerprint, _lines(content))] if content and _TEXT.fullmatch(path) else []


def reconcile(path: str, base: Base, ours: bytes | None, theirs: bytes | None, *, joining: bool = False) -> Outcome:
    """What becomes of a file that both sides changed. At most one of them deleted it.

    In a conflict ours keeps the name, unless this vault is `joining` the other, whose version is the established one.
    """
    if ours is None or theirs is None:
        kept = ours or theirs or b""
        if _is_list(path, _lines(kept)):
            # The lines that one side archived stay archived; those that the other added are kept.
            return Outcome(_encode(unite(base, _lines(kept), []), kept))
        return Outcome(kept, is_conflict=True)
    merged = _merge(path, base, _lines(ours), _lines(theirs)) if _TEXT.fullmatch(path) else None
    if merged is not None:
        return Outcome(_encode(merged, ours))
    return Outcome(theirs, is_conflict=True, other=ours) if joining else Outcome(ours, is_conflict=True, other=theirs)


def are_different_notes(path: str, ours: bytes, theirs: bytes, *, both_new: bool) -> bool:
    """Whether two files with no common version are two notes that share a name, rather than versions of one."""
    if not path.endswith(".md") or "/" not in path or path.startswith("."):
        return False
    mine, other = (_CREATED.search(content) for content in (ours, theirs))
    made_apart = mine[1] != other[1] if mine and other else both_new
    return made_apart and reconcile(path, (), ours, theirs).is_conflict


def conflict_copy(path: str, content: bytes) -> str:
    """Named for its content, so that a sync that is run again makes no second copy."""
    stem, suffix = posixpath.splitext(path)
    return f"{stem} (conflicted copy {hashlib.sha256(content).hexdigest()[:8]}){suffix}"


def _merge(path: str, base: Base, ours: list[str], theirs: list[str]) -> list[str] | None:
    merged = _around_generated_part(base, ours, theirs)
    if merged is None and _is_list(path, [*ours, *theirs]):
        return unite(base, ours, theirs)
    if merged is None:
        merged = _three_way(base, ours, theirs)
    if merged is None and path.endswith(".md"):
        merged = _both_additions(base, ours, theirs)
    if merged is not None and _is_sound(path, merged):
        return merged
    return _merge_settings(ours, theirs) if path == MARKER_FILE else None


def _is_list(path: str, lines: list[str]) -> bool:
    """Whether each line of the file stands on its own."""
    if path.endswith(".jsonl") or (path.startswith("ledger/") and path.endswith((".md", ".txt"))):
        return True
    return bool(_DATED.fullmatch(path)) and all(map(_LIST_LINE.match, lines))


def _around_generated_part(base: Base, ours: list[str], theirs: list[str]) -> list[str] | None:
    """Unites the generated lines, and merges the user's own text around them."""
    for start, end in _GENERATED_PARTS:
        (our_text, our_part), (their_text, their_part) = _split(ours, start, end), _split(theirs, start, end)
        if our_part and their_part:
            base_text, base_part = _split(list(base), fingerprint(start), fingerprint(end))
            text = _three_way(base_text, our_text, their_text)
            if text and end in text:
                last = text.index(end)
                return [*text[:last], *unite(base_part, our_part, their_part), *text[last:]]
    return None


def _both_additions(base: Base, ours: list[str], theirs: list[str]) -> list[str] | None:
    """For a note to whose end both sides added."""
    our_end, their_end = ours[len(base) :], theirs[len(base) :]
    text = _three_way(base, ours[: len(base)], theirs[: len(base)])
    if not base or text is None or any([*map(fingerprint, side[: len(base)])] != list(base) for side in (ours, theirs)):
        return None
    # One side may hold the other's addition already, from a sync that was cut short.
    mine, other = ("\n".join(["", *end, ""]) for end in (our_end, their_end))
    return text + (our_end if other in mine else their_end if mine in other else our_end + their_end)


def _split(lines: list[str], start: str, end: str) -> tuple[list[str], list[str]]:
    """The lines outside the marks, marks included, and those between them."""
    last = lines.index(end) if end in lines else 0
    first = next((number + 1 for number in reversed(range(last)) if lines[number] == start), last)
    return lines[:first] + lines[last:], lines[first:last]


def _three_way(base: Base, ours: list[str], theirs: list[str]) -> list[str] | None:
    """Both sides' edits, if no two touch the same lines."""
    if max(len(base), len(ours), len(theirs)) > _MOST_LINES_TO_COMPARE:
        return None
    edits = set()
    for side in (ours, theirs):
        for kind, start, end, first, last in SequenceMatcher(None, base, [*map(fingerprint, side)]).get_opcodes():
            if kind != "equal":
                edits.add((start, end, tuple(map(fingerprint, side[first:last]))))
    merged: list[str] = []
    done, was_insertion = -1, False
    for start, end, new in sorted(edits):
        # Beside another edit, there is no telling where an insertion belongs.
        if start < done or (start == done and (was_insertion or start == end)):
            return None
        merged += [*base[max(done, 0) : start], *new]
        done, was_insertion = end, start == end
    merged += base[max(done, 0) :]
    if any(sum(map(is_stamp, side)) > 1 for side in (ours, theirs)):
        return None
    # Sorted, so that of the two `updated:` stamps the later one wins.
    text_of = {fingerprint(line): line for line in sorted([*ours, *theirs], key=lambda line: line.replace("'", ""))}
    return [text_of[each] for each in merged]


def _is_sound(path: str, lines: list[str]) -> bool:
    """Edits that do not touch can still break a file together."""
    if path.endswith((".json", ".canvas")):
        return _json_object(lines) is not None
    header = lines[1 : lines.index("---", 1)] if lines[:1] == ["---"] and "---" in lines[1:] else []
    keys = Counter(line.partition(":")[0] for line in header if re.match(r"\w[^:]*:", line))
    return all(count == 1 for count in keys.values())


def _merge_settings(ours: list[str], theirs: list[str]) -> list[str] | None:
    """For vaults that were made apart: every setting of both, unless they disagree on one."""

    def joined(mine: Any, other: Any) -> Any:
        if isinstance(mine, dict) and isinstance(other, dict):
            return other | {key: joined(value, other.get(key, value)) for key, value in mine.items()}
        if isinstance(mine, list) and isinstance(other, list):
            return other + [item for item in mine if item not in other]
        if mine != other:
            raise ValueError
        return mine

    mine, other = _json_object(ours), _json_object(theirs)
    if mine is None or other is None:
        return None
    try:
        values = joined(mine | {key: other[key] for key in _BOOKKEEPING & other.keys()}, other)
    except (ValueError, RecursionError):
        return None
    return json.dumps(values, indent=2, ensure_ascii=False).split("\n")


def _json_object(lines: list[str]) -> dict[str, Any] | None:
    try:
        value = json.loads("\n".join(lines))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _lines(content: bytes) -> list[str]:
    text = line_ends.plain(content.decode(errors="surrogateescape"))
    return text.removesuffix("\n").split("\n") if text else []


def _encode(lines: list[str], like: bytes) -> bytes:
    text = "".join(f"{line}\n" for line in lines)
    return line_ends.like(like.decode(errors="surrogateescape"), text).encode(errors="surrogateescape")
