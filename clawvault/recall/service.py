"""`Recall`: checks a call, brings the vectors up to date as far as a read may, and looks it up.

numpy and the model load only in the methods that use them, so that `coverage` stays cheap.
"""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from datetime import date
from typing import TYPE_CHECKING

from clawvault import limits
from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.index import backlog, passages
from clawvault.index.passages import Scope
from clawvault.model import Progress
from clawvault.providers.models import RERANKER, embedder_name, embedding_model
from clawvault.recall.results import Context, Coverage, Hit, SearchResults
from clawvault.settings import recall as settings
from clawvault.store import Store

if TYPE_CHECKING:
    from clawvault.providers.bert import Floats
    from clawvault.recall.lookup import Lookup

MOST_RESULTS = 10_000


class Recall:
    def __init__(self, store: Store) -> None:
        self._store = store

    def context(
        self,
        task: str,
        *,
        budget: int | None = None,
        profile: str | None = None,
        max_hops: int | None = None,
        limit: int | None = None,
        as_of: str | date | None = None,
        recent: bool = False,
        deep: bool = False,
        exclude: Collection[str] = (),
    ) -> Context:
        """The passages that matter for `task`, within `budget` tokens."""
        config = self._store.config
        budget = config.get(settings.BUDGET) if budget is None else budget
        hops = config.get(settings.MAX_HOPS) if max_hops is None else max_hops
        profile = (profile or config.get(settings.PROFILE)).strip().lower()
        _check_length(task)
        _check_range("budget", budget, settings.SMALLEST_BUDGET, settings.LARGEST_BUDGET)
        _check_range("number of hops", hops, 0, settings.MOST_HOPS)
        if limit is not None:
            _check_range("limit", limit, 1, MOST_RESULTS)
        if profile not in settings.PROFILES:
            raise InvalidInput(f"There is no profile {profile!r}.", f"Use one of {', '.join(settings.PROFILES)}.")
        return self._lookup(Scope().without_type("skill"), as_of, task=task).context(
            task,
            budget=budget,
            profile=profile,
            hops=hops,
            limit=limit,
            recent=recent,
            rerank=deep,
            exclude=frozenset(exclude),
        )

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        category: str | None = None,
        tags: Sequence[str] = (),
        recent: bool = False,
        vectors_only: bool = False,
        as_of: str | date | None = None,
    ) -> SearchResults:
        """The notes that best match `query`. Without vectors it goes by keywords, and says so."""
        _check_length(query)
        _check_range("limit", limit, 1, MOST_RESULTS)
        category = (category or "").encode(errors="replace").decode().strip("/ ")
        scope = Scope().in_category(category) if category else Scope().without_type("skill")
        if tags:
            scope = scope.tagged([tag.strip("# ").lower() for tag in ([tags] if isinstance(tags, str) else tags)])
        lookup = self._lookup(scope, as_of)
        if vectors_only and lookup.embedder:
            hits = lookup.nearest_notes(query, limit=limit, recent=recent) if query.strip() else []
            return SearchResults(query, "vector", tuple(hits), lookup.notices)
        hits = lookup.search(query, limit=limit, recent=recent)
        return SearchResults(query, "hybrid" if lookup.embedder else "keyword", tuple(hits), lookup.notices)

    def similar(
        self,
        text: str,
        *,
        limit: int,
        types: Collection[str] | None = None,
        folder: str | None = None,
        paths: Collection[str] | None = None,
        include_retired: bool = False,
    ) -> list[Hit]:
        """The notes nearest to `text` by cosine, among those that pass the filters and have vectors."""
        scope = Scope().without_raw()
        if types is not None:
            scope = scope.of_types(types)
        if folder:
            scope = scope.in_folder(folder.strip("/"))
        if paths is not None:
            scope = scope.of_paths(paths)
        return self._lookup(scope, None, include_retired=include_retired).nearest_notes(text, limit=limit)

    def vectors(self, texts: Sequence[str]) -> "Floats | None":
        """A unit vector for each text, or None without the model."""
        from clawvault.recall.embedding import loaded

        embedder, _ = loaded(embedder_name(self._store.config))
        return embedder.embed(texts) if embedder else None

    def embed(
        self,
        progress: Progress | None = None,
        force: bool = False,
        limit: int | None = None,
        *,
        download: bool = True,
        deep: bool = False,
    ) -> int:
        """Embed up to `limit` passages that lack a vector, and return how many. `deep` also gets the reranker.

        Without a limit, the PDFs are read first.
        """
        from clawvault.index import vectors
        from clawvault.providers.embedder import load
        from clawvault.recall.embedding import INLINE_BACKLOG, claimed, embed_pending

        if limit is None:
            self._store.fresh().extract_all(progress)
        if deep:
            RERANKER.download()
        name = embedder_name(self._store.config)
        embedder = load(name, download=download)
        if embedder is None:
            return 0
        database = self._store.fresh().database
        if force:
            vectors.drop_model(database, name)
        backlog.switch_to(database, name)
        waiting = backlog.size(database)
        most = waiting if limit is None else min(limit, waiting)
        # The resident process then leaves the backlog alone.
        with claimed(self._store.index, seconds=1) if limit is None else nullcontext():
            return embed_pending(database, embedder, name, most=most, bulk=most > INLINE_BACKLOG, progress=progress)

    def coverage(self) -> Coverage:
        name, database = embedder_name(self._store.config), self._store.fresh().database
        model = embedding_model(name)
        backlog.switch_to(database, name)
        total = passages.count(database)
        return Coverage(
            passages=total,
            embedded=total - backlog.passages_waiting(database),
            model=model.source if model else name,
            model_present=bool(model and model.is_present),
            is_turned_off=model is None,
        )

    def backlog(self) -> int:
        """How many different passages lack a vector."""
        database = self._store.fresh().database
        backlog.switch_to(database, embedder_name(self._store.config))
        return backlog.size(database)

    def _lookup(
        self, scope: Scope, as_of: str | date | None, *, task: str | None = None, include_retired: bool = False
    ) -> "Lookup":
        from clawvault.recall.lookup import open_lookup

        return open_lookup(self._store, scope, as_of=as_of, task=task, include_retired=include_retired)


def _check_length(query: str) -> None:
    if len(query) > limits.QUERY_CHARS:
        raise LimitExceeded(f"The query is over the limit of {limits.QUERY_CHARS:,} characters.", "Shorten it.")


def _check_range(what: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InvalidInput(f"The {what} cannot be {value}.", f"Give a number from {low} to {high:,}.")
