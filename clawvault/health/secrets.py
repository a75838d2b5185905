"""Find the secrets that a vault holds already. A finding says where one is, and never what it is."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from clawvault import __version__
from clawvault.errors import VaultError
from clawvault.health.finding import Finding
from clawvault.model import STATE_FOLDER, Note, Progress
from clawvault.store import Store
from clawvault.text.observations import STATEMENT_ID, turn_id
from clawvault.text.redact import REDACTED, find_secrets
from clawvault.text.slugs import slugify

# What we wrote ourselves beside the notes.
_RECORDS = (
    "ledger/**/*.json*",
    "ledger/archive/**/*.md",
    f"{STATE_FOLDER}/last-checkpoint*.json",
    f"{STATE_FOLDER}/checkpoints/*.json",
    f"{STATE_FOLDER}/trash/**/*.md",
)
_CLEAN = f"{STATE_FOLDER}/cache/without-secrets"
_MATCHING = "run `vault forget --matching TEXT --purge` with the secret as TEXT"
_REPLACE = "If the vault was ever synced or pushed, replace the credential too."
# Ours look like keys, and follow whatever word ends the line.
_BLOCK_ID = re.compile(rf" \^(?:{STATEMENT_ID}|m[0-9a-f]{{6}})$", re.MULTILINE)
_LINES_SHOWN = 10
_FILES_PER_REPORT = 200


class StoredSecrets:
    def __init__(self, store: Store, notes: Iterable[Note], progress: Progress | None) -> None:
        root = store.root
        paths = {note.path for note in notes}
        paths.update(file.relative_to(root).as_posix() for pattern in _RECORDS for file in root.glob(pattern))
        self._found = _search(store, sorted(paths), progress)
        secrets = {secret for found in self._found.values() for _, secret in found if len(secret) > 3}
        # A file name holds a secret in lower case, with hyphens, and perhaps cut short.
        forms = {
            re.escape(form[:12]) + r"[\w-]*" if len(form) > 12 else re.escape(form)
            for each in secrets
            for form in (each, slugify(each))
        }
        self._any = re.compile("|".join(sorted(forms, key=len, reverse=True)) or "(?!)")

    def findings(self) -> Iterator[Finding]:
        for path, found in self._found.items():
            lines = [line for line, _ in groupby(line for line, _ in found)]
            shown = ", ".join(map(str, lines[:_LINES_SHOWN])) + (" and more" if len(lines) > _LINES_SHOWN else "")
            message = f"line {shown} holds a secret" if len(lines) == 1 else f"lines {shown} hold secrets"
            if path.startswith(("ledger/raw/", "ledger/observations/")):
                fix = f"Run `vault forget {shlex.quote(f'{path}:{lines[0]}')} --purge`, or for every copy {_MATCHING}."
            elif path.startswith(("ledger/", STATE_FOLDER)):
                fix = f"To remove every copy, {_MATCHING}."
            else:
                fix = f"Take it out in an editor, or for every copy {_MATCHING}."
            yield Finding("secret", "warning", message, f"{fix} {_REPLACE}", path)

    def masked(self, finding: Finding) -> Finding:
        """Hide the secrets in any check's finding: one may stand in a file name, a title or a link."""
        message, fix, path = (
            text and self._any.sub(REDACTED, text) for text in (finding.message, finding.fix, finding.path)
        )
        places = tuple(self._any.sub(REDACTED, place) for place in finding.places)
        return replace(finding, message=message or "", fix=fix, path=path, places=places)


def _search(store: Store, paths: Sequence[str], progress: Progress | None) -> dict[str, list[tuple[int, str]]]:
    """Return each file's secrets with their lines. A file that had none is read again only once it has changed."""
    files, found, clean = store.files, {}, set()
    known = set((files.read_bytes(_CLEAN) or b"").decode(errors="replace").split())
    for done, path in enumerate(paths, start=1):
        with suppress(VaultError, OSError):  # Another check reports what cannot be read.
            status = files.place(path).stat()
            version = turn_id(__version__, path, f"{status.st_ino} {status.st_mtime_ns} {status.st_size}")
            text = version not in known and files.read(path)
            if text and (secrets := list(_in_note(path, text) if path.lower().endswith(".md") else _in_records(text))):
                found[path] = secrets
            else:
                clean.add(version)
        if progress and (done == len(paths) or done % _FILES_PER_REPORT == 0):
            progress(done, len(paths))
    if clean != known:
        with suppress(VaultError):  # The vault may be read-only.
            files.private_folder("cache")
            files.write_bytes(_CLEAN, ["\n".join(clean).encode()])
    return found


def _in_note(path: str, text: str) -> Iterator[tuple[int, str]]:
    text, line, position = _BLOCK_ID.sub("", text), 1, 0
    for start, end in find_secrets(text):
        line, position = line + text.count("\n", position, start), start
        # The key of a memory stored through the brain is its content's hash, and names its file.
        is_hash = text.endswith("\nkey: ", 0, start) and text[start:end] in path
        # A handoff or a session's note holds the host's id for its session.
        if not (is_hash or text.endswith(("\nsessionKey: ", "\nsessionKey: '"), 0, start)):
            yield line, text[start:end]


def _in_records(text: str) -> Iterator[tuple[int, str]]:
    """Look at each string of JSON by itself, since its keys and ids are ours."""
    for number, line in enumerate(text.split("\n"), start=1):
        for literal in re.findall(r'"(?:[^"\\]++|\\.)*+"?', line):
            try:
                value = json.loads(literal)
            except ValueError:
                value = literal
            yield from ((number, value[start:end]) for start, end in find_secrets(value))
