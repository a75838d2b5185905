"""The brain as four tools for an agent, with upstream's names and return shapes."""

from collections.abc import Sequence
from typing import Any

from clawvault.brain.digital_brain import DigitalBrain

__all__ = ["memory_delete", "memory_get", "memory_search", "memory_store"]


def memory_store(
    brain: DigitalBrain,
    content: str,
    memory_type: str = "fact",
    tags: Sequence[str] | None = None,
    agent_id: str = "default",
) -> dict[str, Any]:
    stored = brain.store(content, memory_type=memory_type, tags=tags, agent_id=agent_id)
    return {"status": "stored", "key": stored["_key"], "type": stored["memory_type"]}


def memory_search(
    brain: DigitalBrain, query: str, top_k: int = 6, memory_type: str | None = None, agent_id: str = "default"
) -> list[dict[str, Any]]:
    return [
        {
            "content": found["content"],
            "score": round(found["score"], 4),
            "type": found["memory_type"],
            "source": found["_id"],
            "tags": found["tags"],
            "created": found["created_at"],
        }
        for found in brain.search(query, top_k=top_k, memory_type=memory_type, agent_id=agent_id)
    ]


def memory_get(brain: DigitalBrain, key: str) -> dict[str, Any]:
    found = brain.get(key)
    if found is None:
        return {"text": "", "path": key}
    return {"text": found["content"], "path": found["_id"], "type": found["memory_type"], "tags": found["tags"]}


def memory_delete(brain: DigitalBrain, key: str) -> dict[str, Any]:
    return {"status": "deleted" if brain.delete(key) else "not_found", "key": key}
