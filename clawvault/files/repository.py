"""Running git on a repository that may come from a stranger.

Only plumbing commands are used, which know no editor, pager, signer, diff driver or merge driver. What they could still
run (hooks, the file monitor, filters, a fetch of missing objects) is switched off here.
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from clawvault.errors import NotFound, Unavailable

_OLDEST_GIT = (2, 31)  # The first to take settings from the environment.
_SECONDS = 600
_ALWAYS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "",
    "core.safecrlf": "false",
    "submodule.recurse": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
_ANONYMOUS = {"user.name": "ClawVault", "user.email": "clawvault@localhost"}


class GitFailed(Unavailable):
    def __init__(self, command: str, said: str) -> None:
        self.said = " ".join(without_password(said).split())
        locked = re.search(r"Unable to create '(.*?\.lock)'", said)
        if locked:
            super().__init__("Git's files are locked.", f"If no git command is running, delete {locked[1]}.")
        else:
            super().__init__(f"git {command} failed: {self.said}")


class Git:
    """The git program, in one folder and with one environment."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        try:
            import git  # Slow to load, and it looks for the program as it does.
        except ImportError:
            raise Unavailable("The git program was not found.", "Install git, and put it on the PATH.") from None
        self._git = git.Git(folder)
        self._git.update_environment(**environment)

    def attempt(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> tuple[int, bytes, str]:
        """The exit code, the output and the error text."""
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            code, output, said = self._git.execute(
                [self._git.GIT_PYTHON_GIT_EXECUTABLE, *arguments],
                istream=given.fileno(),
                env=env,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                kill_after_timeout=None if sys.platform == "win32" else _SECONDS,
            )
        return code, output, said

    def run(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        code, output, said = self.attempt(*arguments, stdin=stdin, env=env)
        if code:
            raise GitFailed(arguments[0], said)
        return os.fsdecode(output).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """The output of a command that fails to say no."""
        code, output, _ = self.attempt(*arguments)
        return None if code else os.fsdecode(output).removesuffix("\n")

    def fields(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.run(*arguments, stdin=stdin, env=env).split("\0")[:-1]

    def blob(self, id: str) -> bytes:
        try:
            return self._git.get_object_data(id)[3]
        except ValueError:
            raise Unavailable(f"Git lacks the object {id}.", "Check the repository with `git fsck`.") from None

    def close(self) -> None:
        self._git.clear_cache()


class Repository(Git):
    """The repository that holds a vault. Paths are from the top of its working tree."""

    def __init__(self, root: Path) -> None:
        top = working_tree(root)
        if top is None:
            raise NotFound(f"{root} is not in a git repository.", f'Make it one with: git init "{root}"')
        self.top = top
        self.prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        """The vault's folder, with a final slash, or nothing if the vault is the whole repository."""
        plain = Git(top, {})
        if plain._git.version_info < _OLDEST_GIT:
            raise Unavailable("This git is too old.", "Install version 2.31 or later.")
        # Left to find the repository itself, git refuses one that belongs to another user.
        plain.run("rev-parse", "--git-dir")
        located = {"GIT_DIR": str(top / ".git"), "GIT_WORK_TREE": str(top)}
        self.folder = Path(plain.run("rev-parse", "--absolute-git-dir", env=located))
        self.settings = dict(item.partition("\n")[::2] for item in plain.fields("config", "--list", "-z", env=located))
        self.filters = self._named("filter")
        overrides = {key: value for key, value in _ANONYMOUS.items() if not self.settings.get(key)}
        for name in self.filters:
            overrides |= {f"filter.{name}.{key}": "" for key in ("clean", "smudge", "process", "required")}
        overrides |= {f"hook.{name}.enabled": "false" for name in self._named("hook")}
        local_only = {"GIT_INDEX_FILE": str(self.folder / "index"), "GIT_ALLOW_PROTOCOL": "none"}
        super().__init__(top, {**located, **local_only, "GIT_LITERAL_PATHSPECS": "1", **quiet_settings(overrides)})

    def head(self) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "HEAD^{commit}")

    def tree_of(self, commit: str) -> str:
        return self.run("rev-parse", f"{commit}^{{tree}}")

    @contextmanager
    def scratch_index(self, commit: str | None) -> Iterator[dict[str, str]]:
        """The environment for commands to work on an index that holds `commit`, and none of the user's staged work."""
        with tempfile.TemporaryDirectory(prefix="clawvault-") as folder:
            env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            if commit:
                # The copy knows which files are unchanged, which spares reading them all.
                if (self.folder / "index").is_file():
                    shutil.copy2(self.folder / "index", env["GIT_INDEX_FILE"])
                self.run("read-tree", "--reset", commit, env=env)
            yield env

    def new_commit(self, tree: str, parents: Iterable[str], message: str) -> str:
        flags = [part for parent in parents for part in ("-p", parent)]
        text = message.replace("\0", "").strip() + "\n"
        return self.run("commit-tree", "--no-gpg-sign", *flags, tree, stdin=text.encode(errors="replace"))

    def move_head(self, new: str, old: str | None) -> None:
        self.run("update-ref", "-m", "clawvault", "HEAD", new, old or "")

    def refuse_filtered(self, paths: Iterable[str]) -> None:
        """Going on without a filter would publish in the clear what git-crypt, say, was to encrypt."""
        if self.filters:
            found = self.fields("check-attr", "-z", "--stdin", "filter", stdin=nul_separated(paths))
            for path, name in zip(found[::3], found[2::3], strict=True):
                if name in self.filters:
                    raise Unavailable(
                        f"{path} goes through the git filter {name!r}, and ClawVault runs no filter.",
                        "Use git itself for this vault, or take the filter out of .gitattributes.",
                    )

    def _named(self, section: str) -> set[str]:
        keys = (key.removeprefix(f"{section}.") for key in self.settings if key.startswith(f"{section}."))
        return {key.rpartition(".")[0] for key in keys if "." in key}


def working_tree(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def quiet_settings(more: Mapping[str, str]) -> dict[str, str]:
    """The environment that turns hooks and upkeep off, and sets `more`, over every configuration file."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    settings = {**_ALWAYS, **more}
    environment = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings.items(), start=first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment


def nul_separated(items: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(item) + b"\0" for item in items)


def without_password(text: str) -> str:
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)
