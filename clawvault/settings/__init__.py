"""Settings. Each area declares its own in a module here; `config.Config` reads their values."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, Literal, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    key: str
    default: T
    parse: Callable[[Any], T]
    """Takes typed text or a JSON value. Raises ValueError, saying what it expected."""
    help: str
    scope: Literal["vault", "user"] = "vault"
    """A vault may come from a stranger, so whatever names a host, a program or an outside path is `user`."""


def all_settings() -> dict[str, Setting[Any]]:
    import pkgutil

    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    declared = [value for module in modules for value in vars(module).values() if isinstance(value, Setting)]
    return {setting.key: setting for setting in sorted(declared, key=lambda setting: setting.key)}


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("text")
    return value.strip()


def boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("true or false")
    return word in ("true", "yes", "on", "1")


def words(value: object) -> tuple[str, ...]:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ValueError("a list separated by commas")
    return tuple(item.strip() for item in items if item.strip())


def integer(low: int, high: int) -> Callable[[object], int]:
    def parse(value: object) -> int:
        digits = str(value).strip()
        if not (digits.removeprefix("-").isdecimal() and low <= int(digits) <= high):
            raise ValueError(f"a whole number from {low} to {high}")
        return int(digits)

    return parse


def number(low: float, high: float) -> Callable[[object], float]:
    def parse(value: object) -> float:
        try:
            parsed = float(str(value))
        except ValueError:
            parsed = math.nan
        if not low <= parsed <= high:
            raise ValueError(f"a number from {low} to {high}")
        return parsed

    return parse


def choice(*options: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        for option in options:
            if option.lower() == str(value).strip().lower():
                return option
        raise ValueError(f"one of {', '.join(options)}")

    return parse
