"""`forget` and `restore`."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from clawvault.errors import InvalidInput, NotFound, VaultError
from clawvault.files import tombstones
from clawvault.files.ledger import SUPERSEDED
from clawvault.files.scan import Scanner
from clawvault.files.trash import Trash
from clawvault.index.links import Edge
from clawvault.memory import lookup
from clawvault.memory.forgetting import notes, undo
from clawvault.memory.forgetting.choice import Choice
from clawvault.memory.forgetting.cleaner import Cleaner, Removal
from clawvault.memory.forgetting.sweep import RewriteSessions, Sweep, mark_swept, our_files, sweep
from clawvault.memory.lookup import Said
from clawvault.model import Note, note_id
from clawvault.notes.writing import read_note
from clawvault.recall.withdrawn import Withdrawn
from clawvault.store import Store
from clawvault.text import restatement

_CODE = re.compile(r"(?!20\d\d$)\w*\d{4}\w*")
_TEXT_FILES = (".md", ".txt", ".json", ".jsonl", ".canvas", ".base", ".csv", ".html", ".log")


@dataclass(frozen=True)
class Forgotten:
    id: str
    """What `restore` takes."""
    purged: bool
    in_git_history: bool = False
    """Checked only for a purge."""
    linked_from: tuple[str, ...] = ()
    """The ids of the notes whose links to it now lead nowhere."""
    current_again: tuple[str, ...] = ()
    """The ids of the notes and statements that only it had superseded."""
    text: str = ""
    """What the statement, turn or line said. Empty after a purge."""
    notes: tuple[str, ...] = ()
    """The ids of the notes that went whole."""
    lines: tuple[Removal, ...] = ()
    """Each sentence or line that went from another file."""
    still_in: tuple[str, ...] = ()
    """The files that say it too and were left alone, such as the user's own notes."""
    problems: tuple[str, ...] = ()
    """Why a file that may hold it could not be changed."""


@dataclass(frozen=True)
class Restored:
    """What `restore` gives for anything but a note, a statement or a turn."""

    id: str
    files: tuple[str, ...]


@dataclass(frozen=True)
class TrashedLines:
    path: str
    """What `restore` takes."""
    removed: datetime
    text: str


def forget(
    store: Store,
    rewrite_sessions: RewriteSessions,
    id: str | None,
    *,
    matching: str | None,
    session: str | None,
    project: str | None,
    purge: bool,
    dry_run: bool,
) -> Forgotten:
    if sum(each is not None for each in (id, matching, session, project)) != 1:
        raise InvalidInput("Say what to forget, in one way.", "Give an id, --matching, --session or --project.")
    with store.files.lock(), store.snapshot():
        if not dry_run:
            sweep(store, rewrite_sessions)
        if id is not None and purge and not dry_run and (earlier := notes.trashed_to_purge(store, id)):
            return _purge_trashed(store, earlier, rewrite_sessions)
        choice = Choice(store, purge=purge)
        names, text = _choose(store, choice, id, matching, session, project)
        found = choice.finish()
        way_back = undo.Undo(found.tombstone.id, names or [f"forgotten-{found.tombstone.id[-6:]}"], text)
        ids, lines = tuple(note.id for note in found.notes), tuple(found.cleaner.removals)
        if dry_run:
            return Forgotten(way_back.names[0], False, text=text, notes=ids, lines=lines)
        if matching is not None and not (ids or lines or found.changes or purge):
            raise NotFound("Nothing in the vault holds that text.", "Look for it with `vault search`.")
        retired, paths = store.fresh().notes.retired(), {note.path for note in found.notes}
        into = (link for path in paths for link in store.index.links.into(path))
        linked = [link for link in into if not link.source.startswith(f"{SUPERSEDED}/")]
        reinstated = Withdrawn.of(store).holding_again
        found.run(way_back, rewrite_sessions)
        if not found.problems:
            mark_swept(store, found.tombstone)
        if purge and (session or project):
            for trashed in [each for each in undo.every(store.files) if each.names[0] == names[0]]:
                _purge_trashed(store, trashed, rewrite_sessions)
        index, touched = store.fresh(), {*paths, *(each.path for each in found.changes)}
        successorless = {old for old, new in retired.items() if new in paths}
        return Forgotten(
            id=way_back.names[0],
            purged=purge,
            in_git_history=purge and _in_history(store, touched),
            linked_from=tuple(dict.fromkeys(note_id(each.source) for each in linked if _is_dangling(store, each))),
            current_again=(
                *map(note_id, sorted(successorless - {*paths, *index.notes.retired()})),
                *sorted(Withdrawn.of(store).holding_again - reinstated),
            ),
            text="" if purge else text,
            notes=ids,
            lines=tuple(dict.fromkeys(Removal(each.path, each.line, "") for each in lines)) if purge else lines,
            still_in=_still_in(store, found, choice.texts),
            problems=tuple(found.problems),
        )


