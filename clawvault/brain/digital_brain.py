"""`DigitalBrain`: upstream's calls and return shapes over `Vault.knowledge`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import Any, Self

from clawvault.brain import documents
from clawvault.brain.documents import Document
from clawvault.errors import NotFound
from clawvault.knowledge.model import Connection, Conversation, DailySummary, Memory, MemoryMatch, NewMemory
from clawvault.vault import Vault

_EMBEDDED_SUMMARY_CHARS = 512


class DigitalBrain:
    """`db` is the vault. `embed_fn` gives each document's `embedding` and each result's `score`."""

    def __init__(
        self, db: Vault, embed_fn: Callable[[str], Sequence[float]] | None, vector_native: bool = False
    ) -> None:
        self.db = db
        self.embed_fn = embed_fn
        self.vector_native = vector_native
        self._knowledge = db.knowledge

    def store(
        self,
        content: str,
        memory_type: str = "fact",
        tags: Sequence[str] | None = None,
        source: str = "agent",
        session_id: str | None = None,
        agent_id: str = "default",
        expires_at: str | date | None = None,
        confidence: float = 1.0,
        entities_mentioned: Sequence[str] | None = None,
    ) -> Document:
        new = _new_memory(
            content, memory_type, tags, source, session_id, agent_id, expires_at, confidence, entities_mentioned
        )
        return self._memory(self._knowledge.store(new))

    def store_many(self, memories: Iterable[str | Mapping[str, Any]]) -> list[Document]:
        """Each item is a content, or the arguments of `store`. All are stored, or on an error none.

        The documents have no `embedding`: the next search embeds them in bulk, which is much faster.
        """
        new = [_new_memory(item) if isinstance(item, str) else _new_memory(**item) for item in memories]
        return [documents.memory(stored, None) for stored in self._knowledge.store_many(new)]

    def search(
        self,
        query: str,
        top_k: int = 6,
        memory_type: str | None = None,
        agent_id: str = "default",
        *,
        entity: str | None = None,
        session_id: str | None = None,
    ) -> list[Document]:
        matches = self._knowledge.search(
            query, limit=top_k, type=memory_type, agent=agent_id, entity=entity, session=session_id
        )
        return self._scored(query, matches)

    def get(self, key: str) -> Document | None:
        found = self._knowledge.get(key)
        return self._memory(found) if found else None

    def delete(self, key: str) -> bool:
        return self._knowledge.delete(key)

    def add_entity(self, name: str, entity_type: str | None = None) -> Document:
        note = self._knowledge.entity(name, kind=entity_type)
        return documents.entity(note)

    def link_entities(self, a: str, b: str, relation: str, weight: float = 1.0, bidirectional: bool = False) -> None:
        self._knowledge.relate(a, relation, b, weight=weight, both_ways=bidirectional)

    def link_memories(self, a: str, b: str, relation: str, weight: float = 1.0) -> None:
        """A temporal or causal edge between two keys, such as `before` or `caused`."""
        for key in (a, b):
            if self._knowledge.get(key) is None:
                raise NotFound(f"There is no memory {key!r}.", "Use the `_key` that `store` returned.")
        self._knowledge.relate(a, relation, b, weight=weight)

    def relations(self, name: str) -> list[Document]:
        """The edges into and out of an entity or a memory. `_from` and `_to` are note ids."""
        edges = self._knowledge.relations(name)
        return [{"_from": e.source, "_to": e.target, "relation": e.relation, "weight": e.weight} for e in edges]

    def entity_neighbourhood(self, entity_name: str, depth: int = 2, *, agent_id: str | None = None) -> list[Document]:
        return self._steps(self._knowledge.neighbourhood(entity_name, depth=depth, agent=agent_id))

    def explore(self, query: str, top_k: int = 5, depth: int = 2, agent_id: str = "default") -> Document:
        """The most similar `memories`, their `entities`, and the `neighbourhood` within `depth` hops of those."""
        found = self._knowledge.explore(query, limit=top_k, depth=depth, agent=agent_id)
        return {
            "memories": self._scored(query, found.matches),
            "entities": [documents.entity(note) for note in found.entities],
            "neighbourhood": self._steps(found.connections),
        }

    def open_session(self, session_id: str, agent_id: str = "default", channel: str | None = None) -> Document:
        return documents.session(self._knowledge.open_conversation(session_id, agent=agent_id, channel=channel))

    def store_message(self, session_id: str, role: str, content: str, agent_id: str = "default") -> Document:
        return self._memory(self._knowledge.add_message(session_id, role, content, agent=agent_id))

    def session_messages(self, session_id: str, agent_id: str = "default") -> list[Document]:
        """In the order in which they were said."""
        return [self._memory(message) for message in self._knowledge.messages(session_id, agent=agent_id)]

    def compact_day(self, target_date: date | None = None, agent_id: str = "default") -> Document:
        summary = self._knowledge.compact(target_date, agent=agent_id)
        return self._daily_log(summary) if summary else {}

    def stats(self) -> dict[str, int]:
        return self._knowledge.counts()

    def health_check(self) -> Document:
        counts = self.stats()
        return {
            "connection": self.db.root.is_dir(),
            "schema": True,  # The index was just read, and makes itself anew if it cannot be.
            "memories_stored": counts["memories"] > 0,
            "entities_stored": counts["entities"] > 0,
            "entity_edges": counts["entity_edges"] > 0,
            "sessions_tracked": counts["sessions"] > 0,
            "vector_index_native": self.vector_native,
            "counts": counts,
        }

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _embedding(self, text: str) -> list[float] | None:
        return [float(value) for value in self.embed_fn(text)] if self.embed_fn else None

    def _memory(self, found: Memory) -> Document:
        return documents.memory(found, self._embedding(found.content))

    def _daily_log(self, found: DailySummary) -> Document:
        return documents.daily_log(found, self._embedding(found.text[:_EMBEDDED_SUMMARY_CHARS]))

    def _scored(self, query: str, matches: Sequence[MemoryMatch]) -> list[Document]:
        """The index scores a note's best passage; upstream's score is the cosine with `embedding`."""
        asked = self._embedding(query)
        results = [{**self._memory(match.memory), "score": match.score} for match in matches]
        for result in results if asked else []:
            result["score"] = sum(a * b for a, b in zip(asked or [], result["embedding"], strict=True))
        return sorted(results, key=lambda result: -result["score"])

    def _steps(self, connections: Sequence[Connection]) -> list[Document]:
        return [
            {"vertex": self._vertex(step), "edge_label": step.relation, "depth": step.depth} for step in connections
        ]

    def _vertex(self, step: Connection) -> Document:
        if isinstance(step.subject, Memory):
            return self._memory(step.subject)
        if isinstance(step.subject, DailySummary):
            return self._daily_log(step.subject)
        if isinstance(step.subject, Conversation):
            return documents.session(step.subject)
        return documents.entity(step.note)


def _new_memory(
    content: str,
    memory_type: str = "fact",
    tags: Sequence[str] | None = None,
    source: str = "agent",
    session_id: str | None = None,
    agent_id: str = "default",
    expires_at: str | date | None = None,
    confidence: float = 1.0,
    entities_mentioned: Sequence[str] | None = None,
) -> NewMemory:
    return NewMemory(
        content, memory_type, tags or (), source, session_id, agent_id, expires_at, confidence, entities_mentioned or ()
    )
