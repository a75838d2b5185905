"""What the index learns from one file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from clawvault.model import ENTITY_TYPES, TYPE_OF_FOLDER, Note, note_id
from clawvault.text import checkboxes, dates, frontmatter, kinds, values
from clawvault.text.habits import Habits
from clawvault.text.links import read_markup
from clawvault.text.slugs import conflict_original, one_line

# Only `note` is listed and drawn. `note`, `raw`, `attachment` and a person's own `board` are searched.
# All but `raw` can be linked to.
Role = Literal["note", "raw", "archive", "board", "template", "conflict", "journal", "excluded", "attachment"]

# Properties whose plain values name a note. In any other property only a link does.
RELATION_KEYS = frozenset(
    {"blocked_by", "depends_on", "owner", "parent", "people", "project", "projects", "related"}
    | {"supersedes", "superseded_by", "team"}
)
_NO_HABITS = Habits()
_DAY_NAME = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True, slots=True)
class Reference:
    target: str
    line: int
    key: str | None = None
    """The property that holds it, or None for a link in the body."""
    is_bare: bool = False
    """A plain name such as `owner: noor`, which need not have a note."""


@dataclass(frozen=True, slots=True)
class Document:
    path: str
    role: Role
    type: str
    title: str
    moment: str | None
    """Its ISO date or time, if its properties or path give one."""
    properties: dict[str, Any] = field(default_factory=dict)
    body: str = ""
    body_line: int = 1
    tags: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()
    problem: str | None = None
    is_entity: bool = False

    @property
    def is_own_board(self) -> bool:
        """Whether it is a Kanban board that a person made, and not one drawn from the tasks' notes."""
        return self.role == "board" and not any(key.startswith("clawvault-") for key in self.properties)

    @property
    def project(self) -> str:
        return _project_at(self.path, self.type, self.properties)


def project_of(note: Note) -> str:
    """Name the project that a whole note belongs to: the one in its `project`, or whose note or folder it is."""
    return _project_at(note.path, note.type, note.frontmatter)


def _project_at(path: str, type: str, properties: dict[str, Any]) -> str:
    folder, _, rest = path.partition("/")
    if type == "observations":
        return ""  # Each line has its own.
    if type == "project" and (folder.lower() != "projects" or "/" not in rest):
        return note_id(path).rpartition("/")[2]
    named = values.value_of(properties, "project")
    if named and not (isinstance(named, list) and len(named) > 1):
        return note_id(values.unlink(values.text_of(properties, "project") or "")).rpartition("/")[2]
    return rest.partition("/")[0] if "/" in rest and kinds.named(folder) == "project" else ""


def read_document(path: str, text: str, problem: str | None = None, habits: Habits = _NO_HABITS) -> Document:
    """`problem` says why the file's text could not be had, in which case `text` is empty."""
    if path.endswith(".jsonl"):
        role: Role = "conflict" if conflict_original(path) else "raw"
        return Document(path, role, "turns", "Conversation", dates.date_in_path(path), body=text, problem=problem)
    if path.endswith(".txt"):
        return Document(path, "conflict" if conflict_original(path) else "journal", "journal", path, None, body=text)
    parsed = frontmatter.parse(text)
    properties, markup = parsed.properties, read_markup(parsed.body)
    name = note_id(path).rpartition("/")[2]
    opens_with_title = markup.headings and not parsed.body[: markup.headings[0].start].strip()
    heading = markup.headings[0].text if opens_with_title and markup.headings[0].level == 1 else None
    period, day = habits.period_of(path) or (None, None)
    named_day = day.isoformat() if day else dates.date_in_path(path)
    if name.isdigit() and period != "yearly":
        heading = heading or named_day  # `2027/03/04.md` is not called `04`.
    links = (Reference(link.target, parsed.body_line + link.line) for link in markup.links if link.target)
    if (role := _role(path, properties, habits)) == "excluded":  # Its links are kept, so that a move repairs them.
        return Document(path, role, "note", name, None, references=(*_relations(properties), *links))
    document = Document(
        path=path,
        role=role,
        type="note",
        title=one_line(values.text_of(properties, "title") or heading or name),
        moment=dates.stored_moment(values.text_of(properties, "date"))
        or dates.stored_moment(values.text_of(properties, "created"))
        or named_day,
        properties=properties,
        body=parsed.body,
        body_line=parsed.body_line,
        tags=tuple(dict.fromkeys([*values.tags_of(properties), *markup.tags])),
        references=(*_relations(properties), *links),
        problem=problem or parsed.problem,
    )
    kind, is_entity = _type(document, habits)
    if period and kind in ("note", period):
        # A daily note that was written ahead, or caught up on, is still of the day that it is named for.
        return replace(document, type=period, moment=named_day)
    return replace(document, type=kind, is_entity=is_entity)


