"""The life of a session. Agents that share a vault each have their own, told apart by the agent's name."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from clawvault.errors import InvalidInput, NotFound, Unavailable, VaultError
from clawvault.session import briefing, checkpoints, handoffs, marks
from clawvault.session.briefing import Briefing, DeadSession
from clawvault.session.checkpoints import Checkpoint
from clawvault.session.handoffs import Handoff
from clawvault.session.marks import Mark
from clawvault.session.recap import Recap, recap
from clawvault.settings.core import GIT_COMMIT
from clawvault.store import DEFAULT_AGENT, Store
from clawvault.text import line_ends
from clawvault.text.slugs import one_line


@dataclass(frozen=True)
class Slept:
    handoff: Handoff
    observations: int | None
    """How many the transcript gave, or None if there was no transcript."""
    commit: str | None
    warnings: tuple[str, ...]
    """The later steps that failed. The handoff is written whatever happens to them."""


class Sessions:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._files = store.files

    def wake(
        self,
        *,
        budget: int | None = None,
        handoffs: int = 1,
        session: str | None = None,
        host_pid: int | None = None,
        peek: bool = False,
    ) -> Briefing:
        session = _session_key(session)
        # Composed first: should that fail, the next wake still has the death to report.
        result = briefing.compose(self._store, self.recover(), budget=budget, handoff_count=handoffs)
        if not peek:
            try:
                self._open(session, host_pid, result.died)
            except Unavailable as error:
                return replace(result, warnings=(*result.warnings, f"This session is not tracked. {error}"))
        return result

    def checkpoint(
        self,
        working_on: str | None = None,
        *,
        focus: str | None = None,
        blocked: str | None = None,
        urgent: bool = False,
        session: str | None = None,
        host_pid: int | None = None,
    ) -> Checkpoint:
        agent, tokens = self._store.agent, os.environ.get("OPENCLAW_TOKEN_ESTIMATE", "")
        with self._files.lock():
            stamp = self._store.clock.stamp()
            mark = self._own_mark(_session_key(session)) or Mark(agent, _session_key(session), stamp)
            saved = Checkpoint(
                timestamp=stamp,
                working_on=working_on,
                focus=focus,
                blocked=blocked,
                urgent=urgent,
                session=mark.session,
                agent=agent,
                model=os.environ.get("OPENCLAW_MODEL"),
                token_estimate=int(tokens) if tokens.isdecimal() else None,
            )
            checkpoints.save(self._files, saved, raise_flag=agent == DEFAULT_AGENT)
            marks.save(self._files, replace(mark, checkpoint=saved, host=marks.host_process(host_pid) or mark.host))
        return saved

    def checkpoints(self, *, limit: int | None = None) -> list[Checkpoint]:
        """Those of every agent, newest first."""
        return checkpoints.history(self._files, limit)

    def recover(self) -> list[DeadSession]:
        """This agent's sessions that ended without `sleep`, most recent first. Changes nothing."""
        died = [DeadSession(mark.session, mark.last_seen, mark.checkpoint) for mark in self._dead_marks()]
        # A session of the original tool left no mark, only its flag.
        flagged = checkpoints.flagged(self._files)
        if flagged and flagged.agent is None:
            died.append(DeadSession(flagged.session, flagged.timestamp, flagged))
        return sorted(died, key=lambda dead: dead.last_seen, reverse=True)

    def clear_alert(self) -> None:
        """Stop reporting the sessions that died. Their checkpoints stay."""
        with self._files.lock():
            for mark in self._dead_marks():
                marks.remove(self._files, mark)
            self._lower_flag()

    def clean_exit(self, *, session: str | None = None) -> None:
        """End the session without a handoff. The next `wake` reports no death, of it or of an earlier one."""
        with self._files.lock():
            own = self._own_mark(_session_key(session))
            for mark in marks.of_agent(self._files, self._store.agent):
                # A hosted session that died is still news to whichever session wakes next.
                if mark == own or mark.host is None or (session is None and not mark.is_alive):
                    marks.remove(self._files, mark)
            self._lower_flag()

    def handoff(
        self,
        working_on: Sequence[str],
        *,
        next_steps: Sequence[str] = (),
        blocked: Sequence[str] = (),
        decisions: Sequence[str] = (),
        questions: Sequence[str] = (),
        feeling: str | None = None,
        session: str | None = None,
    ) -> Handoff:
        """Write a handoff and go on with the session."""
        lists = [_items(given) for given in (working_on, blocked, next_steps, decisions, questions)]
        if not any(lists):
            raise InvalidInput("The handoff is empty.", 'Say what was done: vault sleep "Shipped refunds"')
        handoff = Handoff(self._store.clock.stamp(), lists[0], lists[1], lists[2], lists[3], lists[4])
        return handoffs.write(
            self._store, replace(handoff, feeling=feeling, session=_session_key(session), agent=self._store.agent)
        )

    def recap(self, *, handoffs: int = 3) -> Recap:
        return recap(self._store, handoffs)

    def sleep(
        self,
        summary: str,
        *,
        next_steps: Sequence[str] = (),
        blocked: Sequence[str] = (),
        decisions: Sequence[str] = (),
        questions: Sequence[str] = (),
        feeling: str | None = None,
        session: str | None = None,
        transcript: str | os.PathLike[str] | None = None,
        reflect: bool = False,
        git: bool = True,
    ) -> Slept:
        handoff = self.handoff(
            [summary],
            next_steps=next_steps,
            blocked=blocked,
            decisions=decisions,
            questions=questions,
            feeling=feeling,
            session=session,
        )
        self.clean_exit(session=session)
        warnings = []
        observations = commit = None
        try:
            observations = self._distil(transcript, handoff.session, reflect)
        except VaultError as error:
            warnings.append(f"The transcript was not observed. {error}")
        try:
            if git and self._store.config.get(GIT_COMMIT):
                from clawvault.files.history import commit_vault

                with self._files.lock():
                    commit = commit_vault(self._store.root, f"Session: {one_line(summary)[:63]}")
        except VaultError as error:
            warnings.append(f"Nothing was committed. {error}")
        from clawvault.graph import export

        export.catch_up(self._store)
        return Slept(handoff, observations, commit, tuple(warnings))

    def _distil(self, transcript: str | os.PathLike[str] | None, session: str | None, reflect: bool) -> int | None:
        named = transcript or os.environ.get("OPENCLAW_SESSION_TRANSCRIPT") or os.environ.get("OPENCLAW_SESSION_FILE")
        if not (named or session or reflect):
            return None
        from clawvault.ledger.service import Ledger
        from clawvault.transcripts.sessions import find_session

        if session and not named:
            with suppress(NotFound):  # The key may be a label of the caller's own.
                named = find_session(session).path
        ledger = Ledger(self._store)
        count = ledger.observe(named, session=session, finished=bool(transcript)).observations if named else None
        if reflect:
            ledger.reflect()
        return count

    def _open(self, session: str | None, host_pid: int | None, died: Sequence[DeadSession]) -> None:
        with self._files.lock():
            own = self._own_mark(session)
            if own and own.is_alive:
                return
            # Handed on, so that it is not lost if this session dies too before its own first checkpoint.
            inherited = next((dead.checkpoint for dead in died if dead.checkpoint), None)
            mark = Mark(self._store.agent, session, self._store.clock.stamp(), inherited, marks.host_process(host_pid))
            replaced = [dead for dead in self._dead_marks() if dead.session != session]
            marks.save(self._files, mark)
            for dead in replaced:
                marks.remove(self._files, dead)
            self._lower_flag()

    def _own_mark(self, session: str | None) -> Mark | None:
        """A call that names no session comes from inside the one that a host has open, if there is one."""
        mine = marks.of_agent(self._files, self._store.agent)
        named = next((mark for mark in mine if mark.session == session), None)
        return named if session else next((mark for mark in mine if mark.is_alive), named)

    def _dead_marks(self) -> list[Mark]:
        return [mark for mark in marks.of_agent(self._files, self._store.agent) if not mark.is_alive]

    def _lower_flag(self) -> None:
        flagged = checkpoints.flagged(self._files)
        if flagged and flagged.agent in (None, self._store.agent):
            checkpoints.lower_flag(self._files)


def _session_key(given: str | None) -> str | None:
    return given or os.environ.get("OPENCLAW_SESSION_KEY") or None


def _items(given: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        line_ends.plain(item).strip() for item in ([given] if isinstance(given, str) else given) if item.strip()
    )
