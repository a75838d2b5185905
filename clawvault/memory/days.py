"""Files of observation lines, one a day: in the ledger, in its archive, and filed under categories."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from clawvault.errors import VaultError
from clawvault.files.journal import Journal
from clawvault.files.ledger import EXPIRED, OBSERVATIONS, SUPERSEDED, day_file, days_in
from clawvault.files.write import Files
from clawvault.text import observations
from clawvault.text.claims import Claim, read_claim
from clawvault.text.observations import Observation, Successor
from clawvault.text.restatement import Wording
from clawvault.text.statement_lines import key_of


@dataclass(frozen=True)
class Occurrence:
    """An observation, and the day it was said."""

    day: date
    observation: Observation
    folder: str = OBSERVATIONS

    @property
    def path(self) -> str:
        return day_file(self.folder, self.day)

    @property
    def key(self) -> str:
        return key_of(self.observation, str(self.day))

    @cached_property
    def claim(self) -> Claim:
        return read_claim(self.observation.type, self.observation.plain[:1000])

    @property
    def when(self) -> tuple[date, str]:
        return (self.day, self.observation.time.zfill(5))

    @property
    def citation(self) -> str:
        block = f"#^{self.observation.id}" if self.observation.id else ""
        return f"[[{self.path.removesuffix('.md')}{block}|{self.day}]]"


class Days:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.unreadable: dict[str, str] = {}
        """By path, why a file was passed over."""

    def on(self, day: date, folder: str = OBSERVATIONS) -> list[Occurrence]:
        """The day's observations in the order said. One unreadable day does not stop the others."""
        path = day_file(folder, day)
        try:
            text = self._files.read(path) or ""
        except VaultError as error:
            self.unreadable[path] = str(error)
            return []
        found = (Occurrence(day, parsed, folder) for parsed in lines_of(text))
        return sorted({occurrence.key: occurrence for occurrence in found}.values(), key=lambda each: each.when)

    def since(self, first: date = date.min, folder: str = OBSERVATIONS) -> Iterator[Occurrence]:
        for day in days_in(self._files, folder):
            if day >= first:
                yield from self.on(day, folder)

    def latest(self, count: int) -> list[Occurrence]:
        """About the last `count` observations, oldest first."""
        found: list[Occurrence] = []
        for day in reversed(days_in(self._files, OBSERVATIONS)):
            found[:0] = self.on(day)
            if len(found) >= count:
                break
        return found[-count:]

    def written(self, day: date) -> Journal:
        """List `<id> <path> <wording> <project>` for each line written that month, so that a deletion is known."""
        return Journal(self._files, f"written/{day:%Y-%m}")

    def record(self, occurrences: Iterable[Occurrence]) -> None:
        """Write new observations to the ledger."""
        for day, of_day in by_day(occurrences).items():
            self.add(day_file(OBSERVATIONS, day), heading_of(day), [str(each.observation) for each in of_day])
            self.list_as_written(of_day)

    def list_as_written(self, of_day: Sequence[Occurrence]) -> None:
        if of_day:
            journal = self.written(of_day[0].day)
            listed = {" ".join(entry.split()[:2]) for entry in journal.read()}
            new = (each for each in of_day if f"{each.key} {each.path}" not in listed)
            said = ((each, Wording.of(each.observation.plain), each.observation.project) for each in new)
            journal.update(add=[f"{each.key} {each.path} {how} {where}".rstrip() for each, how, where in said])

    def strike(self, day: date, keys: Collection[str]) -> None:
        """Take lines out of the journal, so that they are not taken for deleted once they are gone."""
        journal = self.written(day)
        journal.update(remove=[entry for entry in journal.read() if entry.partition(" ")[0] in keys])

    def add(self, path: str, heading: str, entries: Sequence[str]) -> None:
        """Append the entries that the file does not hold yet."""

        def change(text: str) -> str:
            present = set(text.split("\n"))
            missing = [entry for entry in entries if not present.issuperset(entry.split("\n"))]
            if not missing:
                return text
            start = text if text.strip() else f"{heading}\n\n"
            return start + ("" if start.endswith("\n") else "\n") + "\n".join(dict.fromkeys(missing)) + "\n"

        self._files.edit(path, change, create=True)

    def remove(
        self, day: date, folder: str, keys: Collection[str], keep_elsewhere: Callable[[list[str]], None] | None = None
    ) -> None:
        """Take observations out of a day's file.

        `keep_elsewhere` gets the lines, each with any notes indented below it, before they leave the file.
        Without it, a line that has such notes stays.
        """

        def is_unwanted(first: str, notes: str) -> bool:
            seen = observations.parse(first)
            return bool(seen and key_of(seen, str(day)) in keys and (keep_elsewhere or not notes))

        def change(text: str) -> str:
            staying, leaving = without_entries(text, is_unwanted)
            if leaving and keep_elsewhere:
                keep_elsewhere(leaving)
            return staying

        self.edit(day_file(folder, day), change, even_bare=folder == OBSERVATIONS and bool(self.deleted_by_hand(day)))

    def relink(self, day: date, key: str, successor: Successor) -> None:
        """Give a superseded observation another successor."""
        link = f"[[{successor.note}{successor.id and '#^'}{successor.id}|{successor.day}]]"

        def relinked(line: str) -> str:
            said = (seen := observations.parse(line)) and seen.as_said()
            if not said or key_of(said, str(day)) != key:
                return line
            return str(said.superseded_by(link))

        self.edit(day_file(SUPERSEDED, day), lambda text: "\n".join(map(relinked, text.split("\n"))))

    def deleted_by_hand(self, day: date) -> set[str]:
        """Return the ids that were written for the day, and stand neither in its file nor in the archive."""
        path = day_file(OBSERVATIONS, day)
        written = {words[0] for entry in self.written(day).read() if (words := entry.split())[1:2] == [path]}
        return written - {each.key for folder in (OBSERVATIONS, EXPIRED, SUPERSEDED) for each in self.on(day, folder)}

    def edit(self, path: str, change: Callable[[str], str], *, even_bare: bool = False) -> None:
        """Change a file if it is there. One with only its heading left is deleted, unless it is kept `even_bare`."""
        with self._files.lock():
            is_changed = self._files.exists(path) and self._files.edit(path, change)
            if is_changed and not even_bare and is_bare(self._files.read(path) or ""):
                self._files.delete(path)


