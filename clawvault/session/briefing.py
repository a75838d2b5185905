"""What `wake` says: where work stopped, the standing rules, the commands that work, and what is open."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from clawvault.clock import Clock, timestamp
from clawvault.errors import InvalidInput
from clawvault.index.live import Index
from clawvault.projects.locations import locate
from clawvault.projects.scope import Visible, visible
from clawvault.recall.budget import Section, clip, fit
from clawvault.recall.withdrawn import Withdrawn
from clawvault.session import handoffs, history
from clawvault.session.checkpoints import Checkpoint
from clawvault.session.coming import coming_up
from clawvault.session.handoffs import Handoff
from clawvault.session.history import PastSession
from clawvault.session.recap import current
from clawvault.session.records import SessionRecord
from clawvault.session.standing_rules import Rule, gist, standing_rules
from clawvault.settings.core import NAME, WAKE_BUDGET
from clawvault.settings.hosts import PROMPT_BUDGET
from clawvault.settings.ledger import INJECT_SCOPE
from clawvault.store import DEFAULT_AGENT, Store
from clawvault.text import dates, tokens
from clawvault.text.documents import project_of
from clawvault.text.recalled import inert
from clawvault.work.model import Agenda, ProjectProgress, Task
from clawvault.work.tasks import Tasks

_SMALLEST_BUDGET = 50
_TOKENS_PER_LISTED_ITEM = 200
_RULE_TOKENS = 70
# An agent still says a few words after it has called `sleep`.
_SLEEP_BEFORE_END = timedelta(minutes=5)


@dataclass(frozen=True)
class DeadSession:
    session: str | None
    last_seen: str
    checkpoint: Checkpoint | None


@dataclass(frozen=True)
class Briefing:
    """`str()` of it is ready for a prompt."""

    text: str
    died: tuple[DeadSession, ...]
    handoffs: tuple[Handoff, ...]
    agenda: Agenda
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        return inert(self.text)

    def to_dict(self) -> dict[str, Any]:
        work = {"inProgress": self.agenda.in_progress, "blocked": self.agenda.blocked, "ready": self.agenda.ready}
        return {
            "text": self.text,
            "tokens": tokens.estimate(self.text),
            "died": [
                {
                    "sessionKey": dead.session,
                    "lastSeen": dead.last_seen,
                    "checkpoint": dead.checkpoint and dead.checkpoint.to_dict(),
                }
                for dead in self.died
            ],
            "handoffs": [handoff.to_dict() for handoff in self.handoffs],
            "tasks": {stage: [task.slug for task in tasks] for stage, tasks in work.items()},
            "warnings": list(self.warnings),
        }


def compose(
    store: Store, session: SessionRecord, died: Sequence[DeadSession], *, budget: int | None, handoff_count: int
) -> Briefing:
    budget = store.config.get(WAKE_BUDGET) if budget is None else budget
    if budget < _SMALLEST_BUDGET:
        raise InvalidInput(f"A budget of {budget} tokens holds no briefing.", f"Give {_SMALLEST_BUDGET} or more.")
    each = min(max(budget // _TOKENS_PER_LISTED_ITEM, 3), 100)
    clock, tasks = store.clock, Tasks(store)
    with store.snapshot() as index:
        seen, withdrawn = visible(store), Withdrawn.of(store)
        recent = handoffs.recent(index, store.agent, handoff_count, seen)
        soon = tasks.due_soon(limit=each)
        agenda = tasks.agenda(limit=each, further_ready=len(soon))  # Those that are due have a section of their own.
        due = [task for task in soon if task not in (*agenda.in_progress, *agenda.blocked)]
        past = history.latest(index, seen, withdrawn, clock)
        own = next((each for each in past if session.key and each.key == session.key), None)
        # A session that goes on holds its own story, until a compaction takes that away.
        others = [each for each in past if each is not own]
        location = locate(store.place.folder, store.root)
        last = history.last_on(location.branch if location else None, others)
        is_compacted = session.start == "compacted"
        # Work did not stop at a session that this one has gone on from.
        is_overtaken = bool(own and last and last.ended < own.ended)
        rules = standing_rules(index, seen, withdrawn, {scope.lower() for scope in store.config.get(INJECT_SCOPE)})
        sections = [
            *_before_compaction(session),
            *([history.stopped("This session so far", own)] if own and is_compacted else []),
            *(_alert(dead, clock) for dead in died[:3]),
            *(_handoff(handoff, place, store.agent, clock) for place, handoff in enumerate(recent)),
            *([] if last is None or is_compacted or is_overtaken else [_stopped(last, recent)]),
            _rules(rules, seen),
            history.commands((past if is_compacted else others) if seen.own else []),
            Section("Due soon or overdue", list(map(_task, due)), leading=True),
            *_work(agenda, seen, {task.place for task in due}, each),
            Section("Coming up", coming_up(index, seen, withdrawn, clock)[: 2 * each]),
            Section("Recent decisions", _decisions(index, each, seen, withdrawn, {rule.text for rule in rules})),
            history.earlier([other for other in others if other is not last or is_compacted][: each + 2]),
        ]
        warnings = tuple(f"{path}: {problem}" for path, problem in list(tasks.problems().items())[:5])
    sections = [_clipped(section, budget) for section in sections if section.lines]
    name = (store.config.get(NAME) or store.root.name) + (f", project {seen.own.slug}" if seen.own else "")
    title = clip(f"# Wake: {name}", budget / 5) + f", {clock.now():%a %Y-%m-%d}"
    empty = Section("Nothing yet", ['No handoff, task or decision. End this session with `vault sleep "summary"`.'])
    return Briefing(fit(title, sections or [empty], budget), tuple(died), tuple(recent), agenda, warnings)


def rules_alone(store: Store) -> str:
    """Return the rules of the caller's project, for a subagent, which is given no briefing."""
    with store.snapshot() as index:
        seen, scopes = visible(store), {scope.lower() for scope in store.config.get(INJECT_SCOPE)}
        section = _rules(standing_rules(index, seen, Withdrawn.of(store), scopes), seen)
    budget = store.config.get(PROMPT_BUDGET)
    return fit("# From the owner's memory", [_clipped(section, budget)], budget) if section.lines else ""


