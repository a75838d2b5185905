"""The statements that only a session's note holds: what the agent decided, found or answered, and what is left open.

Each goes by the block id of its line. The ledger has none of them until one is superseded.
"""

import re
from collections.abc import Iterator

from clawvault.index.statements import Placed
from clawvault.model import Note
from clawvault.store import Store
from clawvault.text import frontmatter, observations, restatement, session_lines
from clawvault.text.documents import project_of
from clawvault.text.statement_lines import StatementLine

DECISION, CAUSE, OPEN, ANSWER = "decision", "cause", "left open", "answer"
_LABELS = {session_lines.DECIDED: DECISION, session_lines.CAUSE: CAUSE}
_CUT_SHORT = re.compile(r"(\w)[^\w\s]*…")
_WORDS_TO_PLACE = 5


def of_note(store: Store, note: Note) -> Iterator[Placed]:
    """The person's requests are left out, as the observer takes their statements, and so is what tools did."""
    first = frontmatter.parse(store.files.read(note.path) or "").body_line
    project, heading = project_of(note.path, note.type, note.frontmatter), ""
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


def in_full(line: str, turn: str) -> str:
    """Complete the sentences that a line cuts short, or what they go on to say would outlive the statement."""

    def completed(cut: re.Match[str]) -> str:
        last_words = r"\W+".join(re.findall(r"\w+", line[: cut.end()])[-_WORDS_TO_PLACE:])
        ends = (re.search(f"{last_words}(.*)", sentence) for sentence in restatement.sentences(turn))
        rest = next((found[1] for found in ends if found and last_words), "")
        return observations.inert(f"{cut[1]}{rest}") if re.search(r"\w", rest) else cut[0]

    return _CUT_SHORT.sub(completed, line)
