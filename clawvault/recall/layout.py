"""Laying out the chosen passages, with as little overhead as can be."""

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from clawvault.index.passages import Row
from clawvault.recall import days
from clawvault.recall.ranking import Candidate
from clawvault.recall.signals import CHAT, kind_of
from clawvault.text.passages import MEMORY_TYPES
from clawvault.text.slugs import one_line

_LABEL_CHARS = 80
_WORD = re.compile(r"[^\W_]+")
_EMPHASIS = re.compile(r"(`[^`\n]*`)|(?<![\w/*])\*\*([^*\s][^*\n]*)\*\*(?![\w/*])|^#{2,6} ", re.MULTILINE)
_EARLIER = "(earlier) "


def block_of(row: Row) -> Hashable:
    """Name what a passage is shown under: its note, or its session's turns of one day."""
    return row.path, row.session


def spoken(row: Row) -> str:
    return f"{row.speaker}: {row.text}" if row.exchange else row.text


@lru_cache(maxsize=64)  # A block is laid out again for each passage that joins it.
def _plain(text: str) -> str:
    """Take the bold type and the marks of headings out of a reply, which cost tokens and say nothing."""
    return _EMPHASIS.sub(lambda found: found[1] or found[2] or "", text)


@dataclass(frozen=True)
class Page:
    session_notes: Mapping[Hashable, str]
    """By block, the note that holds more of its session."""

    def render(self, block: list[Candidate], shown: Collection[int] | None = None) -> str:
        """`shown` holds the keys of all that was chosen. Until that is known, room is left for every mark."""
        block = in_order(block)
        first = block[0].row
        more = self.session_notes.get(block_of(first))
        lines = [_header(block[0]) + (f" more in {more}" if more else "")]
        heading, shown_columns = first.heading, ""
        for previous, candidate in zip([None, *block], block, strict=False):
            row = candidate.row
            # A table's row means little without the names of its columns.
            columns = row.lead if row.lead.startswith("|") and row.text.startswith("|") else ""
            if columns not in ("", shown_columns):
                lines.append(columns)
            shown_columns = columns or row.text
            is_earlier = candidate.later and (shown is None or candidate.later.row.key in shown)
            mark = _EARLIER if is_earlier else ""
            project = f" (project {candidate.other_project})" if candidate.other_project and not row.session else ""
            speaker = f"{row.speaker}: " if row.exchange else ""
            text = _plain(row.text) if row.exchange and row.speaker == "assistant" and not row.is_code else row.text
            if previous and row.exchange and previous.row.line == row.line:
                lines.append(("" if previous.row.key + 1 == row.key else "... ") + mark + text)
            else:
                section = f"[{row.heading[:_LABEL_CHARS]}] " if row.heading not in ("", heading) else ""
                lines.append((f":{row.line} {section}" if previous else "") + mark + speaker + text + project)
            heading = row.heading
        return "\n".join(lines)


def in_order(block: list[Candidate]) -> list[Candidate]:
    """Return a note's passages as they stand in it, and a session's exchanges newest first."""
    return sorted(block, key=lambda each: (-each.row.exchange, each.row.key))


def arranged(blocks: list[list[Candidate]]) -> list[list[Candidate]]:
    """Order the blocks best first, but chats newest first, and none before one that may have replaced it."""
    if any(days.LIFT in each.lifts for block in blocks for each in block):
        return [in_order(block) for block in sorted(blocks, key=lambda block: (block[0].day, block[0].row.path))]
    blocks = sorted(blocks, key=lambda block: -max(each.score for each in block))
    talks = sorted(
        (block for block in blocks if _is_talk(block)),
        key=lambda block: max((each.day, each.row.time, each.row.line) for each in block),
    )
    blocks = [talks.pop() if _is_talk(block) else block for block in blocks]
    for block in sorted(blocks, key=lambda block: block[0].day, reverse=True):
        later = {each.later.row.key for each in block if each.later}
        places = [place for place, other in enumerate(blocks) if any(each.row.key in later for each in other)]
        if places and (own := next(place for place, other in enumerate(blocks) if other is block)) < places[-1]:
            blocks.insert(places[-1], blocks.pop(own))
    return [in_order(block) for block in blocks]


def _is_talk(block: list[Candidate]) -> bool:
    return kind_of(block[0].row) == CHAT


def _header(candidate: Candidate) -> str:
    """`path:line`, then whatever the path does not already tell: the date, the status, the title."""
    row, day = candidate.row, candidate.day.isoformat()
    in_path = day in row.path or day.replace("-", "/") in row.path
    project = f"project {candidate.other_project}" if candidate.other_project and row.session else ""
    facts = ", ".join(filter(None, ["" if in_path else day, one_line(row.status or "")[:_LABEL_CHARS], project]))
    # The title of a conversation or of a day's log says nothing that its lines do not.
    has_own_title = not (row.speaker or row.session) and row.label.startswith(row.title[:_LABEL_CHARS])
    # A memory's title is its point, which a reader would not look for in a path.
    is_telling = row.type in MEMORY_TYPES or _adds_to(row.title, row.path)
    is_news = has_own_title and is_telling and not row.text.lstrip("# ").startswith(row.title)
    heading = "" if row.heading == day else row.heading[:_LABEL_CHARS]
    label = " > ".join(filter(None, [row.title[:_LABEL_CHARS] * is_news, heading]))
    return " ".join(filter(None, [f"{row.path}:{row.line}", facts and f"({facts})", label]))


def _adds_to(title: str, path: str) -> bool:
    return not set(_WORD.findall(path.casefold())).issuperset(_WORD.findall(title.casefold()))