def checkpoint_lines(checkpoint: Checkpoint | None) -> list[str]:
    if checkpoint is None:
        return ["- It left no checkpoint."]
    said = {"Working on": checkpoint.working_on, "Focus": checkpoint.focus, "Blocked": checkpoint.blocked}
    lines = [f"- {label}: {text}" for label, text in said.items() if text] or ["- Its checkpoint has no details."]
    return [*lines, "- Marked urgent."] if checkpoint.urgent else lines


def handoff_lines(handoff: Handoff) -> list[str]:
    said = {
        "Worked on": handoff.working_on,
        "Next": handoff.next_steps,
        "Blocked": handoff.blocked,
        "Decided": handoff.decisions,
        "Open questions": handoff.questions,
        "Feeling": [handoff.feeling] if handoff.feeling else [],
    }
    return [f"- {label}: {'; '.join(items)}" for label, items in said.items() if items]


def _clipped(section: Section, budget: int) -> Section:
    longest = budget / 5 if section.leading else max(budget / 20, 45)
    return replace(section, lines=[clip(line, longest) for line in section.lines])


def _before_compaction(session: SessionRecord) -> list[Section]:
    if session.start != "compacted" or not session.checkpoint:
        return []
    return [Section("Where this session stood before compaction", checkpoint_lines(session.checkpoint), leading=True)]


def _alert(dead: DeadSession, clock: Clock) -> Section:
    saved = f"; last checkpoint {dates.shown(dead.checkpoint.timestamp, clock)}" if dead.checkpoint else ""
    return Section(f"Recovery: a session ended without sleep{saved}", checkpoint_lines(dead.checkpoint), leading=True)


