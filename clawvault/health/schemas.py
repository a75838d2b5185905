"""Checking each note's properties against the JSON Schema of its type."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from clawvault import bundled
from clawvault.health.finding import Finding
from clawvault.model import Note
from clawvault.text import dates, values

_DATE_FIX = "Write it as 2027-03-04."


def violations(notes: Iterable[Note]) -> Iterator[Finding]:
    validators = _validators()
    for note in notes:
        if note.problem:
            continue
        validator = validators.get(note.type, validators["note"])
        properties = _as_read(note, validator.schema)
        for error in validator.iter_errors(properties):
            message, fix = _explain(error)
            yield Finding("schema", "error", message, fix, note.path)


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
            clean[key] = values.task_status(text) if (note.type, key) == ("task", "status") else values.word(text)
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
    if error.validator == "pattern":
        return f"`{key}` is {shown}, which is no date, or could be either of two", _DATE_FIX
    description = error.schema.get("description", "") if isinstance(error.schema, dict) else ""
    return f"`{key}`: {error.message[:160]}", f"Correct it in the note. {description}".strip()
