"""This machine's log of what the hooks told an agent, and why they were silent.

It quotes notes in forms that no search would find, so it lies among the derived files, which every `forget` deletes.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from clawvault.files.paths import inside
from clawvault.model import STATE_FOLDER
from clawvault.store import Store

# When the newer file is full it becomes the older one.
_NAMES = ("told.1.jsonl", "told.jsonl")
_FILE_BYTES = 512 * 1024


@dataclass(frozen=True)
class Told:
    time: str
    host: str
    event: str
    session: str
    folder: str | None
    prompt: str
    """Its start, without secrets or private parts."""
    text: str
    tokens: int
    silent_because: str | None


def add(store: Store, entry: Told) -> None:
    """Takes no lock: a line is appended in one write."""
    older, newer = _files(store)
    with newer.open("ab", buffering=0) as log:
        log.write(json.dumps(vars(entry), ensure_ascii=False).encode(errors="replace") + b"\n")
        is_full = log.tell() > _FILE_BYTES
    if is_full:
        newer.replace(older)


def entries(store: Store) -> list[Told]:
    """Return the log, oldest first."""
    return [entry for _, _, entry in placed(store)]


def placed(store: Store) -> list[tuple[str, int, Told]]:
    """Return each entry after the path and line where it stands."""
    found = []
    for file in filter(Path.is_file, _files(store)):
        for number, line in enumerate(file.read_bytes().splitlines(), 1):
            with suppress(TypeError, ValueError):
                entry = Told(**json.loads(line))
                texts = (entry.host, entry.event, entry.session, entry.prompt, entry.text)
                if datetime.fromisoformat(entry.time) and all(isinstance(each, str) for each in texts):
                    found.append((f"{STATE_FOLDER}/cache/{file.name}", number, entry))
    return found


def _files(store: Store) -> list[Path]:
    return [inside(store.index.folder(), name) for name in _NAMES]
