import re
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "vault-example"


@pytest.fixture
def example(vault, model):
    shutil.copytree(EXAMPLE, vault.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cache", "local"))
    return vault


@pytest.fixture
def address(example, spawn):
    with spawn("dashboard", "--port", "0") as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
