"""Whether a reflection would find everything as the last one left it, and so need not be worked out again."""

import hashlib
from typing import get_args

from clawvault import __version__
from clawvault.files.cursors import CursorStore
from clawvault.files.ledger import MEMORY_FILE, REFLECTIONS, STATE
from clawvault.memory.results import Reflected
from clawvault.providers.models import embedder_name, embedding_model
from clawvault.store import Store
from clawvault.text.documents import Role

_KEY = "settled"
_ROLES = [role for role in get_args(Role) if role not in ("raw", "attachment")]
_WRITTEN = (MEMORY_FILE, f"{REFLECTIONS}/", f"{STATE}/")


class Settled:
    """Make one before reflecting: a note that changes meanwhile then counts as new."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read, self._written = self._digests()

    def result(self) -> Reflected | None:
        """Return what a reflection would give, if nothing has changed since the last."""
        digests, _, lines = (CursorStore(self._store.files).get(_KEY) or "").rpartition(" ")
        is_same = digests == f"{self._read} {self._written}" and lines.isdecimal()
        return Reflected([], [], [], [], [], int(lines)) if is_same else None

    def record(self, result: Reflected) -> None:
        # What it reported has to be reported again.
        if not (result.outdated or result.warnings):
            CursorStore(self._store.files).set({_KEY: f"{self._read} {self._digests()[1]} {result.memory_lines}"})

    def _digests(self) -> tuple[str, str]:
        """Return a digest of all that a reflection goes by, and one of the files that it writes."""
        store = self._store
        model = embedding_model(embedder_name(store.config))
        setting = (__version__, store.clock.today(), store.config, store.habits, model and model.is_present)
        read, written = hashlib.sha256(ascii(setting).encode()), hashlib.sha256()
        for path, content in sorted(store.fresh().notes.hashes(_ROLES).items()):
            (written if path.startswith(_WRITTEN) else read).update(ascii(path).encode() + content)
        return read.hexdigest(), written.hexdigest()
