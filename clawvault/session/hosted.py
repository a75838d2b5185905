"""The life of a session in a host, the same in each: it begins, takes turns, is compacted, and ends or dies."""

import zlib
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

from clawvault import wire
from clawvault.capture import pending
from clawvault.capture.pending import PendingTranscript
from clawvault.capture.privacy import SessionPrivacy
from clawvault.clock import timestamp
from clawvault.errors import NotFound
from clawvault.files import tombstones
from clawvault.files.cursors import CursorStore
from clawvault.model import Place
from clawvault.projects.exclusions import is_excluded
from clawvault.session import processes, records, upkeep
from clawvault.session.lifecycle import Lifecycle
from clawvault.session.records import SessionRecord, Start
from clawvault.session.service import Sessions
from clawvault.settings.core import WAKE_BUDGET
from clawvault.store import Store
from clawvault.text import recalled
from clawvault.text.redact import REDACTED
from clawvault.text.slugs import one_line
from clawvault.transcripts.follow import read_last
from clawvault.transcripts.privacy import last_prompt
from clawvault.transcripts.sessions import HostSession

AUTOMATIC = "Saved by a hook"
_RECENT_CHECKPOINTS = 20
_PROMPT_CHARS = 300
# For so long, a session that is resumed is not given the same passages again.
_KEPT_WHEN_CLOSED = timedelta(days=7)


