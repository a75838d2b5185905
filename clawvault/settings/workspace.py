"""Which workspace a vault is, and where its agent's files are."""

import re

from clawvault.settings import Setting, words


def workspace_name(value: object) -> str:
    # It becomes a folder's name, and a string in a query.
    name = str(value).strip()
    if not re.fullmatch(r"\w+(?:[.-]\w+)*", name) or len(name) > 64:
        raise ValueError("up to 64 letters, digits and `_`, with single `-` or `.` between them")
    return name


WORKSPACE = Setting("workspace.id", "openclaw", workspace_name, "The workspace of notes that name none.")
FOLDERS: Setting[tuple[str, ...]] = Setting(
    "workspace.folders", (), words, "The folders that hold SOUL.md and its kin; OpenClaw's when empty.", scope="user"
)
