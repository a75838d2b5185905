"""Reading notes from the index."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from clawvault.clock import Clock
from clawvault.index.database import Database
from clawvault.model import Note
from clawvault.text.resolve import name_key
from clawvault.text.slugs import fold

_ORDERS = {"path": "+path", "newest": "moment DESC, modified DESC, path DESC"}


def title_key(title: str) -> str:
    return " ".join(fold(title).split())


def body_hash(body: str) -> bytes:
    return hashlib.blake2b(" ".join(body.lower().split()).encode(errors="replace"), digest_size=12).digest()


class Notes:
    """Lists hold only what a user would call a note: no template, board, conflict copy or raw transcript."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def get(self, path: str) -> Note | None:
        return next(iter(self.where("path = ? AND role != 'attachment'", (path,))), None)

    def attachment(self, path: str) -> Note | None:
        """Return an attachment with its text, if it has any. No other lookup gives one, so that none is edited."""
        found = next(iter(self.where("path = ? AND role = 'attachment' AND type != 'excluded'", (path,))), None)
        if found and found.type == "pdf":
            pages = enumerate(found.content.split("\n"), 1)
            return replace(found, content="".join(f"[page {number}]\n{text}\n\n" for number, text in pages if text))
        return found

    def many(self, paths: Iterable[str], *, attachments: bool = False) -> list[Note]:
        """The notes at `paths`, in that order."""
        wanted = list(paths)
        found = self.where(
            "path IN (SELECT value FROM json_each(?)) AND (? OR role != 'attachment')",
            (json.dumps(wanted), attachments),
        )
        by_path = {note.path: note for note in found}
        return [by_path[path] for path in wanted if path in by_path]

    def select(
        self,
        *,
        type: str | None = None,
        folder: str | None = None,
        tag: str | None = None,
        order: Literal["path", "newest"] = "path",
        limit: int = -1,
        hidden: Collection[str] = (),
        projects: Collection[str] | None = None,
    ) -> list[Note]:
        """`tag` also matches the tags nested under it. `hidden` and `projects` are project keys to drop or keep."""
        conditions, values = ["role = 'note'"], []
        if type is not None:
            conditions.append("type = ?")
            values.append(type)
        if folder is not None:
            conditions.append("path > ? AND path < ?")
            values += [folder + "/", folder + "0"]
        if hidden:
            conditions.append("project NOT IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(list(hidden)))
        if projects is not None:
            conditions.append("project IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(list(projects)))
        if tag is not None:
            conditions.append("key IN (SELECT note FROM tags WHERE tag = ? OR (tag > ? AND tag < ?))")
            values += [tag.lower(), tag.lower() + "/", tag.lower() + "0"]
        return self.where(" AND ".join(conditions), values, f"ORDER BY {_ORDERS[order]} LIMIT {limit:d}")

    def entities(self, *types: str) -> list[Note]:
        """The people or projects themselves, without the notes in their folders."""
        return self.where(
            "type IN (SELECT value FROM json_each(?)) AND role = 'note' AND is_entity",
            (json.dumps(types),),
            "ORDER BY +path",
        )

    def named(self, name: str) -> list[Note]:
        """The notes with this title, or with a file name that differs from it only in case and punctuation."""
        return self.where(
            "role = 'note' AND (title_key = ? OR path IN (SELECT path FROM files WHERE name = ?))",
            (title_key(name), name_key(name.replace("/", " ")) or None),
            "ORDER BY +path",
        )

    def with_body(self, body: str) -> list[Note]:
        """The notes that say just this, whatever the spacing and letter case."""
        return self.where("role = 'note' AND body_hash = ?", (body_hash(body),), "ORDER BY +path")

    def where(self, condition: str, values: Sequence[Any] = (), tail: str = "") -> list[Note]:
        """For the modules of this package: notes by a condition on the tables `notes` and `contents`."""
        rows = self._database.rows(
            "SELECT path, title, type, moment, modified, tags, properties, body, problem, is_entity"
            f" FROM notes JOIN contents ON contents.note = notes.key WHERE {condition} {tail}",
            values,
        )
        return [
            Note(
                path=path,
                title=title,
                type=kind,
                date=self._clock.day_of(moment),
                modified=datetime.fromtimestamp(max(modified, 0), UTC),
                tags=tuple(json.loads(tags)),
                frontmatter=json.loads(properties),
                content=body,
                problem=problem,
                is_entity=bool(is_entity),
            )
            for path, title, kind, moment, modified, tags, properties, body, problem, is_entity in rows
        ]

    def outline(self) -> list[tuple[str, str, str, list[str], float]]:
        """Path, title, type, tags and modification time of every note: far less to load than the notes."""
        rows = self._database.rows(
            "SELECT path, title, type, tags, modified FROM notes JOIN contents ON contents.note = notes.key"
            " WHERE role = 'note' ORDER BY +path"
        )
        return [(path, title, kind, json.loads(tags), modified) for path, title, kind, tags, modified in rows]

    def hashes(self, roles: Sequence[str] = ("note",)) -> dict[str, bytes]:
        """A hash of each note's text by path, for whoever keeps a copy up to date."""
        sql = "SELECT path, hash FROM notes WHERE role IN (SELECT value FROM json_each(?))"
        return dict(self._database.rows(sql, (json.dumps(roles),)))

    def paths_with_role(self, role: str) -> list[str]:
        return [path for (path,) in self._database.rows("SELECT path FROM notes WHERE role = ? ORDER BY path", (role,))]

    def problems(self, roles: Sequence[str] = ("note", "raw")) -> dict[str, str]:
        """Why each file that could not be read in full could not, by path."""
        sql = "SELECT path, problem FROM notes WHERE problem IS NOT NULL AND role IN (SELECT value FROM json_each(?))"
        return dict(sorted(self._database.rows(sql, (json.dumps(roles),))))

    def retired(self, at: datetime | None = None) -> dict[str, str | None]:
        """The notes that do not hold now, or did not at `at`: each path, with its successor's if it has one."""
        moment = at or self._clock.now()
        retired: dict[str, str | None] = {}
        horizon = (moment + timedelta(days=2)).date().isoformat()
        for path, expires in self._database.rows("SELECT path, expires FROM notes WHERE expires < ?", (horizon,)):
            end = datetime.fromisoformat(expires)
            if end.year < 1971 or (self._clock.local(end) if "T" in expires else self._clock.end_of(end)) <= moment:
                retired[path] = None
        successions = self._database.rows(
            "SELECT relation, source.path, source.moment, goal.path, goal.moment FROM links"
            " CROSS JOIN notes AS source ON source.key = links.note"
            " CROSS JOIN notes AS goal ON goal.path = links.target"
            " WHERE relation IN ('supersedes', 'superseded_by') AND source.role = 'note' AND goal.role = 'note'"
            " AND source.key != goal.key ORDER BY +source.path"
        )
        for relation, source, source_moment, goal, goal_moment in successions:
            old, new, since = (goal, source, source_moment) if relation == "supersedes" else (source, goal, goal_moment)
            if at is None or self._clock.day_of(since) <= self._clock.local(at).date():
                retired[old] = new
        return retired
