"""Entities. A person or project that has a note is that note; any other gets one in `entities/`."""

import hashlib
import itertools
import re

from clawvault.files.paths import numbered
from clawvault.memory.writing import clean_title, read_note
from clawvault.model import ENTITY_TYPES, Note
from clawvault.store import Store
from clawvault.text import frontmatter
from clawvault.text.slugs import fold, slugify

_KEY_CHARS = 64


def entity_key(name: str) -> str:
    """Names that share a key are one entity."""
    folded = fold(name)
    key = re.sub(r"[^a-z0-9_-]", "_", folded)
    if folded.isascii() and len(key) <= _KEY_CHARS:
        return key
    return f"{key[: _KEY_CHARS - 9]}_{hashlib.sha256(folded.encode(errors='replace')).hexdigest()[:8]}"


def find(store: Store, name: str) -> Note | None:
    """Costs the same in any size of vault: it tries the likely files, and the index as it stands."""
    name, files = clean_title(name), store.files
    slug = slugify(name)
    likely = [
        *itertools.takewhile(files.exists, numbered(f"entities/{slug}.md")),
        *(f"{folder}/{slug}.md" for folder in ("people", "projects")),
        *(note.path for note in store.index.notes.named(name)),
    ]
    for note in (read_note(store, path) for path in dict.fromkeys(likely) if files.exists(path)):
        is_named = entity_key(note.title) == entity_key(name) or (note.type != "entity" and slugify(note.slug) == slug)
        if note.type in ENTITY_TYPES and is_named:
            return note
    return None


def create(store: Store, name: str, kind: str | None = None) -> str:
    name = clean_title(name)
    properties = {"title": name, "type": "entity", "entity_type": kind, "created": store.clock.stamp()}
    return store.files.create(f"entities/{slugify(name)}.md", frontmatter.compose(properties, ""))
