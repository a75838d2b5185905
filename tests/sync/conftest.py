import subprocess

import pytest

from clawvault.files.shared import shared_files


@pytest.fixture
def git():
    def run(folder, *arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, encoding="utf-8").stdout.strip()

    return run


@pytest.fixture
def put():
    """Saves a file under a folder, byte for byte."""

    def save(folder, path, content):
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return save


@pytest.fixture
def contents():
    """What a folder holds that travels, by path."""
    return lambda folder: {path: (folder / path).read_bytes() for path, _ in shared_files(folder)}
