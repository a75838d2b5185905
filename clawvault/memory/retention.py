"""Moves what has expired or been superseded to `ledger/archive/`, where recall does not look."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial

from clawvault.files.ledger import EXPIRED, OBSERVATIONS, SUPERSEDED, day_file
from clawvault.memory.days import Occurrence, by_day, heading_of
from clawvault.memory.job import Job
from clawvault.text import observations
from clawvault.text.named_days import last_day_named
from clawvault.text.observations import PERMANENT


def is_expired(occurrence: Occurrence, today: date, older_than: int | None = None) -> bool:
    """Tell whether its time is up. That is never before a week has passed since the last day that it names."""
    importance = occurrence.observation.importance
    lifetime = older_than if older_than is not None else 30 if importance >= 0.4 else 7
    if importance >= PERMANENT or (today - occurrence.day).days <= lifetime:
        return False
    return (today - last_day_named(occurrence.observation.plain, occurrence.day)).days > min(lifetime, 7)


def archive(job: Job, occurrences: Sequence[Occurrence], successors: Mapping[Occurrence, str] | None = None) -> None:
    """Move observations to the archive: of the expired, or with a link to each one's successor of the superseded.

    The live line goes last, so after a crash the next run finishes the move.
    """
    links = {each.key: link for each, link in (successors or {}).items()}

    def keep(day: date, entries: list[str]) -> None:
        lines = []
        for first, newline, notes in (entry.partition("\n") for entry in entries):
            if (seen := observations.parse(first)) and (link := links.get(Occurrence(day, seen).key)):
                lines.append(str(seen.superseded_by(link)) + newline + notes)
            else:
                lines.append(first + newline + notes)
        job.days.add(day_file(SUPERSEDED if successors else EXPIRED, day), heading_of(day), lines)

    for day, of_day in by_day(occurrences).items():
        with job.passing_over_faults():
            job.days.remove(day, OBSERVATIONS, {each.key for each in of_day}, partial(keep, day))
