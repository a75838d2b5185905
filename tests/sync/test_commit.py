import os
import shutil
import subprocess
import sys

import pytest

from clawvault import Vault
from clawvault.errors import Conflict, InvalidInput, NotFound, Unavailable
from clawvault.files.history import commit_vault, in_history

pytestmark = pytest.mark.git

PRIVATE = [
    ".clawvault/cache/index.db",
    ".clawvault/local/x",
    ".clawvault/trash/a/b.md",
    ".clawvault/graph-index.json",
    ".clawvault/last-checkpoint.json",
    ".clawvault/dirty-death.flag",
    ".clawvault-index.json",
    "facts/.clawvault-tmp-0011",
    ".env",
    ".obsidian/workspace.json",
    ".obsidian/plugins/remotely-save/data.json",
]


def test_commits_own_files_without_an_identity(vault, write, git):
    git(vault.root, "init")
    shared = [".clawvault/checkpoints/a.json", ".obsidian/graph.json", "facts/[a] *é.md"]
    for path in [*PRIVATE, *shared]:
        write(path, "x")
    assert commit_vault(vault.root, "--First") == git(vault.root, "rev-parse", "--short=7", "HEAD")
    assert git(vault.root, "ls-tree", "-rz", "--name-only", "HEAD").split("\0")[:-1] == [".clawvault.json", *shared]
    assert git(vault.root, "log", "--format=%an %s") == "ClawVault --First"
    assert commit_vault(vault.root, "Again") is None
    (vault.root / shared[2]).unlink()
    assert commit_vault(vault.root, "Deleted")
    assert git(vault.root, "status", "--porcelain", "-uno") == ""
    assert in_history(vault.root, shared[2])
    assert not in_history(vault.root, "facts/*")


def test_staged_work_of_a_larger_repository_stays_staged(tmp_path, git, put):
    git(tmp_path, "init")
    put(tmp_path, "app.py", "one")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    put(tmp_path, "app.py", "staged")
    put(tmp_path, "new.py", "staged")
    git(tmp_path, "add", ".")
    put(tmp_path, "app.py", "not staged")
    root = Vault.init(tmp_path / "my memory").root
    put(root, "facts/a.md", "A")
    assert commit_vault(root, "Sleep")
    assert git(tmp_path, "show", "--format=", "--name-only") == "my memory/.clawvault.json\nmy memory/facts/a.md"
    assert git(tmp_path, "status", "--porcelain") == "MM app.py\nA  new.py"
    assert in_history(root, "facts/a.md")


def test_no_repository(vault):
    with pytest.raises(NotFound, match="git init"):
        commit_vault(vault.root, "x")
    assert not in_history(vault.root, "a.md")


def test_no_git_program(vault, git):
    git(vault.root, "init")
    script = "import sys, pathlib, clawvault.files.history as h; r = pathlib.Path(sys.argv[1])\n"
    script += "print(h.in_history(r, 'a.md')); h.commit_vault(r, 'x')"
    env = {**os.environ, "PATH": ""}
    result = subprocess.run([sys.executable, "-c", script, vault.root], env=env, capture_output=True, check=False)
    assert result.stdout.strip() == b"False"
    assert b"Install git" in result.stderr


def test_an_ignored_vault_is_an_error(tmp_path, vault, git, put):
    git(tmp_path, "init")
    put(tmp_path, ".gitignore", "vault/\n")
    with pytest.raises(InvalidInput, match="ignores every file"):
        commit_vault(vault.root, "x")


def test_a_file_may_become_a_folder_and_back(vault, write, git):
    git(vault.root, "init")
    write("a", "file")
    commit_vault(vault.root, "One")
    (vault.root / "a").unlink()
    write("a/b.md", "note")
    commit_vault(vault.root, "Two")
    assert git(vault.root, "show", "HEAD:a/b.md") == "note"
    shutil.rmtree(vault.root / "a")
    write("a", "file again")
    commit_vault(vault.root, "Three")
    assert git(vault.root, "show", "HEAD:a") == "file again"


def test_the_users_unfinished_merge_and_lock_are_left_alone(vault, write, git):
    git(vault.root, "init")
    marker = write(".git/MERGE_HEAD", "0" * 40)
    with pytest.raises(Conflict, match="git merge --abort"):
        commit_vault(vault.root, "x")
    marker.unlink()
    write(".git/index.lock", "")
    with pytest.raises(Unavailable, match=r"delete .*index\.lock"):
        commit_vault(vault.root, "x")
    assert git(vault.root, "rev-list", "--all") == ""


def test_a_filtered_note_is_not_committed_in_the_clear(vault, write, git, tmp_path):
    git(vault.root, "init")
    git(vault.root, "config", "filter.crypt.clean", f"touch {tmp_path / 'ran'}")
    write(".gitattributes", "*.md filter=crypt\n")
    write("secret.md", "x")
    with pytest.raises(Unavailable, match=r"secret\.md goes through the git filter 'crypt'"):
        commit_vault(vault.root, "x")
    assert not (tmp_path / "ran").exists()
