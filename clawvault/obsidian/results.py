"""What the Obsidian service returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SetupResult:
    written: tuple[str, ...]
    unchanged: tuple[str, ...]
    kept: tuple[str, ...]
    """The files that the user has edited, which only `force` replaces."""
    problems: dict[str, str]


@dataclass(frozen=True)
class CanvasResult:
    path: str
    replaced_edits: bool
    """Whether the old file held cards of someone else's, and so went to the trash."""


@dataclass(frozen=True)
class CardChange:
    """One difference between a card and its note."""

    title: str
    path: str | None
    """The note's, or None for a new card that has none yet."""
    field: str
    card_value: str | None
    note_value: str | None


@dataclass(frozen=True)
class BoardResult:
    path: str
    cards: int
    changed: bool
    """Whether the board's file was written."""
    applied: tuple[CardChange, ...]
    created: tuple[str, ...]
    """The paths of the notes made from new cards."""
    pending: tuple[CardChange, ...]
    """Changes on the board that wait for an import."""
    conflicts: tuple[CardChange, ...]
    """Where card and note both changed. Each keeps its own value."""
    problems: tuple[str, ...]


@dataclass(frozen=True)
class LinkedNote:
    path: str
    targets: tuple[str, ...]
    """The paths of the people and projects that it now links to."""
    diff: str


@dataclass(frozen=True)
class LinkResult:
    notes: tuple[LinkedNote, ...]
    problems: dict[str, str]


@dataclass(frozen=True)
class LinkPlace:
    """Where a link is written."""

    path: str
    line: int
    target: str
    """As it is written there."""