def _role(path: str, properties: dict[str, Any], habits: Habits) -> Role:
    if habits.excludes(path) and not habits.is_template(path):
        return "excluded"
    if conflict_original(path):
        return "conflict"
    if habits.is_template(path):
        return "template"
    if path.startswith("ledger/archive/"):
        return "archive"
    return "board" if "kanban-plugin" in properties else "note"


def _type(document: Document, habits: Habits) -> tuple[str, bool]:
    """Return the note's type, and whether it is itself the person or project that its type may say."""
    path, properties = document.path, document.properties
    if path.startswith("ledger/"):
        return "reflection" if path.startswith("ledger/reflections/") else "observations", False
    by_folder = TYPE_OF_FOLDER.get(path.rpartition("/")[0].partition("/")[0].lower())
    if by_folder in ("task", "backlog"):
        if not _is_checklist(properties, document.body):
            return by_folder, False  # A task's own `type: bug` does not make it something else.
        by_folder = None
    is_day = bool(_DAY_NAME.fullmatch(note_id(path).rpartition("/")[2]))
    if not is_day and (chosen := kinds.by_setting(path, properties, document.tags, habits)):
        return chosen, True
    if declared := values.text_of(properties, "type") or values.text_of(properties, "memoryType"):
        word = values.word(note_id(values.unlink(declared)).rpartition("/")[2] if "[[" in declared else declared)
        kind = "person" if word == "relationship" else kinds.named(declared) or word
        return kind, kind in ENTITY_TYPES
    if by_folder and is_day:
        return "observations", False  # A day's observations, filed under a category, a person or a project.
    is_free = by_folder in (None, *ENTITY_TYPES) and not (dates.date_in_path(path) or habits.period_of(path))
    if is_free and (marked := kinds.by_habit(path, properties, document.body)):
        return marked, True
    # A note inside a person's or project's own folder takes the folder's type.
    is_direct = path.count("/") == 1 and not kinds.named(path)
    return by_folder or "note", by_folder in ENTITY_TYPES and (
        is_direct or (kinds.is_folder_note(path) and path.count("/") > 1)
    )


def _is_checklist(properties: dict[str, Any], body: str) -> bool:
    """A list of things to do that is kept in `Tasks/`, as against one task with its steps."""
    is_one = any(values.key_in(properties, key) for key in ("status", "due", "priority", "owner", "source"))
    return "kanban-plugin" in properties or (not is_one and checkboxes.any_in(body))


def _relations(properties: dict[str, Any]) -> Iterator[Reference]:
    for key, value in properties.items():
        label = values.label(key)
        is_relation = label in RELATION_KEYS
        if is_relation:
            items = values.list_of(properties, key)
        else:
            items = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
        for item in items:
            links = read_markup(item).links if "[[" in item or "](" in item else []
            yield from (Reference(link.target, 1, label) for link in links if link.target)
            if is_relation and not links:
                yield Reference(item, 1, label, is_bare=True)
