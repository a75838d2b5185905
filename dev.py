#!/usr/bin/env python3
"""Try or test ClawVault in a checkout. Needs only Python 3.11+; it sets up `.venv/` by itself.

python3 dev.py demo            `wake` and `context` on a copy of vault-example/
python3 dev.py test [ARGS]     the tests; ARGS go to pytest
python3 dev.py lint            ruff, mypy and the import layers
python3 dev.py docs            write the generated references again
python3 dev.py proofs [ARGS]   the long durability proofs
python3 dev.py bench [NAME]    one benchmark from benchmarks/, or all of them
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BENCHMARKS = (
    "recall",
    "speed",
    "tasks",
    "observer",
    "replay",
    "inject",
    "hooks",
    "reflect",
    "graph",
    "brain",
    "sync",
    "scaling",
)
MEASURED_BESIDE = {"speed": "original", "graph": "neo4j"}


def run(*arguments: object, env: dict[str, str] | None = None) -> None:
    code = subprocess.call(
        [PYTHON, *map(str, arguments)], cwd=ROOT, env={**os.environ, "PYTHONUTF8": "1", **(env or {})}
    )
    if code:
        sys.exit(code)


def set_up(target: str) -> None:
    """Install the locked dependencies, unless they are there already."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    done = ENVIRONMENT / f"installed-{hashlib.sha256(wanted + bytes(ROOT) + target.encode()).hexdigest()[:12]}"
    if done.exists():
        return
    print("Setting up .venv; this takes a minute the first time.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    # The launcher that an older pip writes for `vault` imports `re`, which adds half of Python's start-up time.
    run("-m", "pip", "install", "--quiet", "pip>=25.2")
    run("-m", "pip", "install", "--quiet", "--constraint", "requirements.lock", "--editable", target)
    done.touch()


def demo() -> None:
    with tempfile.TemporaryDirectory() as folder:
        vault = shutil.copytree(ROOT / "vault-example", Path(folder, "vault"))
        env = {"CLAWVAULT_PATH": str(vault), "CLAWVAULT_NO_DAEMON": "1"}
        # Offline this fails and says why; the demo then runs on keywords.
        subprocess.call([PYTHON, "-m", "clawvault", "embed"], env={**os.environ, **env})
        for command in (["wake"], ["context", "why do orders close so early?", "--budget", "300"]):
            print(f"\n$ vault {shlex.join(command)}", flush=True)
            run("-m", "clawvault", *command, env=env)


def lint() -> None:
    run("-m", "ruff", "check", ".")
    run("-m", "ruff", "format", "--check", ".")
    for platform in ("linux", "darwin", "win32"):
        run("-m", "mypy", "--platform", platform, "--cache-dir", f".mypy_cache/{platform}")
    run("-c", "from importlinter.cli import lint_imports_command; lint_imports_command()")


def bench(name: str, arguments: list[str]) -> None:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    env = {"CLAWVAULT_PARTS": os.environ.get("CLAWVAULT_PARTS") or str(cache / "clawvault-parts")}
    if name in MEASURED_BESIDE:
        subprocess.run(["bash", f".ci/parts/{MEASURED_BESIDE[name]}.sh"], cwd=ROOT, env=os.environ | env, check=True)
    print(f"\n## {name}\n", flush=True)
    run(f"benchmarks/{name}.py", *arguments, env=env)


def main() -> None:
    command, *rest = sys.argv[1:] or ["help"]
    if command not in ("demo", "test", "lint", "docs", "proofs", "bench"):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"ClawVault needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    set_up("." if command == "demo" else ".[dev]")
    if command == "demo":
        demo()
    elif command == "lint":
        lint()
    elif command == "docs":
        run("docs/generate.py")
    elif command == "test":
        run("-m", "pytest", "-q", "--numprocesses", min(os.cpu_count() or 1, 4), *rest)
    elif command == "proofs":
        run("-m", "pytest", "-q", "-s", "tests/proofs", *rest, env={"CLAWVAULT_TEST_PROFILE": "long"})
    else:
        for name in rest[:1] or BENCHMARKS:
            bench(name, rest[1:])


if __name__ == "__main__":
    main()
