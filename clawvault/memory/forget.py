"""Taking a note out of the vault, for now or for good."""

from dataclasses import dataclass

from clawvault.errors import Conflict, NotFound
from clawvault.files.trash import Trash, Trashed
from clawvault.memory.writing import read_note
from clawvault.model import GRAPH_FILE, Note, note_id
from clawvault.store import Store
from clawvault.text.resolve import name_key
from clawvault.text.slugs import fold

# Exports that hold titles or text: ours, and the search cache of the original tool.
_EXPORTS = (GRAPH_FILE, ".clawvault-index.json")


@dataclass(frozen=True)
class Forgotten:
    id: str
    purged: bool
    in_git_history: bool
    """Checked only for a purge."""
    linked_from: tuple[str, ...]
    """The ids of the notes whose links to it now lead nowhere."""


def forget(store: Store, id: str, *, purge: bool) -> Forgotten:
    trash = Trash(store.files)
    try:
        path = store.find(id).path
    except NotFound:
        if not purge:
            raise
        path = _in_trash(trash, id).path
    linked_from = tuple(dict.fromkeys(note_id(link.source) for link in store.index.links.into(path)))
    if not purge:
        trash.put(path)
        return Forgotten(note_id(path), False, False, linked_from)

    from clawvault.files.history import in_history

    with store.files.lock():
        for item in trash.items():
            if item.path == path:
                trash.purge(item)
        for doomed in (path, *_EXPORTS):
            store.files.delete(doomed)
    store.fresh().erase_traces()
    return Forgotten(note_id(path), True, in_history(store.root, path), linked_from)


def restore(store: Store, id: str) -> Note:
    """Brings back the newest copy. If its name has been taken since, it comes back as `name-2`."""
    trash = Trash(store.files)
    with store.files.lock():
        item = _in_trash(trash, id)
        return read_note(store, trash.restore(item))


def _in_trash(trash: Trash, id: str) -> Trashed:
    items = trash.items()
    matches = [item for item in items if fold(note_id(item.path)) == fold(note_id(id))]
    matches = matches or [item for item in items if "/" not in id and name_key(item.path) == name_key(id)]
    ids = sorted({note_id(item.path) for item in matches})
    if len(ids) > 1:
        raise Conflict(f"{id!r} fits several notes in the trash: {', '.join(ids)}.", "Give one of those ids.")
    if not matches:
        raise NotFound(f"There is no note {id!r} in the trash.", "See what is there with `vault restore --list`.")
    return matches[0]
