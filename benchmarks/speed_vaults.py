"""The generated vaults that `speed.py` times. They are kept in its work folder, since embedding takes minutes."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from clawvault import Vault
from clawvault.index import backlog, vectors
from clawvault.providers.models import embedder_name

LARGEST_EMBEDDED = 10_000
_REAL_SAMPLE = 3000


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
    with adopted(folder) as vault:
        if size > LARGEST_EMBEDDED:
            _fill_with_synthetic_vectors(vault)
        vault.embed(progress=_report)
    return folder


def _fill_with_synthetic_vectors(vault: Vault) -> None:
    """A sample gets real vectors, and the rest noisy copies of those. Random ones would match no query at all."""
    vault._recall.embed(limit=_REAL_SAMPLE)
    database, model = vault._store.index.database, embedder_name(vault._store.config)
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
