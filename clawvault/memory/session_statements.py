"""The statements that only a session's note holds: what the agent decided, found or answered, and what is left open.

Each goes by the block id of its line. The ledger has none of them until one is superseded.
"""

from collections.abc import Iterator

from clawvault.index.statements import Placed
from clawvault.model import Note
from clawvault.store import Store
from clawvault.text import frontmatter, session_lines
from clawvault.text.documents import project_of
from clawvault.text.statement_lines import StatementLine

DECISION, CAUSE, OPEN, ANSWER = "decision", "cause", "left open", "answer"
_LABELS = {session_lines.DECIDED: DECISION, session_lines.CAUSE: CAUSE}


def of_note(store: Store, note: Note) -> Iterator[Placed]:
    """The person's requests are left out, as the observer takes their statements, and so is what tools did."""
    first = frontmatter.parse(store.files.read(note.path) or "").body_line
    project, heading = project_of(note), ""
    for number, line in enumerate(note.content.split("\n"), first):
        heading = line[3:].strip() if line.startswith("## ") else heading
        id, text = session_lines.block_id(line), session_lines.content(line)
        if id and heading in (session_lines.CONVERSATION, session_lines.LEFT_OPEN):
            label = next(filter(text.startswith, _LABELS), "")
            kind = OPEN if heading == session_lines.LEFT_OPEN else _LABELS.get(label, ANSWER)
            if not session_lines.is_request(line):
                text = text.removeprefix(label).removeprefix("**user:** ")
                yield Placed(note.path, StatementLine(number, id, "current", str(note.date), text, kind, project))


def find(store: Store, id: str) -> Placed | None:
    notes = store.index.notes.where("type = ? AND instr(body, ?)", [session_lines.TYPE, f" ^{id}"])
    return next((each for note in notes for each in of_note(store, note) if each.statement.id == id), None)
