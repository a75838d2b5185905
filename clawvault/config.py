"""Finding a vault, and reading its settings and the user's."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from clawvault import limits
from clawvault.errors import InvalidInput, LimitExceeded, NotFound
from clawvault.model import MARKER_FILE
from clawvault.settings import Setting

T = TypeVar("T")


def find_vault(path: str | os.PathLike[str] | None = None) -> Path:
    """The vault at `path`, else at `CLAWVAULT_PATH`, else the nearest one upward, else the user's default."""
    named = path or os.environ.get("CLAWVAULT_PATH")
    if named:
        root = Path(os.path.expanduser(named)).resolve()
        if not (root / MARKER_FILE).is_file():
            origin = "" if path else " (from CLAWVAULT_PATH)"
            raise NotFound(f"{root}{origin} is not a vault.", f'Make it one with: vault init "{root}"')
        return root
    here = Path.cwd().resolve()
    for folder in (here, *here.parents):
        if (folder / MARKER_FILE).is_file():
            return folder
    with suppress(OSError, ValueError):
        default = Path(default_vault_file().read_text(encoding="utf-8-sig").strip())
        if (default / MARKER_FILE).is_file():
            return default
    raise NotFound(
        "There is no vault in this folder or above it.",
        "Run `vault init`, pass --vault PATH, or set CLAWVAULT_PATH.",
    )


def user_config_file() -> Path:
    folder = os.environ.get("CLAWVAULT_CONFIG_DIR")
    if not folder:
        folder = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "clawvault")
    return joined(folder, "config.json")


@lru_cache(maxsize=64)
def joined(folder: str | Path, name: str) -> Path:
    """For the paths that every call looks at: making one takes longer than the look."""
    return Path(folder, name)


def default_vault_file() -> Path:
    """Holds the path of the vault that the user's coding agents were last set up for."""
    return user_config_file().with_name("default-vault")


def user_cache_folder() -> Path:
    """Holds the index of a vault that cannot be written to, and the count of today's language-model calls."""
    folder = os.environ.get("CLAWVAULT_CACHE_DIR")
    if not folder:
        folder = os.path.join(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "clawvault")
    return Path(folder)


def models_folder() -> Path:
    return Path(os.environ.get("CLAWVAULT_MODELS_DIR") or user_cache_folder() / "models")


def parse_settings(content: str | bytes, file: Path) -> dict[str, Any]:
    try:
        values = json.loads(content) if content.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{file} is not valid JSON: {error}.", "Correct it in an editor.") from None
    if not isinstance(values, dict):
        raise InvalidInput(f"{file} does not hold a JSON object.", "Correct it, or make it `{}`.")
    return values


def _read_settings(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as source:
            content = source.read(limits.SETTINGS_BYTES + 1)
    except FileNotFoundError:
        return {}
    if len(content) > limits.SETTINGS_BYTES:
        raise LimitExceeded(f"{file} is over the limit of {limits.SETTINGS_BYTES >> 20} MB.", "Make it smaller.")
    return parse_settings(content, file)


def look_up(values: dict[str, Any], key: str) -> Any:
    """The value at a dotted key, or None."""
    found: Any = values
    for part in key.split("."):
        found = found.get(part) if isinstance(found, dict) else None
    return found


def parse_value(setting: Setting[T], value: object) -> T:
    try:
        return setting.parse(value)
    except (ValueError, TypeError) as error:
        raise InvalidInput(
            f"The setting {setting.key} cannot be {value!r}: expected {error}.",
            f"Change it with: vault config set {setting.key} VALUE",
        ) from None


@dataclass(frozen=True)
class Config:
    vault_values: dict[str, Any]
    user_values: dict[str, Any]

    @classmethod
    def load(cls, root: Path) -> "Config":
        return cls(_read_settings(root / MARKER_FILE), _read_settings(user_config_file()))

    @classmethod
    def of_user(cls) -> "Config":
        return cls({}, _read_settings(user_config_file()))

    def get(self, setting: Setting[T]) -> T:
        """The vault's value, else the user's, else the default. A vault has no say in a `user` setting."""
        value = look_up(self.vault_values, setting.key) if setting.scope == "vault" else None
        if value is None:
            value = look_up(self.user_values, setting.key)
        return setting.default if value is None else parse_value(setting, value)


def openclaw_home() -> Path:
    if state := os.environ.get("OPENCLAW_STATE_DIR"):
        return Path(state).expanduser()
    profile = os.environ.get("OPENCLAW_PROFILE") or "default"
    home = Path(os.environ.get("OPENCLAW_HOME") or "~").expanduser()
    return home / (".openclaw" if profile == "default" else f".openclaw-{profile}")
