"""Storing a typed memory: once, linked to the one it replaces, and with a word about its near twins."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from typing import Any

from clawvault.clock import timestamp
from clawvault.errors import Conflict, InvalidInput
from clawvault.files.ledger import OBSERVATIONS
from clawvault.files.paths import numbered
from clawvault.files.spelling import as_on_disk
from clawvault.index.notes import body_hash, title_key
from clawvault.memory import lookup
from clawvault.memory.lookup import Said
from clawvault.memory.names import folder_of
from clawvault.model import FOLDER_OF_TYPE, TYPE_OF_FOLDER, Note, note_id
from clawvault.notes.writing import create_note, new_note, opening_words, read_note, reserved_names, tag_list
from clawvault.projects.directory import Directory
from clawvault.projects.origin import Origin, current
from clawvault.projects.scope import visible
from clawvault.recall.rivals import GUIDANCE
from clawvault.recall.service import Recall
from clawvault.store import Store
from clawvault.text import dates, frontmatter, session_lines, splice, values
from clawvault.text.documents import project_of
from clawvault.text.personal import is_personal
from clawvault.text.resolve import name_key
from clawvault.text.slugs import clean_title, link_to, slugify

TYPES = ("fact", "feeling", "decision", "lesson", "commitment", "preference", "relationship", "project", "rule", "goal")
_ALWAYS_GLOBAL = ("relationship", "project", "feeling")
# When a rule, decision or preference is given to the agent.
_CONDITIONS = ("triggers", "trigger", "scope", "priority")
_CLOSE_COSINE = 0.75
_COMPARED_CHARS = 1000


@dataclass(frozen=True)
class Remembered:
    note: Note
    created: bool
    """False when the vault already held just this."""
    superseded: Note | Said | None
    similar: tuple[Note, ...]
    """Current notes that say nearly the same, which the caller may have meant to supersede."""
    project: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.note.to_dict(content=False),
            "created": self.created,
            "project": self.project,
            "superseded": self.superseded and self.superseded.id,
            "similar": [note.id for note in self.similar],
        }


def remember(
    store: Store,
    type: str,
    title: str,
    content: str,
    *,
    tags: Sequence[str],
    supersedes: str | None,
    expires: str | date | None,
    properties: Mapping[str, Any] | None,
) -> Remembered:
    kind, title = _memory_type(type), clean_title(title)
    folder = FOLDER_OF_TYPE["person" if kind == "relationship" else kind]
    path = as_on_disk(store.root, f"{folder}/{slugify(title)}.md")
    with store.snapshot() as index:
        replaced = _to_supersede(store, supersedes) if supersedes else None
        old = replaced if isinstance(replaced, Note) else None
        retired = index.notes.retired()
        origin = _origin(store, kind, f"{title}\n{content}", replaced)
        given = {
            **origin.properties,
            "tags": tag_list(tags) or None,
            "supersedes": link_to(old.path) if old else None,
            "expires": _expiry(store, expires),
            **(properties or {}),
        }
        text = new_note(store, title, content, {"memoryType": kind, **_conditions(old, kind, content), **given})
        body = frontmatter.parse(text).body
        namesakes = _namesakes(store, folder, title)
        subject = _subject(store, folder, title, retired, old) if kind in ("relationship", "project") else None
        if subject and (not body.strip() or body_hash(body) == body_hash(subject.content)):
            title, body = subject.title, subject.content  # It says nothing new.
            namesakes = [subject]
        elif subject:
            # More about someone who is known goes in their own folder: a second note would make two of them.
            title = f"{title}: {opening_words(body)}"
            is_beside = subject.path.count("/") == 1 and subject.category.lower() == folder
            path = as_on_disk(store.root, f"{subject.id if is_beside else folder_of(subject)}/{slugify(title)}.md")
            about = {} if is_beside else {"related": link_to(subject.path)}
            text = new_note(store, title, content, about | given)
            namesakes = _namesakes(store, folder, title)
        similar = _close_notes(store, title, body, namesakes)

    with store.files.lock():
        # The files are asked too: a twin may have been stored since the index was read.
        every = itertools.chain(namesakes, _filed_under(store, path))
        candidates = (note for note in every if kind == "project" or _project(store, note) == origin.project)
        twin = next((note for note in candidates if _is_twin(note, title, body, retired, given["expires"])), None)
        if old:
            _check_can_supersede(old, twin, retired)
        if twin:
            path = twin.path
            _update_twin(store, twin, given)
        else:
            path = create_note(store, path, text)
        note = read_note(store, path)
        if replaced:
            _supersede(store, replaced, note)
        known = {path, *retired, *(note.path for note in (old, subject) if note)}
        return Remembered(
            note=note,
            created=twin is None,
            project=origin.project,
            superseded=read_note(store, old.path) if old else replaced,
            similar=tuple(
                note for note in similar if note.path not in known and _project(store, note) in (origin.project, None)
            )[:3],
        )


def _to_supersede(store: Store, name: str) -> Note | Said:
    old = lookup.find(store, name)
    if isinstance(old, Note) and old.type == session_lines.TYPE and (line := lookup.cited_line(store, name)[1]):
        if (said := lookup.statement_in_session(store, old, line)) is None:
            raise InvalidInput(f"There is no statement on line {line} of {old.path}.", "Give the id of one.")
        old = said
    if isinstance(old, Note):
        if old.type == "observations":
            raise InvalidInput(f"{old.id} holds a whole day's statements.", "Give the id or `path:line` of one.")
        return old
    if old.kind == "turn":
        if len(old.places) != 1:
            hint = f"Give one of them: {', '.join(old.places)}." if old.places else "To drop it, use `vault forget`."
            raise InvalidInput(f"The turn {old.id} holds {len(old.places)} statements.", hint)
        return _to_supersede(store, old.places[0])
    if old.superseded_by:
        raise Conflict(
            f"{old.id} is already superseded by {old.superseded_by}.", f"Use: --supersedes {old.superseded_by}"
        )
    return old


def _supersede(store: Store, old: Note | Said, new: Note) -> None:
    """Wherever else the old one was observed in its project, it is superseded too."""
    from clawvault.memory import views
    from clawvault.memory.job import Job
    from clawvault.memory.names import NameCache
    from clawvault.memory.supersede import (
        Memory,
        same_statements,
        supersede,
        supersede_in_archive,
        supersede_reinstated,
    )

    job = Job(store, NameCache(store).names, None)
    olds: list[Memory] = [*([old] if isinstance(old, Note) else []), *same_statements(job, old, unless=new)]
    supersede(job, [(each, new) for each in olds])
    if isinstance(old, Said) and not old.path.startswith(f"{OBSERVATIONS}/"):
        supersede_in_archive(job, old, new)
    supersede_reinstated(job, old, new)
    views.write(job, changed=True)


def _conditions(old: Note | None, kind: str, content: str) -> dict[str, Any]:
    """A correction applies when the old one did, unless its own header says otherwise."""
    if old is None or kind not in GUIDANCE:
        return {}
    own = frontmatter.parse(content).properties
    return {key: values.value_of(old.frontmatter, key) for key in _CONDITIONS if not values.key_in(own, key)}


def _memory_type(typed: str) -> str:
    word = values.word(typed)
    kind = "relationship" if word in ("person", "people") else word.removesuffix("s")
    if kind not in TYPES:
        raise InvalidInput(
            f"{typed!r} is not a type of memory.", f"Use one of {', '.join(TYPES)}; or `vault store` for any folder."
        )
    return kind


def _origin(store: Store, kind: str, text: str, old: Note | Said | None) -> Origin:
    """What is about the person is global, and what replaces a memory stands where that one stood."""
    is_named = bool(store.place.project or store.place.is_global)
    if old is None:
        return Origin() if kind in _ALWAYS_GLOBAL or (is_personal(text) and not is_named) else current(store)
    project = _project(store, old) if isinstance(old, Note) else old.project
    here = visible(store).own
    if (is_named and current(store).project != project) or (project and here and not is_named and here.slug != project):
        where = f"the project {project}" if project else "no project"
        raise InvalidInput(
            f"{old.id} belongs to {where}, and can be replaced only there.",
            f"Add --project {project}." if project else "Add --global.",
        )
    known = Directory.of(store).get(project) if project and kind not in _ALWAYS_GLOBAL else None
    return Origin(project, None, known.note.path) if known else Origin()


def _project(store: Store, note: Note) -> str | None:
    named = project_of(note)
    return Directory.of(store).slug_of(named) if named else None


def _expiry(store: Store, typed: str | date | None) -> str | None:
    if typed is None:
        return None
    moment = dates.parse_moment(typed, store.clock)
    return moment.date().isoformat() if moment.time() == time.max else timestamp(moment)


def _namesakes(store: Store, folder: str, title: str) -> list[Note]:
    return [note for note in store.index.notes.named(title) if note.category.lower() == folder]


def _subject(store: Store, folder: str, title: str, retired: Mapping[str, str | None], old: Note | None) -> Note | None:
    """The one person or project that has this name, alias or first name, unless it is the very note being replaced."""
    known = [note for note in store.index.notes.entities(TYPE_OF_FOLDER[folder]) if note.path not in retired]
    # A note without a title of its own goes by its file name.
    named = [
        note
        for note in known
        if title_key(note.title) == title_key(title)
        or (note.title == note.slug and name_key(note.slug) == name_key(title))
    ]
    if not named and not old:
        named = [
            note for note in known if title_key(title) in map(title_key, values.list_of(note.frontmatter, "aliases"))
        ] or [note for note in known if folder == "people" and _is_first_name(title, note)]
    return named[0] if len(named) == 1 and named[0] != old and not named[0].problem else None


def _is_first_name(name: str, person: Note) -> bool:
    """`Mira` is that of `Mira Okafor`, but not of a memory titled `Mira likes tea`."""
    words = person.title.split()
    return len(words) > 1 and words[-1][0].isupper() and title_key(words[0]) == title_key(name)


def _close_notes(store: Store, title: str, body: str, namesakes: list[Note]) -> list[Note]:
    notes = store.index.notes
    hits = Recall(store).similar(f"{title}\n{body}"[:_COMPARED_CHARS], limit=5)
    by_meaning = notes.many(hit.path for hit in hits if hit.score >= _CLOSE_COSINE)
    same_words = notes.with_body(body) if body.strip() else []
    found = {note.path: note for note in [*same_words, *by_meaning, *namesakes]}
    return [note for note in found.values() if note.type not in ("observations", "reflection", "session", "handoff")]


def _filed_under(store: Store, path: str) -> Iterator[Note]:
    exists, is_reserved = store.files.exists, reserved_names(store)
    names = itertools.takewhile(lambda name: exists(name) or is_reserved(name), numbered(path))
    return (read_note(store, name) for name in filter(exists, names))


def _is_twin(note: Note, title: str, body: str, retired: Mapping[str, str | None], expires: str | None) -> bool:
    same = title_key(note.title) == title_key(title) and body_hash(note.content) == body_hash(body)
    # An expired note is told anew, unless it comes with the same expiry again.
    stands = note.path not in retired or (
        retired[note.path] is None and values.text_of(note.frontmatter, "expires") == expires
    )
    return same and stands and not note.problem


def _update_twin(store: Store, twin: Note, given: Mapping[str, Any]) -> None:
    changes = {key: value for key, value in given.items() if value is not None}
    if "tags" in changes:
        changes["tags"] = list(dict.fromkeys([*values.list_of(twin.frontmatter, "tags"), *changes["tags"]]))
    store.files.edit(twin.path, lambda text: splice.set_properties(text, changes))


def _check_can_supersede(old: Note, twin: Note | None, retired: Mapping[str, str | None]) -> None:
    if old.problem:
        raise InvalidInput(f"{old.path} cannot be superseded: {old.problem}.", "Correct it first.")
    if twin and twin.path == old.path:
        raise InvalidInput(f"{old.id} already says just this.", "Give the new content, or leave out --supersedes.")
    successor = retired.get(old.path)
    if successor and (twin is None or twin.path != successor):
        newer = note_id(successor)
        raise Conflict(f"{old.id} is already superseded by {newer}.", f"Use: --supersedes {newer}")
