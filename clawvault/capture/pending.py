"""Transcripts that wait to be observed. Each is written down before the work starts, so a kill loses none."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from clawvault.errors import InvalidInput, LimitExceeded, NotFound, VaultError
from clawvault.files.atomic import explained, write_outside
from clawvault.files.write import Files
from clawvault.model import STATE_FOLDER

_FOLDER = f"{STATE_FOLDER}/local/pending"


@dataclass(frozen=True)
class PendingTranscript:
    path: str
    session: str | None
    """Picks one session of a database."""
    folder: str | None
    """Where the agent worked, for a transcript that does not say."""
    is_under_way: bool = False
    """Put up at the start of a turn, for any other session that gets a prompt before its end."""


def add(files: Files, transcript: PendingTranscript) -> None:
    """Record the transcript under a new name, so that a reading which began earlier does not tick it off."""
    files.private_folder("local")
    stem = hashlib.sha256(ascii((transcript.path, transcript.session)).encode()).hexdigest()[:16]
    earlier = list(files.place(_FOLDER).glob(f"*-{stem}.json"))
    entry = json.dumps({"seal": files.seal(), **vars(transcript)})
    write_outside(files.place(f"{_FOLDER}/{time.time_ns()}-{stem}.json"), entry)
    for file in earlier:
        file.unlink(missing_ok=True)


def every(files: Files) -> dict[str, PendingTranscript]:
    """Return the waiting transcripts by the names of their entries, oldest first."""
    found = {}
    with suppress(OSError):
        for name in sorted(os.listdir(f"{files.root}/{_FOLDER}")):
            with suppress(OSError, VaultError, AttributeError, KeyError, TypeError):
                values = files.read_json(f"{_FOLDER}/{name}")
                # An entry names a file to read, so one that came with the vault must not count.
                if name.endswith(".json") and values.pop("seal") == files.seal():
                    found[name] = PendingTranscript(**values)
    return found


def finish(files: Files, observe: Callable[[PendingTranscript], object]) -> list[str]:
    """Observe all that waits, unless another process is doing so, and return what went wrong.

    A transcript that cannot be read is given up. After any other failure it goes on waiting.
    """
    import filelock

    tried: set[str] = set()
    problems = []
    # Listed again after the lock is released, since a hook that found it held has left its entry to us.
    while waiting := [item for item in every(files).items() if item[0] not in tried]:
        lock = filelock.FileLock(files.private_folder("local") / "pending.lock")
        with explained(f"write to {files.root}"):
            try:
                lock.acquire(timeout=0)
            except filelock.Timeout:
                break
        try:
            for name, transcript in waiting:
                tried.add(name)
                try:
                    with suppress(NotFound):  # The host has removed it.
                        observe(transcript)
                except (InvalidInput, LimitExceeded) as error:
                    problems.append(str(error))
                except VaultError as error:
                    problems.append(str(error))
                    continue
                files.place(f"{_FOLDER}/{name}").unlink(missing_ok=True)
        finally:
            lock.release()
    return problems
