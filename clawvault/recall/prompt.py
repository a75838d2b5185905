"""What a prompt is given unasked: what would change the answer, or nothing."""

from collections.abc import Collection
from dataclasses import dataclass

from clawvault.index.passages import Scope
from clawvault.recall import gate, inject, selection, triggers
from clawvault.recall.lookup import Lookup, open_lookup
from clawvault.recall.query import Query
from clawvault.recall.ranking import Candidate, best_first
from clawvault.recall.results import Context
from clawvault.recall.rivals import GUIDANCE
from clawvault.settings import ledger, recall
from clawvault.store import Store
from clawvault.text.rules import states_a_rule

# With its frame, a line or two.
_BRIEF_TOKENS = 74
_MARGIN, _SHARE_OF_CLOSEST = 4.5, 0.6
_ASIDE_CHARS = 100
_PASSAGES_OF_A_RULE = 3
_TOKENS_PER_PASSAGE = 30


@dataclass(frozen=True)
class Answer:
    context: Context | None
    reason: str
    """Why the prompt was given this much."""


def answer(
    store: Store, prompt: str, *, budget: int, exclude: Collection[str] = (), session: str = "", since: str = ""
) -> Answer:
    """Look `prompt` up. The model still holds the turns of `session` from the time `since` on, so they are left out."""
    scope = Scope().without_type("skill")
    lookup = open_lookup(store, scope.without_session(session, since) if session else scope, task=prompt)
    query = lookup.query
    found = lookup.ranked(query, seeds=len(exclude) // 10) if query else []
    likelihood = gate.probability(query, found, lookup.ranker.model) if query else 0.0
    if query and query.period and query.looks_back and not query.people:
        first, last = query.period.ranges[0]
        found = [each for each in found if each.row.dated and first <= each.day <= last]
        likelihood = float(bool(found))
    triggered = _triggered(store, lookup, prompt)
    rules = _rules_that_apply(lookup, query, found) if query else []
    if query and likelihood >= gate.LIKELY:
        room = (budget if likelihood >= gate.SURE else _BRIEF_TOKENS) // _TOKENS_PER_PASSAGE + len(exclude)
        found = lookup.widened(query, found, room=room, hops=store.config.get(recall.MAX_HOPS))
        found = _likely(selection.within_margin(found, has_parts=len(query.readings) > 1))
    else:
        found = []
    if not (triggered or found or rules):
        why = f"What matches is unlikely to help ({likelihood:.2f})." if likelihood else "Nothing matches."
        return Answer(None, why if query else "The prompt asks for nothing.")

    best = max((each.score for each in [*found, *rules]), default=0)
    for each in rules:
        each.raise_to(best - 1, "applies")
    for each in triggered:
        each.raise_to(best + selection.MARGIN, "trigger")
    if likelihood < gate.SURE:
        written = [each for each in rules if each.row.type in GUIDANCE]
        if triggered or written:
            found, rules = [], written
        else:
            budget = min(budget, _BRIEF_TOKENS)
    whole = {each.row.path for each in triggered}
    others = {each.row.key: each for each in [*found, *rules] if each.row.path not in whole}
    chosen = best_first([*triggered, *others.values()])
    context = lookup.fitted(prompt, chosen, budget=budget, exclude=exclude, notices=())
    reason = "A trigger." if triggered else f"Likely to help ({likelihood:.2f})." if found else "A rule applies."
    return Answer(context, reason if context.passages else "What matches was given before.")


def _likely(found: list[Candidate]) -> list[Candidate]:
    """Unasked, a long shot is not worth the reader's attention."""
    least = _SHARE_OF_CLOSEST * max((each.closeness for each in found), default=0)

    def is_likely(each: Candidate) -> bool:
        row = each.row
        if row.exchange:
            # What an agent says between two tool calls seldom stands alone.
            return row.speaker != "assistant" or bool(row.closes) or row.turn_chars >= _ASIDE_CHARS
        # A turn may answer by its exchange, but a note's passage has to match by itself.
        return bool(each.lifts or row.speaker or row.session) or each.closeness >= least

    return found[:1] + [each for each in found[1:] if each.score >= found[0].score - _MARGIN and is_likely(each)]


def _triggered(store: Store, lookup: Lookup, prompt: str) -> list[Candidate]:
    scopes = store.config.get(ledger.INJECT_SCOPE)
    paths = [note.path for note, _ in triggers.set_off(lookup.index, prompt) if inject.is_in_scope(note, scopes)]
    if not paths:
        return []
    scope = lookup.ranker.scope.of_paths(paths).without_paths(lookup.retired)
    found = lookup.ranker.openings(scope, notes=len(paths), each=_PASSAGES_OF_A_RULE + 1)
    # The passage on line 1 only lists the properties, triggers and all.
    with_body = {each.row.path for each in found if each.row.line > 1}
    return [each for each in found if each.row.line > 1 or each.row.path not in with_body]


def _rules_that_apply(lookup: Lookup, query: Query, found: list[Candidate]) -> list[Candidate]:
    """A rule matters most to the prompts that the gate shuts out, such as "commit this and push"."""
    rules = [
        each
        for each in found
        if each.row.type in GUIDANCE or (each.stated in GUIDANCE and states_a_rule(each.row.text))
    ]
    return [each for each, _ in inject.applying(query, lookup.current(rules))][:_PASSAGES_OF_A_RULE]
