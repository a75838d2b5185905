"""16 processes write while an editor saves and the resident process runs."""

import json
import os
import re
import threading
import time
from collections import Counter

from clawvault import Vault
from clawvault.daemon import control
from tests.proofs.forks import LONG

WRITERS = 16
ROUNDS = 10 if LONG else 1


def script(writer, folder):
    """Each command writes one word that nothing else does, and all aim at the same names and files."""
    for round in range(ROUNDS):
        mark = f"w{writer}r{round}"
        turn = {"role": "user", "content": f"We decided to stock flour number {mark}observed."}
        (folder / f"{mark}.jsonl").write_text(json.dumps(turn) + "\n")
        yield ["remember", "fact", "Same title", "--content", f"{mark}remembered"]
        yield ["patch", "shared", "--append", f"{mark}patched"]
        yield ["capture", f"{mark}captured", "-t", "Same title"]
        yield ["task", "add", f"Task {mark}"]
        yield ["task", "claim", "--owner", f"{mark}claimed"]
        yield ["observe", folder / f"{mark}.jsonl"]


def edit(root, stop, saved):
    """Takes no lock. It adds to the note that the writers patch, and saves two others as editors do."""
    while not stop.is_set():
        word = f"editor{len(saved)}saved"
        with open(root / "shared.md", "a") as note:
            note.write(f"{word}\n")
        (root / "in-place.md").write_text(f"draft{len(saved)}\n")
        (root / ".swap").write_text(f"draft{len(saved)}\n")
        os.replace(root / ".swap", root / "by-rename.md")
        saved.append(word)
        time.sleep(0.05)


def test_nothing_is_lost_or_doubled(forks, resident, vault, write, tmp_path, monkeypatch):
    root = vault.root
    monkeypatch.setenv("CLAWVAULT_PATH", str(root))
    write("shared.md", "# Shared\n")
    assert forks.run(["config", "set", "recall.embedder", "none"]).code == 0
    pid = resident(root)
    scripts = [list(script(writer, tmp_path)) for writer in range(WRITERS)]
    stop, saved = threading.Event(), []
    editor = threading.Thread(target=edit, args=(root, stop, saved))
    editor.start()
    try:
        forks.start(scripts)
        outcomes = forks.finish()
    finally:
        stop.set()
        editor.join()
    assert [outcome.output for outcome in outcomes if outcome.code] == []

    def words(pattern, files):
        return Counter(word for file in root.glob(files) for word in re.findall(pattern, file.read_text()))

    marks = [f"w{writer}r{round}" for writer in range(WRITERS) for round in range(ROUNDS)]
    for verb, files in [
        ("remembered", "facts/*.md"),
        ("patched", "shared.md"),
        ("captured", "inbox/*.md"),
        ("observed", "ledger/raw/**/*.jsonl"),
        ("observed", "ledger/observations/**/*.md"),
    ]:
        assert words(rf"(w\d+r\d+){verb}", files) == Counter(marks), files
    # Two saves within one of our writes leave the first in a conflict copy.
    assert words(r"editor\d+saved", "shared*.md").keys() == set(saved)
    assert max(words(r"editor\d+saved", "shared.md").values()) == 1
    with Vault(root) as reopened:
        assert Counter(task.owner for task in reopened.tasks.list()) == Counter(f"{mark}claimed" for mark in marks)
    last = forks.run(["search", f"draft{len(saved) - 1}"]).output
    assert "in-place" in last and "by-rename" in last
    status = control.status(root)
    assert (status.pid, status.calls > ROUNDS) == (pid, True)
    print(f"\n{sum(map(len, scripts))} commands, {status.calls} of them resident; {3 * len(saved)} saves by the editor")
    print(f"{len(list(root.glob('shared (*')))} conflict copies")
