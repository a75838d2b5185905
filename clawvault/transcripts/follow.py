"""Read what a growing transcript has gained since last time.

A cursor records how far the reading got and a digest of the first and last megabyte up to there, so a rewrite
is noticed unless it keeps both in place. Turns keep their ids through a rewrite; the caller drops
those it has seen.
"""

import hashlib
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path
from typing import IO

from clawvault.transcripts import formats, mail, openclaw, openclaw_database, opencode, plain, reader
from clawvault.transcripts.database import MAGIC, open_read_only
from clawvault.transcripts.reading import Reading
from clawvault.transcripts.records import parse_record
from clawvault.transcripts.sessions import HostSession
from clawvault.transcripts.turn import Turn, content_id

_CURSOR = re.compile(r"1:(\d{1,18}):([0-9a-f]+)")
_HASHED_BYTES = 2**20
_TAIL_BYTES = 2**20
_UNFINISHED = "unfinished last lines (read once they are complete)"


@dataclass(frozen=True, slots=True)
class Batch:
    turns: list[Turn]
    cursor: str
    rewritten: bool
    skipped: Counter[str]
    new_bytes: int


def read_new(
    source: Path | HostSession,
    cursor: str | None = None,
    *,
    zone: tzinfo | None = None,
    finished: bool = False,
    to_last_prompt: bool = False,
) -> Batch:
    """The turns after `cursor`, or all of them when it is None or no longer fits.

    `finished` says that nobody is writing, so a last line of text counts without its line end.
    `to_last_prompt` is for an agent that is at work: a tool's call that is read before its result has no outcome.
    """
    position, digest = _parsed(cursor)
    if isinstance(source, HostSession) and source.storage == "sqlite":
        if source.host == opencode.SOURCE:
            return _from_opencode(source, position, digest, zone)
        return _from_database(source, position, digest, zone)
    path = source.path if isinstance(source, HostSession) else source
    reading = Reading(reader.session_name(path), zone, Counter(), str(path))
    with reader.explained(path):
        if path.is_file():
            with path.open("rb") as stream:
                if not stream.read(len(MAGIC)).startswith((MAGIC, *reader.CONVERTED_MAGIC)):
                    return _from_file(stream, position, digest, reading, finished, to_last_prompt)
    # A folder, archive or whole database has no one place to go on from.
    turns = list(reader.read(path, zone=zone, skipped=reading.skipped))
    return Batch(turns, "", False, reading.skipped, _text_bytes(turns))


def read_last(source: Path | HostSession) -> list[Turn]:
    """Return the latest turns, back to a message of a person at least."""
    path = source.path if isinstance(source, HostSession) else source
    reading = Reading(reader.session_name(path), None, Counter(), str(path))
    with reader.explained(path):
        size, length = path.stat().st_size, _TAIL_BYTES
        if size > length and path.suffix == ".jsonl":
            with path.open("rb") as stream:
                layout = formats.sniff(stream, reading.label)
                while length < size and layout.format in formats.EVENT_LOGS:
                    stream.seek(size - length)
                    stream.readline()
                    turns = list(formats.stream_turns(io.BytesIO(stream.read()), layout, reading))
                    if any(turn.role in ("user", "other") for turn in turns):
                        return turns
                    length *= 4
    return read_new(source).turns


def unread_bytes(path: Path, cursor: str | None) -> int:
    """Return how much of a file lies after `cursor`, which is all of it if that no longer fits."""
    position, digest = _parsed(cursor)
    with reader.explained(path), path.open("rb") as stream:
        is_kept = _digest(stream, position) == digest
        return stream.seek(0, io.SEEK_END) - (position if is_kept else 0)


def held_bytes(path: Path, cursor: str | None) -> int:
    """Return how much of a file `read_new` would hold in memory."""
    unread = unread_bytes(path, cursor)
    with reader.explained(path), path.open("rb") as stream:
        goes_on = not unread or formats.sniff(stream, str(path)).format in formats.EVENT_LOGS
        return unread if goes_on else stream.seek(0, io.SEEK_END)


def cursor_at_end(path: Path) -> str:
    """Return the cursor that follows the last whole line of a file."""
    with reader.explained(path), path.open("rb") as stream:
        start = stream.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        tail = stream.read(_TAIL_BYTES)
        position = start + (tail.rfind(b"\n") + 1 or len(tail))
        return f"1:{position}:{_digest(stream, position)}"


def _parsed(cursor: str | None) -> tuple[int, str]:
    mark = _CURSOR.fullmatch(cursor or "")
    return (int(mark[1]), mark[2]) if mark else (0, "")


