"""The daily cap on requests, shared by all of a user's vaults and processes."""

import json
import time
from pathlib import Path

from filelock import FileLock

from clawvault.limits import LOCK_SECONDS


def take_call(file: Path, daily_calls: int) -> bool:
    """Count one request against today's allowance, or return False when it is used up."""
    file.parent.mkdir(parents=True, exist_ok=True)
    today = time.strftime("%Y-%m-%d")
    with FileLock(file.with_suffix(".lock"), timeout=LOCK_SECONDS):
        calls = _calls_on(today, file)
        if calls >= daily_calls:
            return False
        draft = file.with_suffix(".new")
        draft.write_text(json.dumps({"version": 1, "day": today, "calls": calls + 1}), encoding="utf-8")
        draft.replace(file)
    return True


def _calls_on(day: str, file: Path) -> int:
    try:
        record = json.loads(file.read_bytes())
        return int(record["calls"]) if record["day"] == day else 0
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return 0
