"""Colours for Obsidian's graph, merged into the user's own `.obsidian/graph.json`."""

from typing import Any

from clawvault.errors import InvalidInput

GRAPH_FILE = ".obsidian/graph.json"

FOLDER_COLOURS = {
    "people": 0x38BDF8,
    "projects": 0x34D399,
    "decisions": 0xFB923C,
    "lessons": 0xFACC15,
    "tasks": 0x818CF8,
    "commitments": 0xF87171,
    "preferences": 0xF472B6,
    "rules": 0xC084FC,
    "facts": 0x2DD4BF,
    "backlog": 0x94A3B8,
    "inbox": 0xD6B98C,
    "handoffs": 0xA3E635,
    "ledger": 0x64748B,
}
_PALETTES = {
    "neural": FOLDER_COLOURS,
    "minimal": {"people": 0x6B93B5, "projects": 0x6FA287, "decisions": 0xC49A6C, "tasks": 0x8E8EB0},
    "none": {},
}
_NEURAL_DISPLAY = {"showTags": False, "showAttachments": False, "hideUnresolved": True, "nodeSizeMultiplier": 1.2}


def themed(graph: Any, theme: str, *, force: bool) -> dict[str, Any]:
    """`graph` with our colour groups swapped for the theme's. Only `force` replaces a colour of the user's."""
    groups = graph.get("colorGroups", []) if isinstance(graph, dict) else None
    if not isinstance(groups, list):
        raise InvalidInput(f"{GRAPH_FILE} is not as Obsidian writes it.", "Delete it, and Obsidian makes a new one.")
    ours = [group for name in _PALETTES for group in _groups(name)]
    wanted = _groups(theme)
    replaced = {_query(group) for group in wanted} if force else set()
    theirs = [group for group in groups if group not in ours and _query(group) not in replaced]
    coloured = {_query(group) for group in theirs}
    # The first group that matches a note colours it, so the user's come first.
    merged = theirs + [group for group in wanted if _query(group) not in coloured]
    defaults = {key: value for key, value in _NEURAL_DISPLAY.items() if theme == "neural" and key not in graph}
    return {**graph, **({"colorGroups": merged} if merged != groups else {}), **defaults}


def _groups(theme: str) -> list[dict[str, Any]]:
    return [{"query": f"path:{folder}/", "color": {"a": 1, "rgb": rgb}} for folder, rgb in _PALETTES[theme].items()]


def _query(group: object) -> str:
    return str(group.get("query")).replace('"', "").strip().rstrip("/") if isinstance(group, dict) else ""
