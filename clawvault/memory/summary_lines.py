"""The lines of a daily summary. Each repeats a memory, and so must go when that memory is forgotten."""

import re
from collections.abc import Callable

from clawvault.model import Note
from clawvault.store import Store

FOLDER = "summaries/"
SOURCE = re.compile(r" \[\[([^\[\]|]+)\|source\]\]$", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"\n## .*\n(?=\n## |\Z)")


def is_summary(note: Note) -> bool:
    return note.type == "daily-summary" and note.path.startswith(FOLDER)


def drop_source(store: Store, path: str, written: str) -> None:
    store.files.edit(path, lambda text: without(text, lambda source: source == written))


def without(text: str, is_gone: Callable[[str], bool]) -> str:
    lines = (line for line in text.split("\n") if not any(map(is_gone, SOURCE.findall(line))))
    kept = "\n".join(lines)
    return text if kept == text else _EMPTY_SECTION.sub("", kept)
