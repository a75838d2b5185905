"""File names that work on every system, and links that open them."""

import hashlib
import re
import unicodedata

from clawvault import limits
from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.model import note_id

_MAX_BYTES = 80
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9¹²³]")
_PORTABLE_NAME = re.compile(r'(?!\.)[^\x00-\x1f\\:*?"<>|#^\[\]]{1,80}(?<![. ])')
_CONFLICT_MARK = re.compile(r"\.sync-conflict-\d{8}-\d{6}[^/.]*| \([^()/]*conflicted copy[^()/]*\)", re.IGNORECASE)


def slugify(title: str) -> str:
    """Lower case, with the letters, digits and marks of any script kept. Never empty."""
    text = re.sub("['’]", "", unicodedata.normalize("NFC", title.lower()))
    kept = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    slug = "-".join(kept.split())
    if len(slug.encode()) > _MAX_BYTES:
        slug = slug.encode()[:_MAX_BYTES].decode(errors="ignore")
        slug = slug.rpartition("-")[0] or slug
    if not any(char.isalnum() for char in slug):
        return "note-" + hashlib.sha256(title.encode(errors="replace")).hexdigest()[:8]
    return f"{slug}-note" if _RESERVED_ON_WINDOWS.fullmatch(slug) else slug


def fold(name: str) -> str:
    """The form in which Obsidian compares names."""
    return unicodedata.normalize("NFC", name).lower()


def one_line(text: str) -> str:
    return " ".join(text.split())


def clean_title(title: str) -> str:
    if len(title) > limits.TITLE_CHARS:
        raise LimitExceeded(f"The title is over {limits.TITLE_CHARS:,} characters.", "Put the rest in its content.")
    if not title.strip():
        raise InvalidInput("The title is empty.", "Give a few words that say what the note is about.")
    return one_line(title)


def link_to(path: str, label: str | None = None) -> str:
    """A wiki link by full path, which a later note of the same name cannot redirect."""
    shown = one_line(re.sub(r"[\[\]|]", " ", label or ""))
    return f"[[{note_id(path)}|{shown}]]" if shown else f"[[{note_id(path)}]]"


def conflict_original(path: str) -> str | None:
    """The file that `path` is a sync tool's conflict copy of, or None if it is no such copy."""
    if "onflict" not in path:
        return None
    folder, slash, name = path.rpartition("/")
    original = _CONFLICT_MARK.sub("", name)
    return folder + slash + original if original != name else None


def folder_name(typed: str) -> str:
    """A category as a folder path, refused if some system could not hold it or the scan would skip it."""
    parts = typed.strip().removesuffix("/").split("/")
    for part in parts:
        if not _PORTABLE_NAME.fullmatch(part) or _RESERVED_ON_WINDOWS.fullmatch(part.lower()):
            raise InvalidInput(f"{typed!r} cannot be a folder of the vault.", "Use a plain name such as research.")
    return "/".join(parts)
