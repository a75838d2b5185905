"""Settings of the observer, the router, the reflector and `inject`."""

from typing import Any

from clawvault.settings import Setting, boolean, integer, words


def _routes(value: object) -> tuple[dict[str, Any], ...]:
    if not isinstance(value, list | tuple) or not all(
        isinstance(route, dict) and isinstance(route.get("pattern"), str) and isinstance(route.get("target"), str)
        for route in value
    ):
        raise ValueError("a list of objects with a pattern and a target, as `vault route add` writes")
    return tuple(value)


ROUTES: Setting[tuple[dict[str, Any], ...]] = Setting(
    "routes", (), _routes, "Where observations that match a pattern are filed. Use `vault route`."
)
EXTRACT_TASKS = Setting("observe.extractTasks", True, boolean, "Whether observed to-dos go to the backlog.")
MEMORY_BUDGET = Setting(
    "memory.budget", 1500, integer(100, 100_000), "The most tokens that `reflect` puts into MEMORY.md."
)
INJECT_MAX_RESULTS = Setting("inject.maxResults", 8, integer(1, 100), "The most items that `inject` prints.")
INJECT_BUDGET = Setting("inject.budget", 600, integer(20, 100_000), "The most tokens that `inject` prints.")
INJECT_SCOPE: Setting[tuple[str, ...]] = Setting(
    "inject.scope", (), words, "The scopes that `inject` uses when none is given; all when empty."
)
