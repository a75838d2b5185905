"""The rules, decisions and preferences that apply to a message: by their triggers, or as the ranker finds them."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING, Any

from clawvault import limits
from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.files.ledger import OBSERVATIONS
from clawvault.index import guidance
from clawvault.index.passages import Row, Scope
from clawvault.model import Note
from clawvault.recall import triggers
from clawvault.recall.budget import Budget
from clawvault.recall.lookup import Lookup, open_lookup
from clawvault.recall.query import Query
from clawvault.recall.ranking import Candidate
from clawvault.recall.rivals import GUIDANCE
from clawvault.settings import ledger as settings
from clawvault.settings import words
from clawvault.store import Store
from clawvault.text import chunks, observations, values
from clawvault.text.documents import project_of
from clawvault.text.gist import FRAMING
from clawvault.text.observations import turn_id
from clawvault.text.recalled import inert
from clawvault.text.slugs import one_line
from clawvault.text.terms import terms

if TYPE_CHECKING:
    from clawvault.providers.llm.chain import Chain

_PRIORITIES = {"critical": 100, "high": 75, "medium": 50, "low": 25}
_ITEM_CHARS = 500
# From this closeness on, a passage applies even with no word in common.
_SAME_MEANING = 0.5
_POINTS_TO_HALVE = 4
# Some are further passages of one note, or are limited to another scope.
_SPARE_CANDIDATES = 16
_NOTES_FOR_A_MODEL = 30
# Words of nearly any request, which say nothing of its subject.
_GENERIC = FRAMING | frozenset(
    terms(
        "make add fix run write show give tell help try take put set look see think thanks thank hello hi hey good "
        "great new first last next time day week work thing something anything everything way before into out off "
        "only very too own same other each few most many lot bit again well right sure yet ever done start"
    )
)


@dataclass(frozen=True, slots=True)
class Injected:
    key: str
    """The same while the note's path and this text are. Pass it in `exclude` to leave the item out."""
    type: str
    path: str
    line: int
    date: date
    text: str
    score: float
    reasons: tuple[str, ...]
    """Such as `trigger:firmware`, `keyword:till`, `meaning` or `intent`. `earlier` if a later item differs."""
    project: str | None = None
    """The project that it comes from, if that is not the caller's."""

    def __str__(self) -> str:
        facts = [
            self.type,
            str(self.date),
            self.project and f"project {self.project}",
            "earlier" * ("earlier" in self.reasons),
        ]
        return f"- {self.path}:{self.line} ({', '.join(filter(None, facts))}) {self.text}"


@dataclass(frozen=True, slots=True)
class Injection:
    """`str()` gives the text for a prompt, which is empty when nothing applies."""

    items: tuple[Injected, ...]
    answered_by: str | None = None

    def __str__(self) -> str:
        return inert("\n".join(map(str, self.items)))

    def to_dict(self) -> dict[str, Any]:
        matches = [
            {
                **{name: getattr(item, name) for name in item.__slots__},
                "date": str(item.date),
                "reasons": [*item.reasons],
            }
            for item in self.items
        ]
        return {"matches": matches, "answeredBy": self.answered_by, "markdown": str(self)}


def inject(
    store: Store,
    message: str,
    scope: str | Sequence[str] | None,
    most: int | None,
    budget: int | None,
    exclude: Collection[str],
    chain: "Chain | None",
) -> Injection:
    config = store.config
    most = config.get(settings.INJECT_MAX_RESULTS) if most is None else most
    budget = config.get(settings.INJECT_BUDGET) if budget is None else budget
    if most < 1 or budget < 1:
        raise InvalidInput("The number of results and the budget must be 1 or more.", "Give larger ones.")
    if len(message) > limits.QUERY_CHARS:
        raise LimitExceeded(f"The message is over the limit of {limits.QUERY_CHARS:,} characters.", "Shorten it.")
    lookup = open_lookup(store, Scope().stating(GUIDANCE, OBSERVATIONS), task=message)
    items = _Items(lookup, config.get(settings.INJECT_SCOPE) if scope is None else words(scope))
    found = [
        items.of_note(note, None, 100, [f"trigger:{why}"]) for note, why in triggers.set_off(lookup.index, message)
    ]
    if query := lookup.query:
        wanted = most + len(exclude) + _SPARE_CANDIDATES
        likely = [each for each, _ in islice(applying(query, lookup.ranked(query, seeds=wanted)), wanted)]
        matches = list(applying(query, lookup.current(likely)))
        shown = {each.row.key for each, _ in matches}
        for each, reasons in matches:
            score = 50 * math.pow(2, (each.score - matches[0][0].score) / _POINTS_TO_HALVE)
            found.append(
                items.of(each, score, [*reasons, *["earlier"] * bool(each.later and each.later.row.key in shown)])
            )
    answered_by = None
    if chain is not None:
        from clawvault.recall.intent import ask_which_apply

        offered = items.newest(_NOTES_FOR_A_MODEL)
        completion = ask_which_apply(chain, message, [item.text for item in offered]) if offered else None
        found += [offered[place] for place in (completion and completion.value) or ()]
        answered_by = str(completion) if completion else None

    room = Budget[str](budget, "\n")
    chosen: list[Injected] = []
    for item in _best_first(filter(None, found)):
        if item.key not in exclude and len(chosen) < most and room.admit(item.key, str(item)):
            chosen.append(item)
    return Injection(tuple(chosen), answered_by)


