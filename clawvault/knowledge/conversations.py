"""The note of a conversation, in `sessions/`. Its messages are memories that link to it."""

import itertools

from clawvault.files.paths import numbered
from clawvault.knowledge.model import Conversation, agent_of, created_at
from clawvault.memory.writing import clean_title, read_note
from clawvault.model import Note
from clawvault.store import Store
from clawvault.text import frontmatter, values
from clawvault.text.slugs import slugify


def find(store: Store, id: str) -> Note | None:
    paths = itertools.takewhile(store.files.exists, numbered(f"sessions/{slugify(id)}.md"))
    notes = (read_note(store, path) for path in paths)
    return next((note for note in notes if str(note.frontmatter.get("session_id")) == id), None)


def create(store: Store, id: str, agent: str, channel: str | None) -> Note:
    properties = {
        "title": clean_title(id),
        "type": "session",
        "session_id": id,
        "agent_id": agent,
        "channel": channel,
        "created": store.clock.stamp(),
    }
    return read_note(store, store.files.create(f"sessions/{slugify(id)}.md", frontmatter.compose(properties, "")))


def as_conversation(store: Store, note: Note, message_count: int) -> Conversation:
    return Conversation(
        id=str(note.frontmatter.get("session_id", note.slug)),
        agent=agent_of(note),
        channel=values.text_of(note.frontmatter, "channel"),
        started=created_at(note, store.clock),
        message_count=message_count,
        note=note,
    )
