"""Time whole `vault` commands beside `python -c pass` and the original, and print a markdown table.

The original is npm `clawvault` 3.5.2, installed in $CLAWVAULT_PARTS/original. docs/speed.md gives the method.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import speed_vaults

from clawvault.config import user_cache_folder
from clawvault.daemon import control
from clawvault.index import backlog
from clawvault.providers import telemetry
from clawvault.providers.models import embedder_name, embedding_model
from clawvault.text.passages import for_embedder

VAULT = Path(sys.executable).with_name("vault")
BASE_SIZE = 10_000
# Each run asks another question, so that no cache can answer.
QUESTIONS = [
    "What did we decide about the pottery class?",
    "who went camping with their family last summer",
    "How is the new dance studio doing?",
    "advice on staying motivated when things get hard",
    "Which books did she recommend?",
    "volunteering at the homeless shelter",
    "When was the road trip, and what went wrong?",
    "plans for the charity tournament",
    "What helps with stress after work?",
    "favourite recipes for dessert",
    "Why did he lose his job?",
    "painting a sunset by the lake",
    "What does the adoption agency need from us?",
    "ideas for marketing the online store",
    "Where did they take the dogs for a walk?",
]
# The work, its figure, the target, and whether that is met.
Row = tuple[str, str, str, bool | None]


def timed(*command: object, expect: str = "", **variables: str) -> float:
    """The milliseconds from start to exit. A command that fails, or does not print `expect`, ends the benchmark."""
    began = time.perf_counter()
    done = subprocess.run([*map(str, command)], env=os.environ | variables, capture_output=True, text=True, check=False)
    elapsed = (time.perf_counter() - began) * 1000
    if done.returncode or expect not in done.stdout:
        sys.exit(f"{command} gave {done.returncode}, and should print {expect!r}:\n{done.stdout}{done.stderr}")
    return elapsed


def settle(root: Path) -> control.Resident:
    """Start the resident process, and wait until it has nothing left to do."""
    timed(VAULT, "search", "start", "-v", root)
    while (resident := control.status(root)).working or resident.state == "busy":
        time.sleep(0.2)
    if resident.state != "running":
        sys.exit(f"The resident process is not running: {resident}")
    return resident


class Benchmark:
    def __init__(self, make_vault: Path, work: Path, sizes: list[int], runs: int) -> None:
        self.make_vault, self.work, self.sizes = make_vault, work, sorted(sizes)
        self.questions = [QUESTIONS[run % len(QUESTIONS)] for run in range(runs)]
        self.size = BASE_SIZE if BASE_SIZE in sizes else self.sizes[0]
        self.vault = cache(lambda size: speed_vaults.embedded(make_vault, work, size))

    def warm(self) -> Iterator[Row]:
        for root in [*map(self.vault, self.sizes)]:  # All are built before the first process starts.
            settle(root)
        bare, original, times = [], [], defaultdict(list)
        for question in self.in_turn_with_the_original(original):
            bare.append(timed(sys.executable, "-c", "pass"))
            for size in self.sizes:
                root = self.vault(size)
                times["context", size].append(timed(VAULT, "context", question, "-v", root, expect=".md:"))
                times["search", size].append(timed(VAULT, "search", question, "-v", root, expect="/"))
                times["wake", size].append(timed(VAULT, "wake", "-v", root, expect="#"))
        yield "`python -c pass`", f"{median(bare):.1f} ms", "", None
        yield f"the original's `search`, {self.size:,} notes", f"{median(original):,.0f} ms", "", None
        for (command, size), taken in times.items():
            work, figure = f"`{command}`, warm, {size:,} notes", median(taken)
            if size == self.size:
                slower, faster = figure / median(bare), median(original) / figure
                shown = f"{figure:.0f} ms: {slower:.1f}× Python, {faster:.0f}× faster than the original"
                yield work, shown, "at most 5×; 50× faster", slower <= 5 and faster >= 50
            elif size > self.size:
                growth = figure / median(times[command, self.size])
                yield work, f"{figure:.0f} ms: {growth:.1f}× that at {self.size:,}", "at most 3×", growth <= 3
            else:
                yield work, f"{figure:.0f} ms", "", None

    def cold(self) -> Iterator[Row]:
        root, original = self.vault(self.size), list[float]()
        figure = median(
            timed(VAULT, "context", question, "-v", root, expect=".md:", CLAWVAULT_NO_DAEMON="1")
            for question in self.in_turn_with_the_original(original)
        )
        faster = median(original) / figure
        shown = f"{figure:.0f} ms: {faster:.1f}× faster than the original's {median(original):,.0f} ms"
        yield f"`context`, no resident process, {self.size:,} notes", shown, "4× faster", faster >= 4

    def write(self) -> Iterator[Row]:
        sizes = [size for size in self.sizes if size <= self.size]
        writers = {"remember": ("remember", "fact"), "task add": ("task", "add")}
        times = defaultdict(list)
        for size in sizes:
            settle(self.vault(size))
        try:
            for run, question in enumerate(self.questions):
                for name, command in writers.items():
                    for size in sizes:
                        root, word = self.vault(size), f"zq{command[1]}{run}x{time.time_ns() % 10**6}"
                        title = f"Timing {word} {question}"
                        writing = timed(VAULT, *command, title, "-v", root)
                        times[name, size].append(writing + timed(VAULT, "context", title, "-v", root, expect=word))
        finally:
            for size in sizes:
                for file in self.vault(size).glob("*/timing-zq*.md"):
                    file.unlink()
        for name in writers:
            small, large = median(times[name, sizes[0]]), median(times[name, sizes[-1]])
            work = f"`{name}`, then a `context` that finds it, {sizes[0]:,} and {sizes[-1]:,} notes"
            shown = f"{small:.0f} and {large:.0f} ms: {large / small:.2f}×"
            yield work, shown, "no growth (within 10%)", large <= small * 1.1

    def index(self) -> Iterator[Row]:
        root = speed_vaults.notes(self.make_vault, self.work / f"unindexed-{self.size}", self.size)
        speed_vaults.adopted(root).close()
        ours, theirs = [], []
        for _ in range(3):
            shutil.rmtree(root / ".clawvault", ignore_errors=True)
            ours.append(timed(VAULT, "reindex", "-v", root) / 1000)
            theirs.append(timed(*self.original, "reindex", "-v", self.original_vault, expect="Indexed") / 1000)
        shown = f"{median(ours):.1f} s; the original's `reindex` {median(theirs):.1f} s"
        yield f"first index of {self.size:,} notes, vectors aside", shown, "faster", median(ours) < median(theirs)

    def embed(self) -> Iterator[Row]:
        with speed_vaults.adopted(speed_vaults.notes(self.make_vault, self.work / "embed-400", 400)) as vault:
            vault._recall.embed(force=True, limit=0)
            waiting = backlog.take(vault._store.index.database, 10**6)
            texts = [for_embedder(*passage)[0] for _, *passage in waiting]
            vault.embed()
            ways = {"ours": lambda: vault.embed(force=True), **bare_model(embedder_name(vault._store.config), texts)}
            times = defaultdict(list)
            for _ in range(7):
                for name, way in ways.items():
                    began = time.perf_counter()
                    way()
                    times[name].append(time.perf_counter() - began)
        ours = median(times.pop("ours"))
        bare, name = min((median(taken), name) for name, taken in times.items())
        shown = f"{ours:.1f} s: {ours / bare:.2f}× the bare model's {bare:.1f} s ({name})"
        yield f"embedding {len(texts):,} passages", shown, "at most 1.2×", ours <= bare * 1.2

    def memory(self) -> Iterator[Row]:
        for size in self.sizes[self.sizes.index(self.size) :]:
            for question in self.questions:
                timed(VAULT, "context", question, "-v", self.vault(size))
            process = psutil.Process(settle(self.vault(size)).pid)
            used, most = process.memory_info().rss / 1e6, 300 if size <= BASE_SIZE else 1000
            yield f"resident memory, {size:,} notes", f"{used:.0f} MB", f"under {most:,} MB", used < most
        before = sum(process.cpu_times()[:2])
        time.sleep(10)
        idle = (sum(process.cpu_times()[:2]) - before) * 1000
        yield "its CPU time in 10 idle seconds", f"{idle:.0f} ms", "none", idle == 0

    @cached_property
    def original(self) -> list[object]:
        script = Path(os.environ.get("CLAWVAULT_PARTS", "."), "original/node_modules/clawvault/bin/clawvault.js")
        if not script.is_file():
            sys.exit('Set CLAWVAULT_PARTS, then: npm install --prefix "$CLAWVAULT_PARTS/original" clawvault@3.5.2')
        # Off the network, so that it neither calls out nor waits for an answer.
        offline = ["unshare", "-n" if os.geteuid() == 0 else "-rn"] if sys.platform == "linux" else []
        return [*offline, "node", script]

    @cached_property
    def original_vault(self) -> Path:
        root = speed_vaults.notes(self.make_vault, self.work / f"original-{self.size}", self.size)
        if not (root / ".clawvault.json").exists():
            timed(*self.original, "init", root)
            timed(*self.original, "reindex", "-v", root)
        return root

    def in_turn_with_the_original(self, times: list[float]) -> Iterator[str]:
        """The questions. The original searches for every third, so that a drift in speed touches both sides."""
        for run, question in enumerate(self.questions):
            if run % 3 == 0:
                times.append(timed(*self.original, "search", question, "-v", self.original_vault, expect="Found"))
            yield question


def bare_model(name: str, texts: list[str]) -> dict[str, Callable[[], object]]:
    """The two quickest ways to put `texts` through the tokenizer and the model on every core, keeping nothing."""
    telemetry.turn_off()
    import onnxruntime  # noqa: TID251

    model = embedding_model(name)
    assert model is not None
    tokenizer = model.tokenizer()
    tokenizer.enable_padding()
    one_thread = onnxruntime.SessionOptions()
    one_thread.intra_op_num_threads = 1
    file = model.folder / model.weights
    narrow, wide = onnxruntime.InferenceSession(file, one_thread), onnxruntime.InferenceSession(file)

    def run(session: onnxruntime.InferenceSession, batch: list[str]) -> None:
        encodings = tokenizer.encode_batch(batch) if len(batch) > 1 else [tokenizer.encode(batch[0])]
        ids, mask = np.array([each.ids for each in encodings]), np.array([each.attention_mask for each in encodings])
        session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})

    def one_by_one() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            list(threads.map(lambda text: run(narrow, [text]), texts))

    def in_batches() -> None:
        by_length = sorted(texts, key=len)
        for start in range(0, len(texts), 32):
            run(wide, by_length[start : start + 32])

    return {"a text to a thread": one_by_one, "sorted batches of 32": in_batches}


def main() -> None:
    rows = ["warm", "cold", "write", "index", "embed", "memory"]
    shared = Path(__file__).resolve().parents[2] / "shared"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("make_vault", nargs="?", type=Path, default=shared / "tools" / "make_vault.py")
    parser.add_argument("--work", type=Path, default=user_cache_folder() / "speed", help="keeps the vaults")
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1000, 10_000, 100_000], metavar="NOTES")
    parser.add_argument("--runs", type=int, default=len(QUESTIONS), help="of each quick command")
    options = parser.parse_args()
    if not options.make_vault.is_file():
        parser.error(f"there is no {options.make_vault}; give the path of make_vault.py")

    speed_vaults.run_as_installed(options.work)
    benchmark = Benchmark(options.make_vault, options.work.resolve(), options.sizes, options.runs)
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Median | Target | Met |\n|---|---|---|---|")
    try:
        for name in options.rows:
            for *cells, met in getattr(benchmark, name)():
                print("|", " | ".join([*cells, {True: "yes", False: "NO", None: ""}[met]]), "|", flush=True)
    finally:
        for folder in benchmark.work.glob("vault-*"):
            control.stop(folder)


if __name__ == "__main__":
    main()
