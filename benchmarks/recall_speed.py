"""The time that recall takes inside a warm process, and embedding beside the bare model.

usage: python benchmarks/recall_speed.py [SHARED] [--notes 1000,10000,100000]

The vaults come from SHARED/tools/make_vault.py. Their stored vectors are random, of the real sizes;
each question goes through the real model. Times are CPU time.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `vault` command does.

import argparse
import json
import runpy
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from clawvault import Vault
from clawvault.index import backlog, passages, vectors
from clawvault.providers.models import EMBEDDERS
from clawvault.text.passages import for_embedder
from clawvault.text.terms import content_spans

MODEL = "english"


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def fill_with_random_vectors(vault: Vault) -> None:
    database, random = vault._store.fresh().database, np.random.default_rng(0)
    backlog.switch_to(database, MODEL)
    while waiting := backlog.take(database, 2000):
        batch = []
        for digest, _, _, text in waiting:
            made = random.random((2 + max(len(content_spans(text)), 1), 384), np.float32) - 0.5
            batch.append(vectors.Vectors(digest, made[0], made[1], made[2:]))
        vectors.save(database, MODEL, batch)


def time_queries(vault: Vault, notes: int, questions: list[str]) -> None:
    fill_with_random_vectors(vault)
    with vault._store.snapshot() as index:  # The resident process does not scan either.
        vault.context(questions[0])
        times = [median(cpu_seconds(partial(ask, text)) for text in questions) for ask in (vault.context, vault.search)]
        count = passages.count(index.database)
    print(f"| {notes:,} | {count:,} | {times[0] * 1000:.0f} ms | {times[1] * 1000:.0f} ms |", flush=True)


def time_embedding(vault: Vault) -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    model = EMBEDDERS[MODEL]
    vault.embed()
    rows = vault._store.index.database.rows("SELECT label, lead, text FROM passages GROUP BY digest")
    texts = [for_embedder(*row)[0] for row in rows]
    TextEmbedding.add_custom_model("bare", PoolingType.MEAN, True, ModelSource(hf=model.source), 384, model.weights)
    bare = TextEmbedding("bare", threads=1, specific_model_path=str(model.folder))
    print("\n| Embedding | Passages a CPU second |\n|---|---|")
    for label, work in {
        "`vault embed`": lambda: vault.embed(force=True),
        "bare fastembed, one at a time": lambda: list(bare.embed(texts, batch_size=1)),
        "bare fastembed, 32 at a time": lambda: list(bare.embed(texts, batch_size=32)),
    }.items():
        print(f"| {label} | {len(texts) / cpu_seconds(work):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", nargs="?", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--notes", default="1000,10000,100000")
    arguments = parser.parse_args()
    make_vault = runpy.run_path(str(arguments.shared / "tools" / "make_vault.py"))["main"]
    cases = json.loads((arguments.shared / "data" / "recall" / "locomo.json").read_text(encoding="utf-8"))["vaults"]
    questions = [item["question"] for case in cases for item in case["questions"]][::8]
    EMBEDDERS[MODEL].download()
    print("| Notes | Passages | `context` | `search` |\n|---|---|---|---|")
    for notes in map(int, arguments.notes.split(",")):
        with tempfile.TemporaryDirectory() as folder:
            make_vault(Path(folder), notes)
            with Vault.init(folder) as vault:
                time_queries(vault, notes, questions)
    with tempfile.TemporaryDirectory() as folder:
        make_vault(Path(folder), 200)
        with Vault.init(folder) as vault:
            time_embedding(vault)


if __name__ == "__main__":
    main()