def _handoff(handoff: Handoff, place: int, agent: str, clock: Clock) -> Section:
    author = "" if handoff.agent in (agent, DEFAULT_AGENT) else f" by {clip(handoff.agent, 10)}"
    heading = f"{'Other' if place else 'Last'} handoff{author} ({handoff.path}, {dates.shown(handoff.created, clock)})"
    return Section(heading, handoff_lines(handoff), leading=place == 0)


def _stopped(last: PastSession, recent: Sequence[Handoff]) -> Section:
    """A handoff that was written since says more of what comes next than the session's own words do."""
    is_handed_off = any(handoff.created >= timestamp(last.ended - _SLEEP_BEFORE_END) for handoff in recent[:1])
    return history.stopped("Last session" if is_handed_off else "Where work stopped", last, leading=not is_handed_off)


def _rules(rules: Sequence[Rule], seen: Visible) -> Section:
    is_mixed = len({seen.is_own(rule.project) for rule in rules}) > 1
    lines = []
    for rule in rules:
        where = seen.label(rule.project) or ("everywhere" if is_mixed and not rule.project else None)
        source = ", ".join(filter(None, [rule.path or str(rule.day), where]))
        lines.append(f"- {clip(rule.text, _RULE_TOKENS)} ({source})")
    order = "; this project's own come first, and win" if is_mixed else ""
    return Section(f"The user's standing rules{order}", lines, leading=True)


def _work(agenda: Agenda, seen: Visible, due: set[str], limit: int) -> list[Section]:
    # The title already names the caller's project.
    projects = [
        _project(each)
        for each in agenda.projects
        if each.total or each.project.deadline or not (seen.own and seen.own.note.path == each.project.path)
    ]
    project_count = agenda.projects_total - len(agenda.projects) + len(projects)
    ready = [task for task in agenda.ready if task.place not in due]
    ready_total = agenda.ready_total - len(agenda.ready) + len(ready)
    return [
        Section("In progress", list(map(_task, agenda.in_progress)), agenda.in_progress_total, "vault task list"),
        Section("Blocked", list(map(_task, agenda.blocked)), agenda.blocked_total, "vault blocked"),
        Section("Ready to start", list(map(_task, ready[:limit])), ready_total, "vault task ready"),
        Section("Projects", projects, project_count, "vault project list"),
    ]


def _task(task: Task) -> str:
    details = [
        task.priority if task.priority != "medium" else None,
        task.due and f"{'OVERDUE since' if task.overdue else 'due'} {task.due_shown}",
        task.scheduled and f"scheduled {task.scheduled}",
        task.owner and f"@{task.owner}",
        f"waits for {', '.join(task.blockers)}" if task.blockers else task.status == "blocked" and task.reason,
    ]
    return f"- {clip(task.title, 25)} ({', '.join([task.place, *(detail for detail in details if detail)])})"


def _project(progress: ProjectProgress) -> str:
    project = progress.project
    done = f", {progress.done} of {progress.total} tasks done" if progress.total else ""
    deadline = f", deadline {project.deadline}" if project.deadline else ""
    return f"- {clip(project.title, 25)} ({project.path}{done}{deadline})"


def _decisions(index: Index, limit: int, seen: Visible, withdrawn: Withdrawn, told: set[str]) -> list[str]:
    """The newest among the decision notes and the decisions that the observer heard."""
    notes = current(index, "decision", limit, seen)
    found = [(str(note.date), gist(note), note.path, project_of(note)) for note in notes]
    for path, heard in itertools.islice(withdrawn.statements(seen.hidden, type="decision"), 2 * limit + len(told)):
        found.append((heard.day, heard.text, f"{path}:{heard.line}", heard.project))
    found.sort(key=lambda decision: decision[0], reverse=True)
    labels = {project: f" (project {name})" for *_, project in found if (name := seen.label(project))}
    once = {text: f"- {day} {path}{labels.get(of, '')}: {text}" for day, text, path, of in found if text not in told}
    return list(once.values())[:limit]
