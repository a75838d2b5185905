"""The Bases views: tables of tasks that Obsidian keeps up to date by itself."""

from pathlib import Path
from typing import Any

from clawvault.files.spelling import as_on_disk
from clawvault.index.tasks import FINISHED
from clawvault.text import frontmatter

_FINISHED = ", ".join(f'"{status}"' for status in (*FINISHED, "complete", "completed", "finished", "closed"))
# Obsidian compares values as they were typed, so `In Progress` and `HIGH` are tidied here too.
_FORMULAS = {
    "state": 'if(status, status.toString().trim().lower().replace(" ", "-"), "open")',
    "level": 'if(priority, priority.toString().trim().lower(), "medium")',
    "rank": 'if(formula.level == "critical", 0, if(formula.level == "high", 1, if(formula.level == "low", 3, 2)))',
    "late": 'if(due, if(date(due) < today(), "overdue", ""), "")',
}
_LABELS = {"formula.state": "Status", "formula.late": "Late", "file.name": "Task", "note.blocked_by": "Blocked by"}
_UNFINISHED = f"![{_FINISHED}].contains(formula.state)"
_BY_URGENCY = [{"property": "formula.rank", "direction": "ASC"}, {"property": "note.due", "direction": "ASC"}]
_COLUMNS = ("formula.state", "note.priority", "note.owner", "note.project", "note.due", "formula.late")


def views(root: Path) -> dict[str, str]:
    """The text of each `.base` file, by path."""
    finished = {
        "type": "table",
        "name": "Done",
        "filters": {"and": [_UNFINISHED.removeprefix("!")]},
        "order": ["file.name", "note.owner", "note.project", "note.completed"],
        "sort": [{"property": "note.completed", "direction": "DESC"}],
    }
    blocked = _table("Blocked", None, 'formula.state == "blocked"')
    blocked["order"] = ["file.name", "note.blocked_by", "note.depends_on", "note.reason", *_COLUMNS[1:4]]
    backlog = {
        "type": "table",
        "name": "Backlog",
        "order": ["file.name", "note.project", "note.source", "note.tags", "note.created"],
        "sort": [{"property": "note.created", "direction": "DESC"}],
    }
    tasks = _notes_in(root, "tasks")
    bases = {
        "all-tasks": _of_tasks(
            tasks, _table("Unfinished", "formula.state"), _table("Due", None, "!due.isEmpty()"), finished
        ),
        "blocked": _of_tasks(tasks, blocked),
        "by-project": _of_tasks(tasks, _table("By project", "note.project")),
        "by-owner": _of_tasks(tasks, _table("By owner", "note.owner")),
        "backlog": {"filters": _notes_in(root, "backlog"), "views": [backlog]},
    }
    return {f"{name}.base": frontmatter.dump(base) + "\n" for name, base in bases.items()}


def _notes_in(root: Path, name: str) -> dict[str, Any]:
    folder = as_on_disk(root, f"{name}/").removesuffix("/")
    conflict_copies = [f'file.name.lower().contains("{mark}")' for mark in (".sync-conflict-", "conflicted copy")]
    left_out = {"not": [f'file.inFolder("{folder}/archive")', *conflict_copies]}
    return {"and": [f'file.inFolder("{folder}")', 'file.ext == "md"', left_out]}


def _of_tasks(filters: dict[str, Any], *tables: dict[str, Any]) -> dict[str, Any]:
    labels = {name: {"displayName": label} for name, label in _LABELS.items()}
    return {"filters": filters, "formulas": _FORMULAS, "properties": labels, "views": list(tables)}


def _table(name: str, group: str | None, *conditions: str) -> dict[str, Any]:
    return {
        "type": "table",
        "name": name,
        "filters": {"and": [_UNFINISHED, *conditions]},
        **({"groupBy": {"property": group, "direction": "ASC"}} if group else {}),
        "order": ["file.name", *(column for column in _COLUMNS if column != group)],
        "sort": _BY_URGENCY[::-1] if name == "Due" else _BY_URGENCY,
    }
