"""Which file a link opens, by Obsidian's rules."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from clawvault.model import note_id
from clawvault.text.slugs import fold

_FOLDER_OF_RELATION = {
    "blocked_by": "tasks/",
    "depends_on": "tasks/",
    "parent": "tasks/",
    "project": "projects/",
    "projects": "projects/",
    "owner": "people/",
    "people": "people/",
    "team": "people/",
}
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~’]+")


class Namesakes(dict[str, str]):
    """Candidates to keep for many links: thousands of `index.md` then cost each link no more than two do."""

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        by_ending = defaultdict(list)
        for path in sorted(self):
            for slash in re.finditer("/", path):
                by_ending[path[slash.end() :]].append(path)
        return by_ending

    @cached_property
    def _nearest(self) -> dict[tuple[str, int, int], str]:
        return {}

    def nearest(self, ending: str, folder: str) -> str | None:
        """The shortest path with this ending under `folder`, or else anywhere."""
        if len(self) == 1:  # As most names are.
            [(folded, path)] = self.items()
            return path if folded.endswith("/" + ending) else None
        paths = self._by_ending.get(ending)
        if not paths:
            return None
        start, stop = bisect_left(paths, folder + "/"), bisect_left(paths, folder + "0")
        key = (ending, start, stop) if start < stop else (ending, 0, len(paths))
        if key not in self._nearest:
            self._nearest[key] = self[_nearest(paths[key[1] : key[2]], "")]
        return self._nearest[key]


def name_key(path_or_link: str) -> str:
    """Equal for a link and every file that it could open; `Trip plan` and `a/trip-plan.md` share one."""
    return _SEPARATORS.sub("", fold(note_id(path_or_link.rpartition("/")[2])))


def resolve_link(target: str, source: str, candidates: Mapping[str, str]) -> str | None:
    """`candidates` holds the paths that share the link's `name_key`, under their folded spelling."""
    if not candidates:
        return None
    link, folder = fold(target), fold(source.rpartition("/")[0])
    for wanted in (link, link + ".md") if "." in link.rpartition("/")[2] else (link + ".md",):
        if wanted.startswith(("./", "../")):
            found = candidates.get(posixpath.normpath(posixpath.join(folder, wanted)))
        else:
            found = candidates.get(wanted.removeprefix("/"))
        if not found and not wanted.startswith("/"):
            namesakes = candidates if isinstance(candidates, Namesakes) else Namesakes(candidates)
            found = namesakes.nearest(wanted, folder)
        if found:
            return found
    return None


def resolve_name(name: str, relation: str, source: str, candidates: Mapping[str, str]) -> str | None:
    """The note that a plain value such as `project: Online Orders` means."""
    if "/" in name:
        return resolve_link(name, source, candidates)
    notes = [folded for folded, path in candidates.items() if folded.endswith(".md") and path != source]
    folder = _FOLDER_OF_RELATION.get(relation, fold(source.rpartition("/")[0]) + "/")
    if f"{folder}{fold(name)}.md" in notes:
        return candidates[f"{folder}{fold(name)}.md"]
    return candidates[_nearest(notes, folder)] if notes else None


def _nearest(paths: Sequence[str], folder: str) -> str:
    return min(paths, key=lambda path: (not path.startswith(folder), len(path), path))
