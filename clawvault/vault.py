"""`Vault`, the Python API. It builds each part on first use and delegates; the rules are in the parts."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from clawvault.config import find_vault
from clawvault.model import Place
from clawvault.notes.screening import screened
from clawvault.store import Store

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from clawvault.browse.service import Browse
    from clawvault.capture.service import Ledger
    from clawvault.clock import Clock
    from clawvault.configure import Settings
    from clawvault.files.trash import Trashed
    from clawvault.graph.cypher.service import Cypher
    from clawvault.graph.neo4j.mirror import Neo4jMirror
    from clawvault.graph.service import Graph
    from clawvault.health.finding import Finding
    from clawvault.health.status import Stats, Status
    from clawvault.knowledge.service import Knowledge
    from clawvault.memory.forgetting.service import Forgotten, Restored, TrashedLines
    from clawvault.memory.lookup import Said
    from clawvault.memory.remember import Remembered
    from clawvault.model import Note, Progress
    from clawvault.notes.service import Notes
    from clawvault.notes.templates import Templates
    from clawvault.obsidian.service import Obsidian
    from clawvault.recall.indexing import Indexing
    from clawvault.recall.results import Context, SearchResults
    from clawvault.recall.service import Recall
    from clawvault.session.briefing import Briefing
    from clawvault.session.checkpoints import Checkpoint
    from clawvault.session.lifecycle import Lifecycle, Slept
    from clawvault.session.service import Sessions
    from clawvault.session.transcripts import Replay
    from clawvault.sync.service import Sync
    from clawvault.work.backlog import Backlog
    from clawvault.work.projects import Projects
    from clawvault.work.tasks import Tasks
    from clawvault.workspace.service import Workspace
    from clawvault.workspace.skills import Skills


class Vault:
    """A folder of notes. Use it from one thread at a time; any number of processes may share the folder.

    Without `path` it is `CLAWVAULT_PATH`, or else the nearest vault upward from the working folder.
    `agent` names the caller among agents that share the vault, and `now` stands in for the system's clock.
    It sees every project and writes to none, unless it is given a `project` or told to `work_in` a folder.
    `progress` is told how a long refresh of the index is going.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        agent: str | None = None,
        now: Callable[[], datetime] | None = None,
        project: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._store = Store(find_vault(path), agent=agent, now=now)
        self._store.place, self._store.progress = Place(project=project), progress

    @classmethod
    def init(
        cls,
        path: str | os.PathLike[str] = ".",
        *,
        name: str | None = None,
        categories: Sequence[str] | None = None,
        agent: str | None = None,
        now: Callable[[], datetime] | None = None,
    ) -> Self:
        """Create a vault, or adopt a folder of notes without changing any, and open it."""
        from clawvault.notes.create import create_vault

        return cls(create_vault(path, name=name, categories=categories), agent=agent, now=now)

    @property
    def root(self) -> Path:
        return self._store.root

    @property
    def clock(self) -> Clock:
        """The time, in the vault's time zone."""
        return self._store.clock

    def work_in(self, folder: str | os.PathLike[str] | None, *, as_hook: bool = False) -> None:
        """See and write to the project of `folder`. Outside any project a hook sees only what is global."""
        self._store.place = Place(os.path.abspath(folder) if folder else None, is_hook=as_hook)

    def on_redaction(self, tell: Callable[[str], None]) -> None:
        """Have `tell` hear that secrets or private text were left out of a write, in place of a warning."""
        self._store.warn = tell

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Look for edits once, and not on each of the calls inside."""
        with self._store.snapshot():
            yield

    def close(self) -> None:
        if "cypher" in vars(self):
            self.cypher.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Vault({str(self.root)!r})"

    def keeping_secrets(self) -> AbstractContextManager[None]:
        """Inside `with`, text is stored as given. Otherwise secrets and private parts are removed, with a warning."""
        return self._store.keeping_secrets()

    # The daily loop

    def wake(
        self,
        *,
        budget: int | None = None,
        handoffs: int = 1,
        session: str | None = None,
        host_pid: int | None = None,
        peek: bool = False,
        project: str | None = None,
        all_projects: bool = False,
    ) -> Briefing:
        """Open a session and say where the agent left off. `peek` says it without opening one.

        While the process `host_pid` lives, another session of the same agent does not take this one for dead.
        """
        with self._store.placed(project, all_projects=all_projects):
            return self._lifecycle.wake(budget=budget, handoffs=handoffs, session=session, host_pid=host_pid, peek=peek)

    def context(
        self,
        task: str,
        *,
        budget: int | None = None,
        profile: str | None = None,
        max_hops: int | None = None,
        limit: int | None = None,
        as_of: str | date | None = None,
        recent: bool = False,
        deep: bool = False,
        exclude: Collection[str] = (),
        project: str | None = None,
        all_projects: bool = False,
    ) -> Context:
        """The passages that matter for `task`, within `budget` tokens. `str()` of it is ready for a prompt."""
        with self._store.placed(project, all_projects=all_projects):
            return self._recall.context(
                task,
                budget=budget,
                profile=profile,
                max_hops=max_hops,
                limit=limit,
                as_of=as_of,
                recent=recent,
                deep=deep,
                exclude=exclude,
            )

    @screened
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
        """Save where the work stands, for the next `wake` to show should this session die.

        With nothing to say, it repeats the details of the session's last checkpoint.
        """
        return self._lifecycle.checkpoint(
            working_on, focus=focus, blocked=blocked, urgent=urgent, session=session, host_pid=host_pid
        )

    @screened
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
        """Write a handoff, observe the transcript, end the session, and commit if the vault opts in."""
        return self._lifecycle.sleep(
            summary,
            next_steps=next_steps,
            blocked=blocked,
            decisions=decisions,
            questions=questions,
            feeling=feeling,
            session=session,
            transcript=transcript,
            reflect=reflect,
            git=git,
        )

    # Memories

    @screened
    def remember(
        self,
        type: str,
        title: str,
        content: str = "",
        *,
        tags: Sequence[str] = (),
        supersedes: str | None = None,
        expires: str | date | None = None,
        properties: Mapping[str, Any] | None = None,
        project: str | None = None,
        everywhere: bool = False,
    ) -> Remembered:
        """Store a typed memory. Storing the same thing again gives the note that is already there.

        It belongs to `project`, or to the caller's own; `everywhere` makes it global.
        """
        from clawvault.memory.remember import remember

        with self._store.placed(project, is_global=everywhere):
            return remember(
                self._store,
                type,
                title,
                content,
                tags=tags,
                supersedes=supersedes,
                expires=expires,
                properties=properties,
            )

    def get(self, id: str) -> Note | Said:
        """A note or attachment by its id, path, name or title; a statement or turn by its id or `path:line`."""
        from clawvault.memory.lookup import find

        with self._store.snapshot():
            return self.notes.attachment(id) or find(self._store, id)

    def forget(
        self,
        id: str | None = None,
        *,
        matching: str | None = None,
        session: str | None = None,
        project: str | None = None,
        purge: bool = False,
        dry_run: bool = False,
    ) -> Forgotten:
        """Forget what `get` finds by `id`, all that holds the text `matching`, a session or a project.

        It leaves every copy and goes to the trash, or with `purge` is left in no file of the vault.
        """
        from clawvault.capture.forgotten import session_rewriter
        from clawvault.memory.forgetting.service import forget

        if id is None and not dry_run:  # It may be in a turn that is still under way.
            self.ledger.observe_pending(use_llm=False)
        what = {"matching": matching, "session": session, "project": project}
        return forget(self._store, session_rewriter(self._store), id, **what, purge=purge, dry_run=dry_run)

    def restore(self, id: str) -> Note | Said | Restored:
        """Bring back what was forgotten, by the `id` that `forget` gave."""
        from clawvault.capture.forgotten import session_rewriter
        from clawvault.memory.forgetting.service import restore

        return restore(self._store, session_rewriter(self._store), id)

    def trash(self) -> list[Trashed | TrashedLines]:
        """What can be restored, newest first."""
        from clawvault.memory.forgetting.service import trashed_lines

        found: list[Trashed | TrashedLines] = [*self.notes.forgotten(), *trashed_lines(self._store)]
        return sorted(found, key=lambda each: each.removed, reverse=True)

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        category: str | None = None,
        tags: Sequence[str] = (),
        recent: bool = False,
        vectors_only: bool = False,
        as_of: str | date | None = None,
    ) -> SearchResults:
        """The notes that best match `query`, by keywords and meaning together."""
        return self._recall.search(
            query,
            limit=limit,
            category=category,
            tags=tags,
            recent=recent,
            vectors_only=vectors_only,
            as_of=as_of,
        )

    # Upkeep

    def embed(self, *, progress: Progress | None = None, force: bool = False, deep: bool = False) -> int:
        """Read the PDFs and give every passage its vector, downloading the model if need be. Returns how many.

        `deep` also downloads the reranker that `context(deep=True)` uses.
        """
        return self._recall.embed(progress=progress, force=force, deep=deep)

    def reindex(self) -> Stats:
        """Read every file again and export the graph. No read needs this: each sees every edit."""
        self._store.index.read_everything_again()
        with self._store.snapshot():
            self.graph.export()
            return self.stats()

    def stats(self) -> Stats:
        from clawvault.health.status import stats

        return stats(self._store)

    def status(self) -> Status:
        from clawvault.health.status import status

        return status(self._store)

    def doctor(self, *, fix: bool = False, progress: Progress | None = None) -> list[Finding]:
        """What is wrong, each with its fix. `fix` applies those that change no note."""
        from clawvault.health.doctor import examine

        return examine(self._store, fix=fix, progress=progress)

    # The parts

    @cached_property
    def notes(self) -> Notes:
        from clawvault.notes.service import Notes

        return Notes(self._store)

    @cached_property
    def tasks(self) -> Tasks:
        from clawvault.work.tasks import Tasks

        return Tasks(self._store)

    @cached_property
    def backlog(self) -> Backlog:
        from clawvault.work.backlog import Backlog

        return Backlog(self._store)

    @cached_property
    def projects(self) -> Projects:
        from clawvault.work.projects import Projects

        return Projects(self._store)

    @cached_property
    def sessions(self) -> Sessions:
        from clawvault.session.service import Sessions

        return Sessions(self._store)

    @cached_property
    def browse(self) -> Browse:
        from clawvault.browse.service import Browse

        return Browse(self._store)

    @cached_property
    def graph(self) -> Graph:
        from clawvault.graph.service import Graph

        return Graph(self._store)

    @cached_property
    def cypher(self) -> Cypher:
        from clawvault.graph.cypher.service import Cypher

        return Cypher(self._store)

    @cached_property
    def ledger(self) -> Ledger:
        from clawvault.capture.service import Ledger

        return Ledger(self._store)

    @cached_property
    def transcripts(self) -> Replay:
        from clawvault.session.transcripts import Replay

        return Replay(self._store)

    @cached_property
    def knowledge(self) -> Knowledge:
        from clawvault.knowledge.service import Knowledge

        return Knowledge(self._store)

    @cached_property
    def obsidian(self) -> Obsidian:
        from clawvault.obsidian.service import Obsidian

        return Obsidian(self._store)

    @cached_property
    def workspace(self) -> Workspace:
        from clawvault.workspace.service import Workspace

        return Workspace(self._store, self.cypher)

    @cached_property
    def skills(self) -> Skills:
        from clawvault.workspace.skills import Skills

        return Skills(self._store)

    @cached_property
    def neo4j(self) -> Neo4jMirror:
        from clawvault.graph.neo4j.mirror import Neo4jMirror

        return Neo4jMirror(self._store)

    @cached_property
    def sync(self) -> Sync:
        from clawvault.sync.service import Sync

        return Sync(self._store)

    @cached_property
    def indexing(self) -> Indexing:
        from clawvault.recall.indexing import Indexing

        return Indexing(self._store)

    @cached_property
    def templates(self) -> Templates:
        from clawvault.notes.templates import Templates

        return Templates(self._store)

    @cached_property
    def settings(self) -> Settings:
        from clawvault.configure import Settings

        return Settings(self._store)

    @cached_property
    def _lifecycle(self) -> Lifecycle:
        from clawvault.session.lifecycle import Lifecycle

        return Lifecycle(self._store)

    @cached_property
    def _recall(self) -> Recall:
        from clawvault.recall.service import Recall

        return Recall(self._store)
