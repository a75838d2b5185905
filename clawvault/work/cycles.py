"""Refusing tasks that would wait for each other for ever."""

import posixpath
from collections import defaultdict, deque
from collections.abc import Iterable

from clawvault.errors import Conflict
from clawvault.index.tasks import WorkIndex
from clawvault.text.slugs import slugify
from clawvault.work.records import short_id


def refuse_cycle(index: WorkIndex, path: str, goals: Iterable[str], *relations: str) -> None:
    """Raise, showing the shortest cycle, if `relations` lead from one of `goals` back to the task at `path`."""
    edges: defaultdict[str, list[str]] = defaultdict(list)
    for source, written, target in index.relations(*relations):
        # A name without a note may be that of the task being added.
        edges[source].append(target or f"{posixpath.dirname(path)}/{slugify(written)}.md")
    edges[path] = list(goals)
    reached_from: dict[str, str] = {}
    queue = deque([path])
    while queue and path not in reached_from:
        source = queue.popleft()
        for goal in edges[source]:
            if goal not in reached_from:
                reached_from[goal] = source
                queue.append(goal)
    if path in reached_from:
        cycle = [path, reached_from[path]]
        while cycle[-1] != path:
            cycle.append(reached_from[cycle[-1]])
        shown = " -> ".join(short_id(step) for step in reversed(cycle))
        raise Conflict(f"That would make a cycle: {shown}.", "Remove one of those links first.")
