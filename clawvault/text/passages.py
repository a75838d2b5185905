"""The passages of a document, with what search needs to know of each."""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from clawvault.text import chunks, observations, terms, values
from clawvault.text.chunks import Chunk

if TYPE_CHECKING:
    from clawvault.text.documents import Document

MEMORY_TYPES = ("decision", "lesson", "fact", "preference", "commitment", "rule", "person")

# Properties that say nothing a person would ask about, or that every passage of the note already carries.
_BOOKKEEPING = re.compile(
    r"title|type|memory.?type|tags?|date|created|updated|modified|id|uid|css.?class(es)?|permalink|publish"
    r"|supersede.*|session.*|agent|confidence|importance|.*hash|cover|image|icon|banner|position"
    r"|skill_path|workspace|timestamp|sequence",
    re.IGNORECASE,
)
_MOST_PROPERTY_CHARS = 20_000
_MOST_TAGS = 20
# A closing block id, and before it the links to a promoted line's sources.
_PROVENANCE = re.compile(r"(?: \(\[\[ledger/.*\))? \^[\w-]+$")
_HIDDEN_IN_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?|\]\]|\]\([^()\s]*\)")
_ONLY_LINKS = re.compile(r"(?:\[\[[^\[\]]*\]\][ |]*)+")
_ROLE = re.compile(r"(user|assistant|system|tool): ", re.IGNORECASE)
_ENDS_IN_QUESTION = re.compile(r"[?？]\s*(?:\([^()]*\))?$")
_TIME_TERMS = frozenset(
    terms.terms(
        "yesterday today tonight tomorrow ago recently last week weekend month year "
        "monday tuesday wednesday thursday friday saturday sunday"
    )
)


class Passage(NamedTuple):
    """The columns of the table `passages`, but for its keys."""

    line: int
    text: str
    heading: str
    speaker: str
    """The first name of who says it, in lower case, if the note is a conversation."""
    terms: str
    label_terms: str
    """Those of the title, headings, tags and lead."""
    asks: bool
    tells_time: bool
    prose_share: float
    """How much of it is not the brackets and targets of links."""
    label: str
    lead: str
    digest: int
    """Of all that the embedder reads, so that a vector outlives edits elsewhere in the note."""


def passages_of(document: "Document") -> list[Passage]:
    is_raw = document.role == "raw"
    if is_raw:
        found = chunks.split_lines(document.body)
    else:
        found = chunks.split(document.body, first_line=document.body_line)
        found = [chunk for chunk in found if not _repeats_properties(chunk, document)]
        if found and document.type in MEMORY_TYPES and not found[0].lead:
            # A memory's title is its point, and the first lines go on from there.
            found[0] = replace(found[0], lead=document.title[:200])
        # A handoff's properties only repeat its body.
        if not (found and document.type == "handoff"):
            found = [*_summary(document, is_all=not found), *found]
    title = "" if is_raw or document.type == "observations" else document.title[:200]
    tags = " ".join(document.tags[:_MOST_TAGS])
    labels: dict[tuple[str, str], tuple[str, str, str]] = {}
    passages = []
    for chunk, speaker in zip(found, _speakers(found, is_raw), strict=True):
        if (chunk.heading, chunk.lead) not in labels:
            steps = [step for step in chunk.heading.split(" > ") if step and step != document.title]
            label = " > ".join(filter(None, [title, *steps]))
            label_terms = dict.fromkeys(terms.terms(f"{label} {tags} {chunk.lead}"))
            labels[chunk.heading, chunk.lead] = (steps[-1] if steps else "", label, _joined(label_terms))
        heading, label, joined_label_terms = labels[chunk.heading, chunk.lead]
        text = _PROVENANCE.sub("", chunk.text) if "^" in chunk.text else chunk.text
        said = statement(text)
        own_terms = dict.fromkeys(terms.terms(said))
        digest = hashlib.blake2b(f"{label}\0{chunk.lead}\0{said}".encode(errors="replace"), digest_size=8)
        passages.append(
            Passage(
                line=chunk.line,
                text=text,
                heading=heading,
                speaker=speaker,
                terms=_joined(own_terms),
                label_terms=joined_label_terms,
                asks=("?" in text or "？" in text) and bool(_ENDS_IN_QUESTION.search(text)),
                tells_time=not _TIME_TERMS.isdisjoint(own_terms),
                prose_share=1 - sum(map(len, _HIDDEN_IN_LINK.findall(said))) / len(said) if "[" in said else 1.0,
                label=label,
                lead=chunk.lead,
                digest=int.from_bytes(digest.digest(), signed=True),
            )
        )
    return passages


def statement(text: str) -> str:
    """What a passage says, less the type and scores of an observation and the role of a raw turn."""
    if "|" in text and (observation := observations.parse(text)):
        return observation.plain
    role = _ROLE.match(text)
    return text[role.end() :] if role else text


def for_embedder(label: str, lead: str, text: str) -> tuple[str, int]:
    """What the embedder reads for a passage, and where in it the label ends."""
    opening = terms.prose(label) + "\n" if label not in ("", lead) else ""
    return opening + terms.prose(f"{lead} {statement(text)}"), len(opening)


def _joined(distinct: dict[str, None]) -> str:
    # With a space at each end, ` term ` is found by a plain substring test.
    return f" {' '.join(distinct)} "


def _repeats_properties(chunk: Chunk, document: "Document") -> bool:
    """The title as a heading, or the line of links to its owner and project that opens a task."""
    is_work = document.type in ("task", "project", "backlog")
    return chunk.text == f"# {document.title}" or (is_work and bool(_ONLY_LINKS.fullmatch(chunk.text)))


def _summary(document: "Document", *, is_all: bool) -> list[Chunk]:
    """The title and the telling properties as a sentence. A note with nothing else is found by its title."""
    facts = []
    for key, value in document.properties.items():
        if not isinstance(value, bool) and not _BOOKKEEPING.fullmatch(key):
            items = [value] if isinstance(value, str) else values.list_of({key: value}, key)
            if shown := " ".join(", ".join(items).split()):
                facts.append(f"{key} {shown}" if key.lower() != "description" else shown.rstrip("."))
    if not facts and not is_all:
        return []
    sentence = f"{document.title}: {'; '.join(facts)}" if facts else document.title
    return [Chunk(1, chunk.text) for chunk in chunks.split(sentence[:_MOST_PROPERTY_CHARS])]


def _speakers(found: list[Chunk], is_raw: bool) -> list[str]:
    """`Status: done` looks like a turn, so names count only where at least two take turns for most of a note."""
    names = [chunks.speaker(chunk.text).casefold().partition(" ")[0] for chunk in found]
    turns = Counter(filter(None, names))
    regulars = [count for count in turns.values() if count > 1]
    if not is_raw and (len(regulars) < 2 or sum(regulars) * 2 < len(found)):
        return [""] * len(found)
    for place in range(1, len(names)):
        names[place] = names[place] or names[place - 1]  # A long turn runs over several passages.
    return names
