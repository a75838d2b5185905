"""One thing that `doctor` found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    level: Literal["error", "warning", "info"]
    message: str
    fix: str | None = None
    path: str | None = None
