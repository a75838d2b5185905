"""One reading of the vault: what every view needs to know, worked out once for each change."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property

from clawvault.browse.model import Lineage, ListEntry
from clawvault.files import tombstones
from clawvault.index import projects, statements
from clawvault.index.statements import Placed
from clawvault.memory import session_statements
from clawvault.memory.days import lines_of
from clawvault.model import Note
from clawvault.projects.directory import Directory, ProjectNote
from clawvault.recall.withdrawn import Withdrawn
from clawvault.store import Store
from clawvault.text import comments, dates, values
from clawvault.text.documents import project_of
from clawvault.text.observations import Observation
from clawvault.text.resolve import name_key
from clawvault.text.statement_lines import StatementLine

_CITED_STATEMENT = re.compile(r"#\^([\w-]+)")
_HEADING_OR_BLANK = re.compile(r"\s*(?:#|$)")
_OPENING_CHARS = 240


class VaultReading:
    def __init__(self, store: Store) -> None:
        self.store, self.index, self.clock = store, store.index, store.clock
        self.notes = self.index.notes
        self.directory = Directory(projects.notes(self.notes))
        self.withdrawn = Withdrawn.of(store)
        self.tombstones = tombstones.read(store.files)
        self.retired = self.notes.retired()
        self._in_session: dict[str, list[Placed]] = {}
        self._observed: dict[str, dict[str, Observation]] = {}

    @cached_property
    def titles(self) -> dict[str, str]:
        return {path: title for path, title, *_ in self.notes.outline()}

    def project(self, note: Note) -> str | None:
        return self.directory.slug_of(project_of(note)) or None

    def is_seen_everywhere(self, project: str | None) -> bool:
        """Tell whether an agent in any project is given what belongs to this one, as `projects.scope` decides."""
        known = self.directory.get(project or "")
        return known not in self._confined if known else name_key(project or "") not in self._recorded_without_note

    def local(self, stored: str | None, otherwise: date) -> tuple[date, str]:
        """Return the day of a stored moment on the vault's clock, and its time if it has one."""
        moment = dates.stored_moment(stored)
        if not moment or "T" not in moment:
            return otherwise, ""
        local = self.clock.local(datetime.fromisoformat(moment))
        return local.date(), f"{local:%H:%M}"

    def of_note(self, note: Note) -> ListEntry:
        project = self.project(note)
        lines = (line for line in comments.shown(note.content)[:2000].split("\n") if not _HEADING_OR_BLANK.match(line))
        opening = next(lines, "").strip().removeprefix("- ")
        opening = opening if len(opening) <= _OPENING_CHARS else opening[:_OPENING_CHARS].rpartition(" ")[0] + "…"
        day, time = self.local(values.text_of(note.frontmatter, "created"), note.date)
        return ListEntry(
            kind=note.type,
            text=note.title,
            day=note.date,
            time=time if day == note.date else "",
            path=note.path,
            project=project,
            mentions=() if project else self._mentioned_by(note.path),
            details=(opening,) if opening and opening != note.title else (),
            state=self._state(note.path),
        )

    def of_statement(self, placed: Placed, time: str = "") -> ListEntry:
        path, line = placed
        day = self.clock.today()
        with suppress(ValueError):
            day = date.fromisoformat(line.day)
        project = self.directory.slug_of(line.project) or None
        return ListEntry(line.type, line.text, day, time, path, line.line, line.id, project, state=self.state_of(line))

    def state_of(self, line: StatementLine) -> str:
        return "current" if line.id in self.withdrawn.holding_again else line.state

    def statement(self, id: str) -> Placed | None:
        found = statements.find(self.index.database, id)
        return next((each for each in found if not self.withdrawn.hides(each.statement)), None)

    def session_statements(self, note: Note) -> list[Placed]:
        """Return those of a session's note that are not forgotten, each with its successor if it has one."""
        if note.path not in self._in_session:
            standing = map(self._as_it_stands, session_statements.of_note(self.store, note))
            self._in_session[note.path] = list(filter(None, standing))
        return self._in_session[note.path]

    def observation(self, placed: Placed) -> Observation | None:
        """Return a statement as the ledger has it, with its time and speaker."""
        if placed.path not in self._observed:
            note = self.notes.get(placed.path)
            written = (each.as_said() for each in lines_of(note.content if note else ""))
            self._observed[placed.path] = {each.plain: each for each in written}
        return self._observed[placed.path].get(placed.statement.text)

    def lineage_of(self, placed: Placed) -> Lineage:
        line = placed.statement
        if line.id in self.withdrawn.holding_again:
            return replace(self.lineage(line.id), state="reinstated", successor=None)
        successor = self._entry(line.successor or f"{line.link}.md") if line.link else None
        return replace(self.lineage(line.id), state=line.state, successor=successor)

    def lineage(self, name: str) -> Lineage:
        """`name` is a note's path or a statement's id."""
        replaces = filter(None, map(self._entry, self._predecessors.get(name, ())))
        successor = self._entry(self._successors[name]) if name in self._successors else None
        return Lineage(self._state(name), tuple(replaces), successor)

    def _as_it_stands(self, placed: Placed) -> Placed | None:
        """A line also gives way when the same was superseded in another place, as it does in recall."""
        line, today = placed.statement, self.clock.today()
        if self.withdrawn.hides(line):
            return None
        left, successors = self.withdrawn.cut(line.text, line.turn, "assistant", line.project, line.day, today)
        for path, id in successors[:1]:
            later = line._replace(state="superseded", link=path.removesuffix(".md"), successor=id)
            return Placed(placed.path, later)
        return placed if left == line.text else None

    def _state(self, path: str) -> str:
        return "current" if path not in self.retired else "superseded" if self.retired[path] else "expired"

    def _mentioned_by(self, path: str) -> tuple[str, ...]:
        """A correction is about the projects that its earlier versions linked to."""
        versions = [path]
        for each in versions:
            versions += (old for old in self._predecessors.get(each, ()) if old not in versions)
        return tuple({slug: None for each in versions for slug in self._mentions.get(each, ())})

    def _entry(self, name: str) -> ListEntry | None:
        if note := self.notes.get(name):
            return self.of_note(note)
        placed = self.statement(name)
        return self.of_statement(placed) if placed else None

    @cached_property
    def _confined(self) -> frozenset[ProjectNote]:
        return frozenset(self.directory.confined)

    @cached_property
    def _recorded_without_note(self) -> frozenset[str]:
        return frozenset(projects.without_note(self.index.database, self.directory.keys)) - {""}

    @cached_property
    def _successors(self) -> dict[str, str]:
        superseded = statements.in_state(self.index.database, "superseded")
        found = {line.id: line.successor or f"{line.link}.md" for _, line in superseded}
        for old in self.notes.many(path for path, new in self.retired.items() if new):
            cited = _CITED_STATEMENT.search(values.text_of(old.frontmatter, "superseded_by") or "")
            found[old.path] = cited[1] if cited else self.retired[old.path] or ""
        return found

    @cached_property
    def _predecessors(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for old, new in self._successors.items():
            found[new].append(old)
        return found

    @cached_property
    def _mentions(self) -> dict[str, dict[str, None]]:
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for project in self.directory.all:
            for link in self.index.links.into(project.note.path):
                found[link.source][project.slug] = None
        return found
