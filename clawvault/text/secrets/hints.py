"""Choose the rules that are worth trying on a text, so that ordinary prose costs only a few substring searches."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

Rule = TypeVar("Rule", bound=Sequence[Any])


class Hinted(Generic[Rule]):
    """Rules that each open with their hints: words in lower case, joined by `|`, of which one must occur."""

    def __init__(self, *rules: Rule) -> None:
        self._rules = [(hint, rule) for rule in rules for hint in rule[0].split("|")]

    def for_text(self, lowered: str) -> Iterable[Rule]:
        return dict.fromkeys([rule for hint, rule in self._rules if hint in lowered])
