"""Superseding, for notes and statements alike: the old one gets a link to the new, and leaves recall and the views."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date

from clawvault.files.ledger import EXPIRED, SUPERSEDED, day_file
from clawvault.index import statements
from clawvault.index.statements import Placed
from clawvault.memory.days import Occurrence, heading_of
from clawvault.memory.job import Job
from clawvault.memory.lookup import Said
from clawvault.memory.retention import archive
from clawvault.model import Note
from clawvault.recall.withdrawn import Withdrawn
from clawvault.text import observations, splice
from clawvault.text.documents import project_of
from clawvault.text.observations import PERMANENT, Observation, Successor
from clawvault.text.restatement import Leeway, Wording, of_note, spans
from clawvault.text.slugs import link_to
from clawvault.text.statement_lines import StatementLine

Memory = Note | Occurrence


def supersede(job: Job, pairs: Iterable[tuple[Memory, Memory]]) -> None:
    """Retire the first of each pair in favour of the second. The caller then writes the views."""
    successors: dict[Occurrence, str] = {}
    lasting: dict[Occurrence, float] = {}
    for old, new in pairs:
        if isinstance(old, Note):
            link = link_to(new.path) if isinstance(new, Note) else new.citation
            job.store.files.edit(old.path, lambda text: splice.set_properties(text, {"superseded_by": link}))  # noqa: B023
            continue
        successors[old] = link_to(new.path, str(job.store.clock.today())) if isinstance(new, Note) else new.citation
        if isinstance(new, Occurrence) and new.observation.importance < PERMANENT <= old.observation.importance:
            lasting[new] = max(old.observation.importance, lasting.get(new, 0))
    _raise_importance(job, lasting)
    archive(job, list(successors), successors)


def supersede_in_archive(job: Job, old: Said, new: Note) -> None:
    """Retire a statement that is not among the current observations.

    It is a line of a session's note, or has expired, or has outlived an earlier successor.
    """
    filed = (each for folder in (SUPERSEDED, EXPIRED) for each in job.days.on(old.date, folder) if each.key == old.id)
    kind = old.type if old.type in observations.TYPES else "fact"
    unfiled = Observation(kind, 1, PERMANENT, old.content, id=old.id, project=old.project or "")
    found = next(filed, Occurrence(old.date, unfiled))
    if found.folder != SUPERSEDED:
        job.days.add(day_file(SUPERSEDED, old.date), heading_of(old.date), [str(found.observation)])
    job.days.relink(old.date, old.id, _as_successor(job, new))
    job.days.remove(old.date, EXPIRED, {old.id})


def supersede_reinstated(job: Job, old: Note | Said, new: Note) -> None:
    """Retire once more the observations that say what `old` does, and have outlived an earlier successor."""
    job.store.fresh()
    for line in _saying_the_same(job, Withdrawn.of(job.store).reinstated, old, new):
        job.days.relink(date.fromisoformat(line.day), line.id, _as_successor(job, new))


def same_statements(job: Job, memory: Note | Said, unless: Note) -> list[Occurrence]:
    """Return the observations in the memory's project that say what it says, and not what the note `unless` does."""
    lines = _saying_the_same(job, statements.in_state(job.store.fresh().database, "current"), memory, unless)
    return [each for line in lines for each in job.days.on(date.fromisoformat(line.day)) if each.key == line.id]


def _saying_the_same(job: Job, among: Iterable[Placed], memory: Note | Said, unless: Note) -> Iterator[StatementLine]:
    is_note = isinstance(memory, Note)
    project = project_of(memory) if isinstance(memory, Note) else memory.project
    old = of_note(memory.title, memory.content) if isinstance(memory, Note) else [Wording.of(memory.content)]
    wordings = set(old) - set(of_note(unless.title, unless.content))
    quoted = memory.turn if isinstance(memory, Said) and not memory.path.startswith("ledger/") else None
    for _, line in among:
        is_in_scope = job.projects.key_of(line.project) == job.projects.key_of(project or "")
        # A session's note may quote more or less of a turn than the observer took from it.
        leeway: Leeway = "own" if quoted and line.turn == quoted else "little"
        if (line.id == memory.id and not is_note) or (is_in_scope and spans(line.text, wordings, leeway)):
            yield line


def _as_successor(job: Job, note: Note) -> Successor:
    return Successor(note.id, "", str(job.store.clock.today()))


def _raise_importance(job: Job, lasting: Mapping[Occurrence, float]) -> None:
    """Else a permanent statement could give way to one that expires, and leave neither."""

    def raised(line: str, successor: Occurrence) -> str:
        seen = observations.parse(line)
        is_it = seen and Occurrence(successor.day, seen).key == successor.key
        return str(replace(seen, importance=lasting[successor])) if seen and is_it else line

    for each in lasting:
        if job.store.files.exists(each.path):
            job.store.files.edit(each.path, lambda text: "\n".join(raised(line, each) for line in text.split("\n")))  # noqa: B023
