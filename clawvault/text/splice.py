"""Changing some of a note's properties while every other byte stays as it is."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from clawvault.errors import InvalidInput
from clawvault.text import frontmatter
from clawvault.text.values import key_in


@dataclass(frozen=True)
class _Span:
    """Where one YAML value is. A block collection ends at its last value, not at the comments after it."""

    first: yaml.Event
    start: int
    end: int
    children: tuple["_Span", ...] = ()

    @property
    def is_block(self) -> bool:
        return isinstance(self.first, yaml.CollectionStartEvent) and not self.first.flow_style


def set_properties(text: str, changes: Mapping[str, Any]) -> str:
    """`text` with each property set, or removed where its value is None. Keys match in any letter case."""
    for key, value in changes.items():
        text = _set_property(text, key, json.loads(json.dumps(value)))
    return text


def replace_body(text: str, body: str) -> str:
    """`text` with its header as it is and a new body."""
    head = text[: len(text) - len(frontmatter.parse(text).body)]
    return head + ("\n" if head and body and not head.endswith("\n") else "") + body


def _set_property(text: str, key: str, value: Any) -> str:
    before = frontmatter.parse(text)
    if before.problem:
        raise InvalidInput(f"Not changed, because {before.problem}.", "Correct it in an editor first.")
    key = key_in(before.properties, key) or key
    expected = {**before.properties, key: value}
    if value is None:
        del expected[key]
    if _same(expected, before.properties):
        return text
    if before.header is None:
        return f"---\n{frontmatter.dump({key: value})}\n---\n{text}"

    refusal = InvalidInput(
        f"Not changed, because `{key}` cannot be set without touching other properties.",
        "Set it in an editor.",
    )
    try:
        header = _edit_header(text[before.header], key, before.properties.get(key), value)
    except yaml.YAMLError:
        raise refusal from None
    edited = text[: before.header.start] + header + text[before.header.stop :]
    after = frontmatter.parse(edited)
    if after.problem or after.body != before.body or not _same(after.properties, expected):
        raise refusal
    return edited


def _same(left: Any, right: Any) -> bool:
    # As JSON, because Python holds 1 and True equal.
    return json.dumps(left, sort_keys=True) == json.dumps(right, sort_keys=True)


def _edit_header(header: str, key: str, old: Any, new: Any) -> str:
    # The pure-Python parser counts positions in characters. It refuses tabs that the C one takes for spaces.
    events = yaml.parse(header.replace("\t", " "), Loader=yaml.SafeLoader)
    first = next((event for event in events if isinstance(event, yaml.MappingStartEvent)), None)
    if first is None:
        return header + frontmatter.dump({key: new}) + "\n"
    root = _read_span(first, events, header)
    entries = list(zip(root.children[::2], root.children[1::2], strict=True))
    matches = [(name, value) for name, value in entries if getattr(name.first, "value", None) == key]
    if not root.is_block:
        return _edit_flow_header(header, root, matches, key, new)
    indent = header[_line_start(header, root.children[0].start) : root.children[0].start]
    if new is None:
        for name, value in reversed(matches):
            header = header[: _line_start(header, name.start)] + header[_line_end(header, value.end) :]
        return header
    block = "".join(f"{indent}{line}\n" for line in frontmatter.dump({key: new}).split("\n"))
    if not matches:
        end = _line_end(header, len(header.rstrip()))
        return header[:end] + block + header[end:]

    name, value = matches[-1]
    is_collection = isinstance(new, list | dict) and bool(new)
    if value.is_block and is_collection and isinstance(old, list) and isinstance(new, list):
        return _edit_block_list(header, value, old, new)
    was_flow = isinstance(value.first, yaml.CollectionStartEvent) and not value.is_block
    if not value.is_block and (was_flow or not is_collection):
        space = " " if value.start == value.end else ""
        inline = _inline(new) if is_collection else frontmatter.dump({"k": new}).removeprefix("k: ")
        return header[: value.start] + space + inline + header[value.end :]
    return header[: _line_start(header, name.start)] + block + header[_line_end(header, value.end) :]


def _edit_block_list(header: str, span: _Span, old: list[Any], new: list[Any]) -> str:
    """Items that stay keep their own lines, with the comments beside and above them."""
    start = position = _line_start(header, span.start)
    first_line = header[start : _line_end(header, span.start)]
    indent = first_line[: len(first_line) - len(first_line.lstrip())]
    lines_of: dict[str, list[str]] = {}
    for item, child in zip(old, span.children, strict=True):
        end = _line_end(header, child.end)
        lines_of.setdefault(json.dumps(item), []).append(header[position:end])
        position = end
    items = []
    for item in new:
        kept = lines_of.get(json.dumps(item))
        items.append(kept.pop(0) if kept else f"{indent}- {_inline(item)}\n")
    return header[:start] + "".join(items) + header[position:]


def _edit_flow_header(header: str, root: _Span, matches: list[tuple[_Span, _Span]], key: str, new: Any) -> str:
    """A header written as JSON, which Obsidian accepts too."""
    encoded = json.dumps(new, ensure_ascii=False)
    if not matches:
        end = root.children[-1].end if root.children else root.start + 1
        comma = ", " if root.children else ""
        return f"{header[:end]}{comma}{json.dumps(key, ensure_ascii=False)}: {encoded}{header[end:]}"
    name, value = matches[-1]
    if new is not None:
        return header[: value.start] + encoded + header[value.end :]
    place = root.children.index(name)
    if place:
        return header[: root.children[place - 1].end] + header[value.end :]
    return header[: name.start] + header[root.children[2].start if len(root.children) > 2 else value.end :]


def _read_span(first: yaml.Event, events: Iterator[yaml.Event], header: str) -> _Span:
    assert first.start_mark and first.end_mark
    start, end = first.start_mark.index, first.end_mark.index
    if not isinstance(first, yaml.CollectionStartEvent):
        # A block scalar's end takes in the blank lines after it.
        return _Span(first, start, start + len(header[start:end].rstrip()))
    children = []
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        children.append(_read_span(event, events, header))
    assert event.end_mark
    return _Span(first, start, event.end_mark.index if first.flow_style else children[-1].end, tuple(children))


def _inline(value: Any) -> str:
    return frontmatter.dump({"k": value}, flow=True).removeprefix("{k: ").removesuffix("}")


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def _line_end(text: str, position: int) -> int:
    return text.index("\n", position) + 1
