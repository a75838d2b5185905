"""Feeds the intake from transcript files and from the hosts' sessions, going on from where it stopped."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from clawvault.capture.intake import Intake
from clawvault.capture.job import CaptureJob
from clawvault.errors import NotFound, VaultError
from clawvault.files.cursors import CursorStore
from clawvault.files.ledger import RAW
from clawvault.model import Progress
from clawvault.store import Store
from clawvault.text import frontmatter, session_lines, values
from clawvault.transcripts import follow, reader
from clawvault.transcripts.database import MAGIC
from clawvault.transcripts.sessions import HostSession, find_session, in_database, list_sessions

# Following a file holds all that it gained in memory. A larger gain is streamed, and identity drops the repeats.
_FOLLOWED_BYTES = 48 * 2**20


def observe_path(
    job: CaptureJob, intake: Intake, path: Path, session: str | None, finished: bool, progress: Progress | None
) -> None:
    with reader.explained(path):
        start = b""
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(len(MAGIC))
    if start == MAGIC and session:
        named = next((each for each in in_database(path) if each.id == session), None)
        _follow(job, intake, named or find_session(session, folder=path.parent), finished=finished)
    elif start and not start.startswith((MAGIC, *reader.CONVERTED_MAGIC)):
        _follow(job, intake, path, finished=finished, progress=progress)
    elif path.is_dir() and not finished:
        _follow_folder(job, intake, path)
    else:
        _stream(job, intake, path, progress)


def observe_session(job: CaptureJob, intake: Intake, session: HostSession) -> None:
    if session.storage == "sqlite":
        _follow(job, intake, session, finished=False)
    else:
        observe_path(job, intake, session.path, None, False, None)


def active_sessions(
    job: CaptureJob, agent: str | None, host: str | None, folder: Path | None, within: timedelta
) -> list[HostSession]:
    """Oldest first, so that statements arrive in the order they were made."""
    agent = agent or os.environ.get("OPENCLAW_AGENT_ID") or None
    cwd = None if agent else Path.cwd()
    sessions = list_sessions(agent=agent, host=host, folder=folder, cwd=cwd, problems=job.warnings)
    if not sessions:
        where = f" in {folder}" if folder else f" of the agent {agent!r}" if agent else ""
        job.warnings.append(f"Found no OpenClaw or Claude Code session{where}.")
    first = job.store.clock.now() - within
    return [session for session in reversed(sessions) if folder or session.updated >= first]


def observe_sessions(
    job: CaptureJob, intake: Intake, sessions: Sequence[HostSession], min_new: int, progress: Progress | None
) -> None:
    for done, session in enumerate(sessions, 1):
        _follow_one_of_many(job, intake, session, min_new)
        if progress:
            progress(done, len(sessions))


def _follow_folder(job: CaptureJob, intake: Intake, folder: Path) -> None:
    sessions = list_sessions(folder=folder, problems=job.warnings)
    observe_sessions(job, intake, sessions[::-1], 0, None)
    followed = {session.path for session in sessions}
    for path in sorted(folder.rglob("*")):
        is_side_file = {"tool-results", "subagents"} & set(path.relative_to(folder).parts)
        is_text = path.parent == folder and path.suffix.lower() in (".txt", ".md") and not followed
        is_ours = path.resolve().is_relative_to((job.store.root / "ledger").resolve())
        is_ours = is_ours or (is_text and _is_session_note(path))
        if (path.suffix.lower() == ".jsonl" or is_text) and not (path in followed or is_side_file or is_ours):
            _follow_one_of_many(job, intake, path, 0)


def _is_session_note(path: Path) -> bool:
    """They lie in `sessions/`, which is also where `observe --daemon` looks for transcripts."""
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return values.text_of(frontmatter.parse(file.read(8192)).properties, "type") == session_lines.TYPE
    return False


def unread_bytes(store: Store, path: Path) -> int:
    """Estimate how much of a transcript file is still to be observed. A database counts as nothing."""
    with suppress(OSError), path.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            return follow.unread_bytes(path, _cursor(store, path))
    return 0


def _key(source: Path | HostSession) -> str:
    return ascii(f"{source.path.resolve()} {source.id}" if isinstance(source, HostSession) else str(source.resolve()))


def _cursor(store: Store, source: Path | HostSession) -> str | None:
    # Someone who deletes the raw ledger to start again expects their transcripts to be read again.
    return CursorStore(store.files).get(_key(source)) if store.files.exists(RAW) else None


def _follow_one_of_many(job: CaptureJob, intake: Intake, source: Path | HostSession, min_new: int) -> None:
    try:
        _follow(job, intake, source, finished=False, min_new=min_new)
    except NotFound:
        pass  # The host removed it meanwhile.
    except VaultError as error:
        job.warnings.append(str(error))


def _follow(
    job: CaptureJob,
    intake: Intake,
    source: Path | HostSession,
    *,
    finished: bool,
    min_new: int = 0,
    progress: Progress | None = None,
) -> None:
    if isinstance(source, HostSession) and source.storage != "sqlite":
        source = source.path
    key, cursor = _key(source), _cursor(job.store, source)
    if isinstance(source, Path) and follow.held_bytes(source, cursor) > _FOLLOWED_BYTES:
        end = follow.cursor_at_end(source)  # Taken first, since the file may grow meanwhile.
        _stream(job, intake, source, progress)
        if not intake.dry_run:
            job.cursors.set({key: end})
        return
    batch = follow.read_new(
        source, cursor, zone=job.store.clock.zone, finished=finished, to_last_prompt=intake.is_under_way
    )
    if batch.new_bytes < min_new:
        intake.skip({"sessions with too little that is new": 1} if batch.new_bytes else {})
        return
    intake.take(batch.turns)
    intake.skip(batch.skipped)
    if not intake.dry_run and batch.cursor != cursor:
        job.cursors.set({key: batch.cursor})


def _stream(job: CaptureJob, intake: Intake, path: Path, progress: Progress | None) -> None:
    skipped: Counter[str] = Counter()
    zone = job.store.clock.zone
    intake.take(reader.read(path, zone=zone, skipped=skipped, problems=job.warnings, on_progress=progress))
    intake.skip(skipped)
