"""The cross-encoder behind `context --deep`, which reads the question and a passage together."""

from functools import cache
from pathlib import Path

from clawvault.providers.bert import Bert
from clawvault.providers.models import RERANKER

_MOST_QUERY_CHARS = 400


class Reranker:
    def __init__(self) -> None:
        with RERANKER.loading():
            self._tokenizer = RERANKER.tokenizer()
            self._bert = Bert(RERANKER.folder)

    def score(self, query: str, passage: str) -> float:
        """From about -11 for an unrelated passage to about 10 for one that answers."""
        encoding = self._tokenizer.encode(query[:_MOST_QUERY_CHARS], passage)
        return self._bert.classify(encoding.ids, encoding.type_ids)


def load() -> Reranker | None:
    """The reranker, kept for the life of the process. None if it is not on disk."""
    return _loaded(RERANKER.folder) if RERANKER.is_present else None


@cache
def _loaded(folder: Path) -> Reranker:
    return Reranker()
