"""Take what a tombstone covers out of the text of one file."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from clawvault.files.tombstones import MARK, Tombstone
from clawvault.memory.days import without_entries
from clawvault.model import STATE_FOLDER
from clawvault.text import dates, frontmatter, restatement, session_lines, splice, statement_lines, values
from clawvault.text.documents import Document, read_document
from clawvault.text.observations import STATEMENT_ID, TURN_ID_LENGTH, turn_id
from clawvault.text.slugs import conflict_original

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?')
_TURN_ID = re.compile(r'\{"id": "(\w+)"')
_CITED_TURN = re.compile(r" \^(\w+)-")
_TURN_FIELDS = ("command", "error", "read", "changed")
_LABEL = re.compile(r"\s*(?:[-*+] )?(?:\*\*[^*]*\*\* )?")


@dataclass(frozen=True, slots=True)
class Removal:
    path: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line} {self.text}"


class Cleaner:
    """It adds the ids of the turns and statements that it finds to the tombstone, so clean the raw ledger first."""

    def __init__(self, tombstone: Tombstone, *, is_new: bool) -> None:
        """A tombstone that `is_new` covers all that the vault holds. Later it spares what was said anew."""
        self._tombstone, self._entries, self.is_new = tombstone, tombstone.entries, is_new
        self._says_branch = cache(self.says)
        self.removals: dict[Removal, None] = {}
        self.sessions: set[tuple[str, str]] = set()
        """The key and a day of each session whose note has to be written anew."""

    def clean(self, path: str, text: str) -> str:
        """Only our own files change: what a user wrote is theirs."""
        original = conflict_original(path) or path
        if original.startswith("ledger/raw/"):
            return self._turns(path, text)
        if original.startswith("ledger/state/"):
            return self._journal(original, text)
        if original.startswith(f"{STATE_FOLDER}/"):
            return self._state(path, text)
        turns = self._named_turns()
        if original.startswith(f"{session_lines.FOLDER}/") and turns.isdisjoint(_CITED_TURN.findall(text)):
            return text  # There are thousands, and reading their headers would take most of the time.
        document = read_document(original, text)
        if document.type == "handoff":
            return self._handoff(document, text)
        if document.type == session_lines.TYPE:
            return self._session_note(document, text)
        if original.startswith("ledger/") or statement_lines.is_view(document):
            return self._statements(path, document, text)
        return text

    def covers(self, path: str, text: str) -> bool:
        """Tell whether a file is a forgotten note, or one of ours that holds something forgotten."""
        parsed, sessions = frontmatter.parse(text), len(self.sessions)
        # Forgetting renames a session's note, and its old name may say what was forgotten.
        is_ours = session_lines.is_all_generated(parsed.body) and path.startswith(f"{session_lines.FOLDER}/")
        is_note = self._tombstone.takes_note(parsed.properties, parsed.body)
        return is_ours or is_note or self.clean(path, text) != text or len(self.sessions) > sessions

    def scrub(self, path: str, text: str) -> str:
        """Clean a piece of any file in the trash."""
        if path.startswith("ledger/raw/") or path.endswith((".json", ".jsonl")):
            return self._strings(self.clean(path, text) if path.startswith("ledger/raw/") else text, None, _LONG_AGO)
        ids = self._entries["statement"] | self._entries["turn"]

        def is_covered(line: str) -> bool:
            return not ids.isdisjoint(re.findall(STATEMENT_ID, line) + re.findall(r"[0-9a-f]{12}", line))

        return "\n".join(line for line in text.split("\n") if not (is_covered(line) or self.says(line)))

    def says(self, text: str, project: str | None = None) -> bool:
        """Tell whether a line of markdown or a title has a sentence that is forgotten."""
        found = statement_lines.read_line(0, text, "view", "")
        plain = found.text if found else _without_label(text)
        return bool(self._tombstone.spans(plain, "", "user", project, _LONG_AGO))

    def _named_turns(self) -> set[str]:
        """Return the turns that the tombstone names so far, whole or in part."""
        return self._entries["turn"] | self._entries["said"] | self._entries["echo"]

    def _turns(self, path: str, text: str) -> str:
        entries, lines = self._entries, text.split("\n")
        named = self._named_turns()
        # Another tool's records have no id, and may have their letters escaped.
        is_plain = text.count('{"id": "') >= sum(map(bool, lines)) and named.isdisjoint(_TURN_ID.findall(text))
        # On the day itself there may be the request to forget, which has few of the words.
        is_recent = (dates.date_in_path(path) or "") >= str(self._tombstone.time.date() - timedelta(days=1))
        is_by_wording = is_plain and not (entries["session"] or entries["project"] or is_recent)
        first = restatement.first_suspect(lines, self._tombstone.wordings) if is_by_wording else 0
        return "\n".join(
            [*lines[:first], *(self._turn(path, at, line) for at, line in enumerate(lines[first:], first + 1))]
        )

    def _turn(self, path: str, number: int, line: str) -> str:
        """A turn leaves an empty line, so that the other turns' `path:line` still hold."""
        try:
            record = json.loads(line.removeprefix("\ufeff"))
            message = record.get("message", "")
            speaker, colon, text = message.partition(": ") if ": " in message[:200] else ("", "", message)
        except (ValueError, RecursionError, AttributeError, TypeError):
            return "" if self.says(line.replace("\\n", " ")) else line  # Torn by a crash.
        id, role = str(record.get("id") or turn_id(message)), str(record.get("role") or speaker)
        session, project = (values.text_of(record, key) for key in ("sessionKey", "project"))
        time = self._time(record.get("timestamp"))
        text = text or "\n".join(each for key in _TURN_FIELDS for each in values.list_of({"": [record.get(key)]}, ""))
        is_whole = self._tombstone.takes_whole(id, session, project, time)
        spans = [(0, len(text))] if is_whole else self._tombstone.spans(text, id, role, project, time, session)
        if is_whole and role == "user":
            self._tombstone.answered.add(session)
        if self._says_branch(str(record.get("branch") or "")) and time < self._tombstone.time:
            del record["branch"]
            self.sessions.add((session or "", dates.date_in_path(path) or ""))
            line = json.dumps(record, ensure_ascii=False)
        if not spans:
            return line
        self._entries["turn" if is_whole else "echo"].add(id)
        if not is_whole and role != "user" and session in self._tombstone.answered:
            # A replay passes over the turn that it answered, which is known already.
            self._entries["reply"].add(id)
        self.sessions.add((session or "", dates.date_in_path(path) or ""))
        self.removals |= dict.fromkeys(Removal(path, number, text[start:end]) for start, end in spans if text)
        left = restatement.replace(text, spans, MARK) if message else ""
        return left and json.dumps(record | {"message": speaker + colon + left}, ensure_ascii=False)

    def _statements(self, path: str, document: Document, text: str) -> str:
        numbers = {line: number for number, line in enumerate(text.split("\n"), 1)}
        day, entries = (document.moment or "")[:10], self._entries

        def is_unwanted(first: str, _: str) -> bool:
            if not (found := statement_lines.read_line(0, first, "view", day)):
                return False
            # A line has only its minute, so its turn tells whether it was said before or after.
            is_suspect = self.is_new or found.turn in entries["echo"] or found.turn in entries["said"]
            is_whole = self.is_new and self._tombstone.takes_whole("", None, found.project, _LONG_AGO)
            is_known = found.id in entries["statement"] or found.turn in entries["turn"] or is_whole
            if is_known or (is_suspect and self.says(first, found.project)):
                entries["statement"].add(found.id)
                self.removals[Removal(path, numbers[first], found.text)] = None
                return True
            return False

        return without_entries(text, is_unwanted, keep_numbers=path.startswith("ledger/observations/"))[0]

    def _session_note(self, document: Document, text: str) -> str:
        """Take out the lines that the user edited. Ours are written anew from the turns."""
        entries, kept = self._entries, []
        for line in text.split("\n"):
            turn = session_lines.cited_turn(line)
            if turn in entries["turn"] or turn in entries["echo"] or turn in entries["said"]:
                self.sessions.add(
                    (values.text_of(document.properties, "sessionKey") or "", (document.moment or "")[:10])
                )
                plain = _without_label(line)
                is_said = turn in entries["turn"] or self._tombstone.spans(plain, turn, "assistant", None, _LONG_AGO)
                if is_said and not session_lines.is_generated(line):
                    continue
            kept.append(line)
        return "\n".join(kept)

    def _journal(self, path: str, text: str) -> str:
        if path.endswith(("/forgotten.txt", "/undated.txt")):
            return text
        ids, turns = self._entries["statement"], self._entries["turn"]
        lines = ((line, line.split()[:2]) for line in text.split("\n"))
        return "\n".join(
            line for line, words in lines if not any(w in ids or w[:TURN_ID_LENGTH] in turns for w in words)
        )

    def _state(self, path: str, text: str) -> str:
        """Checkpoints, and this machine's records of sessions and hooks."""
        project, time = None, _LONG_AGO
        if "checkpoint" in path:
            with suppress(ValueError, RecursionError, AttributeError):
                record = json.loads(text)
                project, time = values.text_of(record, "project"), self._time(record.get("timestamp"))
                if self._tombstone.takes_whole("", values.text_of(record, "sessionKey"), project, time):
                    return ""
        return self._strings(text, project, time, path)

    def _strings(self, text: str, project: str | None, time: datetime, path: str = "") -> str:
        def change(found: re.Match[str]) -> str:
            with suppress(ValueError):
                value = json.loads(found[1])
                if not found[2] and (left := self._cut(value, project, time, path)) != value:
                    return json.dumps(left, ensure_ascii=False)
            return found[0]

        return _JSON_STRING.sub(change, text) if self._tombstone.wordings else text

    def _handoff(self, document: Document, text: str) -> str:
        created = re.search(r"^\*\*Created:\*\* *(\S+)", document.body, re.MULTILINE)
        time, project = self._time(created[1] if created else document.moment), document.project

        def cut(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(cut, value))
            return self._cut(value, project, time, document.path) if isinstance(value, str) else value

        def cut_line(line: str) -> str:
            start = _LABEL.match(line)
            return line[: start.end()] + cut(line[start.end() :]) if start else line

        changes = {key: left for key, value in document.properties.items() if (left := cut(value)) != value}
        body = "\n".join(map(cut_line, frontmatter.parse(text).body.split("\n")))
        return (
            splice.set_properties(splice.replace_body(text, body), changes)
            if changes or body != document.body
            else text
        )

    def _cut(self, text: str, project: str | None, time: datetime, path: str) -> str:
        spans = self._tombstone.spans(text, "", "summary", project, time) if time < self._tombstone.time else []
        self.removals |= dict.fromkeys(Removal(path, 1, text[start:end]) for start, end in spans if path)
        return (restatement.replace(text, spans, MARK) or MARK) if spans else text

    def _time(self, stored: object) -> datetime:
        """To a new tombstone everything is earlier, whatever the clocks say."""
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(str(stored)).astimezone(UTC)
            return min(time, self._tombstone.time - timedelta(milliseconds=1)) if self.is_new else time
        return _LONG_AGO


def _without_label(line: str) -> str:
    return _LABEL.sub("", session_lines.content(line), count=1)
