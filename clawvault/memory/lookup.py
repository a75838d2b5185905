"""Find the note, statement or turn that a user means by an id, or by the `path:line` that recall prints."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any, Literal

from clawvault.errors import NotFound
from clawvault.files import paths
from clawvault.index import statements
from clawvault.index.statements import Placed
from clawvault.memory import session_statements
from clawvault.model import Note
from clawvault.projects.directory import Directory
from clawvault.store import Store
from clawvault.text import dates, session_lines, session_quotes
from clawvault.text.observations import TURN_ID_LENGTH
from clawvault.text.raw_lines import read_turns
from clawvault.text.statement_lines import StatementLine

_ID = re.compile(rf"(?:.*#)?\^?(([0-9a-f]{{{TURN_ID_LENGTH}}})(?:-[0-9a-f]{{4}})?)(?:\|.*)?\]*")
_CITED = re.compile(r"(.+):(\d{1,9})")


@dataclass(frozen=True)
class Said:
    """One statement, observed or in a session's note, or one turn of a conversation."""

    id: str
    kind: Literal["statement", "turn"]
    path: str
    line: int
    content: str
    date: date
    type: str
    """A statement's type, or who spoke a turn."""
    project: str | None = None
    branch: str | None = None
    session: str | None = None
    turn: str | None = None
    state: str = "current"
    """Or `expired`, or `superseded`."""
    superseded_by: str | None = None
    places: tuple[str, ...] = ()
    """Each `path:line` where a statement stands, or a turn's statements do."""

    def __str__(self) -> str:
        about = {key: value for key, value in self.to_dict().items() if value and key not in ("content", "line")}
        about |= {"path": f"{self.path}:{self.line}", **({"places": ", ".join(self.places)} if self.places else {})}
        return "\n".join([self.content, "", *(f"{key}: {value}" for key, value in about.items())])

    def to_dict(self) -> dict[str, Any]:
        values = asdict(self) | {"date": self.date.isoformat(), "places": list(self.places)}
        return {"supersededBy" if key == "superseded_by" else key: value for key, value in values.items()}


def find(store: Store, name: str) -> Note | Said:
    """A line of any other note gives the note. A line of the ledger never gives its whole day."""
    with store.snapshot():
        path, line = cited_line(store, name)
        if line is None:
            return _by_id(store, name.strip()) or store.find(name)
        if path.endswith(".jsonl"):
            return _turn(store, path, line)
        database = store.index.database
        for here in statements.at(database, path, line):
            is_original = here.statement.state in ("current", "expired", "superseded")
            if found := [here] if is_original else statements.find(database, here.statement.id):
                return _statement(store, found[0])
        if path.startswith(("ledger/observations/", "ledger/archive/")):
            raise NotFound(f"There is no statement on line {line} of {path}.", "Recall it again, for its present line.")
        return store.find(path)


def statement_in_session(store: Store, note: Note, number: int) -> Said | None:
    """Return the statement on a line of a session's note."""
    here = (each for each in session_statements.of_note(store, note) if each.statement.line == number)
    return next((_by_id(store, each.statement.id) for each in here), None)


def has_lost_successor(store: Store, line: StatementLine) -> bool:
    """Tell whether what superseded a statement has been forgotten, so that recall gives it again."""
    if line.successor:
        return not statements.find(store.index.database, line.successor)
    return bool(line.link) and not line.link.startswith("ledger/") and not store.index.notes.get(f"{line.link}.md")


def cited_line(store: Store, name: str) -> tuple[str, int | None]:
    """Split `path:line`. Anything else, such as the title "Lunch at 12:30", is returned whole."""
    if cited := _CITED.fullmatch(name.strip()):
        typed = paths.relative(store.root, cited[1]) if cited[1].startswith(("/", ".")) else cited[1]
        if note := store.fresh().notes.get(typed) or store.index.notes.get(f"{typed}.md"):
            return note.path, int(cited[2])
    return name, None


def lines_of(store: Store, path: str) -> list[str]:
    return (store.files.read(path) or "").split("\n")


def turn_of_line(store: Store, line: str) -> Said | None:
    """Return the turn that a line of a session note cites."""
    return _turn_by_id(store, session_lines.cited_turn(line))


def _by_id(store: Store, name: str) -> Said | None:
    if not (id := _ID.fullmatch(name)):
        return None
    if found := statements.find(store.index.database, id[1]):
        return _statement(store, found[0])
    if id[1] != id[2]:
        if in_session := session_statements.find(store, id[1]):
            said, turn = _statement(store, in_session), _turn_by_id(store, id[2])
            return replace(said, content=session_quotes.in_full(said.content, turn.content)) if turn else said
        raise NotFound(
            f"There is no statement {id[1]}.", "Look for it with `vault search`, or in `vault restore --list`."
        )
    return _turn_by_id(store, id[2])


def _turn_by_id(store: Store, id: str) -> Said | None:
    place = statements.turn_at(store.index.database, id) if id else None
    return _turn(store, place.path, place.line) if place else None


def _turn(store: Store, path: str, line: int) -> Said:
    written = next(iter(lines_of(store, path)[line - 1 : line]), "")
    for turn in read_turns(written):
        observed = statements.of_turns(store.index.database, [turn.id])
        return Said(
            id=turn.id,
            kind="turn",
            path=path,
            line=line,
            content=turn.text,
            date=date.fromisoformat(dates.date_in_path(path) or str(store.clock.today())),
            type=turn.speaker,
            project=Directory.of(store).slug_of(turn.project) or None,
            branch=json.loads(written).get("branch"),
            session=turn.session or None,
            places=tuple(f"{each.path}:{each.statement.line}" for each in observed),
        )
    raise NotFound(f"There is no message on line {line} of {path}.", "Recall it again, for its present line.")


def _statement(store: Store, placed: Placed) -> Said:
    path, found = placed
    turn, day = _turn_by_id(store, found.turn), store.clock.today()
    with suppress(ValueError):
        day = date.fromisoformat(found.day)
    return Said(
        id=found.id,
        kind="statement",
        path=path,
        line=found.line,
        content=found.text,
        date=day,
        type=found.type,
        project=Directory.of(store).slug_of(found.project) or None,
        branch=turn.branch if turn and found.project else None,
        session=turn.session if turn else None,
        turn=found.turn or None,
        state=found.state,
        superseded_by=None if has_lost_successor(store, found) else found.successor or found.link or None,
        places=tuple(f"{at}:{each.line}" for at, each in statements.places(store.index.database, found.id) or [placed]),
    )
