"""Giving passages their vectors."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice

from clawvault.errors import Unavailable
from clawvault.index import backlog, vectors
from clawvault.index.database import Database
from clawvault.index.live import Index
from clawvault.model import Progress
from clawvault.providers.embedder import Embedder, Encoded, load
from clawvault.text.passages import for_embedder
from clawvault.text.terms import content_spans

# Each batch is one transaction, so an interrupted run loses little and readers hardly wait.
_BATCH = 128
# The model works ahead on this many, so that the cores do not stand idle while a batch is saved.
_TAKEN_AT_ONCE = 8 * _BATCH
_MOST_WORDS = 96
# A read embeds a backlog of up to this many passages itself, which takes about a third of a second.
INLINE_BACKLOG = 32
_NO_VECTORS = "Keywords only, since vectors are missing: run `vault embed`."


def loaded(model: str) -> tuple[Embedder | None, str | None]:
    """Return the embedder, or else the notice that says why there is none."""
    try:
        embedder = load(model)
    except Unavailable:
        return None, "Keywords only, since the model is damaged: run `vault embed`."
    return embedder, None if embedder or model == "none" else _NO_VECTORS


def for_reading(database: Database, model: str) -> tuple[Embedder | None, str | None]:
    """Bring the vectors up to date as far as a read may. Returns the embedder to read with, and any notice."""
    embedder, notice = loaded(model)
    if embedder is None:
        return None, notice
    backlog.switch_to(database, model)
    waiting = backlog.size(database)
    if waiting <= INLINE_BACKLOG:
        embed_pending(database, embedder, model, most=waiting, bulk=False)
        return embedder, None
    if not backlog.has_progress(database, model):
        return None, _NO_VECTORS
    return embedder, f"Some vectors are missing: {waiting:,} passages have keywords only. Run `vault embed`."


@contextmanager
def claimed(index: Index, *, seconds: float) -> Iterator[bool]:
    """Yield whether no other process is embedding. Two would take the same passages, and each other's cores."""
    import filelock

    with ExitStack() as held:
        try:
            held.enter_context(filelock.FileLock(index.folder() / ".embedding.lock", timeout=seconds))
            is_free = True
        except filelock.Timeout:
            is_free = False
        yield is_free


def embed_pending(
    database: Database, embedder: Embedder, model: str, *, most: int, bulk: bool, progress: Progress | None = None
) -> int:
    """Embed up to `most` texts of the backlog. Returns how many it did."""
    done = 0
    while waiting := backlog.take(database, min(_TAKEN_AT_ONCE, most - done)):
        readings = [for_embedder(label, lead, text) for _, label, lead, text in waiting]
        texts = [text for text, _ in readings]
        encoded: Iterable[Encoded] = embedder.encode_many(texts) if bulk else map(embedder.encode, texts)
        pooled = (
            _vectors(digest, *reading, tokens)
            for (digest, *_), reading, tokens in zip(waiting, readings, encoded, strict=True)
        )
        while batch := list(islice(pooled, _BATCH)):
            vectors.save(database, model, batch)
            done += len(batch)
            if progress:
                progress(done, most)
    return done


def _vectors(digest: int, text: str, body_start: int, encoded: Encoded) -> vectors.Vectors:
    body = (body_start, len(text))
    words = [(body_start + start, body_start + end) for start, end in content_spans(text[body_start:])]
    pooled = encoded.pooled([body, *(words[:_MOST_WORDS] or [body])])
    return vectors.Vectors(digest, encoded.vector, pooled[0], pooled[1:])
