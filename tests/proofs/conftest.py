import shutil
import subprocess
import sys
import tempfile
from contextlib import closing

import pytest

from clawvault.daemon import control
from tests.proofs.forks import Forks
from tests.proofs.world import World


@pytest.fixture(scope="package")
def forks():
    if sys.platform == "win32":
        pytest.skip("Windows has no fork")
    with closing(Forks()) as started:
        yield started


@pytest.fixture(scope="package")
def worlds(forks, tmp_path_factory):
    """The world for a command. Each is built once, when a test first asks."""
    built = {}

    def world_for(name):
        with_git = name == "git sync"
        if with_git not in built:
            built[with_git] = World(tmp_path_factory.mktemp("world"), forks, with_git=with_git)
        return built[with_git]

    yield world_for
    for world in built.values():
        shutil.rmtree(world.folder.parent)


@pytest.fixture
def resident(forks, monkeypatch):
    """Starts a vault's resident process, and gives its id."""
    runtime = tempfile.mkdtemp(prefix="cv-")  # pytest's paths are too long for a socket.
    roots = []

    def start(root):
        monkeypatch.setenv("CLAWVAULT_RUNTIME_DIR", runtime)
        monkeypatch.delenv("CLAWVAULT_NO_DAEMON")
        roots.append(root)
        subprocess.run([sys.executable, "-m", "clawvault", "search", "x", "-v", root], check=True, capture_output=True)
        (process,) = control.processes(root)
        return process.pid

    yield start
    for root in roots:
        control.stop(root)
    shutil.rmtree(runtime)
