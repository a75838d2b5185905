"""The observation line:

`- [decision|c=0.95|i=0.90] 10:24 user: We chose SQLite. (project:: api) ^3f9a1c0b77de-41c2`.

The time, the role, the project and the closing Obsidian block id are optional. The id is that of the raw turn,
then a checksum of the line as it was generated, so a line that a person edited can be told apart.
"""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from clawvault.text.values import unlink

TYPES = ("decision", "preference", "fact", "commitment", "milestone", "lesson", "relationship", "project")
TODO = "todo"
PERMANENT = 0.8
TURN_ID_LENGTH = 12
EXPIRED_FOLDER = "ledger/archive/observations"
SUPERSEDED_FOLDER = "ledger/archive/superseded"
# A pattern: the id of its turn, and then its own part.
STATEMENT_ID = rf"[0-9a-f]{{{TURN_ID_LENGTH}}}-[0-9a-f]{{4}}"

_SCORE = r"(\d+(?:[.,]\d*)?|\.\d+)"
_HEAD = re.compile(
    rf"\ufeff?\s*[-*+]\s+\[([\w-]+)\s*\|\s*c\s*=\s*{_SCORE}\s*\|\s*i\s*=\s*{_SCORE}\s*\]\s*"
    r"(?:(\d\d?:\d\d)\s(?=\w+:\s))?(?:(user|assistant|system|tool):\s)?",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_BLOCK_ID = re.compile(rf" \^({STATEMENT_ID})$")
_PROJECT = re.compile(r" \(project:: *([^()]+?) *\)", re.IGNORECASE)
_SUCCESSOR = re.compile(r" \(superseded by \[\[([^\[\]|#]*)(?:#\^([\w-]+))?\|([\d-]{10})\]\]\)$")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
# What Obsidian would take for a link, an embed, a comment or HTML; code spans are left as they are.
_MARKUP = re.compile(r"(`[^`]*`)|(?<!\\)((?<=!)\[|(?<=%)%|(?<=~)~|(?<=(?i:project):):|<(?=[A-Za-z!/]))")


class Successor(NamedTuple):
    """Where the observation is that replaced another."""

    note: str
    id: str
    day: str


@dataclass(frozen=True, slots=True)
class Observation:
    """One remembered statement. `id` is empty on a line that a person or the original tool wrote."""

    type: str
    confidence: float
    importance: float
    content: str
    time: str = ""
    role: str = ""
    id: str = ""
    project: str = ""
    """Empty for a global one. It is outside the checksum, so that an old line can be given one."""

    def __str__(self) -> str:
        speaker = f"{self.time} {self.role}: ".lstrip() if self.role else ""
        anchor = f" ^{self.id}" if self.id else ""
        return f"- [{self.type}|c={self.confidence:.2f}|i={self.importance:.2f}] {speaker}{self.labelled}{anchor}"

    @property
    def labelled(self) -> str:
        """The content with its project."""
        return f"{self.content} (project:: {self.project})" if self.project else self.content

    @property
    def turn(self) -> str:
        """The `id` of the record in `ledger/raw/` that this came from."""
        return self.id[:TURN_ID_LENGTH]

    @property
    def plain(self) -> str:
        """The content with each wikilink replaced by the words it shows."""
        return _WIKILINK.sub(r"\1", self.content)

    @property
    def is_generated(self) -> bool:
        """Whether the line is still as the observer wrote it, links aside."""
        return bool(self.id) and self.id == self.signed(self.turn).id

    @property
    def successor(self) -> Successor | None:
        """Only a line in the archive of superseded observations has one."""
        match = _SUCCESSOR.search(self.content)
        return Successor(*match.groups("")) if match else None

    def superseded_by(self, link: str) -> "Observation":
        """Return it with the link to its successor, which `as_said` takes off."""
        return replace(self, content=f"{self.content} (superseded by {link})")

    def as_said(self) -> "Observation":
        """Return this observation without the link to its successor."""
        return replace(self, content=_SUCCESSOR.sub("", self.content))

    def signed(self, turn: str) -> "Observation":
        """Return this observation with the id that ties it to a raw turn."""
        generated = f"{self.type}|{self.confidence:.2f}|{self.importance:.2f}|{self.plain}"
        return replace(self, id=f"{turn}-{hashlib.sha256(generated.encode()).hexdigest()[:4]}")


def parse(line: str) -> Observation | None:
    """Read one line, of any type; None when it is not an observation."""
    head = _HEAD.match(line)
    if head is None:
        return None
    kind, confidence, importance, time, role = head.groups("")
    content = line[head.end() :].rstrip()
    if time and not role:
        content, time = f"{time} {content}", ""
    anchor = _BLOCK_ID.search(content)
    content, project = split_project(content[: anchor.start()] if anchor else content)
    return Observation(
        type=kind.lower(),
        confidence=_score(confidence),
        importance=_score(importance),
        content=content,
        time=time,
        role=role.lower(),
        id=anchor[1] if anchor else "",
        project=project,
    )


def split_project(text: str) -> tuple[str, str]:
    """Return a line's text without its project field, and the project."""
    found = [*_PROJECT.finditer(text)][-1:] if "::" in text else []
    if not found or text.count("`", found[0].end()) % 2:
        return text, ""
    return text[: found[0].start()] + text[found[0].end() :], unlink(found[0][1]).removeprefix("projects/")


def inert(text: str) -> str:
    """Make said words safe as a line's content: one line that embeds, hides and strikes nothing."""
    return _MARKUP.sub(lambda match: match[1] or f"\\{match[2]}", " ".join(_CONTROL.sub(" ", text).split()))


def _score(text: str) -> float:
    return min(1.0, float(text.replace(",", ".")))


def turn_id(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:TURN_ID_LENGTH]
