"""The embedded engine: the sandbox's graph is brought up to date with the notes, and then queried.

A file in the cache spares a new process the load. It may be behind, since each node holds its note's fingerprint.
"""

import shutil
import time
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from clawvault import __version__
from clawvault.errors import VaultError
from clawvault.graph.cypher import engine_values
from clawvault.graph.cypher.dialect import translate
from clawvault.graph.cypher.engine_values import BUILT_IN_KEYS, MARK, PLAIN_NAME, stored_name
from clawvault.graph.cypher.projection import Node, Projection, digest, is_group
from clawvault.graph.cypher.risks import Survey
from clawvault.graph.cypher.rows import Rows
from clawvault.graph.cypher.sandbox import GraphFailed, Sandbox
from clawvault.graph.cypher.statement import Statement
from clawvault.index.live import Index
from clawvault.store import Store

_FILES = "cypher-graph-"
_OWN_FILES = f"{_FILES}{digest([__version__, MARK, PLAIN_NAME, BUILT_IN_KEYS])}-"
_BATCH = 2000
_QUICK_SECONDS = 0.01
_MOST_QUICK = 256
# The file is written again once this share of its nodes is out of date.
_SHARE_BEFORE_SAVING = 0.01


class Embedded:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._sandbox = Sandbox()
        self._stamp: str | None = None
        """The state of the vault that the sandbox's graph shows."""
        self._file: Path | None = None
        self._fingerprints: dict[str, str] | None = None
        self._unsaved = 0
        self._quick: set[str] = set()
        """The queries whose answer cost so little last time that it may be wasted."""
        self._survey = Survey(self._sandbox)

    def run(self, statement: Statement, parameters: dict[str, Any], workspace: str, seconds: float) -> Rows:
        if not self._sandbox.is_running:
            self._start()  # It starts up while the notes are scanned.
        is_early = self._stamp is not None and statement.text in self._quick
        self._quick.discard(statement.text)
        try:
            if is_early:  # Most often nothing has changed, so the sandbox answers meanwhile.
                self._ask(statement, parameters, seconds)
            index = self._store.fresh()
            stamp = f"{index.generation} {workspace}"
        except BaseException:
            self.close()  # Or the next request would be given this one's answer.
            raise
        if stamp != self._stamp:
            if is_early:
                with suppress(VaultError):
                    self._sandbox.answer()
            self._catch_up(index, stamp, workspace)
            is_early = False
        if not is_early:
            self._ask(statement, parameters, seconds)
        started, answer = time.monotonic(), self._sandbox.answer(statement.text)
        if time.monotonic() - started < _QUICK_SECONDS and len(self._quick) < _MOST_QUICK:
            self._quick.add(statement.text)
        return engine_values.rows(answer, statement)

    def close(self) -> None:
        self._sandbox.close()

    def _catch_up(self, index: Index, stamp: str, workspace: str) -> None:
        if not self._sandbox.is_running:
            self._start()
        try:
            self._update(index, stamp, workspace)
        except GraphFailed:
            _remove_files(index.folder())
            self._start()
            self._update(index, stamp, workspace)

    def _ask(self, statement: Statement, parameters: dict[str, Any], seconds: float) -> None:
        text = translate(statement.text, self._survey.risks(statement.text, parameters, seconds))
        self._sandbox.ask(text, {name: engine_values.stored(value) for name, value in parameters.items()}, seconds)

    def _start(self) -> None:
        files = self._store.index.folder().glob(f"{_OWN_FILES}*.kgl")
        self._file = next((file for file in files if file.is_file() and not file.is_symlink()), None)
        self._stamp, self._fingerprints, self._unsaved = None, None, 0
        self._sandbox.start(self._file)

    def _update(self, index: Index, stamp: str, workspace: str) -> None:
        # Forgetting deletes the file, and no trace may come back from the sandbox's memory.
        if self._file and not self._file.exists():
            self._start()
        wanted = index.folder() / f"{_OWN_FILES}{digest(stamp)}.kgl"
        try:
            if self._file == wanted and self._stamp is None:
                self._sandbox.call("remove", [])  # To learn whether it could read the file.
            else:
                self._unsaved += self._load_changes(Projection(self._store, index, workspace), workspace)
            if self._file is None or self._unsaved > _SHARE_BEFORE_SAVING * len(self._fingerprints or ()):
                _remove_files(wanted.parent)
                self._sandbox.call("save", str(wanted))
                self._file, self._unsaved = wanted, 0
        except BaseException:
            self.close()  # Its graph may be half changed.
            raise
        self._stamp, self._survey = stamp, Survey(self._sandbox)

    def _load_changes(self, notes: Projection, workspace: str) -> int:
        """Bring the graph up to date, and return how many notes that took."""
        wanted, call = notes.fingerprints, self._sandbox.call
        stored = self._fingerprints = self._fingerprints or call("fingerprints")
        gone = [key for key in stored.keys() - wanted.keys() if not is_group(key)]
        changed = [path for path, fingerprint in wanted.items() if stored.get(path) != fingerprint]
        groups = call("groups_of", [path for path in (*gone, *changed) if path in stored])
        call("remove", gone)
        edges, new_groups = defaultdict(list), {}
        nodes, done = notes.nodes(changed), 0
        while batch := list(islice(nodes, _BATCH)):
            self._put(batch, wanted, stored)
            for node in batch:
                for (kind, target), weight in node.edges.items():
                    edges[stored_name(kind)].append([node.key, target, weight])
                    if is_group(target) and stored.get(target) != workspace:
                        new_groups[target] = workspace
            done += len(batch)
            if self._store.progress:
                self._store.progress(done, len(changed))
        self._put([notes.group(key) for key in new_groups], new_groups, stored)
        call("connect", edges)
        for key in (*gone, *call("remove_unused", groups)):
            del stored[key]
        return len(gone) + len(changed)

    def _put(self, nodes: list[Node], wanted: dict[str, str], stored: dict[str, str]) -> None:
        by_label = defaultdict(list)
        for node in nodes:
            stored[node.key] = wanted[node.key]
            by_label[stored_name(node.label)].append(
                [node.key, wanted[node.key], engine_values.stored(node.properties)]
            )
        self._sandbox.call("put", by_label)


def _remove_files(folder: Path) -> None:
    """Those of other versions too, and links that a stranger's vault could aim elsewhere."""
    for file in folder.glob(f"{_FILES}*"):
        shutil.rmtree(file, ignore_errors=True)  # A sandbox that was killed while it read may have left a folder.
        with suppress(OSError):
            file.unlink()
