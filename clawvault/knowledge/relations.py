"""Typed, weighted relations, as links in a property: `works_at: ["[[entities/acme|Acme (weight 0.8)]]"]`.

The weight rides in the link's label, so Obsidian shows it and it survives a rename.
"""

import math
import re
from typing import Any

from clawvault.errors import InvalidInput
from clawvault.index.live import Index
from clawvault.knowledge.model import Relation
from clawvault.model import Note, note_id
from clawvault.store import Store
from clawvault.text import frontmatter, splice, values
from clawvault.text.slugs import link_to, one_line

_WEIGHT = re.compile(r"\(weight (-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)\)\]\]$")
# Properties that mean something else. A relation of one of these names is stored behind the prefix.
_RESERVED = frozenset(
    {"agent_id", "aliases", "confidence", "created", "date", "description", "due", "entities", "entity_type"}
    | {"expires", "key", "memorytype", "priority", "sequence", "session", "session_id", "source", "status"}
    | {"superseded_by", "supersedes", "tags", "title", "type", "updated"}
)
_PREFIX = "rel_"
_LONGEST_NAME = 100


def property_for(relation: str, weight: float) -> str:
    name = one_line(relation)
    if not name or len(name) > _LONGEST_NAME:
        raise InvalidInput(f"{name[:40]!r} cannot name a relation.", "Give a word or two, such as works_at.")
    if not math.isfinite(weight):
        raise InvalidInput(f"A relation cannot weigh {weight}.", "Give a number, such as 0.8.")
    return _PREFIX + name if name.lower().replace("-", "_") in _RESERVED else name


def add(store: Store, source: Note, key: str, target: Note, weight: float) -> Relation:
    """Adding it again changes only its weight."""
    link = link_to(target.path, target.title if weight == 1 else f"{target.title} (weight {float(weight)})")

    def with_link(text: str) -> str:
        items = values.list_of(frontmatter.parse(text).properties, key)
        updated = [link if values.unlink(item) in (target.id, target.slug) else item for item in items]
        return splice.set_properties(text, {key: updated if link in updated else [*updated, link]})

    store.files.edit(source.path, with_link)
    return Relation(source.id, key.removeprefix(_PREFIX), target.id, weight)


def remove(store: Store, source: str, label: str, written: str) -> None:
    """Take the link `written` out of the property that the index calls `label`."""

    def without_link(text: str) -> str:
        properties = frontmatter.parse(text).properties
        key = _spelling(properties, label)
        kept = [item for item in values.list_of(properties, key) if values.unlink(item) != written]
        return splice.set_properties(text, {key: kept or None})

    store.files.edit(source, without_link)


def of(index: Index, note: Note) -> list[Relation]:
    """The relations out of a note and into it."""
    found = []
    for link in dict.fromkeys([*index.links.out_of(note.path), *index.links.into(note.path)]):
        holder = index.notes.get(link.source) if link.relation and link.target else None
        if holder and link.relation and link.target:
            items = values.list_of(holder.frontmatter, _spelling(holder.frontmatter, link.relation))
            stated = _WEIGHT.search(next((item for item in items if values.unlink(item) == link.written), ""))
            weight = float(stated[1]) if stated else 1.0
            found.append(Relation(holder.id, name_of(holder, link.relation), note_id(link.target), weight))
    return found


def name_of(holder: Note, label: str | None) -> str:
    """What the edge is called that `holder` keeps under the index's `label`, or with None in its text."""
    if label is None:
        return "compacted_into" if holder.type == "daily-summary" else "links_to"
    built_in = {"entities": "mentioned_in", "session": "contains_message"}
    return built_in.get(label) or _spelling(holder.frontmatter, label).removeprefix(_PREFIX)


def _spelling(properties: dict[str, Any], label: str) -> str:
    return next((key for key in properties if key.lower().replace("-", "_") == label), label)
