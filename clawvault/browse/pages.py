"""A note for reading: without what was forgotten, and with the source of each line that has one."""

import re
from dataclasses import replace
from datetime import date

from clawvault.browse.model import NotePage, Outline
from clawvault.browse.reading import VaultReading
from clawvault.index import statements
from clawvault.model import Note
from clawvault.text import comments, frontmatter, session_lines, values

_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_PAGE = re.compile(r"^\[page (\d+)\]$", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6}[ \t]+(.{1,200})", re.MULTILINE)


def page(reading: VaultReading, note: Note) -> NotePage:
    database, withdrawn = reading.index.database, reading.withdrawn
    first = frontmatter.parse(reading.store.files.read(note.path) or "").body_line if note.content else 1
    lines = dict(enumerate(note.content.split("\n"), first))
    sources, superseded = {}, []
    for _, each in statements.at(database, note.path):
        if each.id and withdrawn.hides(each):
            lines[each.line] = ""
        elif each.id and reading.statement(each.id):
            sources[each.line] = each.id
    if note.type == session_lines.TYPE:
        # As of the first day, nothing is superseded yet: the note stays the record of its session.
        kept = set(withdrawn.session_note(note, date.min).content.split("\n"))
        stated = {each.id: each for _, each in reading.session_statements(note)}
        superseded = [each.line for each in stated.values() if each.state == "superseded"]
        for number, line in lines.items():
            turn, id = session_lines.cited_turn(line), session_lines.block_id(line)
            if line not in kept:
                lines[number] = ""
            elif turn and statements.turn_at(database, turn):
                sources[number] = id if id and id in stated else turn
    shown = replace(note, content="\n".join(lines.values()))
    return NotePage(shown, first, sources, reading.lineage(note.path), reading.project(note), tuple(superseded))


def attachment_page(reading: VaultReading, found: Note) -> NotePage:
    """Return the text of a PDF under a heading for each page, or that of a canvas with a paragraph for each card."""
    text = _PAGE.sub(r"## Page \1", found.content) if found.type == "pdf" else found.content.replace("\n", "\n\n")
    return NotePage(replace(found, content=text or f"![[/{found.path}]]"), 1, {}, reading.lineage(found.path))


def outline(reading: VaultReading, note: Note) -> Outline:
    aliases = values.list_of(note.frontmatter, "aliases") or values.list_of(note.frontmatter, "alias")
    prose = _FENCED.sub("", comments.shown(note.content))
    headings = dict.fromkeys(heading.strip() for heading in _HEADING.findall(prose))
    headings.pop(note.title, None)
    return Outline(note.path, note.title, note.type, note.tags, tuple(aliases), tuple(headings), reading.project(note))
