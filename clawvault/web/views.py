"""The data behind each view. A list comes as its first `limit` items, and says whether there are more."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, cast, get_args

from clawvault.browse.entries import SHARED_TOPICS
from clawvault.browse.model import ListEntry, Topic
from clawvault.errors import InvalidInput
from clawvault.text import recalled
from clawvault.vault import Vault
from clawvault.web import panels, short_text, signals
from clawvault.work.model import TASK_STATUSES, Task


@dataclass(frozen=True)
class Asked:
    """What the page asks a view for."""

    project: str | None = None
    limit: int | None = None
    topic: str = "timeline"
    task: str = ""
    budget: int | None = None
    profile: str | None = None


def about(vault: Vault, _: Asked) -> dict[str, Any]:
    projects = [
        asdict(each) | {"title": short_text.title(each.title), "last_session": str(each.last_session or "")}
        for each in vault.browse.projects()
    ]
    return {"name": vault.settings.get("name") or vault.root.name, "root": str(vault.root), "projects": projects}


def graph(vault: Vault, _: Asked) -> dict[str, Any]:
    """Notes as `[path, title, type, tags, aliases, headings, project]`, and links as pairs of places in that list."""
    title = short_text.title
    notes = [
        [each.path, title(each.title), each.type, each.tags, each.aliases, [*map(title, each.headings)], each.project]
        for each in vault.browse.outlines()
    ]
    place = {note[0]: number for number, note in enumerate(notes)}
    pairs = ((place.get(source), place.get(target)) for source, target in vault.browse.links())
    links = {(min(a, b), max(a, b)) for a, b in pairs if a is not None and b is not None and a != b}
    return {"notes": notes, "links": sorted(links)}


def entries(vault: Vault, asked: Asked) -> dict[str, Any]:
    if asked.topic not in get_args(Topic):
        raise InvalidInput(f"There is no list {asked.topic!r}.")
    topic, project, limit = cast(Topic, asked.topic), asked.project, asked.limit

    def listed(found: list[ListEntry]) -> dict[str, Any]:
        return {"items": list(map(panels.entry, found[:limit])), "more": len(found) > (limit or len(found))}

    if not project or topic not in SHARED_TOPICS:
        return listed(vault.browse.entries(topic, project=project, limit=limit and limit + 1))
    found = vault.browse.entries(topic, project=project)
    everywhere = listed([each for each in found if not each.is_about(project)])
    return listed([each for each in found if each.is_about(project)]) | {"everywhere": everywhere}


def board(vault: Vault, asked: Asked) -> dict[str, Any]:
    columns: dict[str, list[Task]] = {status: [] for status in TASK_STATUSES}
    for task in vault.browse.tasks():
        if asked.project in (None, task.project):
            columns.setdefault(task.status, []).append(task)
    unreadable = [
        {"path": path, "problem": problem}
        for path, problem in vault.notes.problems().items()
        if path.endswith(".md") and vault.notes.get(path).type == "task"
    ]
    return {
        "columns": [
            {"status": status, "total": len(tasks), "cards": list(map(_card, tasks[: asked.limit]))}
            for status, tasks in columns.items()
        ],
        "unreadable": unreadable,
    }


def told(vault: Vault, _: Asked) -> list[dict[str, Any]]:
    """The log is small enough for the page to filter."""
    return [
        {
            "when": f"{vault.clock.local(datetime.fromisoformat(each.time)):%Y-%m-%d %H:%M}",
            **{name: getattr(each, name) for name in ("time", "host", "event", "session", "prompt", "tokens")},
            "project": project,
            "silent": each.silent_because,
            "html": short_text.cited_html(recalled.unwrap(each.text), vault.browse.resolve),
        }
        for each, project in vault.browse.told()
    ]


def context(vault: Vault, asked: Asked) -> dict[str, Any]:
    found = vault.context(asked.task, budget=asked.budget, profile=asked.profile, project=asked.project)
    names = dict.fromkeys(name for passage in found.passages for name in passage.signals)
    return {
        "tokens": found.tokens,
        "budget": found.budget,
        "profile": found.profile,
        "html": short_text.cited_html(str(found), vault.browse.resolve),
        "passages": [
            each.to_dict() | {"title": short_text.title(each.title), "html": short_text.passage_html(each.text)}
            for each in found.passages
        ],
        "meanings": {name: signals.MEANINGS.get(name, "") for name in sorted(names)},
    }


def counts(vault: Vault, _: Asked) -> dict[str, Any]:
    status = vault.status()
    totals = {
        "Notes": status.stats.documents,
        "Links": status.stats.links,
        "Broken links": status.stats.broken_links,
        "Tags": len(status.stats.tags),
        "Passages": status.passages,
        "With vectors": status.embedded,
    }
    return {"counts": totals, "types": status.stats.types}


def findings(vault: Vault, _: Asked) -> list[dict[str, Any]]:
    return list(map(asdict, vault.doctor()))


VIEWS: dict[str, Callable[[Vault, Asked], object]] = {
    view.__name__: view for view in (about, graph, entries, board, told, context, counts, findings)
}


def _card(task: Task) -> dict[str, Any]:
    card = {
        name: getattr(task, name)
        for name in ("path", "line", "priority", "owner", "project", "overdue", "repeat", "problem")
    }
    card |= {"title": short_text.title(task.title), "due": task.due_shown, "blockers": task.blockers}
    card["reason"] = task.status == "blocked" and task.reason and short_text.title(task.reason)
    return {name: value for name, value in card.items() if value}
