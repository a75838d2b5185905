"""Decides where an observation is filed: under its category, and under the people and projects that it names."""

from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from clawvault.errors import VaultError
from clawvault.files.spelling import as_on_disk
from clawvault.memory import routes
from clawvault.memory.days import Occurrence
from clawvault.memory.names import Names, introduced_person
from clawvault.model import FOLDER_OF_TYPE
from clawvault.store import Store
from clawvault.text.todos import read_todo

if TYPE_CHECKING:
    from clawvault.work.model import BacklogItem, Task

_FOLDERS = {**FOLDER_OF_TYPE, "relationship": "people", "milestone": "milestones", "todo": "commitments"}
# An import must not bring back reminders whose day went by long ago.
_LONG_PAST = timedelta(days=7)


class Router:
    def __init__(self, store: Store, names: Names, warnings: list[str]) -> None:
        self._store = store
        self._names = names
        self._warnings = warnings
        self._routes = routes.Routes(store).list()
        self._spelled = cache(lambda folder: as_on_disk(store.root, f"{folder}/").removesuffix("/"))

    def add_todo(self, occurrence: Occurrence) -> "Task | BacklogItem | None":
        """Return the new task or backlog item, or None when there is one already."""
        from clawvault.work import reminders

        seen = occurrence.observation
        content, named = self._names.linked(seen.content)
        project = next((each.folder for each in named if each.folder.startswith("projects/")), "")
        todo = read_todo(seen.plain, occurrence.day)
        if not todo.title or (todo.day and not todo.repeat and self._store.clock.today() - todo.day > _LONG_PAST):
            return None
        return reminders.add(
            self._store,
            todo,
            project=seen.project or project.removeprefix("projects/"),
            content=reminders.with_source(content, occurrence.day, seen.turn),
        )

    def destinations(self, occurrence: Occurrence) -> tuple[str, list[str]]:
        """Return its content with links, and its folders."""
        seen = occurrence.observation
        content, named = self._names.linked(seen.content)
        folders = [entity.folder for entity in named]
        category = _FOLDERS.get(seen.type, "facts")
        if routed := self._routed(seen.plain):
            folders.insert(0, routed)
        elif not any(folder.startswith(f"{category}/") for folder in folders):
            folders.insert(0, (seen.type == "relationship" and introduced_person(seen.plain)) or category)
        return content, list(dict.fromkeys(map(self._spelled, folders)))

    def _routed(self, text: str) -> str | None:
        for route in list(self._routes):
            try:
                if routes.matches(route.pattern, text):
                    return routes.folder_of(route.target)
            except VaultError as error:
                self._warnings.append(str(error))
                self._routes.remove(route)
        return None
