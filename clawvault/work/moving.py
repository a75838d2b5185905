"""Renaming a file and repairing the links to it. Here, and not in `obsidian/`, because promoting an item needs it."""

import json
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from clawvault.errors import Conflict, VaultError
from clawvault.files.scan import Scanner
from clawvault.index.live import Index
from clawvault.index.tasks import WorkIndex
from clawvault.model import note_id
from clawvault.store import Store
from clawvault.text import frontmatter, values
from clawvault.text.documents import RELATION_KEYS
from clawvault.text.links import Link, read_markup
from clawvault.text.resolve import name_key, resolve_link, resolve_name
from clawvault.text.slugs import conflict_original, fold
from clawvault.text.splice import replace_body, set_properties

_WIKI_TARGET = re.compile(r"!?\[\[\s*([^#|]*?)\s*(?:#|\\?\||\]\]$)")
_INLINE_TARGET = re.compile(r"\]\(\s*(?:<([^<>#]*)[^<>]*>|([^\s#]*)\S*?)(?:\s+[\"'(].*)?\s*\)$", re.DOTALL)
_DEFINITION = re.compile(r"^( {0,3}\[[^\]\n]+\]:[ \t]*)(<[^<>\n]*>|\S+)", re.MULTILINE)


@dataclass(frozen=True)
class Moved:
    source: str
    target: str
    repaired: tuple[str, ...]
    """The files whose links were rewritten."""
    problems: dict[str, str]
    """The files whose links could not be, each with the reason."""


def move(store: Store, source: str, target: str, *, dry_run: bool = False) -> Moved:
    """Afterwards every link opens what it opened before, even one that the new name would have drawn away."""
    files = store.files
    with files.lock(), store.snapshot() as index:
        repair = _Repair(index, source, target)
        if clash := repair.clash():
            raise Conflict(f"{clash} already exists.", "Choose another name, or move that file first.")
        edits: dict[str, Callable[[str], str]] = {path: repair.of_note(path) for path in repair.notes()}
        canvases = (path for path, _ in Scanner(store.root).files() if path.endswith(".canvas"))
        edits |= dict.fromkeys(canvases, repair.canvas)
        if not dry_run:
            files.move(source, target)
        repaired, problems = [], {}
        for path, change in edits.items():
            now_at = target if path == source else path
            try:
                text = (files.read(path) or "") if dry_run else ""
                if change(text) != text if dry_run else files.edit(now_at, change):
                    repaired.append(now_at)
            except VaultError as error:
                problems[now_at] = error.message
    return Moved(source, target, tuple(sorted(repaired)), problems)


