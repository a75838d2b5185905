"""Checking each note's properties against the JSON Schema of its type."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from clawvault import bundled
from clawvault.health.finding import Finding
from clawvault.model import Note
from clawvault.text import dates, values
from clawvault.work.reading import project_status

_STATUS_READERS: dict[str, Callable[[str], str]] = {"task": values.task_status, "project": project_status}


def violations(notes: Iterable[Note]) -> Iterator[Finding]:
    validators = _validators()
    for note in notes:
        if note.problem:
            continue
        validator = validators.get(note.type, validators["note"])
        properties = _as_read(note, validator.schema)
        for error in validator.iter_errors(properties):
            if error.validator != "pattern":
                yield Finding("schema", "error", *_explain(error), note.path)
        # A schema's patterns are all for dates, but pass 30 February: the reader of dates is the judge.
        for key, value in properties.items():
            is_date = "pattern" in validator.schema["properties"][key] and isinstance(value, str)
            if is_date and not dates.stored_moment(value):
                message = f"`{key}` is {repr(value)[:80]}, which is no date, or could be either of two"
                effect = "; so the note never expires" if key == "expires" else ""
                yield Finding("schema", "error", message + effect, "Write it as 2027-03-04.", note.path)


@cache
def _validators() -> dict[str, Any]:
    return {
        file.name.removesuffix(".schema.json"): Draft202012Validator(json.loads(file.read_bytes()))
        for file in bundled.folder("schemas").glob("*.schema.json")
    }


def _as_read(note: Note, schema: dict[str, Any]) -> dict[str, Any]:
    """The properties as the other commands understand them, so that `In Progress` is no violation."""
    clean = {}
    for key, rule in schema["properties"].items():
        value, text = values.value_of(note.frontmatter, key), values.text_of(note.frontmatter, key)
        if value in (None, "", []):
            continue
        if isinstance(value, dict) or text is None:
            clean[key] = value
        elif rule.get("type") == "array":
            clean[key] = values.list_of(note.frontmatter, key)
        elif "enum" in rule:
            clean[key] = _STATUS_READERS.get(note.type, values.word)(text) if key == "status" else values.word(text)
        elif rule.get("type") == "string":
            clean[key] = (dates.stored_moment(text) if "pattern" in rule else None) or text
        else:
            clean[key] = value
            with suppress(ValueError):
                clean[key] = float(text) if rule.get("type") == "number" else value
    return clean


def _explain(error: ValidationError) -> tuple[str, str]:
    key = error.path[0] if error.path else "properties"
    shown = repr(error.instance)[:80]
    if error.validator == "enum" and isinstance(error.validator_value, list):
        return f"`{key}` cannot be {shown}", f"Use one of {', '.join(error.validator_value)}."
    description = error.schema.get("description", "") if isinstance(error.schema, dict) else ""
    return f"`{key}`: {error.message[:160]}", f"Correct it in the note. {description}".strip()
