"""The data behind the panel beside a view: a note, or a statement with its turn."""

import shlex
from collections.abc import Callable
from typing import Any

from clawvault.browse.entries import is_rule
from clawvault.browse.model import Lineage, ListEntry, Message
from clawvault.memory.remember import TYPES
from clawvault.vault import Vault
from clawvault.web import render, short_text, turns

_IN_HEADING = ("title", "date", "type", "memoryType")
_REMEMBERED_AS = {"todo": "commitment", "relationship": "fact", "project": "fact", "cause": "lesson"}


def entry(found: ListEntry) -> dict[str, Any]:
    shown = {name: getattr(found, name) for name in ("kind", "time", "path", "line", "source", "project", "mentions")}
    shown |= {"day": str(found.day), "state": found.state != "current" and found.state}
    shown |= {"html": short_text.line_html(found.text), "details": list(map(short_text.line_html, found.details))}
    shown |= {"replaces": list(map(short_text.line_html, found.replaces)), "everywhere": found.everywhere}
    return {name: value for name, value in shown.items() if value}


def note(vault: Vault, path: str, on_image: Callable[[str], object] = str) -> dict[str, Any]:
    page = vault.browse.page(path)
    found = page.note

    def resolve(target: str) -> str | None:
        return vault.browse.resolve(target, found.path) if target else found.path

    is_memory = found.type in TYPES and not found.is_entity
    return {
        "path": found.path,
        "title": short_text.title(found.title),
        "type": found.type,
        "date": found.date.isoformat(),
        "properties": [
            [key, short_text.property_html(value, resolve)]
            for key, value in found.frontmatter.items()
            if key not in _IN_HEADING or (key != "title" and "[[" in str(value))
        ],
        "problem": found.problem,
        "html": render.to_html(vault.browse, page, on_image),
        "backlinks": [
            [source, short_text.title(title)] for source, title in vault.browse.backlinks(found.path).items()
        ],
        **_lineage(page.lineage),
        **(
            _mending(vault, found.id, "rule" if is_rule(found) else found.type, page.lineage, page.project)
            if is_memory
            else {}
        ),
    }


def said(vault: Vault, id: str) -> dict[str, Any]:
    trace = vault.browse.trace(id)
    shown: dict[str, Any] = {
        "turn": trace.turn,
        "project": trace.project,
        "messages": list(map(_message, trace.messages)),
        "session": trace.session and entry(trace.session),
        "observed": list(map(entry, trace.observed)),
        "places": trace.places,
    }
    if not (trace.statement and trace.lineage):
        return shown | {"id": shlex.quote(trace.turn or id)}
    # Stored as anything else, a rule's correction would not be given in the briefing.
    kind = "rule" if trace.is_rule else _REMEMBERED_AS.get(trace.statement.kind, trace.statement.kind)
    mending = _mending(vault, id, kind if kind in TYPES else "fact", trace.lineage, trace.project)
    return shown | {"statement": entry(trace.statement), **_lineage(trace.lineage), **mending}


def _message(message: Message) -> dict[str, str]:
    when = f"{message.day} {message.time}".strip()
    return {"id": message.id, "speaker": message.speaker, "html": turns.to_html(message.text), "when": when}


def _lineage(lineage: Lineage) -> dict[str, Any]:
    if lineage.state == "current" and not lineage.replaces:
        return {}
    successor = lineage.successor and entry(lineage.successor)
    return {"state": lineage.state, "replaces": list(map(entry, lineage.replaces)), "successor": successor}


def _mending(vault: Vault, id: str, kind: str, lineage: Lineage, project: str | None) -> dict[str, str | None]:
    """What the commands that forget and correct it need. What has a successor is corrected through that."""
    # Without its project's name, the command would be refused in another project's repository.
    within = f" --project {shlex.quote(project)}" if project and vault.browse.has_project(project) else ""
    return {"id": shlex.quote(id), "correctAs": None if lineage.state == "superseded" else kind, "within": within}
