"""The vault in a few numbers."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from clawvault.recall.service import Recall
from clawvault.settings.core import NAME
from clawvault.store import Store


@dataclass(frozen=True)
class Stats:
    documents: int
    categories: dict[str, int]
    types: dict[str, int]
    links: int
    broken_links: int
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Status:
    name: str
    path: str
    stats: Stats
    passages: int
    embedded: int
    model: str
    issues: tuple[str, ...]
    """What wants attention, each with the command to run."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "vaultName": self.name,
            "vaultPath": self.path,
            "health": "warning" if self.issues else "ok",
            "issues": list(self.issues),
            "index": {"passages": self.passages, "embedded": self.embedded, "model": self.model},
            "links": {"total": self.stats.links, "orphans": self.stats.broken_links},
            "documents": self.stats.documents,
            "categories": self.stats.categories,
        }


def stats(store: Store) -> Stats:
    index = store.fresh()
    outline = index.notes.outline()
    categories = Counter(path.partition("/")[0] if "/" in path else "root" for path, *_ in outline)
    links, broken_links = index.links.counts()
    return Stats(
        documents=len(outline),
        categories=dict(categories.most_common()),
        types=dict(Counter(kind for _, _, kind, _, _ in outline).most_common()),
        links=links,
        broken_links=broken_links,
        tags=tuple(sorted({tag for _, _, _, tags, _ in outline for tag in tags})),
    )


def status(store: Store) -> Status:
    with store.snapshot() as index:
        counts, coverage = stats(store), Recall(store).coverage()
        issues = []
        if problems := index.notes.problems():
            issues.append(f"Files that cannot be read in full: {len(problems)}. Run `vault doctor`.")
        if copies := index.notes.paths_with_role("conflict"):
            issues.append(f"Sync conflict copies: {len(copies)}. Run `vault doctor`.")
    if not (coverage.model_present or coverage.is_turned_off):
        issues.append("The embedder is not downloaded, so search runs on keywords. Run `vault embed`.")
    name = store.config.get(NAME) or store.root.name
    return Status(name, str(store.root), counts, coverage.passages, coverage.embedded, coverage.model, tuple(issues))
