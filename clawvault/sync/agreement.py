"""What two peers both held after their last sync. Each keeps it, under the other's replica id."""

import json
from contextlib import suppress

from clawvault.files.write import Files
from clawvault.model import STATE_FOLDER

# By path: the hash of the version that both had, then the fingerprint of each of its lines.
Agreement = dict[str, list[str]]

_FORMAT = 1


def load(files: Files, replica: str) -> Agreement:
    """Empty if it is missing or damaged, which makes the next sync a first one."""
    with suppress(FileNotFoundError):
        return decode(files.place(_path(replica)).read_bytes())
    return {}


def save(files: Files, replica: str, agreement: Agreement) -> None:
    files.write_bytes(_path(replica), [encode(agreement)])


def encode(agreement: Agreement) -> bytes:
    return json.dumps({"format": _FORMAT, "files": agreement}, separators=(",", ":")).encode()


def decode(content: bytes) -> Agreement:
    with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
        record = json.loads(content)
        if record["format"] == _FORMAT:
            return {path: [*map(str, marks)] for path, marks in record["files"].items() if marks}
    return {}


def _path(replica: str) -> str:
    return f"{STATE_FOLDER}/local/peers/{replica}.json"
