"""Gives turns that were recorded without a project the one that their transcript shows, when it is read again."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from clawvault.capture.job import CaptureJob
from clawvault.capture.raw import Record
from clawvault.files.cursors import REFLECTED
from clawvault.files.ledger import EXPIRED, OBSERVATIONS, SUPERSEDED, day_file
from clawvault.index import statements
from clawvault.memory import views
from clawvault.memory.days import Occurrence, heading_of
from clawvault.projects.directory import Directory
from clawvault.text import observations
from clawvault.text.personal import is_personal
from clawvault.text.restatement import words_of
from clawvault.text.splice import set_properties
from clawvault.work.reminders import source_turn


def adopt(job: CaptureJob, records: Sequence[Record], *, dry_run: bool) -> list[Record]:
    """Return `records`, each under the id that the ledger knows it by."""
    stored = _without_project(job, records)
    by_id, ids = {each.id: (day, each) for day, each in stored}, {record.id for record in records}
    by_moment = {(each.session, each.time, each.role): each for _, each in stored if each.id not in ids}
    known, adopted = [], defaultdict[date, dict[str, Record]](dict)
    for record in records:
        # An id is a hash of the redacted text, and redaction improves from release to release.
        twin = None if record.id in by_id else by_moment.get((record.session, record.time, record.role))
        known.append(replace(record, id=twin.id) if twin and _is_same(twin, record) else record)
        if record.project and (found := by_id.get(known[-1].id)):
            adopted[found[0]][known[-1].id] = known[-1]
    if adopted and not dry_run:
        with job.store.files.lock():
            moved = [each for day, turns in adopted.items() for each in _label_observations(job, day, turns)]
            views.write(job, added=[*moved, *_revive(job)], changed=True)
            _label_todos(job, {id: each for turns in adopted.values() for id, each in turns.items()})
            job.cursors.set({REFLECTED: ""})
            for day, turns in adopted.items():  # Last, since it marks the work as done.
                job.raw.rewrite(day, lambda line: _labelled(line, turns))  # noqa: B023
            job.session_notes.rewrite(each for turns in adopted.values() for each in turns.values())
    return known


def _without_project(job: CaptureJob, records: Sequence[Record]) -> list[tuple[date, Record]]:
    of_agents = [record for record in records if record.project or record.time.microsecond]
    sessions = {record.session for record in of_agents}
    days = {record.time.date() + timedelta(days=shift) for record in of_agents for shift in (-1, 0, 1)}
    return [(day, each) for day in sorted(days) for each in job.raw.global_on(day) if each.session in sessions]


def _is_same(stored: Record, read: Record) -> bool:
    one, other = set(words_of(stored.text)), set(words_of(read.text))
    was_redacted = "[REDACTED" in (stored.text + read.text).upper() or one < other
    return bool(read.time.microsecond and was_redacted) and 2 * len(one & other) > min(len(one), len(other))


def _labelled(line: str, turns: Mapping[str, Record]) -> str:
    record = turns.get(line.removeprefix('{"id": "')[: observations.TURN_ID_LENGTH])
    if record is None or not line.rstrip().endswith("}"):
        return line
    *fields, last = json.loads(line).items()
    origin = {key: value for key, value in (("project", record.project), ("branch", record.branch)) if value}
    return json.dumps(dict([*fields, *origin.items(), last]), ensure_ascii=False)


def _label_observations(job: CaptureJob, day: date, turns: Mapping[str, Record]) -> list[Occurrence]:
    before = set(job.days.on(day))

    def labelled(line: str) -> str:
        seen = observations.parse(line)
        if not seen or seen.project or seen.turn not in turns or (seen.role == "user" and is_personal(seen.plain)):
            return line
        return str(replace(seen, project=turns[seen.turn].project or ""))

    for folder in (OBSERVATIONS, EXPIRED, SUPERSEDED):
        with job.passing_over_faults():
            job.days.edit(day_file(folder, day), lambda text: "\n".join(map(labelled, text.split("\n"))))
    return [each for each in job.days.on(day) if each not in before]


def _label_todos(job: CaptureJob, turns: Mapping[str, Record]) -> None:
    notes = job.store.fresh().notes
    for note in (*notes.select(type="backlog"), *notes.select(type="task")):
        cited = source_turn(note.content)
        if cited in turns and not note.frontmatter.get("project"):
            project = {"project": Directory.of(job.store).slug_of(turns[cited].project or "")}
            with job.passing_over_faults():
                job.store.files.edit(note.path, partial(set_properties, changes=project))


def _revive(job: CaptureJob) -> list[Occurrence]:
    """Bring back what was superseded by a statement that now turns out to be another project's."""
    database, revived = job.store.fresh().database, []
    for _, old in statements.in_state(database, "superseded"):
        successors = statements.find(database, old.successor) if old.project and old.successor else []
        if any(new.project not in ("", old.project) for _, new in successors):
            day = date.fromisoformat(old.day)
            found = next(each for each in job.days.on(day, SUPERSEDED) if each.key == old.id)
            revived.append(Occurrence(day, found.observation.as_said()))
            job.days.add(revived[-1].path, heading_of(day), [str(revived[-1].observation)])
            job.days.remove(day, SUPERSEDED, {old.id}, lambda _: None)
    return revived
