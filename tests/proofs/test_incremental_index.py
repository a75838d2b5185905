"""After any edits, renames and deletes, the index that was kept up equals one made from nothing."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from clawvault.daemon.inotify import Watcher
from clawvault.errors import VaultError
from clawvault.store import Store
from tests.proofs.forks import LONG

FOLDERS = st.sampled_from(["a", "a/b", "a0", "tasks", "people", "templates", ".hidden", "x.md"])
NAMES = st.sampled_from(["x.md", "y.md", "Trip plan.md", "trip-plan.md", "é.md", "x.png", "x (conflicted copy).md"])
PATHS = NAMES | st.builds("{}/{}".format, FOLDERS, NAMES)
HEADERS = [
    "",
    "---\nowner: x\ntags: [red]\n---\n",
    "---\ndate: 2027-01-05\nrelated: '[[y]]'\n---\n",
    "---\na: [@\n---\n",
]
LINES = ["# Title", "[[x]]", "[[a/x]] [[../y]]", "[[Trip plan]] #blue", "![[x.png]]", "[e](é.md)", "Rye.", "Oat.", ""]
TEXTS = st.builds(
    lambda header, lines: (header + "\n".join(lines)).encode(),
    st.sampled_from(HEADERS),
    st.lists(st.sampled_from(LINES), max_size=4),
) | st.just(b"caf\xe9")
PICKS = st.integers(0, 20)

# Everything that a read can see, without the keys, which tell only the order in which notes came.
CONTENT = [
    "SELECT path, name FROM files",
    "SELECT path, hash, role, type, title, moment, dated, modified, status, priority, due, problem FROM notes",
    "SELECT path, tags, properties, body FROM contents LEFT JOIN notes ON key = note",
    "SELECT path, tag FROM tags LEFT JOIN notes ON key = note",
    "SELECT path, line, written, relation, is_bare, target FROM links LEFT JOIN notes ON key = note",
    "SELECT path, line, text, heading, terms, label, digest FROM passages LEFT JOIN notes ON notes.key = note",
    "SELECT term, doc FROM vocabulary",
    "SELECT digest FROM backlog WHERE digest IN (SELECT digest FROM passages)",
]


def content(store):
    database = store.fresh().database
    return [sorted(database.rows(sql), key=repr) for sql in CONTENT]


class Edits(RuleBasedStateMachine):
    watched = False
    comparisons = 0

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.root = self.folder / "vault"
        (self.root / "a/b").mkdir(parents=True)
        for path in ("x.md", "a/y.md", "a/b/x.md"):
            (self.root / path).write_bytes(b"[[x]] [[y]] [[b/x]] Rye.")
        self.store = Store(self.root)
        self.watcher = Watcher(self.root)
        self.store.index.feed = self.watcher.changes if self.watched else None
        self.store.fresh()

    def existing(self, pick):
        """A file or a folder."""
        places = sorted(place for place in self.root.rglob("*") if ".clawvault" not in place.parts)
        return places[pick % len(places)] if places else self.root / "missing"

    @rule(path=PATHS, text=TEXTS)
    def save(self, path, text):
        with suppress(OSError):
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(text)

    @rule(pick=PICKS)
    def edit_keeping_size_and_time(self, pick):
        with suppress(OSError):
            file = self.existing(pick)
            status = file.stat()
            file.write_bytes(file.read_bytes().swapcase())
            os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))

    @rule(path=PATHS)
    def write_through_the_vault(self, path):
        with suppress(VaultError):
            self.store.files.append(path, "Spelt, and [[y]].")

    @rule(pick=PICKS, to=PATHS | FOLDERS)
    def rename(self, pick, to):
        with suppress(OSError):
            (self.root / to).parent.mkdir(parents=True, exist_ok=True)
            self.existing(pick).replace(self.root / to)

    @rule(pick=PICKS)
    def delete(self, pick):
        place = self.existing(pick)
        shutil.rmtree(place) if place.is_dir() else place.unlink(missing_ok=True)

    @rule(rules=st.sampled_from(["", "a/\n", "x.md\n"]))
    def ignore(self, rules):
        (self.root / ".clawvaultignore").write_text(rules)

    @rule()
    def read(self):
        self.store.fresh()

    @rule()
    def another_process_reads(self):
        other = Store(self.root)
        other.fresh()
        other.close()

    @rule()
    def compare(self):
        copy = shutil.copytree(self.root, self.folder / "copy", ignore=shutil.ignore_patterns(".clawvault"))
        fresh = Store(copy)
        try:
            assert content(self.store) == content(fresh)
            type(self).comparisons += 1
        finally:
            fresh.close()
            shutil.rmtree(copy)

    def teardown(self):
        try:
            self.compare()
        finally:
            self.store.close()
            self.watcher.close()
            shutil.rmtree(self.folder)


@pytest.mark.parametrize("watched", [False, True], ids=["by scan", "by the watcher"])
def test_the_index_equals_a_fresh_one(watched):
    machine = type("Edits", (Edits,), {"watched": watched})
    sequences = 200 if LONG else 10
    run_state_machine_as_test(machine, settings=settings(max_examples=sequences, stateful_step_count=30))
    print(f"\n{sequences} sequences, {machine.comparisons} comparisons")
