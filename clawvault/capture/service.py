"""`Vault.ledger`: observing conversations, reflecting on them, and recalling the rules that apply."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from clawvault.errors import InvalidInput
from clawvault.files.cursors import REFLECTED, CursorStore
from clawvault.files.ledger import OBSERVATIONS, week_of
from clawvault.model import Progress
from clawvault.settings.ledger import EXTRACT_TASKS
from clawvault.store import Store

if TYPE_CHECKING:
    from clawvault.capture.intake import Intake
    from clawvault.capture.job import CaptureJob
    from clawvault.capture.raw import Raw, Record
    from clawvault.memory.names import NameCache
    from clawvault.memory.results import Archived, Observed, Rebuilt, Reflected
    from clawvault.memory.routes import Routes
    from clawvault.providers.llm.chain import Chain
    from clawvault.recall.inject import Injection
    from clawvault.transcripts.sessions import HostSession
    from clawvault.transcripts.turn import Turn

# `inject` runs on every prompt, so each method here imports only what it needs.


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def observe(
        self,
        transcript: str | os.PathLike[str] | IO[bytes] | HostSession | Iterable[Turn],
        *,
        source: str | None = None,
        session: str | None = None,
        folder: str | None = None,
        finished: bool = True,
        dry_run: bool = False,
        extract_tasks: bool | None = None,
        use_llm: bool = True,
        model: str | None = None,
        progress: Progress | None = None,
    ) -> Observed:
        """Take in the messages that are new: of a transcript file or folder, a binary stream, a session or turns.

        `source` names the folder under `ledger/raw/`, and is the detected format by default. `session` picks
        one session of an OpenClaw database, and otherwise labels the messages. Turn `finished` off for a file
        that is still being written. `use_llm` only has an effect once the user has set up a model.
        `folder` is where the agent worked, for messages that do not say.
        """
        from clawvault.capture import sources
        from clawvault.transcripts import reader, sessions

        job = self._job(use_llm=use_llm, model=model)
        intake = self._intake(job, source, session, dry_run, extract_tasks)
        intake.folder = folder
        if isinstance(transcript, str | os.PathLike):
            self._names.clear()
            sources.observe_path(job, intake, Path(transcript).expanduser(), session, finished, progress)
        elif isinstance(transcript, sessions.HostSession):
            self._names.clear()
            sources.observe_session(job, intake, transcript)
        elif hasattr(transcript, "read"):
            self._names.clear()
            skipped: Counter[str] = Counter()
            intake.take(reader.read(cast(IO[bytes], transcript), zone=self._store.clock.zone, skipped=skipped))
            intake.skip(skipped)
        else:
            intake.take(transcript)
        return intake.result()

    def observe_active(
        self,
        *,
        agent: str | None = None,
        host: str | None = None,
        folder: str | os.PathLike[str] | None = None,
        days: int = 7,
        min_new: int = 0,
        dry_run: bool = False,
        extract_tasks: bool | None = None,
        use_llm: bool = True,
        model: str | None = None,
        progress: Progress | None = None,
    ) -> Observed:
        """Observe what is new in the sessions that were used in the last `days`.

        `agent` is an OpenClaw agent's id. Claude Code's sessions are those of the working folder. `folder`
        replaces the hosts' usual places, and a session that gained less than `min_new` bytes is left for later.
        """
        from clawvault.capture import sources

        job = self._job(use_llm=use_llm, model=model)
        intake = self._intake(job, None, None, dry_run, extract_tasks)
        self._names.clear()
        sessions = sources.active_sessions(job, agent, host, Path(folder) if folder else None, timedelta(days=days))
        sources.observe_sessions(job, intake, sessions, min_new, progress)
        return intake.result()

    def observe_pending(self, *, use_llm: bool = True) -> list[str]:
        """Observe the transcripts that a hook has left to do, and return what went wrong."""
        from clawvault.capture import pending

        def observe(waiting: pending.PendingTranscript) -> None:
            from clawvault.capture import sources

            job = self._job(use_llm=use_llm)
            intake = self._intake(job, None, waiting.session, False, None)
            intake.folder, intake.is_under_way = waiting.folder, waiting.is_under_way
            self._names.clear()
            sources.observe_path(job, intake, Path(waiting.path), waiting.session, False, None)

        return pending.finish(self._store.files, observe)

    def turns(self, *, source: str | None = None, session: str | None = None) -> Iterator[Record]:
        """What was said, from the raw ledger, day by day."""
        return self._raw.records(source=source, session=session)

    def reflect(self, *, days: int | None = None, dry_run: bool = False, use_llm: bool = True) -> Reflected:
        """Supersede, expire, write each week's reflection (or those of the last `days`) and update MEMORY.md."""
        from clawvault.capture.forgotten import sweep_again
        from clawvault.memory.settled import Settled

        if days is not None and days < 1:
            raise InvalidInput(f"Cannot reflect on {days} days.", "Give 1 or more.")
        problems = [] if dry_run else [*sweep_again(self._store), *self.observe_pending(use_llm=use_llm)]
        chain = self._chain(None) if use_llm else None
        settled = None if dry_run or days or chain or problems else Settled(self._store)
        result = settled.result() if settled else None
        if result is None:
            from clawvault.memory.job import Job
            from clawvault.memory.reflector import reflect

            self._names.clear()
            job = Job(self._store, self._names.names, chain)
            job.warnings += problems
            result = reflect(job, days=days, dry_run=dry_run)
            if settled:
                settled.record(result)
        if not dry_run and days is None:
            CursorStore(self._store.files).set({REFLECTED: week_of(self._store.clock.today())})
        return result

    def reflect_if_due(self, *, use_llm: bool = True) -> Reflected | None:
        """Reflect once a week, and after a reversal. Otherwise it reads one small file and returns None."""
        return self.reflect(use_llm=use_llm) if self.is_reflection_due() else None

    def is_reflection_due(self) -> bool:
        files = self._store.files
        return CursorStore(files).get(REFLECTED) != week_of(self._store.clock.today()) and files.exists(OBSERVATIONS)

    def archive(self, *, older_than: int | None = None, dry_run: bool = False) -> Archived:
        """Move expired observations to `ledger/archive/`. `older_than` days replaces the 30 and the 7."""
        from clawvault.memory import views
        from clawvault.memory.results import Archived, entry_of
        from clawvault.memory.retention import archive, is_expired

        if older_than is not None and older_than < 0:
            raise InvalidInput(f"An age cannot be {older_than} days.", "Give 0 or more.")
        job, today = self._job(use_llm=False), self._store.clock.today()
        expired = [occurrence for occurrence in job.days.since() if is_expired(occurrence, today, older_than)]
        if expired and not dry_run:
            archive(job, expired)
            job.cursors.set({REFLECTED: ""})  # MEMORY.md may cite what has moved.
        views.write(job, changed=True, dry_run=dry_run)  # Also when an earlier run was cut off before this.
        return Archived([*map(entry_of, expired)], job.all_warnings())

    def rebuild(
        self,
        *,
        since: str | date | None = None,
        until: str | date | None = None,
        dry_run: bool = False,
        use_llm: bool = True,
        progress: Progress | None = None,
    ) -> Rebuilt:
        """Regenerate observations from the raw ledger. Lines written, changed or deleted by hand stay so."""
        from clawvault.capture.forgotten import sweep_again
        from clawvault.capture.rebuild import rebuild
        from clawvault.text.dates import parse_day

        first = parse_day(since, self._store.clock, future=False) if since else date.min
        last = parse_day(until, self._store.clock, future=False) if until else date.max
        if first > last:
            raise InvalidInput(f"{first} is after {last}.", "Give the earlier day first.")
        self._names.clear()
        job = self._job(use_llm=use_llm)
        job.warnings += [] if dry_run else sweep_again(self._store)
        return rebuild(job, first, last, dry_run=dry_run, progress=progress)

    def inject(
        self,
        message: str,
        *,
        scope: str | Sequence[str] | None = None,
        max_results: int | None = None,
        budget: int | None = None,
        use_llm: bool = False,
        model: str | None = None,
        exclude: Collection[str] = (),
        project: str | None = None,
        all_projects: bool = False,
    ) -> Injection:
        """The rules, decisions and preferences that apply to `message`, less those whose key is in `exclude`."""
        from clawvault.recall.inject import inject

        chain = self._chain(model) if use_llm else None
        with self._store.placed(project, all_projects=all_projects):
            found = inject(self._store, message, scope, max_results, budget, exclude, chain)
        if use_llm and chain is None:
            return replace(found, answered_by="No language model is on (llm.providers), so intent was not matched.")
        if model and not use_llm:
            return replace(found, answered_by=f"The model {model} was not used: that takes --enable-llm.")
        return found

    @cached_property
    def routes(self) -> Routes:
        from clawvault.memory.routes import Routes

        return Routes(self._store)

    @cached_property
    def _raw(self) -> Raw:
        from clawvault.capture.raw import Raw

        return Raw(self._store.files, lambda: self._store.clock)

    @cached_property
    def _names(self) -> NameCache:
        from clawvault.memory.names import NameCache

        return NameCache(self._store)

    def _job(self, *, use_llm: bool, model: str | None = None) -> CaptureJob:
        from clawvault.capture.job import CaptureJob

        job = CaptureJob(self._store, self._raw, self._names.names, self._chain(model) if use_llm else None)
        if model and job.chain is None:
            job.warnings.append(f"The model {model} was not used: no language model is on (llm.providers).")
        return job

    def _chain(self, model: str | None) -> Chain | None:
        from clawvault.providers.llm.chain import Chain

        chain = Chain.from_config(self._store.config, model=model)
        return chain if chain.enabled else None

    def _intake(
        self, job: CaptureJob, source: str | None, session: str | None, dry_run: bool, tasks: bool | None
    ) -> Intake:
        from clawvault.capture.intake import Intake

        tasks = self._store.config.get(EXTRACT_TASKS) if tasks is None else tasks
        return Intake(job, source=source, session=session, dry_run=dry_run, tasks=tasks)
