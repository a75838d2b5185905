"""Time the per-prompt hook beside a warm `context`, each as a whole process, and print a markdown table."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from clawvault import Vault
from clawvault.daemon import control
from clawvault.hosts import program

NOTES = 2000
RUNS = 100
# A hook writes its records after it has answered. The next call must not be charged for that.
PAUSE_SECONDS = 0.03
GOODS = ["rye bread", "croissants", "wedding cakes", "sourdough", "bagels", "lemon tarts", "coffee", "gift boxes"]
MATTERS = ["price", "supplier", "packaging", "delivery time", "recipe", "oven slot", "allergen label", "photo"]
REASONS = ["customers asked", "the mill was late", "it cut waste", "the new shop opened", "the inspector advised it"]


def make_vault(folder: Path, choose: random.Random) -> None:
    with Vault.init(folder) as vault:
        for number in range(NOTES):
            kind = choose.choice(["decisions", "facts", "facts", "lessons", "projects"])
            matter, goods, reason = map(choose.choice, (MATTERS, GOODS, REASONS))
            text = f"In week {number} we changed the {matter} of the {goods}, because {reason}.\n"
            (folder / kind / f"note-{number}.md").write_text(text)
        vault.embed()


def timed(*words: str, event: dict[str, str] | None = None) -> float:
    time.sleep(PAUSE_SECONDS)
    command, began = [*program.command(), *words], time.perf_counter()
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, check=True)
    elapsed = (time.perf_counter() - began) * 1000
    if done.stderr or not done.stdout:
        sys.exit(f"{words} gave no answer: {done.stderr}")
    return elapsed


def measure(choose: random.Random) -> dict[str, list[float]]:
    times = defaultdict(list)
    for run in range(RUNS):
        prompt = f"Why did we change the {choose.choice(MATTERS)} of the {choose.choice(GOODS)}?"
        claude = {"session_id": str(run // 10), "prompt": prompt}
        openclaw = {"sessionKey": f"agent:main:{run // 10}", "prompt": prompt, "pid": os.getpid()}
        calls = {
            "`context`": (("context", prompt), None),
            "Claude Code, a prompt": (("hooks", "run", "claude-code", "UserPromptSubmit"), claude),
            "OpenClaw, a prompt": (("hooks", "run", "openclaw", "before_prompt_build"), openclaw),
            "OpenClaw, a bootstrap": (("hooks", "run", "openclaw", "agent:bootstrap"), openclaw),
        }
        # In a new order each time, so that none always profits from what another has just loaded.
        for name in choose.sample(list(calls), len(calls)):
            times[name].append(timed(*calls[name][0], event=calls[name][1]))
    return {name: times[name] for name in calls}


def main() -> None:
    choose = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "vault"
        os.environ["CLAWVAULT_PATH"] = str(root)
        make_vault(root, choose)
        try:
            timed("context", "warm up")
            times = measure(choose)
        finally:
            control.stop(root)
    print("| Call | Median ms | Against `context` |\n|---|---|---|")
    for name, taken in times.items():
        print(f"| {name} | {median(taken):.0f} | {median(taken) / median(times['`context`']):.2f}× |")


if __name__ == "__main__":
    main()
