"""The generated vaults that `speed.py` times. They are kept in its work folder, since embedding takes minutes."""

import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import clawvault
from clawvault import Vault
from clawvault.index import backlog, vectors
from clawvault.index.database import Database
from clawvault.providers.models import embedder_name

LARGEST_EMBEDDED = 10_000
_REAL_SAMPLE = 3000
_KEEP = "CREATE TABLE kept.vectors AS SELECT * FROM main.vectors; CREATE TABLE kept.codes AS SELECT * FROM main.codes"
_RESTORE = """
INSERT INTO main.vectors SELECT * FROM kept.vectors;
INSERT INTO main.codes SELECT * FROM kept.codes;
UPDATE main.backlog_model SET model = '';
"""


def notes(make_vault: Path, folder: Path, size: int) -> Path:
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        subprocess.run([sys.executable, make_vault, unfinished, str(size)], check=True)
        unfinished.rename(folder)
    return folder


def adopted(folder: Path) -> Vault:
    return Vault(folder) if (folder / ".clawvault.json").exists() else Vault.init(folder)


def embedded(make_vault: Path, work: Path, size: int) -> Path:
    folder = notes(make_vault, work / f"vault-{size}", size)
    # A new version or schema rebuilds the index, vectors and all, so a copy of them is kept beside the vault.
    kept = work / f"vectors-{size}.db"
    with adopted(folder) as vault:
        database = vault._store.fresh().database
        if kept.exists() and not database.value("SELECT 1 FROM vectors"):
            _with_attached(database, kept, _RESTORE)
        is_incomplete = vault._recall.backlog() > 0
        if is_incomplete and size > LARGEST_EMBEDDED:
            fill_with_synthetic_vectors(vault)
        vault.embed(progress=_report)
        if is_incomplete or not kept.exists():
            kept.unlink(missing_ok=True)
            _with_attached(database, kept, _KEEP)
    return folder


def _with_attached(database: Database, file: Path, sql: str) -> None:
    database.connection.execute("ATTACH ? AS kept", (str(file),))
    with database.connection as transaction:
        transaction.execute(sql)
    database.connection.execute("DETACH kept")


def fill_with_synthetic_vectors(vault: Vault) -> None:
    """A sample gets real vectors, and the rest noisy copies of those. Random ones would match no query at all."""
    coverage = vault._recall.coverage()
    database, model = vault._store.index.database, embedder_name(vault._store.config)
    wanted = max(_REAL_SAMPLE - coverage.embedded, 0)
    # The sample is drawn from the whole vault, by putting it at the head of the backlog.
    drawn = "SELECT digest FROM backlog ORDER BY digest LIMIT ?"
    database.rows(f"UPDATE backlog SET place = place + (1 << 40) WHERE digest IN ({drawn})", (wanted,))
    vault._recall.embed(limit=wanted)
    sample = database.rows("SELECT whole, body, words FROM vectors LIMIT ?", (_REAL_SAMPLE,))
    random = np.random.default_rng(7)
    while waiting := backlog.take(database, 5000):
        batch = []
        for (digest, *_), choice in zip(waiting, random.integers(len(sample), size=len(waiting)), strict=True):
            whole, body = (np.frombuffer(stored, np.int8).astype(np.float32) for stored in sample[choice][:2])
            words = np.unpackbits(np.frombuffer(sample[choice][2], np.uint8)).reshape(-1, len(whole))
            noise = random.standard_normal(len(whole), np.float32) * whole.std() / 2
            batch.append(vectors.Vectors(digest, whole + noise, body + noise, words))
        vectors.save(database, model, batch)


def _report(done: int, total: int | None) -> None:
    print(f"Embedding: {done:,} of {total:,}", end="\n" if done == total else "\r", file=sys.stderr)


def run_as_installed(work: Path) -> None:
    """Have the commands that follow run as after `pip install`: compiled, and with default settings."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("CLAWVAULT_NO_DAEMON", None)
    os.environ["CLAWVAULT_CONFIG_DIR"] = str(work / "no-settings")
    compileall.compile_dir(Path(clawvault.__file__).parent, quiet=2)
