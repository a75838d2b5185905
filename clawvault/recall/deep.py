"""The slower second opinion of `context --deep`."""

from clawvault.providers.reranker import Reranker
from clawvault.recall.ranking import Candidate, best_first
from clawvault.text.passages import for_embedder

_PASSAGES = 30
_WEIGHT = 0.12


def rerank(reranker: Reranker, question: str, candidates: list[Candidate]) -> list[Candidate]:
    best = candidates[:_PASSAGES]
    rows = [candidate.row for candidate in best]
    # The title of a conversation names everyone in it, which hides who is speaking.
    texts = [for_embedder("" if row.speaker else row.label, row.lead, row.text)[0] for row in rows]
    opinions = [reranker.score(question, text) for text in texts]
    for candidate, opinion in zip(best, opinions, strict=True):
        candidate.lift("deep", _WEIGHT * (opinion - sum(opinions) / len(opinions)))
    return best_first(candidates)
