"""Reading and changing settings."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from clawvault.config import look_up, parse_settings, parse_value, user_config_file
from clawvault.errors import InvalidInput, NotFound
from clawvault.files.atomic import write_outside
from clawvault.model import MARKER_FILE
from clawvault.settings import Setting, all_settings
from clawvault.store import Store

_KEPT_ON_RESET = ("name", "categories")


@dataclass(frozen=True)
class SettingValue:
    key: str
    value: Any
    scope: str
    """`vault` for one in the vault's own file, `user` for one in the user's."""
    help: str


class Settings:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str) -> Any:
        """A setting's value, or that of any other key in the vault's file."""
        stored = look_up(self._store.config.vault_values, key)
        if stored is not None and key not in all_settings():
            return stored
        return self._store.config.get(_setting(key))

    def all(self) -> list[SettingValue]:
        config = self._store.config
        return [SettingValue(key, config.get(found), found.scope, found.help) for key, found in all_settings().items()]

    def set(self, key: str, value: Any) -> SettingValue:
        setting = _setting(key)
        parsed = parse_value(setting, value)
        self._change(setting.scope, lambda values: _put(values, setting.key, parsed))
        return SettingValue(setting.key, parsed, setting.scope, setting.help)

    def reset(self, key: str | None = None) -> None:
        """Go back to the default of one setting, or of all the vault's. Keys that we do not know are kept."""
        if key is not None:
            setting = _setting(key)
            self._change(setting.scope, lambda values: _drop(values, [setting.key]))
            return
        keys = [name for name, found in all_settings().items() if found.scope == "vault" and name not in _KEPT_ON_RESET]
        self._change("vault", lambda values: _drop(values, keys))

    def _change(self, scope: str, change: Callable[[dict[str, Any]], None]) -> None:
        if scope == "vault":
            self._store.files.edit(MARKER_FILE, lambda text: _edited(text, self._store.root / MARKER_FILE, change))
        else:
            _change_for_user(change)


def set_for_user(setting: Setting[Any], value: Any) -> None:
    """Change one of the user's own settings, which needs no vault."""
    _change_for_user(lambda values: _put(values, setting.key, parse_value(setting, value)))


def _change_for_user(change: Callable[[dict[str, Any]], None]) -> None:
    file = user_config_file()
    write_outside(
        file, _edited(file.read_text(encoding="utf-8-sig") if file.exists() else "", file, change), mode=0o600
    )


def _edited(text: str, file: Path, change: Callable[[dict[str, Any]], None]) -> str:
    values = parse_settings(text, file)
    change(values)
    return json.dumps(values, indent=2, ensure_ascii=False) + "\n"


def _setting(key: str) -> Setting[Any]:
    known = {name.lower(): setting for name, setting in all_settings().items()}
    if key.lower() in known:
        return known[key.lower()]
    close = get_close_matches(key.lower(), known, n=1)
    hint = f"Did you mean {known[close[0]].key}?" if close else "See `vault config list`."
    raise NotFound(f"There is no setting {key!r}.", hint)


def _put(values: dict[str, Any], key: str, value: Any) -> None:
    *parents, last = key.split(".")
    for parent in parents:
        values = values.setdefault(parent, {})
        if not isinstance(values, dict):
            raise InvalidInput(f"`{parent}` is not an object, so it cannot hold {key}.", "Remove it in an editor.")
    values[last] = value


def _drop(values: dict[str, Any], keys: list[str]) -> None:
    for key in keys:
        parent, _, last = key.rpartition(".")
        holder = look_up(values, parent) if parent else values
        if isinstance(holder, dict):
            holder.pop(last, None)
