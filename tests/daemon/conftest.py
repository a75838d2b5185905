import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from clawvault.daemon import control


@pytest.fixture
def runtime(monkeypatch):
    """Turns the resident process on, with a folder of its own. pytest's paths are too long for a socket."""
    folder = tempfile.mkdtemp(prefix="cv-")
    monkeypatch.setenv("CLAWVAULT_RUNTIME_DIR", folder)
    monkeypatch.delenv("CLAWVAULT_NO_DAEMON")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def call(vault, runtime, monkeypatch):
    """Runs `vault` as a user would, and gives its exit code, output and errors."""
    monkeypatch.setenv("CLAWVAULT_PATH", str(vault.root))

    def run(*arguments, stdin=b"", env=None, python=(), **options):
        done = subprocess.run(
            [sys.executable, *python, "-m", "clawvault", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            env={**os.environ, **(env or {})},
            timeout=120,
            check=False,
            **options,
        )
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    yield run
    control.stop(vault.root)