class _Repair:
    def __init__(self, index: Index, source: str, target: str) -> None:
        self._index, self._source, self._target = index, source, target
        self._namesakes: dict[str, tuple[dict[str, str], dict[str, str]]] = {}
        # Asked now, since another process may bring the index up to date while the links are being repaired.
        self._candidates(source)
        self._candidates(target)

    def clash(self) -> str | None:
        """Another file at the target's path, in any letter case: Obsidian and some disks cannot tell them apart."""
        found = self._candidates(self._target)[0].get(fold(self._target))
        return found if found != self._source else None

    def notes(self) -> list[str]:
        reached = {self._source, *self._candidates(self._target)[0].values()}
        paths = {edge.source for path in reached for edge in self._index.links.into(path, everywhere=True)}
        if self._source.lower().endswith(".md"):
            paths.add(self._source)
        return sorted(path for path in paths if not conflict_original(path))

    def of_note(self, path: str) -> Callable[[str], str]:
        def change(text: str) -> str:
            parsed = frontmatter.parse(text)
            changes = {key: self._value(path, key, value) for key, value in parsed.properties.items()}
            text = replace_body(text, self._text(path, parsed.body))
            return set_properties(text, {key: new for key, new in changes.items() if new != parsed.properties[key]})

        return change

    def canvas(self, text: str) -> str:
        """Edits the JSON strings in place, so that the file keeps its layout."""

        def change(match: re.Match[str]) -> str:
            try:
                old = json.loads(match[3])
            except ValueError:
                return match[0]
            new = self._text("", old) if match[2] == "text" else self._target if old == self._source else old
            return match[0] if new == old else match[1] + json.dumps(new, ensure_ascii=False)

        return re.sub(r'("(file|text|background)"\s*:\s*)("(?:[^"\\]|\\.)*+")', change, text)

    def _value(self, path: str, key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._value(path, key, item) for item in value]
        if not isinstance(value, str):
            return value
        relation = key.lower().replace("-", "_").replace("dependson", "depends_on")
        if "[[" in value or "](" in value or relation not in RELATION_KEYS:
            return self._text(path, value)
        for name in values.list_of({key: value}, key):
            if new := self._renamed(path, name, relation):
                value = ",".join(part.replace(name, new) if part.strip() == name else part for part in value.split(","))
        return value

    def _text(self, path: str, text: str) -> str:
        if "[" not in text:
            return text
        pieces, position, by_reference = [], 0, {}
        for link in read_markup(text).links:
            new = self._renamed(path, link.target, None) if link.target and link.start >= position else None
            span = _target_span(text, link) if new else None
            if new and span:
                pieces += [text[position : span[0]], new if link.is_wiki else _encoded(new)]
                position = span[1]
            elif new:
                by_reference[link.target] = new
        text = "".join(pieces) + text[position:]

        def redefine(match: re.Match[str]) -> str:
            old = read_markup(f"[]({match[2]})").links
            new = by_reference.get(old[0].target) if old else None
            return (
                match[1] + _encoded(new) + ("#" + _encoded(old[0].anchor) if old[0].anchor else "") if new else match[0]
            )

        return _DEFINITION.sub(redefine, text) if by_reference else text

    def _renamed(self, path: str, written: str, relation: str | None) -> str | None:
        """What to write so as to reach the same file after the move, or None if `written` still does."""
        new_path = self._target if path == self._source else path

        def opens(name: str, after: bool) -> str | None:
            origin, candidates = new_path if after else path, self._candidates(name)[after]
            return (
                resolve_name(name, relation, origin, candidates) if relation else resolve_link(name, origin, candidates)
            )

        old_goal = opens(written, after=False)
        goal = self._target if old_goal == self._source else old_goal
        if goal is None or opens(written, after=True) == goal:
            return None
        whole = goal if written.lower().endswith(".md") else note_id(goal)
        if written.startswith(("./", "../")):
            relative = posixpath.relpath(f"/{whole}", f"/{posixpath.dirname(new_path)}")
            return relative if relative.startswith("../") else f"./{relative}"
        short = whole.rpartition("/")[2]
        return short if "/" not in written and opens(short, after=True) == goal else whole

    def _candidates(self, name: str) -> tuple[dict[str, str], dict[str, str]]:
        """The files that share a name, before the move and after it."""
        key = name_key(name)
        if key not in self._namesakes:
            before = {fold(path): path for path in WorkIndex(self._index.database).files_named(key)}
            after = {folded: path for folded, path in before.items() if path != self._source}
            if name_key(self._target) == key:
                after[fold(self._target)] = self._target
            self._namesakes[key] = (before, after)
        return self._namesakes[key]


def _target_span(text: str, link: Link) -> tuple[int, int] | None:
    """Where the link spells its file, or None if it does so in a definition elsewhere."""
    if link.is_wiki:
        match = _WIKI_TARGET.match(text, link.start, link.end)
    else:
        match = _INLINE_TARGET.match(text, max(text.rfind("](", link.start, link.end), link.start), link.end)
    return match.span(match.lastindex or 1) if match else None


def _encoded(path: str) -> str:
    return re.sub(r"[\s%()<>]", lambda match: quote(match[0]), path)
