"""Property values as people type them, read like clean ones."""

import re
from collections.abc import Mapping
from typing import Any

_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|#]*)[^\[\]]*\]\]")
_LIST_ITEM = re.compile(r"(?:\[\[[^\[\]]*\]\]|[^,])+")
_STATUS_SPELLINGS = {"inprogress": "in-progress", "doing": "in-progress", "todo": "open", "to-do": "open"}
_FINISHED_SPELLINGS = ("complete", "completed", "finished", "closed")


def key_in(properties: Mapping[str, Any], key: str) -> str | None:
    """How `key` is spelled in `properties`: Obsidian ignores the letter case of property names."""
    if key in properties:
        return key
    wanted = key.lower()
    return next((name for name in properties if name.lower() == wanted), None)


def label(key: str) -> str:
    """What the index calls a property: the same for `depends_on`, `Depends-On` and `dependsOn`."""
    return key.lower().replace("-", "_").replace("dependson", "depends_on")


def value_of(properties: Mapping[str, Any], key: str) -> Any:
    return properties.get(key_in(properties, key) or key)


def text_of(properties: Mapping[str, Any], key: str) -> str | None:
    """One value as text; of a list, the first."""
    value = value_of(properties, key)
    while isinstance(value, list):
        value = value[0] if value else None
    return None if value is None or isinstance(value, dict) else str(value).strip() or None


def list_of(properties: Mapping[str, Any], key: str) -> list[str]:
    """A list, or text with commas, as a list of text."""
    value = value_of(properties, key)
    items = _LIST_ITEM.findall(value) if isinstance(value, str) else _flatten(value)
    return [text for item in items if (text := str(item).strip())]


def tags_of(properties: Mapping[str, Any]) -> list[str]:
    items = list_of(properties, "tags") or list_of(properties, "tag")
    return [tag for item in items for part in item.split() if (tag := part.strip("#,").lower())]


def unlink(value: str) -> str:
    """`[[projects/Roof#Plan|the roof]]` gives `projects/Roof`. Other text is returned as it is."""
    match = _WIKI_LINK.fullmatch(value.strip())
    return match[1].rstrip("\\").strip() if match else value.strip()


def word(value: str) -> str:
    """`In Progress` and `IN_PROGRESS` give `in-progress`."""
    return re.sub(r"[\s_-]+", "-", value.strip().lower())


def task_status(value: str | None) -> str:
    """The clean form of a task's status. A task that names none is open."""
    status = word(value or "open")
    return "done" if status in _FINISHED_SPELLINGS else _STATUS_SPELLINGS.get(status, status)


def _flatten(value: Any) -> list[Any]:
    # An unquoted `[[Roof]]` is a list inside a list to YAML.
    if isinstance(value, list):
        return [leaf for item in value for leaf in ((item,) if isinstance(item, str) else _flatten(item))]
    return [] if value is None or isinstance(value, dict) else [value]
