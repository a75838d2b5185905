"""The answer to a query, and its forms as text."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from clawvault.text.slugs import one_line

Layout = Literal["sections", "list"]

# What comes before a file's first heading. It goes back without one.
LEAD_TITLE = "Main"
_LAYOUTS: tuple[tuple[str, str, Layout], ...] = (
    ("section", "content", "sections"),
    ("domain", "content", "sections"),
    ("key", "value", "list"),
    ("name", "notes", "list"),
)


@dataclass(frozen=True, slots=True)
class Rows:
    """Iterating gives each row as a dict. A node is `{labels, properties}`, and an edge `{type, properties}`."""

    columns: tuple[str, ...]
    rows: list[dict[str, Any]]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def to_dict(self) -> dict[str, Any]:
        """JSON has no NaN or Infinity, so those become text."""
        return {"columns": list(self.columns), "rows": json.loads(json.dumps(self.rows), parse_constant=str)}

    def markdown(self) -> str:
        """As a directive shows them: headings or a list where the columns' names ask for it, and otherwise JSON."""
        if found := titled(self):
            return lay_out(*found)
        return json.dumps(self.rows, indent=2, ensure_ascii=False) + "\n" if self.rows else ""


def titled(rows: Rows) -> tuple[Layout, list[tuple[str, str]]] | None:
    """The layout that the columns ask for, with each row's title and text."""
    for title, text, layout in _LAYOUTS:
        if title in rows.columns and text in rows.columns:
            return layout, [(one_line(cell_text(row[title])), cell_text(row[text])) for row in rows]
    return None


def lay_out(layout: Layout, parts: Iterable[tuple[str, str]]) -> str:
    if layout == "list":
        return "".join(f"- **{title}**: {text}".replace("\n", "\n  ").rstrip() + "\n" for title, text in parts)
    blocks = [
        text if position == 0 and title == LEAD_TITLE and text else f"## {title}\n\n{text}"
        for position, (title, text) in enumerate(parts)
    ]
    return "\n".join(block.rstrip() + "\n" for block in blocks)


def cell_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def time_text(iso: str) -> str:
    """Return a date, time or duration without the zeros that an engine pads its fraction with, and with Z for UTC."""
    return re.sub(r"(?:\.(?:000)+|(\.(?:\d{3})+?)(?:000)*)(?![\dS])", r"\1", iso).replace("+00:00", "Z")
