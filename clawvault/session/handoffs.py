"""Handoff notes: what one session tells the next."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from clawvault.files.spelling import as_on_disk
from clawvault.index.live import Index
from clawvault.model import Note
from clawvault.projects import origin
from clawvault.projects.scope import Visible
from clawvault.store import DEFAULT_AGENT, Store
from clawvault.text import dates, values
from clawvault.text.documents import project_of
from clawvault.text.slugs import one_line

# Field, property and heading of each list.
_LISTS = (
    ("working_on", "workingOn", "Working On"),
    ("blocked", "blocked", "Blocked"),
    ("next_steps", "nextSteps", "Next Steps"),
    ("decisions", "decisions", "Decisions Made"),
    ("questions", "openQuestions", "Open Questions"),
)
_CREATED = re.compile(r"^\*\*Created:\*\* *(\S+)", re.MULTILINE)
_BULLET = re.compile(r"^[-*+](?: +|$)")
# How many of the newest are looked through for the caller's own.
_SEARCHED = 40


@dataclass(frozen=True)
class Handoff:
    created: str
    working_on: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    next_steps: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    feeling: str | None = None
    session: str | None = None
    agent: str = DEFAULT_AGENT
    path: str = ""
    project: str | None = None
    branch: str | None = None

    def to_dict(self) -> dict[str, Any]:
        lists = {key: list(getattr(self, field)) for field, key, _ in _LISTS}
        about = {"feeling": self.feeling, "sessionKey": self.session, "agent": self.agent, "path": self.path}
        return {"created": self.created, **lists, **about, "project": self.project, "branch": self.branch}


def write(store: Store, handoff: Handoff) -> Handoff:
    from clawvault.text import frontmatter

    now, here = store.clock.now(), origin.current(store)
    handoff = replace(handoff, project=here.project, branch=here.branch)
    name = f"handoff-{now:%Y-%m-%d-%H%M}"
    properties = {
        "title": name,
        "date": now.date().isoformat(),
        "type": "handoff",
        **here.properties,
        **{key: list(getattr(handoff, field)) for field, key, _ in _LISTS},
        "sessionKey": handoff.session,
        "feeling": handoff.feeling,
        "agent": None if handoff.agent == DEFAULT_AGENT else handoff.agent,
    }
    facts = {"Created": handoff.created, "Session": handoff.session, "Feeling": handoff.feeling}
    parts = ["# Session Handoff", "\n".join(f"**{label}:** {one_line(fact)}" for label, fact in facts.items() if fact)]
    for field, _, heading in _LISTS:
        if items := getattr(handoff, field):
            parts.append("\n".join([f"## {heading}", *("- " + item.replace("\n", "\n  ") for item in items)]))
    text = frontmatter.compose(properties, "\n\n".join(parts))
    return replace(handoff, path=store.files.create(as_on_disk(store.root, f"handoffs/{name}.md"), text))


def recent(index: Index, agent: str, limit: int, seen: Visible) -> list[Handoff]:
    """List the newest in sight. First comes the agent's own last one, of its project if it has left one there."""
    notes = index.notes.select(type="handoff", order="newest", limit=_SEARCHED + limit, hidden=seen.hidden)
    # `name-2` was written after `name`, should they share a millisecond.
    notes.sort(key=lambda note: (_created(note), len(note.id), note.id), reverse=True)
    of_project = [note for note in notes if seen.is_own(project_of(note))]
    own = next(_with_content(note for note in (*of_project, *notes) if _agent(note) == agent), None)
    others = _with_content(note for note in notes if own is None or note.path != own.path)
    return list(itertools.islice(itertools.chain([own] if own else [], others), max(limit, 0)))


def _with_content(notes: Iterable[Note]) -> Iterator[Handoff]:
    """A template that nobody filled in must not hide the last real handoff."""
    return (handoff for handoff in map(read, notes) if any(getattr(handoff, field) for field, _, _ in _LISTS))


def _agent(note: Note) -> str:
    return values.text_of(note.frontmatter, "agent") or DEFAULT_AGENT


def _created(note: Note) -> str:
    stated = _CREATED.search(note.content)
    typed = stated[1] if stated else values.text_of(note.frontmatter, "created")
    return dates.stored_moment(typed) or note.date.isoformat()


def read(note: Note) -> Handoff:
    """The text wins over the properties, since it is what an owner edits."""
    sections = _sections(note.content)
    lists: dict[str, Any] = {}
    for field, key, heading in _LISTS:
        listed = sections.get(heading.lower())
        if listed is None:
            typed = values.value_of(note.frontmatter, key)
            listed = values.list_of({key: [typed] if isinstance(typed, str) else typed}, key)
        lists[field] = tuple(listed)
    if not any(lists.values()):
        lists["working_on"] = tuple(line for lines in sections.values() for line in lines if not _CREATED.match(line))
    return Handoff(
        created=_created(note),
        feeling=values.text_of(note.frontmatter, "feeling"),
        session=values.text_of(note.frontmatter, "sessionKey"),
        agent=_agent(note),
        path=note.path,
        project=project_of(note) or None,
        branch=values.text_of(note.frontmatter, "branch"),
        **lists,
    )


def _sections(body: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {"": []}
    items = sections[""]
    for line in body.split("\n"):
        if re.match("#+ ", line):
            items = sections.setdefault(line.strip("# ").lower(), [])
        elif line.startswith((" ", "\t")) and items:
            items[-1] += "\n" + line.strip()
        elif item := _BULLET.sub("", line).strip():
            items.append(item)
    return sections
