"""Looking the vault over. Each finding comes with its fix, and nothing here changes a note."""

import os
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from clawvault.capture import pending
from clawvault.capture.service import Ledger
from clawvault.errors import VaultError
from clawvault.files import links, paths
from clawvault.files.atomic import TEMPORARY_PREFIX
from clawvault.files.scan import Scanner
from clawvault.graph import export
from clawvault.graph.network import Network
from clawvault.health import hooks, schemas
from clawvault.health.finding import Finding
from clawvault.health.secrets import StoredSecrets
from clawvault.index.live import Index
from clawvault.index.notes import body_hash, title_key
from clawvault.index.tasks import FINISHED, Filter, WorkIndex
from clawvault.model import ENTITY_TYPES, GRAPH_FILE, Note, Progress, note_id
from clawvault.recall.service import Recall
from clawvault.settings import all_settings
from clawvault.store import Store
from clawvault.text import values
from clawvault.text.slugs import conflict_original, fold

_LEVELS = ("error", "warning", "info")
# Shorter bodies, such as "Yes." or an empty one, agree by chance.
_SHORTEST_DUPLICATE = 20
_ONE_NOTE_PER_TITLE = ("task", "backlog", "project", "person", "decision", "fact", "preference", "lesson", "rule")
_ABANDONED_SECONDS = 3600


def examine(store: Store, *, fix: bool, progress: Progress | None) -> list[Finding]:
    if bad_settings := list(_settings(store)):
        return bad_settings  # Every other check reads them.
    waiting = list(_pending(store, fix))
    with store.snapshot() as index:
        notes = index.notes.select()
        secrets = StoredSecrets(store, notes, progress)
        findings = [
            *waiting,
            *_unreadable(store, index),
            *secrets.findings(),
            *_symbolic_links(store),
            *schemas.violations(notes),
            *_conflict_copies(index),
            *_duplicates(notes, index),
            *_broken_links(index),
            *_dead_ends(index),
            *_graph_export(store, fix),
            *_vectors(store, fix),
            *_attachments(index),
            *_leftovers(store, fix),
            *hooks.findings(store),
        ]
    return sorted(map(secrets.masked, findings), key=lambda finding: _LEVELS.index(finding.level))


def _settings(store: Store) -> Iterator[Finding]:
    config = store.config
    for setting in all_settings().values():
        try:
            config.get(setting)
        except VaultError as error:
            yield Finding("settings", "error", error.message, error.hint)


def _pending(store: Store, fix: bool) -> Iterator[Finding]:
    for problem in Ledger(store).observe_pending() if fix else ():
        yield Finding("pending", "warning", problem)
    for transcript in (each for each in pending.every(store.files).values() if not each.is_under_way):
        message = f"the transcript {transcript.path} has not been observed to its end"
        yield Finding("pending", "warning", message, "The next hook does that, and so does `vault doctor --fix`.")


def _unreadable(store: Store, index: Index) -> Iterator[Finding]:
    for path, problem in store.obsidian.problems.items():
        yield Finding("unreadable", "warning", f"{problem}, so its settings are not followed", "Correct it.", path)
    for path, problem in index.notes.problems().items():
        yield Finding("unreadable", "error", problem, "Open the file in an editor and correct it.", path)


def _attachments(index: Index) -> Iterator[Finding]:
    for path, problem in index.notes.problems(["attachment"]).items():
        yield Finding(
            "attachment", "warning", problem, "It is still found by its name. Save a copy with plain text.", path
        )
    if unread := index.unread_pdfs():
        message = f"{unread:,} of the PDFs are not read yet"
        yield Finding("attachment", "info", message, "Run `vault embed`, or let the resident process catch up.")


def _symbolic_links(store: Store) -> Iterator[Finding]:
    root, scanner = store.root, Scanner(store.root)
    deque(scanner.files(), maxlen=0)
    closed = links.closed(root)
    for link in sorted({*scanner.passed_links, *closed}):
        real = paths.of_place(root, links.target_of(root, link))
        if real and link not in closed and any(scanner.files(real)):
            yield Finding("symlink", "info", f"is a link; what it leads to is found as {real}", None, link)
        else:
            error = links.refusal(root, link)
            level: Literal["error", "warning"] = "error" if link in closed else "warning"
            yield Finding("symlink", level, error.message.removeprefix(f"{link} "), error.hint, link)


def _conflict_copies(index: Index) -> Iterator[Finding]:
    for path in index.notes.paths_with_role("conflict"):
        message = f"a sync conflict copy of {conflict_original(path)}; it is left out of lists and recall"
        yield Finding("conflict", "warning", message, "Copy over what you want to keep, then delete it.", path)


