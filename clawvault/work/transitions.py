"""The log of status changes: one JSON line each, in a file for each of the user's days."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, fields

from clawvault.files.scan import Scanner
from clawvault.store import DEFAULT_AGENT, Store
from clawvault.text.slugs import conflict_original
from clawvault.work.model import Transition

_FOLDER = "ledger/transitions"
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


def read(store: Store, slug: str | None = None) -> Iterator[Transition]:
    """Oldest first. A line that a crash tore, or that is not ours, is passed over."""
    names = [field.name for field in fields(Transition)]
    for path in sorted(path for path, _ in Scanner(store.root).files(_FOLDER)):
        if not path.endswith(".jsonl") or conflict_original(path):
            continue
        for line in (store.files.read_bytes(path) or b"").splitlines():
            try:
                entry = json.loads(line)
                is_whole = all(isinstance(entry[name], str) for name in names[:5])
            except (ValueError, TypeError, KeyError, RecursionError):
                continue
            if is_whole and slug in (None, entry["task_id"]):
                yield Transition(*map(entry.get, names))