def is_bare(text: str) -> bool:
    """Tell whether a day's file holds nothing but the heading that we gave it."""
    return bool(re.fullmatch(r"\s*(?:#+ (?:.+ — )?\d{4}-\d\d-\d\d\s*)?", text))


def heading_of(day: date) -> str:
    return f"## {day}"


def lines_of(text: str) -> list[Observation]:
    return [parsed for parsed in map(observations.parse, text.split("\n")) if parsed and parsed.content]


def by_day(occurrences: Iterable[Occurrence]) -> dict[date, list[Occurrence]]:
    grouped: dict[date, list[Occurrence]] = {}
    for occurrence in occurrences:
        grouped.setdefault(occurrence.day, []).append(occurrence)
    return grouped


def without_entries(
    text: str, is_unwanted: Callable[[str, str], bool], *, keep_numbers: bool = False
) -> tuple[str, list[str]]:
    """Split `text` into what stays and the entries that leave. An entry is a line and the notes indented below it.

    With `keep_numbers` empty lines take their place, so that the `path:line` of the others still hold.
    """
    entries: list[list[str]] = []
    for line in text.split("\n"):
        is_note = line.startswith((" ", "\t")) and line.strip() and not observations.parse(line)
        if entries and is_note:
            entries[-1].append(line)
        else:
            entries.append([line])
    staying: list[str] = []
    leaving: list[str] = []
    for first, *notes in entries:
        if is_unwanted(first, "\n".join(notes)):
            leaving.append("\n".join([first, *notes]))
            staying += [""] * (1 + len(notes)) * keep_numbers
        else:
            staying += [first, *notes]
    return "\n".join(staying), leaving
