"""Find the live branch of a conversation that was edited, regenerated or rewound."""

from collections.abc import Sequence
from typing import NamedTuple


class Link(NamedTuple):
    """An entry's place in the tree. `parent` is None at a root, and "" when the entry does not say."""

    id: str
    parent: str | None


def parent_positions(links: Sequence[Link]) -> list[int | None]:
    """Where each entry's parent stands in `links`.

    Entries whose parent is missing hang from whatever precedes the first of them, so that a broken chain
    does not hide the history before the break.
    """
    first: dict[str, int] = {}
    for position, link in enumerate(links):
        first.setdefault(link.id, position)
    latest: dict[str, int] = {}
    stand_ins: dict[str, int | None] = {}
    parents: list[int | None] = []
    for position, link in enumerate(links):
        previous = position - 1 if position else None
        if link.parent is None:
            parents.append(None)
        elif link.parent in ("", link.id):
            parents.append(previous)
        elif link.parent in first:
            parents.append(latest.get(link.parent, first[link.parent]))
        else:
            parents.append(stand_ins.setdefault(link.parent, previous))
        latest[link.id] = position
    return parents


def path_to(head: int | None, parents: Sequence[int | None]) -> list[int]:
    """The positions from the root down to `head`."""
    path: dict[int, None] = {}
    while head is not None and head not in path:
        path[head] = None
        head = parents[head]
    return list(reversed(path))
