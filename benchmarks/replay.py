"""Peak memory and time of `vault replay` on a large zipped ChatGPT export, embedder included.

    python benchmarks/replay.py [--megabytes 1000]

The export is invented and seeded. Its messages carry the metadata that real ones do, and fall over three years.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from pathlib import Path

from clawvault import Vault

THINGS = [
    "kiln",
    "glaze",
    "invoice",
    "router",
    "garden",
    "lease",
    "backup",
    "schema",
    "roof",
    "parser",
    "budget",
    "server",
    "harbour",
    "recipe",
    "engine",
]
QUALITIES = [
    "slow",
    "blue",
    "weekly",
    "shared",
    "spare",
    "cold",
    "second",
    "legacy",
    "remote",
    "narrow",
    "cheap",
    "northern",
]
TOOLS = ["SQLite", "Postgres", "Redis", "Rust", "Python", "Docker", "Figma", "Caddy", "Svelte", "Terraform"]
CHATTER = (
    "How do I check the {quality} {thing} when the {other} fails?",
    "Can you explain why the {thing} needs a {quality} {other}?",
    "What is the difference between a {quality} {thing} and a {other}?",
    "Would {tool} be a good fit for the {thing}?",
    "Give me {number} words on the {quality} {thing}.",
    "Is there a simpler way to do the {other}?",
    "Show me an example of a {thing} in {tool}.",
    "Why does the {other} come first?",
    "ok, go on",
    "Thanks!",
    "Rewrite this so that the {quality} {thing} comes before the {other}.",
    "Thanks. The {thing} still shows error {number} after the {other} step.",
)
STATEMENTS = (
    "We decided to use {tool} for the {quality} {thing} {other}.",
    "I prefer a {quality} {thing} for the {other}.",
    "I learned that the {quality} {thing} breaks when the {other} runs in {tool}.",
)
ANSWERS = (
    "A {quality} {thing} usually depends on how the {other} is set up.",
    "Start with the {thing}, then compare it with the {quality} {other} in {tool}.",
    "If the value is above {number}, the {other} may need a look before the {thing}.",
)
STATEMENT_SHARE = 0.05
FIRST_SECOND, THREE_YEARS = 1_690_000_000, 3 * 365 * 86_400


def sentence(rng: random.Random, patterns: tuple[str, ...]) -> str:
    thing, other = rng.sample(THINGS, 2)
    return rng.choice(patterns).format(
        thing=thing, other=other, quality=rng.choice(QUALITIES), tool=rng.choice(TOOLS), number=rng.randrange(999)
    )


def conversation(rng: random.Random) -> dict[str, object]:
    start = FIRST_SECOND + rng.randrange(THREE_YEARS)
    ids = [str(uuid.UUID(int=rng.getrandbits(128))) for _ in range(2 * rng.randint(1, 15))]
    mapping = {}
    for at, node in enumerate(ids):
        if at % 2:
            text = " ".join(sentence(rng, ANSWERS) for _ in range(rng.randint(5, 60)))
        else:
            text = sentence(rng, STATEMENTS if rng.random() < STATEMENT_SHARE else CHATTER)
        message = {
            "id": node,
            "author": {"role": "assistant" if at % 2 else "user", "name": None, "metadata": {}},
            "create_time": start + 30.5 * at,
            "update_time": None,
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "end_turn": bool(at % 2),
            "weight": 1.0,
            "metadata": {"request_id": node, "model_slug": "a-model", "citations": [], "timestamp_": "absolute"},
            "recipient": "all",
        }
        parent = ids[at - 1] if at else None
        mapping[node] = {"id": node, "message": message, "parent": parent, "children": ids[at + 1 : at + 2]}
    return {"conversation_id": ids[0], "create_time": start, "mapping": mapping, "current_node": ids[-1]}


def write_export(file: Path, size: int) -> None:
    rng, written = random.Random(1), 0
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as member,
    ):
        while written < size:
            written += member.write((b"," if written else b"[") + json.dumps(conversation(rng)).encode())
        member.write(b"]")


def measure(label: str, export: Path, root: Path) -> str:
    command = [sys.executable, "-m", "clawvault", "replay", str(export), "--json", "--vault", str(root)]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "CLAWVAULT_NO_DAEMON": "1"}) as process:
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return (
        f"| {label} | {result['turns']:,} | {result['observations']:,} | {time.monotonic() - started:.0f}"
        f" | {usage.ru_utime + usage.ru_stime:.0f} | {peak:.0f} | {' '.join(result['observers'])} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="the size of conversations.json")
    megabytes = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as folder:
        export, root = Path(folder, "export.zip"), Path(folder, "vault")
        write_export(export, megabytes * 10**6)
        Vault.init(root).close()
        # In a process of its own, since a child's peak starts from its parent's.
        (root / "first.md").write_text("Embedding this note downloads the model.")
        subprocess.run([sys.executable, "-m", "clawvault", "embed", "-v", root], check=True, stdout=sys.stderr)
        print(f"| {megabytes:,} MB export | New messages | Observations | Seconds | CPU s | Peak MB | Observer |")
        print("|---|---|---|---|---|---|---|")
        for label in ("First run", "Second run"):
            print(measure(label, export, root), flush=True)


if __name__ == "__main__":
    main()
