"""What the briefing takes from session notes: where work stopped, the commands that work, and earlier sessions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, partial

from clawvault.clock import Clock
from clawvault.index.live import Index
from clawvault.model import Note
from clawvault.projects.scope import Visible
from clawvault.recall.budget import Section, clip
from clawvault.recall.withdrawn import Withdrawn
from clawvault.text import session_lines, shell, values
from clawvault.text.documents import project_of
from clawvault.text.session_lines import plain

_READ = 60
_COMMANDS_PER_PURPOSE = 5
_FINDINGS = 3
_FILES = 10
_EARLIER_OPEN_ENDS = 3
_ONE_OFF_CHARS = 90
_CHAINED, _OTHER_PURPOSE = "Together", "Also used"
# A branch's last session counts as where work stopped, unless the project has gone on without it for this long.
_BRANCH_AGE = timedelta(days=3)


@dataclass(frozen=True)
class PastSession:
    note: Note
    """For its title, path and date. Its content may quote what no longer holds."""
    key: str | None
    ended: datetime
    """When its last turn was, to the minute."""
    branch: str | None
    label: str | None
    """Its project, if that is not the caller's."""
    section: Callable[[str], list[str]]
    """Gives the lines under a heading that still hold. Few are ever wanted, so they are checked only then."""

    @property
    def open_ends(self) -> list[str]:
        return session_lines.open_ends({session_lines.LEFT_OPEN: self.section(session_lines.LEFT_OPEN)})

    @property
    def title(self) -> str:
        return f"{self.label}: {self.note.title}" if self.label else self.note.title


def latest(index: Index, seen: Visible, withdrawn: Withdrawn, clock: Clock, holding: str = "") -> list[PastSession]:
    """List the sessions of the caller's project, or for a caller without one those in sight, newest first.

    With `holding`, only those of them whose note has that text.
    """
    own = seen.own.keys if seen.own else None
    notes = index.notes.select(type=session_lines.TYPE, order="newest", limit=_READ, hidden=seen.hidden, projects=own)
    today = clock.today()
    found = [_past(note, seen, withdrawn, _ended(note, clock), today) for note in notes if holding in note.content]
    return sorted(found, key=lambda session: session.ended, reverse=True)


def last_on(branch: str | None, sessions: Sequence[PastSession]) -> PastSession | None:
    recent = [each for each in sessions if sessions[0].ended - each.ended < _BRANCH_AGE]
    return next((each for each in recent if branch and each.branch == branch), recent[0] if recent else None)


def stopped(heading: str, session: PastSession, *, leading: bool = True) -> Section:
    """Tell how a session ended: its open ends and last exchange first, then what it found and changed."""
    talk = session.section(session_lines.CONVERSATION)
    asked = [at for at, line in enumerate(talk) if session_lines.is_request(line)]
    # A session often ends on "commit and push", so the exchange before that is told too.
    before, last = [0, 0, *asked][-2:]
    ends = session.open_ends
    is_unanswered = any(end.startswith(session_lines.UNANSWERED) for end in ends)
    changed = [name for line in reversed(session.section(session_lines.FILES)) for name in session_lines.files(line)]
    lines = [
        session.title,
        *(f"Left open: {end}" for end in ends),
        *_exchange("Last asked", talk[last + is_unanswered :]),
        *_exchange("Before that", talk[before:last]),
        *map(plain, [*filter(session_lines.is_finding, reversed(talk[:before]))][:_FINDINGS]),
        *([f"Changed: {', '.join(changed[:_FILES])}{' and more' if changed[_FILES:] else ''}"] if changed else []),
    ]
    branch = f", branch {clip(session.branch, 15)}" if session.branch else ""
    about = f"{session.note.path}, {session.ended:%Y-%m-%d %H:%M}{branch}"
    return Section(f"{heading} ({about})", [f"- {line}" for line in lines], leading=leading)


def commands(sessions: Sequence[PastSession]) -> Section:
    """List the commands that worked, by purpose: those of the most sessions first, then the newest."""
    lines = (line for session in sessions for line in session.section(session_lines.COMMANDS))
    by_purpose: dict[str, dict[str, list[str]]] = {each: {} for each in (*shell.PURPOSES, _CHAINED, _OTHER_PURPOSE)}
    for command, count in Counter(map(session_lines.content, lines)).most_common():
        steps = [shell.name(step) for step in shell.steps(command.strip("` "))]
        purposes = [shell.purpose(step) for step in steps]
        # What was run in one session alone may have been for that day's work, such as a migration or a release.
        if steps and (count > 1 or (all(purposes) and len(command) <= _ONE_OFF_CHARS and "/tmp/" not in command)):
            purpose = _CHAINED if len(steps) > 1 else purposes[0] or _OTHER_PURPOSE
            by_purpose[purpose].setdefault("&&" if len(steps) > 1 else steps[0], []).append(command)
    chosen = {purpose: _varied(list(tasks.values())) for purpose, tasks in by_purpose.items() if tasks}
    listed = [f"- {purpose}: {', '.join(some)}" for purpose, some in chosen.items()]
    return Section("Commands that worked here", listed, leading=True)


def earlier(sessions: Sequence[PastSession]) -> Section:
    """List sessions by title, the newest few with what they left open."""
    lines = []
    for place, session in enumerate(sessions):
        # A question or request that ended an earlier session has mostly been overtaken.
        ends = session.open_ends if place < _EARLIER_OPEN_ENDS else []
        ends = [end for end in ends if not end.endswith(("?", "？")) and not end.startswith(session_lines.UNANSWERED)]
        left = f" (left open: {ends[0]})" if ends else ""
        lines.append(f"- {session.note.date} {session.title}{left}")
    return Section(f"Recent sessions (in {session_lines.FOLDER}/)", lines)


def _past(note: Note, seen: Visible, withdrawn: Withdrawn, ended: datetime, today: date) -> PastSession:
    parts = cache(partial(session_lines.sections, note.content))

    def section(heading: str) -> list[str]:
        return withdrawn.lines_that_hold(note, parts().get(heading, []), today) if heading in note.content else []

    return PastSession(
        withdrawn.named(note),
        key=values.text_of(note.frontmatter, "sessionKey"),
        ended=ended,
        branch=values.text_of(note.frontmatter, "branch"),
        label=seen.label(project_of(note)),
        section=section,
    )


def _ended(note: Note, clock: Clock) -> datetime:
    try:
        return clock.local(datetime.fromisoformat(values.text_of(note.frontmatter, "ended") or ""))
    except (ValueError, OverflowError):
        return clock.start_of(note.date)


def _exchange(label: str, lines: Sequence[str]) -> Iterator[str]:
    for line in [*lines[:1], *lines[1:][-2:]]:
        if session_lines.is_request(line):
            yield f"{label}: {plain(line).partition('user: ')[2]}"
        else:
            yield plain(line) if session_lines.is_finding(line) else f"Answer: {plain(line)}"


def _varied(tasks: Sequence[Sequence[str]]) -> list[str]:
    """Take the usual form of each task before a second form of any."""
    forms = (task[place] for place in range(2) for task in tasks if place < len(task))
    return list(forms)[:_COMMANDS_PER_PURPOSE]