def restore(store: Store, rewrite_sessions: RewriteSessions, id: str) -> Note | Said | Restored:
    """Bring back the newest of that name. A note whose name has been taken since comes back as `name-2`."""
    files, trash = store.files, Trash(store.files)
    with files.lock():
        way_back, item = notes.in_trash(store, id)
        if way_back is None:
            assert item
            return read_note(store, trash.restore(item))
        lifted = tombstones.Tombstone(way_back.tombstone)
        lifted.entries["restored"].add("yes")
        tombstones.save(files, lifted)
        by_path: defaultdict[str, list[undo.Change]] = defaultdict(list)
        for change in way_back.changes:
            by_path[change.path].append(change)
        # The journals last, or a crash would make a line that is not back yet look deleted by the user.
        for path in sorted(by_path, key=lambda path: "/state/" in path):
            if path not in (item.path for item in trash.items()) or files.exists(path):
                files.edit(path, lambda text: undo.reverted(text, by_path[path]), create=True)  # noqa: B023
        newest = {each.path: each for each in reversed(trash.items())}
        back = {path: trash.restore(newest[path]) for path in way_back.notes if path in newest}
        rewrite_sessions(way_back.sessions)
        files.delete(way_back.path)
        sweep(store, rewrite_sessions)
        name = way_back.names[0]
        with suppress(NotFound):
            return read_note(store, back[f"{name}.md"]) if f"{name}.md" in back else lookup.find(store, name)
        return Restored(name, tuple(sorted({*by_path, *back.values()})))


def trashed_lines(store: Store) -> list[TrashedLines]:
    """List what was forgotten, other than whole notes, newest first."""
    found = (each for each in undo.every(store.files) if f"{each.names[0]}.md" not in each.notes)
    return [TrashedLines(each.names[0], tombstones.Tombstone(each.tombstone).time, each.text) for each in found]


def _choose(
    store: Store, choice: Choice, id: str | None, matching: str | None, session: str | None, project: str | None
) -> tuple[list[str], str]:
    """Return the names by which it can be restored, and its text."""
    if matching is not None:
        choice.add_text(matching)
        return [], matching
    if session is not None:
        return [f"session:{(key := choice.add_session(session))}", key], ""
    if project is not None:
        return [f"project:{(slug := choice.add_project(project))}", slug], ""
    assert id is not None
    path, line = lookup.cited_line(store, id)
    found = lookup.find(store, id)
    if isinstance(found, Said):
        choice.add_said(found)
        return [found.id, id.strip()], found.content
    if line is None:
        choice.add_note(found)
    elif (text := choice.add_line(found, line)) is not None:
        return [f"{path}:{line}", id.strip()], text
    return [found.id, *([id.strip()] if line else [])], ""


def _purge_trashed(store: Store, earlier: undo.Undo, rewrite_sessions: RewriteSessions) -> Forgotten:
    """Purge what is in the trash already."""
    known = (each for each in tombstones.read(store.files) if each.id == earlier.tombstone)
    tombstone = next(known, None) or tombstones.Tombstone.new(store.clock.now())
    tombstone.entries["purged"].add("yes")
    found = Sweep(store, tombstone, Cleaner(tombstone, is_new=False))
    for path in earlier.notes:
        notes.unlink_versions(store, path)
    found.run(earlier, rewrite_sessions)
    mark_swept(store, tombstone)
    in_history = _in_history(store, {*earlier.notes, *(each.path for each in earlier.changes)})
    return Forgotten(earlier.names[0], True, in_history, still_in=_still_in(store, found, [earlier.text]))


def _is_dangling(store: Store, link: Edge) -> bool:
    return any(each.written == link.written and not each.target for each in store.index.links.out_of(link.source))


def _still_in(store: Store, found: Sweep, texts: Sequence[str]) -> tuple[str, ...]:
    """Name the files that say it, or hold a number or code from it. Short of a purge, only the user's notes count."""
    if not found.tombstone.wordings:
        return ()
    codes = {word for text in texts for word in restatement.words_of(text) if _CODE.fullmatch(word)}
    paths = {path for path, _ in Scanner(store.root).files() if path.endswith(_TEXT_FILES)}
    paths = paths | set(our_files(store)) if found.tombstone.is_purged else paths - set(our_files(store))
    holding = []
    for path in sorted(each for each in paths if not each.startswith("ledger/state/")):
        with suppress(VaultError):
            lines = [path, *(store.files.read(path) or "").replace("\\n", "\n").split("\n")]
            first = restatement.first_suspect(lines, found.tombstone.wordings)
            has_code = any(code in line and code in restatement.words_of(line) for code in codes for line in lines)
            holding += [path] * (has_code or any(map(found.cleaner.says, lines[first:])))
    return tuple(holding)


def _in_history(store: Store, paths: Collection[str]) -> bool:
    from clawvault.files.history import in_history

    return bool(paths) and in_history(store.root, *sorted(paths)[:200])
