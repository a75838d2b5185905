"""Choose what a request to forget covers: a note, a statement, a turn, some text, a session or a project."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache

from clawvault.errors import Conflict, InvalidInput, NotFound
from clawvault.files.ledger import OBSERVATIONS, day_file
from clawvault.files.tombstones import MARK, Tombstone, digest, fingerprints
from clawvault.index import statements
from clawvault.memory import lookup
from clawvault.memory.days import without_entries
from clawvault.memory.forgetting import undo
from clawvault.memory.forgetting.cleaner import Cleaner, Removal
from clawvault.memory.forgetting.sweep import Sweep, our_files
from clawvault.memory.lookup import Said
from clawvault.model import Note
from clawvault.notes.writing import read_note
from clawvault.projects.directory import Directory
from clawvault.projects.scope import visible
from clawvault.recall import told
from clawvault.store import Store
from clawvault.text import frontmatter, restatement, session_lines, session_quotes, splice, statement_lines, values
from clawvault.text.documents import project_of
from clawvault.text.gist import without_dates
from clawvault.text.resolve import name_key
from clawvault.text.restatement import Wording
from clawvault.text.statement_lines import StatementLine
from clawvault.work.reminders import source_turn

# These hold work or records, not statements that were also said.
_NO_STATEMENTS = ("task", "project", "handoff", "observations", "reflection", "daily-summary", "skill")
_MOST_SENTENCES = 200
# A memory or a turn of up to so many sentences is about one thing.
_SHORT = 3
_SHORTEST_TEXT = 3
# As a project's name it fits none, which leaves what is global.
_GLOBAL = "-"
# Properties that say where a note belongs, not what it says.
_BOOKKEEPING = (
    "project",
    "repositories",
    "recorded_as",
    "type",
    "memoryType",
    "status",
    "source",
    "date",
    "sessionKey",
)
_ALIKE = 0.75

_wording = lru_cache(maxsize=1024)(Wording.of)


class Choice:
    """Each `add_` method widens it, and `finish` gives the sweep that carries it out."""

    def __init__(self, store: Store, *, purge: bool) -> None:
        self._store, self._index = store, store.fresh()
        self._tombstone = Tombstone.new(store.clock.now())
        self._entries = self._tombstone.entries
        self._notes: dict[str, Note] = {}
        self._edits: dict[str, Callable[[str], str]] = {}
        self._removals: list[Removal] = []
        self._logged: Iterable[Removal] = ()
        """Searched only if no other file holds anything."""
        self._takes_memories = False
        self.texts: list[str] = []
        """The sentences that it forgets."""
        if purge:
            self._entries["purged"].add("yes")

    def add_note(self, note: Note) -> None:
        if note.type == session_lines.TYPE and (key := values.text_of(note.frontmatter, "sessionKey")):
            self.add_session(key)
        self._notes[note.path] = note
        if note.path.startswith(("ledger/observations/", "ledger/archive/")):
            for _, each in statements.at(self._index.database, note.path):
                self._add_statement(each.id, each.text, each.turn, each.project)
        elif note.type not in (*_NO_STATEMENTS, session_lines.TYPE) and not self._has_twin(note):
            lines = (session_lines.content(line) for line in note.content.split("\n") if not line.startswith("#"))
            said = [each for line in lines for each in restatement.sentences(line)][:_MOST_SENTENCES]
            is_memory = _is_memory(note)
            # A person's or a topic's name is no statement.
            titles = [note.title, *(f"{note.title} {each}" for each in said[:1])] if is_memory else []
            telling = [each for each in said if is_memory or len(Wording.of(each).terms) >= _SHORT]
            self._add_wordings([*titles, *telling], self._project_of(note))
            for each in (line for line, memory in self._pairs(note.date) if memory.path == note.path):
                self._add_statement(each.id, each.text, each.turn, each.project)

    def add_said(self, said: Said) -> None:
        self._takes_memories = True
        if said.kind == "statement":
            self._add_statement(said.id, said.content, said.turn or "", said.project)
            self._notes |= {memory.path: memory for line, memory in self._pairs(said.date) if line.id == said.id}
            return
        self._entries["turn"].add(said.id)
        for _, each in statements.of_turns(self._index.database, [said.id]):
            self._add_wordings([each.text], each.project)
        if len(sentences := restatement.sentences(said.content)) <= _SHORT:
            self._add_wordings([each for each in sentences if len(Wording.of(each).terms) >= _SHORT], said.project)

    def add_line(self, note: Note, number: int) -> str | None:
        """Add one paragraph or list item of a longer note, and return it. A memory goes whole, and gives None."""
        lines = lookup.lines_of(self._store, note.path)
        first = frontmatter.parse("\n".join(lines)).body_line
        if number < first or _is_memory(note) or note.type in ("task", "backlog"):
            self.add_note(note)
            return None
        if number > len(lines) or not (line := lines[number - 1]).strip():
            raise NotFound(
                f"There is nothing on line {number} of {note.path}.", "Recall it again, for its present line."
            )
        text = session_lines.content(line)
        said = session_quotes.split(line)[1]
        if turn := lookup.turn_of_line(self._store, line):
            self._entries["said"].add(turn.id)
            said = session_quotes.in_full(said, turn.content)
        sentences = restatement.sentences(said)
        telling = [each for each in sentences if turn or len(Wording.of(each).terms) >= _SHORT]
        self._add_wordings(telling, self._project_of(note))
        self._edits[note.path] = lambda whole: without_entries(whole, lambda first, _: first == line)[0]
        self._removals.append(Removal(note.path, number, text))
        return text

    def add_text(self, text: str) -> None:
        """Add each sentence of ours, and each line of the user's, that holds the words of `text` in any letter case."""
        words = restatement.words_of(text)
        if len("".join(words)) < (_SHORTEST_TEXT if text.isascii() else 2):
            raise InvalidInput(f"{text!r} is too short to forget by.", "Give a word or more.")
        self._entries["wording"].add(str(Wording.of(text, word_for_word=True)))
        self.texts.append(text)
        notes = self._index.notes.where("role NOT IN ('raw', 'journal', 'attachment', 'excluded')")
        # The index holds nothing of a note that Obsidian excludes.
        excluded = (path for path in self._index.notes.paths_with_role("excluded") if path.lower().endswith(".md"))

        def holds_text(line: str) -> bool:
            return f" {' '.join(words)} " in f" {' '.join(restatement.words_of(line))} "

        for note in (*notes, *map(self._read_whole, excluded)):
            self._add_lines_holding(note, holds_text)
        self._logged = (each for _, each in self._in_the_log() if holds_text(each.text))

    def add_session(self, typed: str) -> str:
        """Add a session by its key or the start of it, and return the key."""
        handoffs = [*self._index.notes.select(type="handoff"), *self._index.notes.select(type=session_lines.TYPE)]
        known = {values.text_of(note.frontmatter, "sessionKey") or "" for note in handoffs}
        logged = list(self._in_the_log())
        known.update(statements.sessions(self._index.database), (session for session, _ in logged))
        if self._tombstone.is_purged:
            names = (each.names[0].partition(":") for each in undo.every(self._store.files))
            known.update(key for kind, _, key in names if kind == "session")
        keys = [typed] if typed in known else sorted(key for key in known if len(typed) >= 6 and key.startswith(typed))
        if len(keys) > 1:
            raise Conflict(f"{typed!r} fits several sessions: {', '.join(keys[:10])}.", "Give one of those.")
        if not (typed and keys):
            raise NotFound(f"There is no session {typed[:80]!r}.", "`vault get` on one of its turns shows its key.")
        self._entries["session"].add(digest(keys[0]))
        self._logged = [each for session, each in logged if session == keys[0]]
        self._notes |= {
            each.path: each for each in handoffs if values.text_of(each.frontmatter, "sessionKey") == keys[0]
        }
        return keys[0]

    def add_project(self, typed: str) -> str:
        """Add all that belongs to a project, but not its own note, and return its slug."""
        if (project := Directory.of(self._store).get(typed)) is None:
            raise NotFound(
                f"There is no project {typed[:80]!r}.", "Give its whole name, as `vault project list` shows it."
            )
        self._entries["project"].update(map(digest, project.keys))
        for key in project.keys:
            notes = self._index.notes.where("project = ? AND path != ? AND role = 'note'", [key, project.note.path])
            self._notes |= {note.path: note for note in notes}
        return project.slug

    def finish(self) -> Sweep:
        if "" in self._entries["within"]:
            self._entries["within"].clear()
        found = Sweep(self._store, self._tombstone, Cleaner(self._tombstone, is_new=True), edits=self._edits)
        found.cleaner.removals = dict.fromkeys(self._removals)
        if self._takes_memories:
            self._add_memories(found.cleaner)
        found.notes = list(self._notes.values())
        found.look(our_files(self._store))
        for item in (*self._index.notes.select(type="backlog"), *self._index.notes.select(type="task", tag="reminder")):
            cited = source_turn(item.content)
            if cited and cited in self._entries["turn"] and item.path not in self._notes:
                found.notes.append(item)
        if not (found.changes or found.notes):  # The log is emptied anyway, and is named only where it is all.
            found.cleaner.removals |= dict.fromkeys(self._logged)
        for note in found.notes:
            self._entries["note"].update(set(fingerprints(note.frontmatter, note.content)[:2]) - self._of_others(note))
        return found

    def _in_the_log(self) -> Iterator[tuple[str, Removal]]:
        """Yield each prompt in the hooks' log and each line that the agent was told, after its session."""
        for path, number, entry in told.placed(self._store):
            for line in filter(None, [entry.prompt, *entry.text.split("\n")]):
                yield entry.session, Removal(path, number, line)

    def _add_statement(self, id: str, text: str, turn: str, project: str | None) -> None:
        self._entries["statement"].add(id)
        self._add_wordings([text], project)
        source = lookup.turn_of_line(self._store, f" ^{id}") if turn else None
        if source is None:
            return
        self._entries["said"].add(turn)
        wording = Wording.of(text)
        if not restatement.spans(source.content, [wording], "own"):
            # An observer put it in other words, so the sentence nearest to it is the one.
            nearest = max(restatement.sentences(source.content), key=lambda s: len(Wording.of(s).terms & wording.terms))
            self._add_wordings([nearest] * bool(Wording.of(nearest).terms & wording.terms), project)

    def _add_wordings(self, sentences: Iterable[str], project: str | None) -> None:
        self.texts += (sentences := [each for each in sentences if each != MARK])
        wordings = map(Wording.of, sentences)
        self._entries["wording"].update(str(each) for each in wordings if each.terms)
        known = Directory.of(self._store).get(project) if project else None
        self._entries["within"].update(map(digest, known.keys if known else [name_key(project)]) if project else [""])

    def _read_whole(self, path: str) -> Note:
        note = read_note(self._store, path)
        parsed = frontmatter.parse("" if note.problem else self._store.files.read(path) or "")
        return replace(note, frontmatter=parsed.properties, content=parsed.body)

    def _project_of(self, note: Note) -> str:
        """A note of the user's own that happens to agree with another project's statement is not its copy."""
        own = visible(self._store).own
        return project_of(note) or ("" if _is_memory(note) else own.slug if own else _GLOBAL)

    def _pairs(self, day: date) -> list[tuple[StatementLine, Note]]:
        """Pair a day's statements with the memories that an agent stored of them, in words of its own.

        Each must be the other's nearest, and have the same numbers, so that a like statement is not taken for it.
        """
        lines = [each for _, each in statements.at(self._index.database, day_file(OBSERVATIONS, day))]
        dated = self._index.notes.where("role = 'note' AND moment >= ? AND moment < ?", [str(day), f"{day}~"])
        memories = [note for note in dated if _is_memory(note) and len(restatement.sentences(note.content)) <= _SHORT]
        stored = {note.path: restatement.of_note(note.title, note.content) for note in memories}
        # A line has the name that its project was recorded under, and a note links to the project's note.
        key_of = Directory.of(self._store).key_of
        scored = []
        for line, note in itertools.product(lines, memories):
            likeness = max(map(_wording(line.text).likeness, stored[note.path]), default=0)
            is_within = key_of(project_of(note)) in ("", key_of(line.project))
            if likeness >= _ALIKE and (is_within or not line.project):
                numbers = set(re.findall(r"\d+", without_dates(line.text)))
                scored += [(likeness, line, note)] * (
                    numbers <= set(re.findall(r"\d+", f"{note.title} {note.content}"))
                )
        return [
            (line, note)
            for likeness, line, note in scored
            if not any(other > likeness and (one is line or that is note) for other, one, that in scored)
        ]

    def _add_memories(self, cleaner: Cleaner) -> None:
        """An agent that hears something often stores it too, with `remember`."""
        for note in filter(_is_memory, self._index.notes.select()):
            project = project_of(note)
            said = restatement.sentences(note.content)
            texts = [note.title, *said, *(f"{note.title} {each}" for each in said[:1])]
            if len(said) <= _SHORT and any(cleaner.says(each.partition(" (said on ")[0], project) for each in texts):
                self._notes[note.path] = note

    def _add_lines_holding(self, note: Note, holds_text: Callable[[str], bool]) -> None:
        """A memory, or a note that has the text in its name, goes whole. Our own files are the `Cleaner`'s."""
        is_session = note.type == session_lines.TYPE
        is_named = (
            not is_session
            and not note.frontmatter.get("recorded_as")
            and (holds_text(note.title) or holds_text(note.slug))
        )
        properties = {
            key: None
            for key, value in note.frontmatter.items()
            if holds_text(str(value)) and not is_session and key not in _BOOKKEEPING
        }

        def holds(line: str) -> bool:
            is_ours = session_lines.is_generated(line) or (
                note.type == "project" and f"[[{session_lines.FOLDER}/" in line
            )
            is_view = note.type in ("observations", "reflection") or note.path == statement_lines.MEMORY_FILE
            return (
                holds_text(line)
                and line != f"# {note.title}"
                and not (is_ours or (is_view and statement_lines.read_line(0, line, "view", "")))
            )

        if note.type == "handoff" or not (is_named or properties or holds_text(note.content)):
            return
        if is_named or (_is_memory(note) and holds_text(note.content)):
            self._notes[note.path] = note
            return

        def without_lines(text: str) -> str:
            lines = frontmatter.parse(text).body.split("\n")
            left = splice.replace_body(text, "\n".join(line for line in lines if not holds(line)))
            return splice.set_properties(left, properties) if properties else left

        numbered = enumerate(lookup.lines_of(self._store, note.path), 1)
        self._removals += [
            Removal(note.path, number, line.strip())
            for number, line in numbered
            if holds(line) and line.partition(":")[0] not in (*_BOOKKEEPING, "title")
        ]
        self._edits[note.path] = without_lines

    def _has_twin(self, note: Note) -> bool:
        """Whoever forgets one of two equal notes means to keep the other."""
        return fingerprints(note.frontmatter, note.content)[0] in self._of_others(note)

    def _of_others(self, note: Note) -> set[str]:
        """Return the fingerprints of the notes like this one that stay."""
        same_text = self._index.notes.with_body(note.content) if note.content.strip() else []
        alike = [*same_text, *self._index.notes.named(note.title)]
        others = (each for each in alike if each.path != note.path and each.path not in self._notes)
        return {each for other in others for each in fingerprints(other.frontmatter, other.content)}


def _is_memory(note: Note) -> bool:
    """Tell whether `remember`, the brain or the observer wrote the note, so that it says one thing."""
    is_todo = values.text_of(note.frontmatter, "source") == "observer"
    is_stored = "memoryType" in note.frontmatter or "key" in note.frontmatter or note.category == "inbox"
    return (is_todo or is_stored) and note.type != "daily-summary"
