"""Mend the links from superseded statements to a successor that is being forgotten."""

from collections.abc import Collection
from datetime import date

from clawvault.index import statements
from clawvault.memory.days import Days
from clawvault.model import note_id
from clawvault.store import Store
from clawvault.text.observations import Successor

# No note can have this name.
_PURGED = ".forgotten"


def relink(store: Store, ids: Collection[str], paths: Collection[str], *, purge: bool) -> None:
    """Lead each link past the statements and notes that go, or the first version would hold beside the last.

    Where nothing comes after, the link stays for `restore`. A purge takes it, as it spells the note's title.
    """
    index = store.fresh()
    superseded = [line for _, line in statements.in_state(index.database, "superseded")]
    next_after = {old.id: (old.link, old.successor) for old in superseded}
    next_after |= {old: (note_id(new), "") for old, new in index.notes.retired().items() if new}
    for line in (each for each in superseded if each.id not in ids):
        link, id = line.link, line.successor
        passed: set[str] = set()
        while ((name := id or f"{link}.md") in ids or name in paths) and name not in passed:
            passed.add(name)
            link, id = next_after.get(name, (link, id))
        if name in passed:
            link, id = (_PURGED, "") if purge and not line.successor else (line.link, line.successor)
        if (link, id) != (line.link, line.successor):
            Days(store.files).relink(date.fromisoformat(line.day), line.id, Successor(link, id, line.superseded))
