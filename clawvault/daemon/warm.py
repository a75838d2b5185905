"""The vault that the resident process keeps open, and the work it does on it between calls."""

import gc
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from clawvault.config import find_vault, models_folder
from clawvault.daemon.caller import Declined
from clawvault.daemon.inotify import Watcher
from clawvault.model import Progress
from clawvault.vault import Vault

# A call that arrives during a slice of embedding waits for the slice, so slices are sized to take about this long.
_SLICE_SECONDS = 0.03
_MOST_IN_A_SLICE = 32


class WarmVault:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.watcher = Watcher(root)
        self.progress: Progress | None = None
        """Where the call under way wants to hear of long indexing."""
        self.problem: str | None = None
        """Why background work last failed."""
        self._open: tuple[Path, Vault] | None = None
        self._is_warm = False
        self._reading_ahead: Iterator[bool] = iter(())
        self._in_background = False
        self._slice = 4

    @property
    def vault(self) -> Vault:
        # An open vault holds on to the model that it found in that folder.
        if self._open is None or self._open[0] != models_folder():
            self._close_vault()
            vault = Vault(self.root, progress=self._report)
            vault.indexing.follow(self._changes)
            self._reading_ahead = vault.indexing.read_ahead()
            self._open = models_folder(), vault
        return self._open[1]

    def provide(self, path: str | None, agent: str | None) -> Vault:
        """The vault for a command that names `path` and `agent`."""
        if find_vault(path) != self.root:
            raise Declined
        if agent:
            os.environ["CLAWVAULT_AGENT"] = agent  # Until the next caller's environment replaces it.
        return self.vault

    def work_a_little(self) -> bool:
        """Take in edits, go on reading PDFs and embed a few passages. Says whether more is left to do."""
        self._in_background = True
        try:
            self.problem = None
            if not self._is_warm:
                return self._warm_up()
            if self._embed_a_slice() | self.vault.indexing.read_some_pdfs() or next(self._reading_ahead, False):
                return True
            self.vault.indexing.prepare()
            return False
        except Exception as error:  # The next call meets the same fault, and reports it to someone who can act.
            self.problem = str(error) or type(error).__name__
            return False
        finally:
            self._in_background = False

    def close(self) -> None:
        self._close_vault()
        self.watcher.close()

    def _warm_up(self) -> bool:
        """A session starts with `wake`, which needs no model. Load it before the first prompt does."""
        self._is_warm = True
        self.vault.search("what is on my mind", limit=1)
        # What is loaded by now stays, so spare later calls the collector's walks through it.
        gc.collect()
        gc.freeze()
        return True

    def _embed_a_slice(self) -> bool:
        began = time.monotonic()
        with self.vault.snapshot():
            done = self.vault.indexing.embed_some(self._slice)
        if done >= self._slice:
            is_quick = time.monotonic() - began < _SLICE_SECONDS
            self._slice = min(max(self._slice + (1 if is_quick else -1), 2), _MOST_IN_A_SLICE)
        return done > 0

    def _changes(self) -> Iterable[str] | None:
        # Without a watcher every call scans, so the slices in between need not.
        return () if self._in_background and self.watcher.problem else self.watcher.changes()

    def _report(self, done: int, total: int | None) -> None:
        if self.progress is not None:
            self.progress(done, total)

    def _close_vault(self) -> None:
        if self._open is not None:
            self._open[1].close()
            self._open = None
