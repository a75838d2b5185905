"""What every service works on: one vault's settings, clock, files and index."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from clawvault.clock import Clock, system_time
from clawvault.config import Config, joined, user_config_file
from clawvault.errors import Conflict, InvalidInput, NotFound
from clawvault.files import obsidian_settings, paths
from clawvault.files.write import Files
from clawvault.model import MARKER_FILE, Note, Place, Progress
from clawvault.settings.core import TIMEZONE
from clawvault.settings.obsidian import CONFIG_FOLDER, PEOPLE, PROJECTS
from clawvault.text.habits import Habits

if TYPE_CHECKING:
    from clawvault.index.live import Index

DEFAULT_AGENT = "default"
EXCLUDED_HINT = "To use it, change Settings > Files and links > Excluded files in Obsidian."


class Store:
    def __init__(self, root: Path, *, agent: str | None = None, now: Callable[[], datetime] | None = None) -> None:
        self.root = root
        self.files = Files(root)
        self._agent = agent
        self._now = now or system_time
        self._config: tuple[object, Config] | None = None
        self._obsidian: tuple[object, obsidian_settings.ObsidianSettings] | None = None
        self._snapshots = 0
        self.place = Place()
        self.progress: Progress | None = None
        """Told how a long refresh of the index is going. Set it before the first read."""
        self.warn: Callable[[str], None] = warnings.warn
        """Told when a write leaves something out."""
        self.keeps_secrets = False

    @contextmanager
    def keeping_secrets(self) -> Iterator[None]:
        before, self.keeps_secrets = self.keeps_secrets, True
        try:
            yield
        finally:
            self.keeps_secrets = before

    @property
    def agent(self) -> str:
        """Who is calling, among the agents that share the vault."""
        named = self._agent or os.environ.get("CLAWVAULT_AGENT") or DEFAULT_AGENT
        if named == DEFAULT_AGENT:
            return named
        from clawvault.text.redact import redact_id  # Slow to load.

        return redact_id(named)

    def as_caller(self, agent: str, place: Place) -> "Store":
        """Return the vault as another caller sees it. The files and the index are the same objects."""
        if (agent, place) == (self.agent, self.place):
            return self
        other = Store(self.root, agent=agent, now=self._now)
        other.files, other.index, other.place = self.files, self.index, place
        other.warn = self.warn
        return other

    @contextmanager
    def placed(self, project: str | None, *, all_projects: bool = False, is_global: bool = False) -> Iterator[None]:
        """Inside, the caller's place is changed by what one call asks for."""
        if project and (all_projects or is_global):
            raise InvalidInput("One project was named, and all or none were too.", "Give only one of the two.")
        before = self.place
        self.place = replace(
            before,
            project=project or (None if is_global else before.project),
            all_projects=all_projects or before.all_projects,
            is_global=is_global or before.is_global,
        )
        try:
            yield
        finally:
            self.place = before

    @property
    def config(self) -> Config:
        """The settings as they are on disk now."""
        version = (_version_of(joined(self.root, MARKER_FILE)), _version_of(user_config_file()))
        if self._config is None or self._config[0] != version:
            self._config = (version, Config.load(self.root))
        return self._config[1]

    @property
    def obsidian(self) -> obsidian_settings.ObsidianSettings:
        """Obsidian's settings as they are on disk now."""
        return self._obsidian_by(self.config)

    def _obsidian_by(self, config: Config) -> obsidian_settings.ObsidianSettings:
        folder = joined(self.root, config.get(CONFIG_FOLDER))
        version = obsidian_settings.version(folder)
        if self._obsidian is None or self._obsidian[0] != version:
            self._obsidian = (version, obsidian_settings.read(folder))
        return self._obsidian[1]

    @property
    def habits(self) -> Habits:
        config = self.config
        rules = ((kind, rule) for kind, key in (("person", PEOPLE), ("project", PROJECTS)) for rule in config.get(key))
        return replace(self._obsidian_by(config).habits, kinds=tuple(rules))

    @property
    def clock(self) -> Clock:
        if zone := self.config.get(TIMEZONE):
            from zoneinfo import ZoneInfo

            return Clock(ZoneInfo(zone), self._now)
        return Clock(None, self._now)

    @cached_property
    def index(self) -> "Index":
        """The index as it stands. A read wants `fresh`."""
        from clawvault.index.live import Index

        return Index(self.files, lambda: self.clock, lambda: self.habits, self.progress)

    def fresh(self) -> "Index":
        """The index, holding every edit finished before this call."""
        if self._snapshots:
            self.index.take_in_own_writes()
        else:
            self.index.refresh()
        return self.index

    def fresh_under(self, folder: str) -> "Index":
        """The index, holding every edit under one folder. It scans no more than that."""
        if self._snapshots:
            return self.fresh()
        self.index.refresh_folder(folder)
        return self.index

    @contextmanager
    def snapshot(self) -> Iterator["Index"]:
        """Scan once for a call that reads several times: inside, `fresh` takes in only our own writes."""
        index = self.fresh()
        self._snapshots += 1
        try:
            yield index
        finally:
            self._snapshots -= 1

    def find(self, name: str) -> Note:
        """The note that a user means by an id, a path, a link, a file name or a title."""
        from clawvault.text.values import unlink

        typed = unlink(name)
        if os.path.isabs(typed) or ".." in typed.split("/"):
            typed = paths.relative(self.root, typed)
        typed = typed.removeprefix("./")
        index = self.fresh()
        notes = index.notes
        exact = notes.get(typed + ".md") or notes.get(typed)
        linked = index.links.resolve(typed) if "/" in typed and not exact else None
        candidates = [exact] if exact else notes.many([linked]) if linked else notes.named(typed)
        if len(candidates) > 1:
            listed = ", ".join(note.id for note in candidates[:10])
            raise Conflict(f"{name!r} fits several notes: {listed}.", "Give one of those ids.")
        if not candidates:
            raise NotFound(f"There is no note {name!r}.", "Look for its id with `vault search` or `vault list`.")
        if self.habits.excludes(candidates[0].path):
            raise NotFound(f"{candidates[0].path} is one of Obsidian's excluded files.", EXCLUDED_HINT)
        return candidates[0]

    def close(self) -> None:
        if "index" in vars(self):
            self.index.close()


def _version_of(file: Path) -> tuple[object, ...]:
    try:
        status = file.stat()
    except OSError:
        return ()
    return file, status.st_ino, status.st_mtime_ns, status.st_size
