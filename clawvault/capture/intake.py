"""Takes turns into the ledger, each exactly once.

A batch is observed without the lock, and then written with it. The raw record is written last and is what
marks a turn as seen, and every earlier step can be repeated, so a crash at any point loses and doubles nothing.
"""

import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial

from clawvault.capture.adoption import adopt
from clawvault.capture.forgotten import not_forgotten
from clawvault.capture.job import CaptureJob
from clawvault.capture.observer.findings import Proposal
from clawvault.capture.observer.updates import as_lasting_as_its_rivals
from clawvault.capture.privacy import SessionPrivacy
from clawvault.capture.raw import Record
from clawvault.capture.tool_calls import stored_call
from clawvault.errors import VaultError
from clawvault.files.cursors import REFLECTED
from clawvault.files.ledger import EXPIRED, OBSERVATIONS, SUPERSEDED
from clawvault.memory import views
from clawvault.memory.days import Occurrence, by_day
from clawvault.memory.outdated import outdated_notes
from clawvault.memory.results import Observed, entry_of
from clawvault.memory.statements import Statements
from clawvault.memory.supersede import supersede
from clawvault.projects.exclusions import is_excluded
from clawvault.projects.origin import Origin, current, of_folder
from clawvault.settings.hosts import EXCLUDED
from clawvault.text import recalled
from clawvault.text.observations import turn_id
from clawvault.text.redact import redact_id
from clawvault.text.sentences import ends_in_a_citation
from clawvault.text.slugs import one_line, slugify
from clawvault.transcripts import codex, cursor, gemini
from clawvault.transcripts.turn import Turn
from clawvault.work.model import Task

_BATCH_TURNS = 2000
_BATCH_CHARS = 8_000_000
_REPORTED_ENTRIES = 200
# A new observation is checked against this many of the latest. `reflect` checks all.
_COMPARED_WITH = 5000
# An old export must not flood the backlog with what was done or dropped long ago.
_TODO_AGE = timedelta(days=30)
# Their older transcripts do not always name it.
_ALWAYS_IN_A_FOLDER = (codex.SOURCE, cursor.SOURCE, gemini.SOURCE)


