"""`Vault.browse`."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime

from clawvault.browse import pages
from clawvault.browse.entries import Entries
from clawvault.browse.model import ListEntry, NotePage, Outline, ProjectSummary, Topic, Trace
from clawvault.browse.reading import VaultReading
from clawvault.browse.traces import Traces
from clawvault.errors import LimitExceeded, NotFound
from clawvault.index import passages
from clawvault.model import STATE_FOLDER
from clawvault.projects.locations import locate
from clawvault.recall import told
from clawvault.recall.told import Told
from clawvault.store import Store
from clawvault.text import dates, session_lines, values
from clawvault.work.model import Task
from clawvault.work.tasks import Tasks

_ATTACHMENT_BYTES = 50 << 20
_PASSAGES_AT_ONCE = 2000


class Browse:
    """The vault as its owner reads it, across all projects and without what was forgotten. The dashboard shows it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: tuple[object, VaultReading, Traces] | None = None

    def entries(self, topic: Topic, *, project: str | None = None, limit: int | None = None) -> list[ListEntry]:
        """The `timeline`, or the `sessions`, `rules`, `decisions` or `open` ends that stand. Newest first.

        A project's rules and decisions are followed by those that every project has, as in its briefing.
        """
        with self._reading() as reading:
            return Entries(reading, project and reading.directory.named(project).slug, limit).on(topic)

    def projects(self) -> list[ProjectSummary]:
        """The one with the latest session first."""
        with self._reading() as reading:
            sessions: defaultdict[str | None, list[date]] = defaultdict(list)
            for note in reading.notes.select(type=session_lines.TYPE):
                sessions[reading.project(note)].append(note.date)
            tasks = Counter(reading.directory.slug_of(task.project or "") for task in Tasks(self._store).list())
        found = [
            ProjectSummary(
                slug=each.slug,
                title=each.note.title,
                path=each.note.path,
                description=values.text_of(each.note.frontmatter, "description"),
                status=values.text_of(each.note.frontmatter, "status"),
                sessions=len(sessions[each.slug]),
                last_session=max(sessions[each.slug], default=None),
                open_tasks=tasks[each.slug],
            )
            for each in sorted(reading.directory.all, key=lambda each: each.note.title.casefold())
        ]
        return sorted(found, key=lambda each: (each.last_session or date.min, each.open_tasks), reverse=True)

    def has_project(self, name: str) -> bool:
        """Whether a project of this name has a note. Records may name one that has none."""
        with self._reading() as reading:
            return reading.directory.get(name) is not None

    def tasks(self) -> list[Task]:
        """The unfinished, most urgent first; then the finished, latest first. Each `project` is a slug."""
        with self._reading() as reading:
            slug_of = reading.directory.slug_of
            tasks = Tasks(self._store).list(include_done=True)
            changed = {path: modified for path, *_, modified in reading.notes.outline()}

        def finished_at(task: Task) -> tuple[str, float]:
            # A task that was ticked off in an editor does not say when.
            edited = datetime.fromtimestamp(max(changed.get(task.path, 0), 0), reading.clock.now().tzinfo)
            day, time = reading.local(stated := values.text_of(task.frontmatter, "completed"), edited.date())
            when = f"{day} {time}" if time else dates.stored_moment(stated) or f"{edited:%Y-%m-%d %H:%M}"
            return when, changed.get(task.path, 0)

        finished = sorted((task for task in tasks if task.finished), key=finished_at, reverse=True)
        ordered = [*(task for task in tasks if not task.finished), *finished]
        return [replace(task, project=slug_of(task.project)) if task.project else task for task in ordered]

    def told(self) -> list[tuple[Told, str | None]]:
        """The log of this machine's hooks, newest first, each entry with the project of its folder."""
        with self._reading() as reading:
            # A tombstone from another machine did not empty this log, which quotes in forms that it cannot find.
            since = max((each.id for each in reading.tombstones), default="")
            found = [each for each in reversed(told.entries(self._store)) if each.time > since]
            folders = {each.folder for each in found}
            here = {folder: reading.directory.at(locate(folder, self._store.root)) for folder in folders}
        return [(each, next((project.slug for project in here[each.folder]), None)) for each in found]

    def trace(self, id: str) -> Trace:
        """A statement by its id, or a turn by its id or `path:line`."""
        with self._reading():
            assert self._kept
            return self._kept[2].of(id)

    def page(self, path: str) -> NotePage:
        """A note, or the text of an attachment."""
        with self._reading() as reading:
            if attached := reading.notes.attachment(path):
                return pages.attachment_page(reading, attached)
            note = reading.notes.get(path) if path in reading.titles else self._store.find(path)
            if note is None or not note.path.lower().endswith(".md"):
                raise NotFound(f"There is no note {path!r}.")
            return pages.page(reading, note)

    def backlinks(self, path: str) -> dict[str, str]:
        """The title of each note that links to `path`, by its own path."""
        with self._reading() as reading:
            return {link.source: reading.titles[link.source] for link in reading.index.links.into(path)}

    def resolve(self, target: str, source: str = "") -> str | None:
        """The path of the note or attachment that `[[target]]` opens from the note at `source`."""
        return self._store.fresh().links.resolve(target, source)

    def attachment(self, path: str) -> bytes:
        """A file that a note could link to: none that is hidden, ignored or outside the vault."""
        if self.resolve(f"/{path}") != path:
            raise NotFound(f"There is no file {path!r}.")
        with suppress(OSError):
            if self._store.files.place(path).stat().st_size > _ATTACHMENT_BYTES:
                raise LimitExceeded(f"{path} is over {_ATTACHMENT_BYTES >> 20} MB.", "Open it in another program.")
        return self._store.files.read_bytes(path) or b""

    def outlines(self) -> list[Outline]:
        with self._reading() as reading:
            return [pages.outline(reading, note) for note in reading.notes.select()]

    def links(self) -> list[tuple[str, str]]:
        """The source and the target of each link that opens something."""
        return [(link.source, link.target) for link in self._store.fresh().links.all() if link.target]

    def passages(self) -> list[tuple[str, int, str]]:
        """The path, line and text of each passage of a note that recall could give today."""
        found = []
        with self._reading() as reading:
            database, today = reading.index.database, reading.clock.today()
            keys = passages.of_notes(database)
            for start in range(0, len(keys), _PASSAGES_AT_ONCE):
                for row in passages.read(database, keys[start : start + _PASSAGES_AT_ONCE], ""):
                    if row.path not in reading.retired and (text := reading.withdrawn.passage(row, today)[0]):
                        found.append((row.path, row.line, text))
        return found

    def unwatched_state(self) -> str:
        """Differs after a change that no note shows: a checkpoint, new vectors, a hook's reply, or a new day."""
        files = [self._store.root / STATE_FOLDER / "checkpoints"]
        with suppress(OSError):
            folder = self._store.index.folder()
            names = (name for name in sorted(os.listdir(folder)) if name.startswith(("index-", "told")))
            files += [folder / name for name in names if not name.endswith("-shm")]
        times = []
        for file in files:
            with suppress(OSError):
                times.append(file.stat().st_mtime_ns)
        return f"{self._store.clock.today()} {hash(tuple(times)):x}"

    @contextmanager
    def _reading(self) -> Iterator[VaultReading]:
        with self._store.snapshot() as index:
            clock = self._store.clock
            # A note may expire at any minute.
            version = (index.generation, clock.zone, f"{clock.now():%F %H:%M}")
            if self._kept is None or self._kept[0] != version:
                reading = VaultReading(self._store)
                self._kept = (version, reading, Traces(reading))
            yield self._kept[1]