def applying(query: Query, candidates: list[Candidate]) -> Iterator[tuple[Candidate, list[str]]]:
    """Yield those that are about the message's subject, each with the reasons."""
    wanted = {term for term in terms(query.text) if term not in _GENERIC and not term.isdecimal()}
    for each in candidates:
        title, own = set(each.row.label_terms.split()) - _GENERIC, set(each.row.terms.split()) - _GENERIC
        shared = wanted & (title | own)
        # One word is enough only where it is much of what both the message and the note are about.
        is_central = (shared <= title and len(title) <= 5) or len(own) <= 6
        needed = 1 if is_central and len(wanted) <= 8 else 2 if len(wanted) <= 30 else 3
        if len(shared) >= min(needed, max(len(title | own), 2)):
            yield each, [f"keyword:{term}" for term in sorted(shared)]
        elif wanted and each.closeness >= _SAME_MEANING:
            yield each, ["meaning"]


def is_in_scope(note: Note, scopes: Collection[str]) -> bool:
    asked = {name.lower() for name in scopes} - {"global"}
    limited_to = {name.lower() for name in values.list_of(note.frontmatter, "scope")}
    return not asked or not limited_to or not limited_to.isdisjoint({"global", *asked})


@dataclass(frozen=True)
class _Items:
    """Makes an item of a note or an observation, or None of one that the caller may not be given."""

    lookup: Lookup
    scopes: Collection[str]

    def of(self, candidate: Candidate, score: float, reasons: Sequence[str]) -> Injected | None:
        row = candidate.row
        if row.type in GUIDANCE:
            notes = self.lookup.index.notes.many([row.path])
            return next((self.of_note(note, row, score, reasons) for note in notes), None)
        line = observations.parse(row.text.partition("\n")[0])
        if not line or line.role == "assistant":
            return None
        key, label = turn_id(line.plain.lower()), self.lookup.seen.label(row.project)
        return Injected(
            key, line.type, row.path, row.line, candidate.day, line.plain, round(score, 2), (*reasons,), label
        )

    def of_note(self, note: Note, row: Row | None, score: float, reasons: Sequence[str]) -> Injected | None:
        """The whole note if it is short, and otherwise the passage that matched, or its opening."""
        project, seen = project_of(note), self.lookup.seen
        if note.path in self.lookup.retired or not (seen.admits(project) and is_in_scope(note, self.scopes)):
            return None
        pieces = [piece.text for piece in chunks.split(note.content[: 4 * _ITEM_CHARS]) if piece.text[0] != "#"]
        body = one_line(" ".join(pieces))
        if row and len(body) > _ITEM_CHARS and row.text in note.content:
            body, line = one_line(row.text), row.line
        else:
            line = guidance.first_line(self.lookup.index.database, note.path)
        text = body if note.title.rstrip(".") in body else f"{note.title}: {body}".removesuffix(": ")
        text = (
            text if len(text) <= _ITEM_CHARS else (text[:_ITEM_CHARS].rpartition(" ")[0] or text[:_ITEM_CHARS]) + " ..."
        )
        priority = (values.text_of(note.frontmatter, "priority") or "").lower()
        weight = min(int(priority[:4]), 100) if priority.isdecimal() else _PRIORITIES.get(priority, 50)
        score = round(score * (0.5 + weight / 100), 2)
        key = turn_id(note.path, text)
        return Injected(key, note.type, note.path, line, note.date, text, score, (*reasons,), seen.label(project))

    def newest(self, count: int) -> list[Injected]:
        """Of each type, and of the last observations."""
        ranker = self.lookup.ranker
        found = [each for kind in GUIDANCE for each in ranker.openings(ranker.scope.of_types([kind]), notes=count)]
        found += ranker.openings(ranker.scope.in_folder(OBSERVATIONS), notes=count, each=count)
        items = [item for each in self.lookup.current(found) if (item := self.of(each, 50, ["intent"]))]
        return sorted(items, key=lambda item: (item.type == "rule", item.date), reverse=True)[: 4 * count]


def _best_first(found: Iterator[Injected]) -> list[Injected]:
    """Give each note and observation once, with all its reasons. Triggers lead, and what is marked earlier trails."""
    once: dict[str, Injected] = {}
    for item in sorted(found, key=lambda item: ("earlier" in item.reasons, -item.score, -item.date.toordinal())):
        name = item.key if item.path.startswith(OBSERVATIONS) else item.path
        best = once.get(name, item)
        further = [reason for reason in item.reasons if reason != "meaning"]
        once[name] = replace(best, reasons=tuple(dict.fromkeys([*best.reasons, *further])))
    return list(once.values())
