"""The log of status changes: one JSON line each, in a file for each of the user's days."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any

from clawvault.files.scan import Scanner
from clawvault.store import DEFAULT_AGENT, Store
from clawvault.text.slugs import conflict_original
from clawvault.work.model import Transition

_FOLDER = "ledger/transitions"
_RENAMES = "ledger/renames"
SETBACKS = frozenset({("done", "open"), ("done", "blocked"), ("in-progress", "blocked")})


def record(store: Store, slug: str, old: str, new: str, confidence: float | None, reason: str | None) -> None:
    agent = store.agent if store.agent != DEFAULT_AGENT else os.environ.get("OPENCLAW_AGENT_ID") or "manual"
    tokens = os.environ.get("OPENCLAW_TOKEN_ESTIMATE", "")[:18]
    transition = Transition(
        task_id=slug,
        agent_id=agent,
        from_status=old,
        to_status=new,
        timestamp=store.clock.stamp(),
        confidence=1 if confidence is None else confidence,
        cost_tokens=int(tokens) if tokens.isdecimal() else None,
        reason=reason,
    )
    store.files.append_log(f"{_FOLDER}/{store.clock.today()}.jsonl", [asdict(transition)])


def record_rename(store: Store, old_slug: str, new_slug: str) -> None:
    """In a log of its own: the original tool takes every line of the other for a change of status."""
    entry = {"from": old_slug, "to": new_slug, "timestamp": store.clock.stamp()}
    store.files.append_log(f"{_RENAMES}/{store.clock.today()}.jsonl", [entry])


def read(store: Store, slug: str | None = None) -> Iterator[Transition]:
    """Oldest first, each under the slug that its task has now."""
    names = [field.name for field in fields(Transition)]
    renames: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)
    for place, rename in enumerate(_entries(store, _RENAMES, ("from", "to", "timestamp"))):
        renames[rename["from"]].append((rename["timestamp"], place, rename["to"]))
    for entry in _entries(store, _FOLDER, names[:5]):
        # Only later renames count, since an earlier one freed the slug for another task.
        since = (entry["timestamp"], -1)
        while later := [rename for rename in renames.get(entry["task_id"], ()) if rename[:2] > since]:
            moment, place, entry["task_id"] = min(later)
            since = (moment, place)
        if slug in (None, entry["task_id"]):
            yield Transition(*map(entry.get, names))


def _entries(store: Store, folder: str, required: Sequence[str]) -> Iterator[Any]:
    """A line that a crash tore, or that is not ours, is passed over."""
    for path in sorted(path for path, _ in Scanner(store.root).files(folder)):
        if not path.endswith(".jsonl") or conflict_original(path):
            continue
        for line in (store.files.read_bytes(path) or b"").splitlines():
            try:
                entry = json.loads(line)
                is_whole = all(isinstance(entry[name], str) for name in required)
            except (ValueError, TypeError, KeyError, RecursionError):
                continue
            if is_whole:
                yield entry
