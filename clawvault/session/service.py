"""Handoffs and recovery. Agents that share a vault each have their own sessions, told apart by the agent's name."""

from collections.abc import Sequence
from dataclasses import replace

from clawvault.errors import InvalidInput
from clawvault.notes.screening import screened
from clawvault.projects.directory import Directory
from clawvault.projects.locations import locate
from clawvault.projects.scope import visible
from clawvault.recall.told import Told, entries
from clawvault.session import checkpoints, handoffs, records
from clawvault.session.briefing import DeadSession
from clawvault.session.checkpoints import Checkpoint
from clawvault.session.handoffs import Handoff
from clawvault.session.recap import Recap, recap
from clawvault.store import Store
from clawvault.text import line_ends
from clawvault.text.redact import redact_id


class Sessions:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._files = store.files

    def checkpoints(self, *, limit: int | None = None) -> list[Checkpoint]:
        """Those of every agent, newest first."""
        return checkpoints.history(self._files, limit)

    def recover(self) -> list[DeadSession]:
        """This agent's sessions that ended without `sleep`, most recent first. Changes nothing."""
        unclosed = self._in_sight(records.dead(self._files, self._store.agent))
        died = [DeadSession(each.key, each.last_seen, each.checkpoint) for each in unclosed]
        # A session of the original tool left no record, only its flag.
        flagged = checkpoints.flagged(self._files)
        if flagged and flagged.agent is None:
            died.append(DeadSession(flagged.session, flagged.timestamp, flagged))
        return sorted(died, key=lambda dead: dead.last_seen, reverse=True)

    def clear_alert(self) -> None:
        """Stop reporting the sessions that died. Their checkpoints stay."""
        with self._files.lock():
            for record in records.dead(self._files, self._store.agent):
                records.end(self._files, record)
            checkpoints.lower_flag(self._files, self._store.agent)

    def clean_exit(self, *, session: str | None = None) -> None:
        """End the session without a handoff. The next `wake` reports no death, of it or of an earlier one."""
        with self._files.lock():
            own = records.own(self._store, records.session_key(session))
            here = records.place_of(self._store, own.folder)
            for record in records.every(self._files, self._store.agent):
                # A hosted session that died is still news to whichever session wakes next.
                is_over = record.process is None or (session is None and not record.is_alive)
                if record.is_awake and (
                    record.digest == own.digest
                    or (is_over and records.place_of(self._store, record.folder) in (None, here))
                ):
                    records.end(self._files, record)
            checkpoints.lower_flag(self._files, self._store.agent)

    @screened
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
        key = records.session_key(session)
        return handoffs.write(
            self._store, replace(handoff, feeling=feeling, session=key and redact_id(key), agent=self._store.agent)
        )

    def _in_sight(self, sessions: list[records.SessionRecord]) -> list[records.SessionRecord]:
        if not sessions:
            return []
        directory, seen = Directory.of(self._store), visible(self._store)
        of_folder = {
            folder: next((each.slug for each in directory.at(locate(folder, self._store.root))), None)
            for folder in {each.folder for each in sessions}
        }
        return [s for s in sessions if seen.admits(s.checkpoint.project if s.checkpoint else of_folder[s.folder])]

    def told(self) -> list[Told]:
        """What this machine's hooks told an agent, and why they were silent, oldest first."""
        return entries(self._store)

    def recap(self, *, handoffs: int = 3) -> Recap:
        """A longer look back than `wake` gives. It opens no session."""
        return recap(self._store, handoffs)


def _items(given: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        line_ends.plain(item).strip() for item in ([given] if isinstance(given, str) else given) if item.strip()
    )