def _digest(stream: IO[bytes], position: int) -> str:
    stream.seek(0)
    hashed = hashlib.sha256(stream.read(min(position, _HASHED_BYTES)))
    if position > _HASHED_BYTES:
        start = stream.seek(max(position - _HASHED_BYTES, _HASHED_BYTES))
        hashed.update(stream.read(position - start))
    return hashed.hexdigest()


def _from_database(session: HostSession, position: int, digest: str, zone: tzinfo | None) -> Batch:
    reading = Reading(session.id, zone)
    with open_read_only(session.path) as database:
        generation = openclaw_database.generation(database, session.id)
        live = openclaw_database.live_sequence(database, session.id)
        rewritten = position > 0 and digest != content_id(generation, live[:position])
        new = live if rewritten else live[position:]
        earlier = openclaw_database.events_at(database, session.id, live[: len(live) - len(new)][::-1])
        reading.answers_a_stranger = openclaw.answers_a_stranger(earlier)
        turns = list(openclaw_database.session_turns(database, session.id, new, reading))
    cursor = f"1:{len(live)}:{content_id(generation, live)}"
    return Batch(turns, cursor, rewritten, reading.skipped, _text_bytes(turns))


def _from_opencode(session: HostSession, position: int, digest: str, zone: tzinfo | None) -> Batch:
    reading = Reading(session.id, zone)
    with open_read_only(session.path) as database:
        ids = opencode.message_ids(database, session.id, finished_only=True)
        rewritten = position > 0 and digest != content_id(ids[:position])
        turns = list(opencode.session_turns(database, session.id, ids if rewritten else ids[position:], reading))
    return Batch(turns, f"1:{len(ids)}:{content_id(ids)}", rewritten, reading.skipped, _text_bytes(turns))


def _from_file(
    stream: IO[bytes], position: int, digest: str, reading: Reading, finished: bool, to_last_prompt: bool
) -> Batch:
    layout = formats.sniff(stream, reading.label)
    rewritten = position > 0 and _digest(stream, position) != digest
    position = 0 if rewritten else position
    stream.seek(position)
    added = stream.read()
    last_line_at = max(added.rfind(b"\n"), added.rfind(b"\r")) + 1
    if not _is_complete(added[last_line_at:], layout, finished):
        reading.skip(_UNFINISHED)
        added = added[:last_line_at]
    if to_last_prompt and layout.format in formats.EVENT_LOGS:
        added = _through_last_prompt(added, layout, reading)
    if not added:
        turns = []
    elif position == 0 or layout.format in formats.EVENT_LOGS:
        turns = list(formats.stream_turns(io.BytesIO(added), layout, reading))
    else:
        stream.seek(0)
        turns = _added_turns(stream.read(position), added, layout, reading)
    cursor = f"1:{position + len(added)}:{_digest(stream, position + len(added))}"
    return Batch(turns, cursor, rewritten, reading.skipped, len(added))


def _through_last_prompt(added: bytes, layout: formats.Layout, reading: Reading) -> bytes:
    lines, uncounted = added.splitlines(keepends=True), replace(reading, skipped=Counter())
    while lines and all(turn.role != "user" for turn in formats.stream_turns(io.BytesIO(lines[-1]), layout, uncounted)):
        lines.pop()
    return b"".join(lines)


def _is_complete(last_line: bytes, layout: formats.Layout, finished: bool) -> bool:
    """Whether what follows the last line end can be taken as it is."""
    if not last_line.strip() or layout.is_document or layout.format == mail.SOURCE:
        return True
    if layout.format == plain.TEXT_SOURCE:
        return finished or last_line.endswith(tuple(mark.encode() for mark in ".!?。"))
    return parse_record(last_line) is not None


def _added_turns(old: bytes, added: bytes, layout: formats.Layout, reading: Reading) -> list[Turn]:
    """For formats without ids, where a turn's id depends on what came before it."""
    earlier = replace(reading, skipped=Counter())
    before = list(formats.stream_turns(io.BytesIO(old), layout, earlier))
    known = {turn.id for turn in before}
    every = formats.stream_turns(io.BytesIO(old + added), layout, reading)
    turns = [turn for turn in every if turn.id not in known]
    reading.skipped -= earlier.skipped
    # Lines without a label continue the last turn, whose beginning has been seen.
    if layout.format == plain.TEXT_SOURCE and before and turns and not plain.starts_with_label(added.decode()):
        turns[0] = replace(turns[0], text=turns[0].text.removeprefix(before[-1].text).strip())
    return turns


def _text_bytes(turns: list[Turn]) -> int:
    return sum(len(turn.text.encode()) for turn in turns)
