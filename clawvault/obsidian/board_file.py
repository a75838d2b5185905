"""The Kanban plugin's file: lanes of cards, an archive, and its settings. Whatever else is there is kept."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from clawvault.errors import InvalidInput
from clawvault.text import frontmatter, values

_HEADING = re.compile(r" {0,3}#{1,6}(?:[ \t]+(.*))?")
_ITEM = re.compile(r" ?(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)")
_RULE = re.compile(r"\*\*\*+|---+|___+")
_FOOTER = re.compile(r"^%% kanban:settings", re.MULTILINE)
_NEW_FOOTER = '%% kanban:settings\n```\n{"kanban-plugin":"board","date-format":"YYYY-MM-DD"}\n```\n%%\n'


@dataclass(eq=False)
class Lane:
    heading: str
    notes: list[str] = field(default_factory=list)
    """Lines that are no card, such as the plugin's `**Complete**`."""
    cards: list[str] = field(default_factory=list)
    """Each as it is written, with its list mark and further lines."""
    is_archive: bool = False

    @property
    def name(self) -> str:
        """The heading without the card limit that ends it."""
        return re.sub(r"\(\d+\)$", "", self.heading.strip()).strip()


@dataclass
class BoardFile:
    header: str
    properties: dict[str, Any]
    preface: list[str]
    lanes: list[Lane]
    footer: str

    @property
    def date_trigger(self) -> str:
        """What the plugin puts before `{2027-03-04}`."""
        try:
            settings = json.loads(self.footer[self.footer.find("{") : self.footer.rfind("}") + 1])
        except (ValueError, RecursionError):
            settings = {}
        return values.text_of({**self.properties, **settings}, "date-trigger") or "@"

    def text(self) -> str:
        blocks = ["\n".join(self.preface)]
        for lane in sorted(self.lanes, key=lambda lane: lane.is_archive):
            blocks += ["***" * lane.is_archive, f"## {lane.heading}", "\n".join(lane.notes), "\n".join(lane.cards)]
        return self.header + "\n" + "\n\n".join(filter(None, [*blocks, self.footer]))


def parse(text: str) -> BoardFile:
    """An empty text gives an empty board."""
    parsed = frontmatter.parse(text if text.strip() else "---\nkanban-plugin: board\n---\n")
    if parsed.problem:
        raise InvalidInput(f"The board was left alone, because {parsed.problem}.", "Correct it in an editor.")
    if not parsed.header or not values.key_in(parsed.properties, "kanban-plugin"):
        raise InvalidInput("This is not a Kanban board, so it was left alone.", "Name another file with --output.")
    header = text[: len(text) - len(parsed.body)] if text.strip() else "---\nkanban-plugin: board\n---\n"
    body, footer = parsed.body, _NEW_FOOTER
    if start := _FOOTER.search(body):
        # The plugin finds its settings only at the very end, but people do add cards after them.
        end = body.find("%%", start.end()) + 2
        end = len(body) if end < start.end() else end
        body, footer = body[: start.start()] + body[end:], body[start.start() : end] + "\n"
    preface, *lanes = _lanes(body)
    return BoardFile(header.removesuffix("\n") + "\n", parsed.properties, preface.notes, lanes, footer)


def _lanes(body: str) -> list[Lane]:
    """The first is what comes before any heading."""
    lanes = [Lane("")]
    cards: list[list[list[str]]] = [[]]
    fence, in_card, blanks = "", False, 0
    for line in body.split("\n"):
        lane, stripped = lanes[-1], line.strip()
        if fence or line.startswith(("```", "~~~")):
            fence = "" if fence and stripped.startswith(fence) else fence or line[:3]
            lane.notes.append(line)
            in_card = False
        elif not stripped:
            blanks += 1
            continue
        elif in_card and line.startswith(("\t", "  ")):
            cards[-1][-1] += [""] * blanks + [line]
        elif heading := _HEADING.fullmatch(line):
            lanes.append(Lane(heading[1] or ""))
            cards.append([])
            in_card = False
        elif in_card := len(lanes) > 1 and bool(_ITEM.match(line.lstrip())):
            cards[-1].append([line.lstrip()])
        else:
            lane.notes += [""] * bool(blanks and lane.notes) + [line]
        blanks = 0
    if fence:
        raise InvalidInput(f"The board has a code block that {fence} opens and nothing closes.", "Close it.")
    for lane, lines_of_cards in zip(lanes, cards, strict=True):
        lane.cards = ["\n".join(lines) for lines in lines_of_cards]
    # The archive's heading is in the user's language, so it is known by the rule before it.
    if len(lanes) > 1 and lanes[-2].notes and _RULE.fullmatch(rule := lanes[-2].notes[-1].strip()):
        lanes[-1].is_archive = rule == "***" or lanes[-1].name == "Archive"
        while lanes[-1].is_archive and lanes[-2].notes and lanes[-2].notes[-1].strip() in ("", rule):
            lanes[-2].notes.pop()
    return lanes
