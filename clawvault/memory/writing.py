"""What every way of storing a note shares."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.model import Note
from clawvault.store import Store
from clawvault.text import line_ends
from clawvault.text.slugs import one_line

_TITLE_CHARS = 1000


def clean_title(title: str) -> str:
    if len(title) > _TITLE_CHARS:
        raise LimitExceeded(f"The title is over {_TITLE_CHARS:,} characters.", "Put the rest in --content.")
    if not title.strip():
        raise InvalidInput("The title is empty.", "Give a few words that say what the note is about.")
    return one_line(title)


def new_note(store: Store, title: str, content: str, properties: Mapping[str, Any]) -> str:
    """The text of a note dated today. A header at the top of `content` joins ours, not to be stacked on it."""
    from clawvault.text import frontmatter

    body = line_ends.plain(content)
    own = frontmatter.parse(body)
    inherited = {}
    if own.properties and not own.problem:
        body, inherited = own.body, own.properties
    given = {key: value for key, value in properties.items() if value not in (None, [])}
    header = {"title": title, "date": store.clock.today().isoformat(), **inherited, **given}
    if header["title"] != title:
        header |= {"title": title, "aliases": header.get("aliases") or [header["title"]]}
    return frontmatter.compose(header, body)


def read_note(store: Store, path: str) -> Note:
    """A note straight from its file, so that a write need not wait for a scan of the vault."""
    from clawvault.text.documents import read_document

    try:
        document = read_document(path, store.files.read(path) or "")
    except InvalidInput as error:
        document = read_document(path, "", str(error))
    clock = store.clock
    return Note(
        path=path,
        title=document.title,
        type=document.type,
        date=clock.day_of(document.moment) if document.moment else clock.today(),
        modified=datetime.fromtimestamp(store.files.place(path).stat().st_mtime, UTC),
        tags=document.tags,
        frontmatter=document.properties,
        content=document.body,
        problem=document.problem,
    )
