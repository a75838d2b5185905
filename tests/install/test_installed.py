"""The product as a user gets it: installed outside the checkout, in an environment of its own."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = [pytest.mark.external, pytest.mark.timeout(900)]
ROOT = Path(__file__).parents[2]


def call(*words, cwd, code=0):
    env = {name: value for name, value in os.environ.items() if name != "CLAWVAULT_NO_DAEMON"}
    done = subprocess.run(list(map(str, words)), cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def wheel(folder):
    call(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl")).as_uri()


def git_url(_):
    return "git+" + ROOT.as_uri().replace("file://", "file://localhost")  # Older pip wants a host here.


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_daily_loop_works_installed_with_and_without_the_extras(source, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    programs, url = tmp_path / "env" / "bin", source(tmp_path)
    for extras in ("", "[neo4j,webdav]"):
        call(programs / "pip", "install", "--quiet", "--no-compile", f"clawvault{extras} @ {url}", cwd=tmp_path)
        memory = tmp_path / f"memory{len(extras)}"
        call(programs / "clawvault", "init", memory, cwd=tmp_path)

        def vault(*words, code=0, memory=memory):
            return call(programs / "vault", *words, cwd=memory, code=code)

        try:
            vault("remember", "decision", "Use Postgres", "--content", "Two shops write at once.")
            vault("task", "add", "Print labels")
            assert "Print labels" in vault("wake")
            assert "Two shops write at once." in vault("context", "which database did we pick?")
            vault("checkpoint", "--working-on", "labels")
            vault("sleep", "Drew the label")
            said = vault("wake")
            assert "Drew the label" in said and "Recovery" not in said
            assert "lessons/" in vault("template", "create", "lesson")
            assert "No problems found" in vault("doctor")
            if not extras:
                assert "webdav" in vault("serve", code=1)
        finally:
            vault("daemon", "stop")
        (bundle,) = (tmp_path / "env").glob("lib/*/site-packages/clawvault/_bundled")
        assert (bundle / "hooks" / "package.json").is_file()
