"""Add our hooks and skill to a host's JSON settings, and take them out. Everything else there is kept."""

import re
import shlex
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clawvault import wire
from clawvault.config import Config
from clawvault.errors import InvalidInput
from clawvault.files.atomic import explained, write_outside
from clawvault.hosts import OF_PROJECT, program, settings_text, setup_files
from clawvault.hosts.installation import Installation
from clawvault.model import Progress
from clawvault.settings.hosts import BEFORE_EDITS

_OURS = re.compile(r"vault\S* '?hooks'? '?run'? '?[a-z-]+'? ", re.IGNORECASE)
_SPARE_SECONDS = 5


@dataclass(frozen=True)
class HookFile:
    """The installer for a host whose hooks are commands in a settings file."""

    host: str
    title: str
    events: Collection[str]
    user_file: Callable[[], Path]
    project_file: str
    entry: Callable[[list[str], str, int], dict[str, Any]]
    """Makes a hook's settings from its command's words, its event and its time limit in seconds."""
    matchers: Mapping[str, str] = field(default_factory=dict)
    edit_event: str | None = None
    """The event before an edit, which is installed only if `hooks.beforeEdits` is on."""
    is_flat: bool = False
    """Whether an event lists its hooks itself, and not in groups."""
    approval: str = ""
    """What the user still has to do in the host."""

    def install(self, vault: Path, project: Path | None, consented: bool, ask: Callable[[str], bool]) -> str:
        file = self._file(project)
        original, settings = _read(file, self.events)
        events = [each for each in self.events if each != self.edit_event or Config.load(vault).get(BEFORE_EDITS)]
        if self.is_flat:
            settings.setdefault("version", 1)
        hooks = settings.setdefault("hooks", {})
        mark = [OF_PROJECT] if project and file != self.user_file() else []
        for event in dict.fromkeys([*hooks, *events]):
            words = [*program.command(), "hooks", "run", self.host, event, *mark, "--vault", str(vault)]
            ours = self.entry(words, event, int(wire.hook_seconds(event)) + _SPARE_SECONDS)
            if event not in events or list(map(_command, _our_hooks(hooks, event))) != [_command(ours)]:
                _take_out(hooks, event)
                if event in events:
                    matcher = {"matcher": self.matchers[event]} if event in self.matchers else {}
                    hooks.setdefault(event, []).append(ours | matcher if self.is_flat else matcher | {"hooks": [ours]})
        setup_files.keep_out_of_git(project, file, file.parent)
        changed = _write(file, original, settings) | setup_files.add_skill(file.parent)
        done = f"{self.title} {'now' if changed else 'already'} remembers in {vault}. The hooks are in {file}."
        return f"{done}\n{self.approval}".strip()

    def uninstall(self, project: Path | None, consented: bool) -> bool:
        file = self._file(project)
        original, settings = _read(file, self.events)
        hooks = settings.get("hooks", {})
        events = [event for event in hooks if _our_hooks(hooks, event)]
        for event in events:
            _take_out(hooks, event)
        if events and not hooks and not self.is_flat:
            del settings["hooks"]
        changed = _write(file, original, settings) | setup_files.remove_skill(file.parent)
        if project and events and settings in ({}, {"version": 1, "hooks": {}}):
            setup_files.delete(file)
            setup_files.let_into_git(project, file, file.parent)
        return changed

    def vault_of_user(self) -> str | None:
        """Return the vault of the hooks that serve every project, if they are installed and can run."""
        found = self._examine(self.user_file())
        return None if any(each.level == "error" for each in found.findings) else found.vault

    def examine(self, project: Path | None, progress: Progress) -> Installation:
        files = dict.fromkeys(map(self._file, [project] if project else [Path.cwd(), None]))
        return Installation.of_all(list(map(self._examine, files)))

    def _examine(self, file: Path) -> Installation:
        found = Installation(self.host)
        try:
            settings = _read(file, self.events)[1]
        except InvalidInput as error:
            found.fail(error.message, error.hint or "")
            return found
        ours = {event: hooks for event in self.events if (hooks := _our_hooks(settings.get("hooks", {}), event))}
        if not ours:
            return found
        found.installed = True
        found.note(f"The hooks are in {file}.")
        with suppress(ValueError):  # Edited by hand, it may be any shell code.
            words = shlex.split(_command(next(iter(ours.values()))[0]).removeprefix("& "))
            found.vault = words[words.index("--vault") + 1] if "--vault" in words[:-1] else None
            found.check_target(next((word for word in words if "=" not in word), words[0]))
        if missing := [event for event in self.events if event not in (*ours, self.edit_event)]:
            found.warn(f"There is no hook for {', '.join(missing)}.", f"Run `vault hooks install {self.host}` again.")
        if settings.get("disableAllHooks") is True:
            found.fail(f"{self.title} runs no hooks, because disableAllHooks is on.", f"Remove that from {file}.")
        return found

    def _file(self, project: Path | None) -> Path:
        return setup_files.project_folder(project) / self.project_file if project else self.user_file()


def _our_hooks(hooks: dict[str, Any], event: str) -> list[dict[str, Any]]:
    groups = hooks[event] if isinstance(hooks.get(event), list) else []
    return [hook for group in groups for hook in (group, *_hooks_of(group)) if _is_our_hook(hook)]


def _take_out(hooks: dict[str, Any], event: str) -> None:
    """Remove ours, and then any group or event that held nothing else."""
    if not _our_hooks(hooks, event):
        return
    hooks[event] = [hook for hook in hooks[event] if not _is_our_hook(hook)]
    for group in [group for group in hooks[event] if any(map(_is_our_hook, _hooks_of(group)))]:
        group["hooks"] = [hook for hook in group["hooks"] if not _is_our_hook(hook)]
        if not group["hooks"]:
            hooks[event] = [other for other in hooks[event] if other is not group]
    if not hooks[event]:
        del hooks[event]


def _hooks_of(group: object) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def _is_our_hook(hook: object) -> bool:
    return isinstance(hook, dict) and bool(_OURS.search(_command(hook)))


def _command(hook: dict[str, Any]) -> str:
    command, arguments = str(hook.get("command", "")), hook.get("args")
    return shlex.join([command, *map(str, arguments)]) if isinstance(arguments, list) else command


def _read(file: Path, events: Collection[str]) -> tuple[str, dict[str, Any]]:
    with explained(f"read {file}"):
        content = file.read_bytes() if file.exists() else b""
    try:
        original = content.decode()
    except UnicodeDecodeError:
        raise InvalidInput(f"{file} is not UTF-8 text.", "Save it as UTF-8.") from None
    settings = settings_text.parse(original, file)
    hooks = settings.get("hooks", {})
    if not (isinstance(hooks, dict) and all(isinstance(hooks.get(event, []), list) for event in events)):
        raise InvalidInput(
            f'"hooks" in {file} is not an object with a list for each event.', "Correct it in an editor."
        )
    return original, settings


def _write(file: Path, original: str, settings: dict[str, Any]) -> bool:
    if is_changed := settings != settings_text.parse(original, file):
        write_outside(file, settings_text.changed(original, settings, file))
    return is_changed