def _duplicates(notes: list[Note], index: Index) -> Iterator[Finding]:
    retired = index.notes.retired()
    groups: defaultdict[tuple[str, object], list[Note]] = defaultdict(list)
    for note in sorted(notes, key=lambda note: (note.path.count("/"), note.id)):
        groups["a name that differs only in letter case", fold(note.path)].append(note)
        if note.type == "task":
            groups["the same slug", fold(note.slug)].append(note)
            if values.task_status(values.text_of(note.frontmatter, "status")) in FINISHED:
                continue  # A chore that is done may come round again.
        if note.path in retired or note.type not in (*_ONE_NOTE_PER_TITLE, "note", "commitment"):
            continue
        if note.type in ENTITY_TYPES and not note.is_entity:
            continue  # Each project's folder may have its own `Notes`.
        if len(note.content.strip()) >= _SHORTEST_DUPLICATE:
            groups["the same text", body_hash(note.content)].append(note)
        if note.type in _ONE_NOTE_PER_TITLE:
            groups["the same title", (note.type, title_key(note.title))].append(note)
    reported = set()
    for (likeness, _), (first, *others) in groups.items():
        for note in others:
            if (first.path, note.path) not in reported:
                reported.add((first.path, note.path))
                fix = f'Rename one, or merge them and run: vault forget "{note.id}"'
                yield Finding("duplicate", "warning", f"has {likeness} as {first.path}", fix, note.path)


def _broken_links(index: Index) -> Iterator[Finding]:
    places = defaultdict(list)
    for link in index.links.broken():
        places[fold(link.written)].append(link)
    for first, *others in places.values():
        elsewhere = f", here and in {len(others)} more place{'s' * (len(others) > 1)}" if others else ""
        meant = index.notes.named(first.written.rpartition("/")[2])
        fix = "Create that note, or correct the link."
        if meant:
            fix = f"Obsidian opens links by file name; write [[{note_id(meant[0].path)}|{first.written}]]."
        message = f"line {first.line}: [[{first.written}]] opens nothing{elsewhere}"
        yield Finding("link", "warning", message, fix, first.source, tuple(f"{e.source}:{e.line}" for e in others))


def _dead_ends(index: Index) -> Iterator[Finding]:
    """Links typed by hand that quietly keep a task from ever being ready, or a memory in or out of recall."""
    for relation, effect in (("depends_on", "the task is never ready"), ("supersedes", "the old note still counts")):
        for link in index.links.by_relation(relation):
            if link.is_bare and link.target is None:
                message = f"`{relation}: {link.written}` names no note, so {effect}"
                yield Finding("link", "warning", message, "Correct the name, or remove it.", link.source)
    waits = [link for relation in ("depends_on", "blocked_by") for link in index.links.by_relation(relation)]
    held = {row.path for row in WorkIndex(index.database).select(Filter(stage="held"))} if waits else set()
    for effect, edges in (
        ("waits for itself", [(link.source, link.target) for link in waits if link.target in held]),
        ("supersedes itself, so none of these is recalled", [(new, old) for old, new in index.notes.retired().items()]),
    ):
        for cycle in _cycles([(start, end) for start, end in edges if start and end]):
            shown = " -> ".join(map(note_id, [*cycle, cycle[0]]))
            yield Finding("cycle", "warning", f"{effect}: {shown}", "Remove one of those links.", cycle[0])


def _cycles(edges: list[tuple[str, str]]) -> Iterator[list[str]]:
    """One cycle of each knot."""
    if not edges:
        return
    import networkx

    graph = networkx.DiGraph(edges)
    for knot in networkx.strongly_connected_components(graph):
        if len(knot) > 1 or graph.has_edge(*knot, *knot):
            yield [edge[0] for edge in networkx.find_cycle(graph.subgraph(knot), min(knot))]


def _graph_export(store: Store, fix: bool) -> Iterator[Finding]:
    if fix and export.is_behind(store):
        export.catch_up(store, Network(store.index))
    if export.is_behind(store):
        message = "is behind the notes; only other tools read it"
        yield Finding("graph", "info", message, "Run `vault graph`.", GRAPH_FILE)


def _vectors(store: Store, fix: bool) -> Iterator[Finding]:
    recall = Recall(store)
    if fix:
        try:
            recall.embed()
        except VaultError as error:
            yield Finding("model", "warning", error.message, error.hint)
            return
    coverage = recall.coverage()
    if coverage.is_turned_off:
        return
    if not coverage.model_present:
        message = f"the embedder {coverage.model} is not downloaded, so search runs on keywords alone"
        yield Finding("model", "warning", message, "Run `vault embed` once while online.")
    elif coverage.embedded < coverage.passages:
        message = f"{coverage.passages - coverage.embedded:,} of {coverage.passages:,} passages have no vector yet"
        yield Finding("vectors", "info", message, "Run `vault embed`, or let the resident process catch up.")


def _leftovers(store: Store, fix: bool) -> Iterator[Finding]:
    """The hidden files of writes that were killed before they replaced anything."""
    for folder, subfolders, names in os.walk(store.root):
        subfolders[:] = [name for name in subfolders if name not in (".git", "node_modules")]
        for file in (Path(folder, name) for name in names if name.startswith(TEMPORARY_PREFIX)):
            if not file.is_file() or time.time() - file.stat().st_mtime < _ABANDONED_SECONDS:
                continue
            path = file.relative_to(store.root).as_posix()
            if fix:
                store.files.delete(path)
            else:
                yield Finding("leftover", "info", "left by an interrupted write", "Run `vault doctor --fix`.", path)