class Intake:
    def __init__(self, job: CaptureJob, *, source: str | None, session: str | None, dry_run: bool, tasks: bool) -> None:
        self._job = job
        self._source = slugify(source) if source else None
        self._session = session
        self.dry_run = dry_run
        self.folder: str | None = None
        """Where the agent worked, for turns that do not say."""
        self.is_under_way = False
        """Whether the agent is still answering the last prompt of the transcript."""
        self._tasks = tasks
        self._is_excluded = cache(partial(is_excluded, job.store))
        self._needs_folders = bool(job.store.config.get(EXCLUDED)) and not job.store.place.project
        self._origins: dict[str | None, Origin] = {}
        self._privacy = SessionPrivacy(job.cursors)
        self._result = Observed()
        self._latest: deque[Occurrence] = deque(maxlen=_REPORTED_ENTRIES)

    def take(self, turns: Iterable[Turn]) -> None:
        if self.folder:
            turns = (turn if turn.folder else replace(turn, folder=self.folder) for turn in turns)
        for batch in _batches(filter(self._is_allowed, turns)):
            records = adopt(self._job, self._records(batch), dry_run=self.dry_run)
            fresh = not_forgotten(self._job.store, self._job.raw.unseen(records))
            findings = self._job.findings_in(fresh)
            if fresh and self.dry_run:
                self._report([finding.occurrence for finding in findings if not finding.is_doubtful])
            elif fresh:
                fresh = self._write(fresh, findings)
            self._result.turns += (messages := sum(not record.tool for record in fresh))
            self._result.already_seen += sum(not record.tool for record in records) - messages

    def skip(self, counts: Mapping[str, int]) -> None:
        self._result.skipped = dict(Counter(self._result.skipped) + Counter(counts))

    def result(self) -> Observed:
        job = self._job
        outdated = [*outdated_notes(job, job.statements().take_in(self._latest))]
        return replace(self._result, outdated=outdated, observers=list(job.observers), warnings=job.all_warnings())

    def _records(self, turns: Sequence[Turn]) -> list[Record]:
        clock = self._job.store.clock
        now, records = clock.now(), []
        skipped: Counter[str] = Counter()
        turns, by_session = self._privacy.screen(turns, skipped)
        # Tool output is not kept, but it tells which words elsewhere in the session are secrets.
        texts = [by_session[turn.session].learn(recalled.strip(turn.text)) for turn in turns]
        for turn, text, before in zip(turns, texts, ["", *texts], strict=False):
            tool = stored_call(turn, by_session[turn.session])
            if turn.role not in ("user", "assistant", "other") and not tool:
                skipped["host messages" if turn.role == "system" else "tool calls and results"] += 1
            elif not tool and (not text or (turn.source == "text" and ends_in_a_citation(before))):
                skipped["messages that were empty, or only recalled memory"] += 1
            else:
                is_dated = turn.time is not None and 1971 <= turn.time.year <= 9000
                record = Record(
                    id=turn_id(turn.source, turn.id, text),
                    source=self._source or slugify(turn.source),
                    session=redact_id(self._session or turn.session),
                    role=turn.role,
                    text="" if tool else by_session[turn.session].scrub(text).encode(errors="replace").decode(),
                    time=clock.local(turn.time) if turn.time and is_dated else now,
                    speaker=one_line(turn.speaker) if turn.speaker else None,
                    undated=not is_dated,
                    tool=tool,
                    project=(origin := self._origin(turn.folder)).recorded_as,
                    branch=origin.project and (redact_id(one_line(turn.branch or "")) or origin.branch),
                )
                records.append(record)
        self.skip(skipped)
        if not self.dry_run:
            self._privacy.save(by_session)
        return records

    def _is_allowed(self, turn: Turn) -> bool:
        files = turn.tool.files if turn.tool else ()
        folders = [turn.folder, *(os.path.dirname(os.path.join(turn.folder or "", each)) for each in files)]
        if any(map(self._is_excluded, folders)):
            self.skip({"messages in an excluded folder": 1})
            return False
        if turn.folder is None and turn.source in _ALWAYS_IN_A_FOLDER and self._needs_folders:
            self.skip({"messages whose folder is not known, and may be an excluded one": 1})
            return False
        return True

    def _origin(self, folder: str | None) -> Origin:
        """A turn without a folder is global, wherever the import is run, unless the caller named a project."""
        if folder not in self._origins:
            store = self._job.store
            if self.dry_run:
                self._origins[folder] = Origin()
            elif folder is None:
                self._origins[folder] = current(store) if store.place.project else Origin()
            else:
                # The branch that is checked out now says nothing of an old turn's.
                found = of_folder(store, folder, by_agent=True)
                self._origins[folder] = found if folder == self.folder else replace(found, branch=None)
        return self._origins[folder]

    def _write(self, records: list[Record], findings: list[Proposal]) -> list[Record]:
        job = self._job
        if findings:
            _ = job.router  # It reads the index, which is better done before taking the lock.
        with job.store.files.lock():
            # Another process may have been quicker, or have forgotten something meanwhile.
            observed = set(records)
            records = not_forgotten(job.store, job.raw.unseen(records))
            ids = {record.id for record in records if record in observed}
            if findings := [each for each in findings if each.occurrence.observation.turn in ids]:
                self._write_findings(findings, ids)
            job.session_notes.add(records)
            job.raw.append(records)
        return records

    def _write_findings(self, findings: list[Proposal], turns: set[str]) -> None:
        job = self._job
        findings = self._resumed(findings, turns)
        known = job.statements()
        for occurrence in job.days.latest(_COMPARED_WITH):
            if occurrence.observation.turn not in turns:
                known.add_apart(occurrence)
        kept, todos, pairs = [], [], []
        for proposed in findings:
            finding = as_lasting_as_its_rivals(proposed, known)
            occurrence = finding.occurrence
            if not is_worth_keeping(job, finding, known):
                continue
            if finding.is_todo and self._tasks and not known.repeated_by(occurrence):
                todos.append(occurrence)
            # A change that the user spells out takes effect at once. The rest wait for `reflect`.
            for old in known.reversed_by(occurrence) if occurrence.claim.announces_change else ():
                old.superseded_by = occurrence
                pairs += [(each, occurrence) for each in old.live]
            known.add_apart(occurrence)
            kept.append(occurrence)
        job.days.record(kept)
        self._add_todos(todos)
        if pairs:
            self._result.superseded += [entry_of(old) for old, _ in pairs]
            del self._result.superseded[_REPORTED_ENTRIES:]
            job.cursors.set({REFLECTED: ""})  # MEMORY.md should not wait a week for the new state.
            supersede(job, pairs)
        unfiled = {old for old, _ in pairs} | {each.occurrence for each in findings if each.is_todo and self._tasks}
        views.write(job, added=[each for each in kept if each not in unfiled], changed=bool(pairs))
        self._report(kept)

    def _resumed(self, findings: list[Proposal], turns: set[str]) -> list[Proposal]:
        """Where a crashed run already wrote a turn's lines, those stand: a model may word them anew."""
        todo_turns = {each.occurrence.observation.turn for each in findings if each.is_todo}
        earlier = [
            occurrence
            for day in by_day(each.occurrence for each in findings)
            for folder in (OBSERVATIONS, SUPERSEDED, EXPIRED)
            for occurrence in self._job.days.on(day, folder)
            if occurrence.observation.turn in turns
        ]
        done = {occurrence.observation.turn for occurrence in earlier}
        resumed = [
            Proposal(each, each.observation.type == "commitment" and each.observation.turn in todo_turns)
            for each in earlier
            if each.folder == OBSERVATIONS
        ]
        return [*resumed, *(each for each in findings if each.occurrence.observation.turn not in done)]

    def _add_todos(self, todos: Sequence[Occurrence]) -> None:
        today = self._job.store.clock.today()
        for todo in todos:
            try:
                if today - todo.day <= _TODO_AGE and (added := self._job.router.add_todo(todo)):
                    if isinstance(added, Task):
                        self._result.reminders.append(f"{added.title} (due {added.due_shown})")
                    else:
                        self._result.backlog.append(added.title)
            except VaultError as error:
                self._job.warnings.append(str(error))

    def _report(self, occurrences: Sequence[Occurrence]) -> None:
        self._latest += occurrences
        self._result.observations += len(occurrences)
        self._result.entries += map(entry_of, occurrences[: _REPORTED_ENTRIES - len(self._result.entries)])


def is_worth_keeping(job: CaptureJob, finding: Proposal, known: Statements) -> bool:
    """A doubtful one must correct something. An assistant's must not repeat the vault, nor go against the user."""
    occurrence = finding.occurrence
    if finding.is_doubtful and not known.contradicted_by(occurrence):
        return False
    if occurrence.observation.role != "assistant":
        return True
    notes, text = job.store.index.notes, occurrence.claim.text
    against = (each.latest.observation.role != "assistant" for each in known.contradicted_by(occurrence))
    return not (known.repeated_by(occurrence) or any(against) or notes.with_body(text) or notes.named(text.rstrip(".")))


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
