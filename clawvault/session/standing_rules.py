"""The person's standing rules that hold where the caller works."""

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from clawvault.files.ledger import OBSERVATIONS
from clawvault.index.live import Index
from clawvault.memory.days import lines_of
from clawvault.model import Note
from clawvault.projects.scope import Visible
from clawvault.recall.withdrawn import Withdrawn
from clawvault.session.recap import current
from clawvault.text import claims, observations, rules, values
from clawvault.text.documents import project_of
from clawvault.text.statement_lines import read_line

# More than any briefing holds.
_MOST = 60


@dataclass(frozen=True)
class Rule:
    text: str
    project: str
    day: date
    path: str | None = None
    """Of the note that states it. None for one that was observed."""


def standing_rules(index: Index, seen: Visible, withdrawn: Withdrawn, scopes: set[str]) -> list[Rule]:
    """List the project's own rules, then the others that do not go against them. Notes come before observations."""
    said = (_observed(index, seen, withdrawn), _reinstated(index, seen, withdrawn))
    newest = heapq.merge(*said, key=lambda rule: rule.day, reverse=True)
    found = [*_written(index, seen, scopes), *itertools.islice(newest, 2 * _MOST)]
    found.sort(key=lambda rule: not seen.is_own(rule.project))
    kept: dict[Rule, claims.Claim] = {}
    for rule in found:
        claim = claims.read_claim("preference", rule.text)
        own = [] if seen.is_own(rule.project) else [kept[other] for other in kept if seen.is_own(other.project)]
        # No embedder is loaded for a briefing, so only what the wording shows counts as going against a rule.
        is_overruled = any(claims.contradicts(other, claim, lambda *_: 0.0) for other in own)
        if len(kept) < _MOST and not is_overruled and not any(claims.repeats(claim, other) for other in kept.values()):
            kept[rule] = claim
    return list(kept)


def gist(note: Note) -> str:
    """Return a note's title and its first line."""
    lines = (line.strip("- ") for line in note.content[:2000].split("\n") if not line.startswith("#"))
    first = next(filter(None, lines), "")
    return f"{note.title.rstrip('.')}. {first}" if first and first != note.title else note.title


def _written(index: Index, seen: Visible, scopes: set[str]) -> Iterator[Rule]:
    """A rule with triggers waits for a prompt that holds one."""
    preferences = (note for note in current(index, "preference", _MOST, seen) if rules.states_a_rule(gist(note)))
    for note in (*current(index, "rule", _MOST, seen), *preferences):
        limited_to = {name.lower() for name in values.list_of(note.frontmatter, "scope")}
        is_in_scope = not limited_to or limited_to & {"global", *scopes}
        if is_in_scope and not any(values.list_of(note.frontmatter, key) for key in ("triggers", "trigger")):
            yield Rule(gist(note), project_of(note), note.date, note.path)


def _observed(index: Index, seen: Visible, withdrawn: Withdrawn) -> Iterator[Rule]:
    for day in index.notes.select(folder=OBSERVATIONS, order="newest"):
        for line in reversed(day.content.split("\n")):
            observed = observations.parse(line) if "assistant: " not in line[:60] else None
            if observed and seen.admits(observed.project) and rules.is_rule(observed):
                found = read_line(0, line, "current", str(day.date))
                if found and not withdrawn.hides(found):
                    yield Rule(observed.plain, observed.project, day.date)


def _reinstated(index: Index, seen: Visible, withdrawn: Withdrawn) -> Iterator[Rule]:
    for path, line in withdrawn.reinstated:
        if seen.admits(line.project) and (day := index.notes.get(path)):
            said = (each.as_said() for each in lines_of(day.content))
            if any(each.plain == line.text and rules.is_rule(each) for each in said):
                yield Rule(line.text, line.project, day.date)
