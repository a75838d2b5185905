"""Fitting the sections of a briefing into a token budget."""

from collections.abc import Sequence
from dataclasses import dataclass

from clawvault.text import tokens


@dataclass(frozen=True)
class Section:
    heading: str
    lines: Sequence[str]
    total: int = 0
    """How many lines there would be without any limit, if more than `lines`."""
    see_also: str = ""
    """The command that shows the rest."""
    leading: bool = False
    """Gets its lines before the other sections get any, up to half of the budget."""

    def shown(self, count: int) -> str:
        left_out = max(self.total, len(self.lines)) - count
        rest = [f"- … {left_out} more" + (f": `{self.see_also}`" if self.see_also else "")] if left_out else []
        return "\n".join([f"## {self.heading}", *self.lines[:count], *rest]) if count else ""


def clip(text: str, most_tokens: float) -> str:
    """`text` on one line, cut short if need be."""
    line = " ".join(text[: int(most_tokens * tokens.CHARS_PER_TOKEN * 2)].split())
    if tokens.weigh(line) <= most_tokens:
        return line
    while line and tokens.weigh(line + "…") > most_tokens:
        line = line[: len(line) * 9 // 10]
    return line.rstrip() + "…"


def fit(title: str, sections: Sequence[Section], budget: int) -> str:
    """The sections take a line each in turn, so that a long one does not crowd out the rest."""
    counts = [0] * len(sections)
    costs = [0.0] * len(sections)
    room = budget - tokens.weigh(title + "\n")

    def grow(place: int, ceiling: float) -> bool:
        if counts[place] == len(sections[place].lines):
            return False
        cost = tokens.weigh("\n\n" + sections[place].shown(counts[place] + 1))
        if sum(costs) - costs[place] + cost > ceiling:
            return False
        counts[place], costs[place] = counts[place] + 1, cost
        return True

    leading = [place for place, section in enumerate(sections) if section.leading]
    for ceiling, places in ((room / 2, leading), (room, range(len(sections)))):
        growing = list(places)
        while growing:
            growing = [place for place in growing if grow(place, ceiling)]
    return "\n\n".join(
        [title, *(section.shown(count) for section, count in zip(sections, counts, strict=True) if count)]
    )
