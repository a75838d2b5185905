"""To-dos that were said in passing: one with a date is a task, and one without goes to the backlog."""

import re
import shlex
from datetime import date, datetime

from clawvault.index.tasks import Filter
from clawvault.projects.directory import Directory
from clawvault.projects.scope import visible
from clawvault.store import Store
from clawvault.text import todos
from clawvault.text.documents import project_of
from clawvault.text.todos import Todo
from clawvault.work import records
from clawvault.work.backlog import Backlog
from clawvault.work.checkboxes import checkbox_index
from clawvault.work.model import BacklogItem, Task, slug_of
from clawvault.work.tasks import Tasks

SOURCE = "observer"
TAG = "reminder"

_COMPARED = 200


def add(store: Store, todo: Todo, *, project: str, content: str) -> Task | BacklogItem | None:
    """Write the to-do, unless the project has it already. The same title on another day is another reminder."""
    project = project and Directory.of(store).slug_of(project)
    tasks = Tasks(store)
    namesakes = [
        note
        for note in store.fresh().notes.named(todo.title)
        if note.type in ("backlog", "task") and (not project or project_of(note) in ("", project))
    ]
    if not (todo.day or todo.repeat):
        return None if namesakes else Backlog(store).add(todo.title, source=SOURCE, project=project, content=content)
    known = (tasks.get(note.path) for note in namesakes if note.type == "task")
    if any(each.due == todo.day or (todo.repeat and each.repeat == todo.repeat) for each in known):
        return None
    day = todo.day or tasks.first_day(todo.repeat or "")
    due = datetime.combine(day, todo.hour) if todo.hour else day
    return tasks.add(
        todo.title, due=due, repeat=todo.repeat, project=project, tags=[TAG], source=SOURCE, content=content
    )


def with_source(content: str, day: date, turn: str) -> str:
    return f"{content} (said on {day}, turn `{turn}`)"


def source_turn(content: str) -> str:
    """Return the id of the turn that `with_source` named, or ""."""
    cited = re.search(r"turn `(\w+)`", content)
    return cited[1] if cited else ""


def offers_to_close(store: Store, text: str) -> list[str]:
    """Return a line for each reminder or checkbox that the person's text seems to report as done. Nothing is closed."""
    if not (reports := todos.reports_done(text)):
        return []
    with store.snapshot():
        index, hidden = records.work_index(store), visible(store).hidden
        tasks = index.select(Filter(stage="unfinished", tag=TAG, hidden=hidden), order="newest", limit=_COMPARED)
        ideas = index.select(Filter(kind="backlog", hidden=hidden), order="newest", limit=_COMPARED)
        tasks += checkbox_index(store).current(Filter(stage="unfinished", hidden=hidden), _COMPARED)
    lines = []
    for row in (*tasks, *(each for each in ideas if each.properties.get("source") == SOURCE)):
        if any(todos.is_about(report, row.title) for report in reports):
            slug = shlex.quote(f"{row.path}:{row.line}" if row.line else slug_of(row.path))
            command = ("" if row in tasks else f"vault backlog promote {slug} && ") + f"vault task done {slug}"
            lines.append(f'The reminder "{row.title}" may be done. To close it: `{command}`')
    return lines[:2]
