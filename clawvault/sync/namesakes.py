"""Two machines each made a note of one name: ours steps aside, and our links follow it."""

import itertools
import json
from collections.abc import Container

from clawvault.files.scan import Scanner
from clawvault.model import note_id
from clawvault.store import Store
from clawvault.work.model import slug_of
from clawvault.work.moving import move


def step_aside(store: Store, path: str, theirs: Container[str], *, dry_run: bool = False) -> str:
    """Move our note to the first numbered name that is free on both sides, and return that."""
    numbered = (f"{note_id(path)}-{number}.md" for number in itertools.count(2))
    free = next(name for name in numbered if name not in theirs and not store.files.exists(name))
    if not dry_run:
        # A logged rename would also claim the history of the other machine's task.
        move(store, path, free, log_rename=False)
        if path.startswith("tasks/"):
            _relabel_history(store, slug_of(path), slug_of(free))
    return free


def _relabel_history(store: Store, old_slug: str, new_slug: str) -> None:
    """The log has only this machine's lines for the task, since the other's are merged in later."""
    old, new = (f'"task_id": {json.dumps(slug, ensure_ascii=False)}'.encode() for slug in (old_slug, new_slug))
    with store.files.lock():
        for log, _ in list(Scanner(store.root).files("ledger/transitions")):
            if old in (content := store.files.read_bytes(log) or b""):
                store.files.write_bytes(log, [content.replace(old, new)])
