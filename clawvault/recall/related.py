"""Notes that belong with a match though they may not match themselves: its successor, and its links."""

from collections.abc import Mapping

from clawvault.index import passages
from clawvault.recall.ranking import Candidate, Ranker, best_first

_SOURCES = 2
_LINKS_PER_NOTE = 4
_PENALTY_PER_HOP = 4.0
_MOST_SUCCESSORS = 5
_PASSAGES_OF_A_SUCCESSOR = 2


def with_successors(ranker: Ranker, candidates: list[Candidate], retired: Mapping[str, str | None]) -> list[Candidate]:
    """Drop what no longer holds. A question in the words of a superseded note gets the note that replaced it."""
    current = [candidate for candidate in candidates if candidate.row.path not in retired]
    heirs: dict[str, Candidate] = {}
    for candidate in candidates:
        if candidate.row.path in retired and (heir := _last_heir(candidate.row.path, retired)):
            heirs.setdefault(heir, candidate)
    for path, old in list(heirs.items())[:_MOST_SUCCESSORS]:
        for candidate in _best_of(ranker, current, path, _PASSAGES_OF_A_SUCCESSOR):
            _raise_to(candidate, old.score, "supersedes")
            candidate.closeness = max(candidate.closeness, old.closeness)
    return best_first(current)


def with_links(
    ranker: Ranker, candidates: list[Candidate], retired: Mapping[str, str | None], hops: int, room: int
) -> list[Candidate]:
    """Add one passage of each note linked with the best matches, at a score that falls with each hop.

    `room` is about how many passages will be shown: no link is followed that could not be among them.
    """
    floor = candidates[room].score if len(candidates) > room else -float("inf")
    found = list(candidates)
    frontier = candidates[:_SOURCES]
    seen = {candidate.row.path for candidate in frontier}
    for hop in range(hops):
        reached = []
        for source in frontier[:_SOURCES]:
            row, score = source.row, source.score - _PENALTY_PER_HOP / (hop + 1)
            if score < floor:
                break
            lines = range(row.line, row.line + row.text.count("\n") + 1)
            for linked in passages.linked(ranker.database, row.path, lines, _LINKS_PER_NOTE):
                path = _last_heir(linked, retired)
                if path is not None and path not in seen:
                    seen.add(path)
                    for candidate in _best_of(ranker, found, path, 1):
                        _raise_to(candidate, score, "link")
                        reached.append(candidate)
        frontier = best_first(reached)
    return best_first(found)


def _best_of(ranker: Ranker, candidates: list[Candidate], path: str, most: int) -> list[Candidate]:
    """The note's best among `candidates`, or else its opening, which is added to them."""
    best = [candidate for candidate in candidates if candidate.row.path == path][:most]
    if not best:
        best = ranker.openings(ranker.scope.of_paths([path]), notes=1, each=most)
        for candidate in best:
            candidate.score = -float("inf")
        candidates += best
    return best


def _raise_to(candidate: Candidate, score: float, reason: str) -> None:
    if score > candidate.score:
        candidate.why[reason] = score - candidate.score if candidate.why else 1.0
        candidate.score = score


def _last_heir(path: str, retired: Mapping[str, str | None]) -> str | None:
    heir: str | None = path
    for _ in range(len(retired) + 1):  # Notes that supersede each other have no heir.
        if heir is None or heir not in retired:
            return heir
        heir = retired[heir]
    return None
