"""What `Vault.browse` returns."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from clawvault.model import Note

Topic = Literal["timeline", "sessions", "rules", "decisions", "open"]


@dataclass(frozen=True, slots=True)
class ListEntry:
    """A note, a statement or a checkpoint, in one line."""

    kind: str
    text: str
    day: date
    time: str = ""
    """As `15:30` on the vault's clock, where it is known."""
    path: str | None = None
    line: int | None = None
    source: str | None = None
    """The id of its statement or turn, for `trace`."""
    project: str | None = None
    mentions: tuple[str, ...] = ()
    """The projects that it links to, if it belongs to none."""
    details: tuple[str, ...] = ()
    state: str = "current"
    """Or `expired`, or `superseded`."""
    replaces: tuple[str, ...] = ()
    """In a list of rules or decisions, the words of each one that it superseded."""
    everywhere: bool = False
    """In such a list, whether an agent is given it in every project."""

    def is_about(self, project: str | None) -> bool:
        """Tell whether it belongs or links to a project. With None, every entry does."""
        return project in (None, self.project, *self.mentions)


@dataclass(frozen=True, slots=True)
class Lineage:
    state: str
    """As a `ListEntry` has it, or `reinstated` for a statement whose successor has been forgotten."""
    replaces: tuple[ListEntry, ...]
    successor: ListEntry | None


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    speaker: str
    text: str
    day: date
    time: str


@dataclass(frozen=True, slots=True)
class Trace:
    """Where a statement came from, or what came of a turn."""

    turn: str | None
    project: str | None
    statement: ListEntry | None
    """None when a turn was asked for."""
    lineage: Lineage | None
    messages: tuple[Message, ...]
    """The turn, after the message that it answers and before the reply that it got."""
    session: ListEntry | None
    """The note of its session."""
    observed: tuple[ListEntry, ...]
    """The other statements of the turn."""
    places: tuple[tuple[str, int], ...]
    is_rule: bool = False
    """Whether the statement is one of the standing rules."""


@dataclass(frozen=True, slots=True)
class NotePage:
    note: Note
    """Each line of its content that was forgotten is empty."""
    first_line: int
    """The line of the file on which its content starts."""
    sources: dict[int, str]
    """By line of the file, the id of the statement or turn that the line repeats."""
    lineage: Lineage
    project: str | None = None
    superseded: tuple[int, ...] = ()
    """The lines of a session's note that no longer hold."""


@dataclass(frozen=True, slots=True)
class Outline:
    """What a note can be found by."""

    path: str
    title: str
    type: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    headings: tuple[str, ...]
    project: str | None


@dataclass(frozen=True, slots=True)
class ProjectSummary:
    slug: str
    title: str
    path: str
    description: str | None
    status: str | None
    sessions: int
    last_session: date | None
    open_tasks: int
