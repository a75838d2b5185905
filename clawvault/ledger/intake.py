"""Takes turns into the ledger, each exactly once.

A batch is observed without the lock, and then written with it. The raw record is written last and is what
marks a turn as seen, and every earlier step can be repeated, so a crash at any point loses and doubles nothing.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from clawvault.errors import VaultError
from clawvault.ledger.days import Sighting, by_day, heading_of
from clawvault.ledger.job import Job
from clawvault.ledger.layout import EXPIRED, OBSERVATIONS, SUPERSEDED, day_file
from clawvault.ledger.memories import Memories, Memory
from clawvault.ledger.notebook import REFLECTED
from clawvault.ledger.observer.findings import Finding
from clawvault.ledger.observer.sentences import ends_in_a_citation
from clawvault.ledger.outdated import outdated_notes
from clawvault.ledger.raw import Record, turn_id
from clawvault.ledger.results import Observed, entry_of
from clawvault.text import recalled
from clawvault.text.redact import Redactor, redact
from clawvault.text.slugs import one_line, slugify
from clawvault.transcripts.turn import Turn

_BATCH_TURNS = 2000
_BATCH_CHARS = 8_000_000
_REPORTED_ENTRIES = 200
_OPEN_SESSIONS = 200
# A new observation is checked against this many of the latest. `reflect` checks all.
_COMPARED_WITH = 5000
# An old export must not flood the backlog with what was done or dropped long ago.
_TODO_AGE = timedelta(days=30)


class Intake:
    def __init__(self, job: Job, *, source: str | None, session: str | None, dry_run: bool, tasks: bool) -> None:
        self._job = job
        self._source = slugify(source) if source else None
        self._session = session
        self.dry_run = dry_run
        self._tasks = tasks
        self._redactors: dict[str, Redactor] = {}
        self._result = Observed()
        self._latest: deque[Sighting] = deque(maxlen=_REPORTED_ENTRIES)

    def take(self, turns: Iterable[Turn]) -> None:
        for batch in _batches(turns):
            records = self._records(batch)
            fresh = self._job.raw.unseen(records)
            findings = self._job.findings_in(fresh)
            if fresh and self.dry_run:
                self._report([finding.sighting for finding in findings if not finding.is_doubtful])
            elif fresh:
                fresh = self._write(fresh, findings)
            self._result.turns += len(fresh)
            self._result.already_seen += len(records) - len(fresh)

    def skip(self, counts: Mapping[str, int]) -> None:
        self._result.skipped = dict(Counter(self._result.skipped) + Counter(counts))

    def result(self) -> Observed:
        job = self._job
        outdated = [*outdated_notes(job, Memories.of(self._latest, job.meaning.similarity))]
        return replace(self._result, outdated=outdated, observers=list(job.observers), warnings=job.all_warnings())

    def _records(self, turns: Sequence[Turn]) -> list[Record]:
        clock = self._job.store.clock
        now, records = clock.now(), []
        skipped: Counter[str] = Counter()
        by_session = {name: self._redactors.pop(name, Redactor()) for name in {turn.session for turn in turns}}
        self._redactors = dict([*self._redactors.items(), *by_session.items()][-_OPEN_SESSIONS:])
        # Tool output is not kept, but it tells which words elsewhere in the session are secrets.
        texts = [by_session[turn.session].learn(recalled.strip(turn.text)) for turn in turns]
        for turn, text, before in zip(turns, texts, ["", *texts], strict=False):
            if turn.role not in ("user", "assistant", "other"):
                skipped["host messages" if turn.role == "system" else "tool calls and results"] += 1
            elif not text or (turn.source == "text" and ends_in_a_citation(before)):
                skipped["messages that were empty, or only recalled memory"] += 1
            else:
                is_dated = turn.time is not None and 1971 <= turn.time.year <= 9000
                record = Record(
                    id=turn_id(turn.source, turn.id, text),
                    source=self._source or slugify(turn.source),
                    session=redact(self._session or turn.session),
                    role=turn.role,
                    text=by_session[turn.session].scrub(text).encode(errors="replace").decode(),
                    time=clock.local(turn.time) if turn.time and is_dated else now,
                    speaker=one_line(turn.speaker) if turn.speaker else None,
                    undated=not is_dated,
                )
                records.append(record)
        self.skip(skipped)
        return records

    def _write(self, records: list[Record], findings: list[Finding]) -> list[Record]:
        job = self._job
        if findings:
            _ = job.router  # It reads the index, which is better done before taking the lock.
        with job.store.files.lock():
            records = job.raw.unseen(records)  # Another process may have been quicker.
            ids = {record.id for record in records}
            if findings := [each for each in findings if each.sighting.observation.turn in ids]:
                self._write_findings(findings, ids)
            job.raw.append(records)
        return records

    def _write_findings(self, findings: list[Finding], turns: set[str]) -> None:
        job = self._job
        findings = self._resumed(findings, turns)
        known = Memories(job.meaning.similarity)
        for sighting in job.days.latest(_COMPARED_WITH):
            if sighting.observation.turn not in turns:
                known.add_apart(sighting)
        kept, firsts, reversed_ones = [], [], []
        for finding in findings:
            sighting = finding.sighting
            is_repeat = known.repeated_by(sighting) is not None
            if sighting.observation.role == "assistant" and (is_repeat or is_echo(job, sighting, known)):
                continue
            if finding.is_doubtful and not known.reversed_by(sighting):
                continue
            # A change that the user spells out takes effect at once. The rest wait for `reflect`.
            if sighting.claim.announces_change:
                reversed_ones += _mark_reversed(known, sighting)
            known.add_apart(sighting)
            kept.append(sighting)
            if not is_repeat:
                firsts.append(finding)
        write_sightings(job, kept)
        job.router.file([each.sighting for each in firsts if not (each.is_todo and self._tasks)])
        self._add_todos([each.sighting for each in firsts if each.is_todo and self._tasks])
        if reversed_ones:
            self._result.superseded += [entry_of(each) for memory in reversed_ones for each in memory.live]
            del self._result.superseded[_REPORTED_ENTRIES:]
            job.retention.supersede(reversed_ones)
            job.notebook.set({REFLECTED: ""})  # MEMORY.md should not wait a week for the new state.
        self._report(kept)

    def _resumed(self, findings: list[Finding], turns: set[str]) -> list[Finding]:
        """Where a crashed run already wrote a turn's lines, those stand: a model may word them anew."""
        todo_turns = {each.sighting.observation.turn for each in findings if each.is_todo}
        earlier = [
            sighting
            for day in by_day(each.sighting for each in findings)
            for folder in (OBSERVATIONS, SUPERSEDED, EXPIRED)
            for sighting in self._job.days.on(day, folder)
            if sighting.observation.turn in turns
        ]
        done = {sighting.observation.turn for sighting in earlier}
        resumed = [
            Finding(each, each.observation.type == "commitment" and each.observation.turn in todo_turns)
            for each in earlier
            if each.folder == OBSERVATIONS
        ]
        return [*resumed, *(each for each in findings if each.sighting.observation.turn not in done)]

    def _add_todos(self, todos: Sequence[Sighting]) -> None:
        today = self._job.store.clock.today()
        for todo in todos:
            try:
                if today - todo.day <= _TODO_AGE and (title := self._job.router.add_to_backlog(todo)):
                    self._result.backlog.append(title)
            except VaultError as error:
                self._job.warnings.append(str(error))

    def _report(self, sightings: Sequence[Sighting]) -> None:
        self._latest += sightings
        self._result.observations += len(sightings)
        self._result.entries += map(entry_of, sightings[: _REPORTED_ENTRIES - len(self._result.entries)])


def write_sightings(job: Job, sightings: Sequence[Sighting]) -> None:
    for day, of_day in by_day(sightings).items():
        path = day_file(OBSERVATIONS, day)
        job.days.add(path, heading_of(day), [str(each.observation) for each in of_day])
        job.days.written(day).update(add=[f"{each.key} {path}" for each in of_day])


def is_echo(job: Job, sighting: Sighting, known: Memories) -> bool:
    """Whether an assistant's statement comes from a note of the vault, or goes against the user's word."""
    contradicted = known.contradicted_by(sighting)
    if any(memory.latest.observation.role != "assistant" for memory in contradicted):
        return True
    notes, text = job.store.index.notes, sighting.claim.text
    return bool(notes.with_body(text) or notes.named(text.rstrip(".")))


def _mark_reversed(known: Memories, sighting: Sighting) -> list[Memory]:
    memories = known.reversed_by(sighting)
    for memory in memories:
        memory.superseded_by = sighting
    return memories


def _batches(turns: Iterable[Turn]) -> Iterator[list[Turn]]:
    batch: list[Turn] = []
    size = 0
    for turn in turns:
        batch.append(turn)
        size += len(turn.text)
        if len(batch) == _BATCH_TURNS or size >= _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
