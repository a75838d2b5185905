"""One call's view of the index: the steps from a question to its passages or notes."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from clawvault.clock import timestamp
from clawvault.index import passages, vectors
from clawvault.index.live import Index
from clawvault.index.passages import Scope
from clawvault.index.tasks import Filter, WorkIndex
from clawvault.projects.scope import Visible, visible
from clawvault.providers import reranker
from clawvault.providers.embedder import Embedder
from clawvault.providers.models import embedder_name
from clawvault.recall import (
    copies,
    days,
    deep,
    embedding,
    layout,
    profiles,
    related,
    rivals,
    selection,
    sessions,
    standing,
)
from clawvault.recall.budget import Budget
from clawvault.recall.query import Query, read_query
from clawvault.recall.ranking import SEEDS, Candidate, Ranker, best_first
from clawvault.recall.results import Context, Hit, Passage
from clawvault.recall.withdrawn import Withdrawn
from clawvault.store import Store
from clawvault.text import terms, tokens
from clawvault.text.dates import parse_moment

_NOTHING = "Nothing in the vault is relevant."
_NOTHING_NEW = "Nothing new is relevant."
_NO_ROOM = "No passage fits the budget."
_NO_RERANKER = "Not reranked: run `vault embed --deep`."
_MOST_SEEDS = 2000
_TOKENS_PER_PASSAGE = 30
_SPARE = 30
_TOKENS_PER_NAME = 300
_TITLE_LIFT = 4.0
_STANDING_PENALTY = 5.5
# A prompt of only these asks for nothing, though every transcript has one like it.
_SMALL_TALK = terms.STOP_TERMS | set(
    terms.terms(
        "ok okay yes yeah no not sure thanks please hi hello hey bye good great nice morning "
        "go ahead continue proceed keep try again looks"
    )
)
_POINTS_PER_COSINE = 25
# Notices may not crowd out the answer of a small budget.
_NOTICE_SHARE = 0.5


@dataclass(frozen=True)
class Lookup:
    index: Index
    ranker: Ranker
    seen: Visible
    withdrawn: Withdrawn
    embedder: Embedder | None
    retired: Mapping[str, str | None]
    today: date
    notices: tuple[str, ...]
    query: Query | None
    """The task that it was opened for, unless that asks for nothing."""

    def context(
        self,
        task: str,
        *,
        budget: int,
        profile: str,
        hops: int,
        limit: int | None,
        recent: bool,
        rerank: bool,
        exclude: Collection[str],
    ) -> Context:
        notices = list(self.notices)
        room = (limit or budget // _TOKENS_PER_PASSAGE) + len(exclude)
        profile = profiles.choose(profile, task)
        query = self.query
        found = self.ranked(query, seeds=room) if query else []
        if rerank and (model := reranker.load()):
            found = deep.rerank(model, task, found)
        elif rerank:
            notices.append(_NO_RERANKER)
        found = self._with_standing(profile, found)
        profiles.apply(found, profile, recent=recent, today=self.today)
        found = self.widened(query, best_first(found), room=room, hops=hops)
        found = selection.within_margin(found, has_parts=bool(query and len(query.readings) > 1))
        return self.fitted(task, found, budget=budget, profile=profile, limit=limit, exclude=exclude, notices=notices)

    def ranked(self, query: Query, *, seeds: int = 0) -> list[Candidate]:
        """Return the passages that match, best first: each statement once. Only `current` makes them fit to show."""
        rows, types = copies.once_each(self.ranker, self.ranker.gather(query, min(max(SEEDS, seeds), _MOST_SEEDS)))
        found = related.with_successors(self.ranker, self.ranker.score(query, rows), self.retired)
        for each in found:
            each.stated = types.get(each.row.key, "")
        profiles.lift_kinds_asked_for(found, query.text)
        return best_first(found)

    def widened(self, query: Query | None, found: list[Candidate], *, room: int, hops: int) -> list[Candidate]:
        """Add what belongs with the best matches. `room` is about how many passages will be shown."""
        found = sessions.with_outlines(self.ranker, self.withdrawn, query, found, self.today) if query else found
        found = days.with_days(self.ranker, query, found) if query else found
        if any(days.LIFT in each.lifts for each in found):
            return self.current(found[: room + _SPARE])
        found = related.with_sequel(self.ranker, related.with_openings(self.ranker, found))
        found = rivals.with_nearest(self.ranker, found)
        return self.current(related.with_links(self.ranker, found, self.retired, hops, room)[: room + _SPARE])

    def current(self, found: list[Candidate]) -> list[Candidate]:
        """Return the passages as they stand today, each after any later statement on its matter."""
        found = standing.as_it_stands(self.ranker, self.withdrawn, found, self.today)
        return rivals.with_later(rivals.without_overruled(found, self.seen))

    def fitted(
        self,
        task: str,
        found: list[Candidate],
        *,
        budget: int,
        exclude: Collection[str],
        notices: Sequence[str],
        profile: str = "default",
        limit: int | None = None,
    ) -> Context:
        """Choose from `found` what fits the budget, and lay it out."""
        labels = {project: self.seen.label(project) for project in {each.row.project for each in found}}
        for each in found:
            each.other_project = labels[each.row.project]
        withheld = dict.fromkeys(each.row.path for each in found if exclude and selection.key_of(each.row) in exclude)
        footer = _footer(notices, budget * _NOTICE_SHARE)
        room = Budget[Hashable](budget - tokens.weigh(footer and f"\n\n{footer}"))
        # A note's name costs half a passage, so only the best matches are sure of theirs.
        page = layout.Page(dict(sessions.notes_of(self.ranker, self.withdrawn, found[: budget // _TOKENS_PER_NAME])))
        blocks = selection.choose(found, room, page, limit=limit, exclude=exclude)
        unnamed = [block[0] for name, block in blocks.items() if name not in page.session_notes]
        for name, path in sessions.notes_of(self.ranker, self.withdrawn, unnamed):
            named = layout.Page({**page.session_notes, name: path})
            page = named if room.admit(name, named.render(blocks[name])) else page
        ordered = layout.arranged(list(blocks.values()))
        chosen = [each for block in ordered for each in block]
        if not chosen:
            notices = [_NOTHING if not found else _NOTHING_NEW if withheld else _NO_ROOM, *notices]
            footer = _footer(notices, budget)
        shown = {each.row.key for each in chosen}
        text = "\n\n".join(filter(None, [*(page.render(block, shown) for block in ordered), footer]))
        given = tuple(map(_passage, chosen))
        return Context(task, profile, budget, tokens.estimate(text), given, tuple(notices), text, tuple(withheld))

    def search(self, text: str, *, limit: int, recent: bool) -> list[Hit]:
        query = read_query(self.ranker.database, self.embedder, text, self.today)
        rows = self.ranker.gather(query, max(SEEDS, limit * 4), per_note=2)
        found = related.with_successors(self.ranker, self.ranker.score(query, rows, any_keyword=True), self.retired)
        found = standing.as_it_stands(self.ranker, self.withdrawn, found, None)
        profiles.apply(found, "default", recent=recent, today=self.today)
        best: dict[str, Candidate] = {}
        for candidate in best_first(found):
            best.setdefault(candidate.row.path, candidate)
        asked = set(terms.terms(text))
        for candidate in best.values():
            # Whoever types a note's title is looking for that note.
            title = set(terms.terms(candidate.row.title))
            candidate.lift("title", _TITLE_LIFT * len(asked & title) / max(len(asked | title), 1))
        ranked = best_first(best.values())[:limit]
        words = {word: terms.terms(word)[-1] for word in terms.words(query.text)}
        return self._hits(
            [(each.row, math.exp((each.score - ranked[0].score) / selection.MARGIN)) for each in ranked],
            {word: term for word, term in words.items() if term in query.keywords},
        )

    def nearest_notes(self, text: str, *, limit: int, recent: bool = False) -> list[Hit]:
        """By the cosine of each note's nearest passage."""
        if self.embedder is None:
            return []
        database, model = self.ranker.database, self.ranker.model
        scope = self.ranker.scope.without_paths(self.retired)
        vector, wanted = self.embedder.encode(text).vector, max(limit * 4, SEEDS if recent else SEEDS // 2)
        while True:
            found = vectors.nearest(database, model, vector, scope, wanted)
            best = {each.note: (each.key, each.cosine) for each in reversed(found)}
            if len(best) >= limit or len(found) < wanted:
                break
            wanted *= 4
        nearest = sorted(best.values(), key=lambda pair: -pair[1])
        cosines = dict(nearest if recent else nearest[:limit])
        rows = passages.read(database, cosines, "")
        candidates = [
            Candidate(row, day, cosines[row.key] * _POINTS_PER_COSINE)
            for row, day in zip(rows, self.ranker.days(rows), strict=True)
        ]
        profiles.apply(candidates, "default", recent=recent, today=self.today)
        return self._hits([(each.row, cosines[each.row.key]) for each in best_first(candidates)[:limit]], {})

    def _with_standing(self, profile: str, found: list[Candidate]) -> list[Candidate]:
        """Add what a profile shows even if the task's words miss it: the last handoff, or the next tasks."""
        scope = self.ranker.scope.without_paths(self.retired)
        if profile == "handoff":
            always = self.ranker.openings(scope.of_types(["handoff"]), notes=1, each=8)
        elif profile == "planning":
            ready = WorkIndex(self.ranker.database).select(Filter(stage="ready"), limit=3)
            always = self.ranker.openings(scope.of_paths([task.path for task in ready]), notes=3)
        else:
            return found
        floor = max((candidate.score for candidate in found), default=0) - _STANDING_PENALTY
        by_key = {candidate.row.key: candidate for candidate in found}
        for extra in always:
            by_key.setdefault(extra.row.key, extra).raise_to(floor, profile)
        return list(by_key.values())

    def _hits(self, ranked: list[tuple[passages.Row, float]], words: dict[str, str]) -> list[Hit]:
        notes = {note.path: note for note in self.index.notes.many((row.path for row, _ in ranked), attachments=True)}
        return [
            Hit(
                notes[row.path],
                round(score, 4),
                row.line,
                layout.spoken(row),
                tuple(word for word, term in words.items() if f" {term} " in row.terms + row.label_terms),
                self.seen.label(row.project),
            )
            for row, score in ranked
            if row.path in notes
        ]


def open_lookup(
    store: Store,
    scope: Scope,
    *,
    as_of: str | date | None = None,
    task: str | None = None,
    include_retired: bool = False,
) -> Lookup:
    """With a `task`, the lookup keeps to the projects that the caller sees and those that the task names."""
    clock = store.clock
    moment = parse_moment(as_of, clock, future=False) if as_of else None
    index, model = store.fresh(), embedder_name(store.config)
    embedder, notice = embedding.for_reading(index.database, model)
    if moment:
        end = clock.start_of(moment.date() + timedelta(days=1))
        scope = scope.dated_before(end.date().isoformat(), timestamp(end))
    if task is not None:
        scope = scope.without_type("attachment")  # A picture's name answers nothing.
    today = moment.date() if moment else clock.today()
    # Before the rest, which is then done while the model reads the task.
    is_small_talk = _SMALL_TALK.issuperset(terms.terms(task or ""))
    query = None if is_small_talk else read_query(index.database, embedder, task or "", today)
    seen = visible(store, task or "", everything=task is None)
    return Lookup(
        index=index,
        ranker=Ranker(index.database, model, clock, scope.without_projects(seen.hidden)),
        seen=seen,
        withdrawn=Withdrawn.of(store),
        embedder=embedder,
        retired={} if include_retired else index.notes.retired(moment),
        today=today,
        notices=(notice,) if notice else (),
        query=query,
    )


def _footer(notices: Sequence[str], most_tokens: float) -> str:
    """Return as many notices as fit, cut to their first clause if need be."""
    budget = Budget[str](most_tokens, "\n")
    budget.grow({notice: (notice.partition(":")[0].rstrip(".") + ".", notice) for notice in notices})
    return str(budget)


def _passage(candidate: Candidate) -> Passage:
    row = candidate.row
    reasons = sorted((each for each in candidate.why.items() if abs(each[1]) >= 0.1), key=lambda reason: -reason[1])
    return Passage(
        key=selection.key_of(row),
        path=row.path,
        line=row.line,
        text=layout.spoken(row),
        date=candidate.day,
        title=row.title,
        heading=row.heading,
        type=row.type,
        project=candidate.other_project,
        score=round(candidate.score, 2),
        closeness=round(candidate.closeness, 2),
        signals={name: round(amount, 2) for name, amount in reasons},
    )
