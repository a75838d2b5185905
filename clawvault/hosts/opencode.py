"""OpenCode. It has no command hooks, so the plugin in `hooks/opencode/` sends its events in Claude Code's form."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path

from clawvault import __version__, bundled
from clawvault.errors import Conflict
from clawvault.files.atomic import explained, write_outside
from clawvault.hosts import coding_agent, program, setup_files, tool_events
from clawvault.hosts.host import Host
from clawvault.hosts.installation import Installation
from clawvault.model import Progress
from clawvault.session.records import SessionRecord
from clawvault.transcripts import opencode, sessions
from clawvault.transcripts.sessions import HostSession

_NAME = "opencode"
_PLUGIN = "plugins/clawvault.js"
_SETTINGS = re.compile(r"^const SETTINGS = (\{.*\}); // Written by ClawVault", re.MULTILINE)


def _home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser() / "opencode"


class _Plugin:
    def install(self, vault: Path, project: Path | None, consented: bool, ask: Callable[[str], bool]) -> str:
        file = self._file(project)
        present = self._text(file)
        if present and not _SETTINGS.search(present):
            raise Conflict(f"{file} is another plugin.", "Rename it.")
        settings = json.dumps({"command": program.command(), "vault": str(vault), "version": __version__})
        shipped = (bundled.folder("hooks") / "opencode/clawvault.js").read_text(encoding="utf-8")
        text = _SETTINGS.sub(lambda line: line[0].replace(line[1], settings), shipped)
        setup_files.keep_out_of_git(project, file, file.parent.parent)
        if text != present:
            write_outside(file, text)
        changed = setup_files.add_skill(file.parent.parent) or text != present
        return f"OpenCode {'now' if changed else 'already'} remembers in {vault}. The plugin is {file}."

    def uninstall(self, project: Path | None, consented: bool) -> bool:
        file = self._file(project)
        if is_ours := bool(_SETTINGS.search(self._text(file))):
            setup_files.delete(file)
            setup_files.let_into_git(project, file, file.parent.parent)
        return setup_files.remove_skill(file.parent.parent) or is_ours

    def examine(self, project: Path | None, progress: Progress) -> Installation:
        places = [project] if project else [Path.cwd(), None]
        return Installation.of_all([self._examine(self._file(place)) for place in places])

    def _examine(self, file: Path) -> Installation:
        found, again = Installation(_NAME), "Run `vault hooks install opencode`."
        if line := _SETTINGS.search(self._text(file)):
            found.installed = True
            found.note(f"The plugin is {file}.")
            try:
                settings = json.loads(line[1])
                found.vault, command, version = str(settings["vault"]), str(settings["command"][0]), settings["version"]
            except (ValueError, LookupError, TypeError):
                found.fail("The plugin's SETTINGS line cannot be read.", again)
                return found
            found.check_target(command)
            if version != __version__:
                found.warn(f"The plugin is version {version}.", again)
        return found

    def _file(self, project: Path | None) -> Path:
        return (setup_files.project_folder(project) / ".opencode" if project else _home()) / _PLUGIN

    def _text(self, file: Path) -> str:
        with explained(f"read {file}"):
            return file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""


def _transcript(session: SessionRecord) -> HostSession | None:
    databases = filter(Path.is_file, sessions.default_inputs(_NAME))
    return next((each for path in databases for each in sessions.in_database(path) if each.id == session.key), None)


HOST = Host(
    name=_NAME,
    events={
        "SessionStart": coding_agent.start,
        "UserPromptSubmit": coding_agent.prompt_handler(opencode.typed),
        "PostToolUseFailure": lambda call: tool_events.after_failure(call, call.text("error")),
        "SubagentStart": tool_events.subagent_start,
        "Stop": coding_agent.turn_ended,
        "PreCompact": coding_agent.before_compaction,
        "SessionEnd": coding_agent.end,
    },
    reply=lambda _, text: {"text": text},
    installer=_Plugin(),
    transcript=_transcript,
    program="opencode",
    home=_home,
)