@dataclass
class HostedSessions:
    """What one call of a hook does to the sessions of a vault."""

    host: str
    store: Store
    step: Callable[[], AbstractContextManager[None]]
    """Encloses a step whose failure is reported and does not cost the later ones."""
    errors: list[str]
    transcript_of: Callable[[SessionRecord], Path | HostSession | None]
    has_kept_up: bool = False

    def begin(
        self,
        named: SessionRecord,
        pid: int | None,
        start: Start = "fresh",
        *,
        most_tokens: int,
        ends_unannounced: bool = False,
    ) -> str:
        """Open the session, and return its briefing. One that is resumed gets only the lines that are new to it."""
        self.catch_up()
        if start == "compacted":
            self.forget_given(named)
        files = self.store.files
        # A vault that cannot be written to still has a briefing.
        with self.step(), records.editing(files, named) as record:
            record.start, record.opened = start, record.opened or self.store.clock.stamp()
            record.briefed = record.briefed if start == "resumed" else []
        held = records.find(files, named).briefed
        lifecycle, budget = Lifecycle(self._store_of(named)), min(self.store.config.get(WAKE_BUDGET), most_tokens)
        text = str(lifecycle.wake(budget=budget, handoffs=1, session=named.key, host_pid=pid, peek=ends_unannounced))
        # Only now, or the session's own earlier death would be hidden by the new process.
        with self.step(), records.editing(files, named) as record:
            record.process, record.is_open = processes.identify(pid), True
            record.briefed = sorted({*held, *map(_line_key, text.split("\n"))})
        text = _without_lines(text, set(held)) if held else text
        return text and recalled.wrap(text)

    def turn_begins(self, named: SessionRecord) -> None:
        """Observe the turns under way in other sessions, and put this one up for them.

        A turn may run for an hour or be killed, and its prompt may hold a decision.
        """
        if pending.every(self.store.files):
            self.keep_up(reflect=False)
        # Its own has to wait, since the host has yet to write the prompt down.
        self.has_kept_up = True
        wire.after_reply(partial(self._queue_under_way, named))

    def turn_ended(self, named: SessionRecord) -> None:
        """Put the transcript up for observing, so that a parallel session knows of it by its next prompt."""
        session = records.find(self.store.files, named)
        # A session in which no person spoke may be our own language model at work, and observing it would ask again.
        if not upkeep.has_language_model(self.store) or self._last_prompt(session):
            self._queue(session)

    def before_compaction(self, named: SessionRecord, *, is_tracked: bool = True) -> None:
        session = records.find(self.store.files, named)
        if prompt := self._last_prompt(session):
            self._queue(session)
        self.forget_given(named)
        with self.step():
            self._checkpoint(session, prompt, "before compaction")
            # A checkpoint opens a session, and without a living host that would count as one that died.
            if not (is_tracked and session.is_alive):
                self._clean_exit(session)
        self.keep_up()

    def end(self, named: SessionRecord, *, is_reset: bool) -> None:
        """End the session. After a reset the model has nothing of it; after any other end it may be resumed."""
        session = records.find(self.store.files, named)
        if prompt := self._last_prompt(session):
            self._queue(session)
        with self.step():
            if prompt or is_reset:
                self._checkpoint(session, prompt, "before a reset" if is_reset else "at the end of the session")
        with self.step():
            self._clean_exit(session)
        if is_reset:
            self.forget_given(named)
        self._close(session)
        self.keep_up()

    def host_is_ending(self, pid: int | None) -> None:
        """End its sessions. A host that is shutting down has no time for more, so the next start observes them."""
        for session in records.every(self.store.files):
            if session.is_open and session.process and session.process[0] == pid:
                self._clean_exit(session)
                with records.editing(self.store.files, session) as record:
                    record.process = None

    def catch_up(self) -> None:
        """Do for each session whose host has gone what its end would have done, and reflect if that is due."""
        files, oldest = self.store.files, timestamp(self.store.clock.now() - _KEPT_WHEN_CLOSED)
        known = records.every(files)
        left = {each.digest for each in records.without_host(each for each in known if each.is_open)}
        for session in reversed(known):
            with self.step():
                if session.is_open and session.digest in left:
                    if prompt := self._last_prompt(session):
                        self._queue(session)
                        if session.is_awake:
                            self._checkpoint(session, prompt, "after the session died")
                    # Another host's transcript may lie where only that host's environment says.
                    if prompt or session.host == self.host:
                        self._close(session)
                elif not (session.is_open or session.is_awake) and session.opened < oldest:
                    records.remove(files, session)
        self.keep_up(reflect=False)
        wire.after_reply(self.keep_up)

    def forget_given(self, named: SessionRecord) -> None:
        """Let the session be given passages again, once its model no longer holds them."""
        with self.step(), records.editing(self.store.files, named) as record:
            record.given, record.run, record.briefed = [], None, []

    def keep_up(self, *, reflect: bool = True) -> None:
        """Observe the transcripts that wait, which includes any that a killed process left."""
        self.has_kept_up = True
        with self.step():
            self.errors += upkeep.start(self.store, self.host, reflect=reflect)

    def _store_of(self, session: SessionRecord) -> Store:
        return self.store.as_caller(session.agent, Place(session.folder, is_hook=True))

    def _clean_exit(self, session: SessionRecord) -> None:
        Sessions(self._store_of(session)).clean_exit(session=session.key)

    def _queue(self, session: SessionRecord, *, is_under_way: bool = False) -> None:
        with self.step(), suppress(NotFound):
            if source := self.transcript_of(session):
                path, name = (source.path, source.id) if isinstance(source, HostSession) else (source, None)
                pending.add(
                    self.store.files, PendingTranscript(str(path.absolute()), name, session.folder, is_under_way)
                )

    def _queue_under_way(self, session: SessionRecord) -> None:
        if not upkeep.has_language_model(self.store):  # Its answer would come too late for the other prompt.
            self._queue(session, is_under_way=True)

    def _last_prompt(self, session: SessionRecord) -> str | None:
        """Return it on one line and without secrets, or None if no person has said anything."""
        with self.step(), suppress(NotFound):  # A host writes its transcript with the first message.
            source = self.transcript_of(session)
            if turns := read_last(source) if source else []:
                privacy = SessionPrivacy(CursorStore(self.store.files)).resumed(turns[-1].session)
                said = next((turn.time for turn in reversed(turns) if turn.role == "user" and turn.time), None)
                excluded = {each for each in {turn.folder for turn in turns} if is_excluded(self.store, each)}
                allowed = [turn for turn in turns if turn.folder not in excluded]
                prompt = last_prompt(allowed, privacy) or (REDACTED if excluded else "")
                for tombstone in tombstones.read(self.store.files):  # It may be the very request to forget.
                    is_gone = tombstone.takes_whole("", session.key, None, said or tombstone.time)
                    prompt = "" if is_gone else tombstone.cut(prompt, "", "user", None, said or tombstone.time)
                    prompt = prompt or "Asked to forget something."
                return one_line(prompt)[:_PROMPT_CHARS] or None
        return None

    def _close(self, session: SessionRecord) -> None:
        with records.editing(self.store.files, session) as record:
            record.is_open = False
            if not record.is_awake:  # One that died stays as it was, until it has been reported.
                record.process, record.opened = None, self.store.clock.stamp()

    def _checkpoint(self, session: SessionRecord, prompt: str | None, occasion: str) -> None:
        """What the agent itself last said it was doing is kept: it says more than the last prompt does."""
        store = self._store_of(session)
        working_on, focus, blocked, urgent = prompt, f"{AUTOMATIC} {occasion}.", None, False
        for own in Sessions(store).checkpoints(limit=_RECENT_CHECKPOINTS):
            is_current = own.session == session.key and own.timestamp >= session.opened
            if is_current and own.working_on and not (own.focus or "").startswith(AUTOMATIC):
                focus = " ".join(filter(None, [focus, own.focus, prompt and f"Last prompt: {prompt}"]))
                working_on, blocked, urgent = own.working_on, own.blocked, own.urgent
                break
        Lifecycle(store).checkpoint(
            working_on, focus=focus, blocked=blocked, urgent=urgent, session=session.key, host_pid=None
        )


def _line_key(line: str) -> int:
    return zlib.crc32(line.encode(errors="replace"))


def _without_lines(briefing: str, held: Collection[int]) -> str:
    """Keep the lines that are not `held`, each under its heading."""
    title, *sections = briefing.split("\n\n")
    kept = []
    for heading, *lines in (section.split("\n") for section in sections):
        if new := [line for line in lines if _line_key(line) not in held]:
            kept.append("\n".join([heading, *new]))
    return "\n\n".join([title, *kept]) if kept else ""
