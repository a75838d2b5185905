"""Two machines each made a note of one name: ours steps aside, and our links follow it."""

import itertools
from collections.abc import Container

from clawvault.model import note_id
from clawvault.store import Store
from clawvault.work.moving import move


def step_aside(store: Store, path: str, theirs: Container[str], *, dry_run: bool = False) -> str:
    """Move our note to the first numbered name that is free on both sides, and return that."""
    numbered = (f"{note_id(path)}-{number}.md" for number in itertools.count(2))
    free = next(name for name in numbered if name not in theirs and not store.files.exists(name))
    if not dry_run:
        move(store, path, free)
    return free
