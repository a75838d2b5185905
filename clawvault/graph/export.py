"""Writing `.clawvault/graph-index.json`, and knowing whether it is behind without parsing it."""

import json
from contextlib import suppress

from clawvault.errors import Unavailable
from clawvault.files.atomic import explained
from clawvault.graph.network import Network
from clawvault.model import GRAPH_FILE
from clawvault.store import Store

# In the cache folder. Without it the export counts as behind.
_GENERATION_FILE = "graph-export.txt"
# About 3,000 notes, which take a fifth of a second.
_QUICK_BYTES = 4_000_000


def write(store: Store, network: Network) -> None:
    text = json.dumps(network.exported(store.clock.stamp()), ensure_ascii=False)
    with store.files.lock():
        store.files.write_bytes(GRAPH_FILE, [text.encode()])
        with explained("write to the cache"):
            (store.index.folder() / _GENERATION_FILE).write_text(network.generation, encoding="utf-8")


def is_behind(store: Store) -> bool:
    """False if the vault has no export: one is kept up only for those who made it."""
    if not store.files.exists(GRAPH_FILE):
        return False
    index = store.fresh()
    with suppress(OSError):
        return (index.folder() / _GENERATION_FILE).read_bytes() != index.generation.encode()
    return True


def catch_up(store: Store, network: Network | None = None) -> None:
    """Bring an export up to date in passing: always if `network` is at hand, and else only if it is small."""
    with suppress(Unavailable, OSError):  # A read-only vault keeps the one it has.
        if (network or store.files.place(GRAPH_FILE).stat().st_size <= _QUICK_BYTES) and is_behind(store):
            write(store, network or Network(store.index))
