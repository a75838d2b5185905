"""`Vault.indexing`: keeping the index ready, for a program that stays running."""

from collections.abc import Iterator

from clawvault.index import passages
from clawvault.index.live import ChangeFeed
from clawvault.model import Progress
from clawvault.recall.results import Coverage
from clawvault.recall.service import Recall
from clawvault.store import Store


class Indexing:
    def __init__(self, store: Store) -> None:
        self._store = store

    def follow(self, changes: ChangeFeed) -> None:
        """Spare each read its scan. `changes` gives the paths changed since it was last called, or None if unsure."""
        self._store.index.feed = changes

    def embed_some(self, limit: int, *, download: bool = False, progress: Progress | None = None) -> int:
        """Give up to `limit` passages their vector, and return how many: none while `vault embed` is at work."""
        from clawvault.recall.embedding import claimed

        # Let go at once: held from slice to slice, the claim would never pass to `vault embed`.
        with claimed(self._store.index, seconds=0) as is_free:
            pass
        return Recall(self._store).embed(progress, limit=limit, download=download) if is_free else 0

    def read_some_pdfs(self) -> bool:
        """Go on reading PDFs without waiting, and tell whether more is left to do."""
        return self._store.index.extract_some()

    def has_unread_pdfs(self) -> bool:
        return bool(self._store.index.unread_pdfs())

    def read_ahead(self) -> Iterator[bool]:
        """Bring the index into the system's file cache, a step for each item."""
        return passages.read_ahead(lambda: self._store.index.database)

    def prepare(self) -> None:
        """Work out now what the first read after a change would have to."""
        from clawvault.recall import triggers
        from clawvault.recall.withdrawn import Withdrawn

        with self._store.snapshot() as index:
            Withdrawn.of(self._store)
            triggers.set_off(index, "")

    def coverage(self) -> Coverage:
        return Recall(self._store).coverage()
