"""Opening a brain. The "database" is a `Vault`."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from clawvault.brain.digital_brain import DigitalBrain
from clawvault.errors import NotFound, Unavailable
from clawvault.providers import embedder
from clawvault.vault import Vault

_DEFAULT_MODEL = "all-MiniLM-L6-v2"
_LISTED_MODELS = {_DEFAULT_MODEL: "english", "paraphrase-multilingual-MiniLM-L12-v2": "multilingual"}
_log = logging.getLogger("clawvault.brain")


def connect(model_name: str = _DEFAULT_MODEL, *, path: str | os.PathLike[str] | None = None) -> DigitalBrain:
    """Open the vault that `get_db` gives. Offline and without the model, search runs on keywords."""
    vault = get_db(path)
    ensure_schema(vault)  # So that `store`, which does not scan, knows the people and projects that are there.
    try:
        embed, _ = load_embedding_model(model_name)
    except Unavailable as error:
        _log.warning("%s", error)
        return DigitalBrain(vault, None)
    return DigitalBrain(vault, embed, vector_native=True)


def get_db(path: str | os.PathLike[str] | None = None) -> Vault:
    """The vault at `path` or `CLAWVAULT_PATH`, else the nearest upward, else `~/openclaw_brain`; made if absent."""
    try:
        return Vault(path)
    except NotFound:
        folder = path or os.environ.get("CLAWVAULT_PATH")
        return Vault.init(folder or Path.home() / os.environ.get("ARANGO_DB_NAME", "openclaw_brain"))


def ensure_schema(db: Vault) -> None:
    """A vault needs no schema; this only brings its index up to date."""
    db.knowledge.counts()


def load_embedding_model(model_name: str = _DEFAULT_MODEL) -> tuple[Callable[[str], list[float]], int]:
    """A function from text to a unit vector, and that vector's width. Downloads the model if need be."""
    short_name = model_name.removeprefix("sentence-transformers/")
    full_name = model_name if "/" in model_name else f"sentence-transformers/{model_name}"
    model = embedder.load(_LISTED_MODELS.get(short_name, full_name), download=True)
    assert model is not None

    def embed(text: str) -> list[float]:
        return [float(value) for value in model.embed([text])[0]]

    return embed, len(embed(""))


def create_vector_index(db: Vault, dim: int) -> bool:
    """Embed what is waiting, and say whether that could be done. The vault's embedder sets the width."""
    try:
        db.embed()
    except Unavailable:
        return False
    return True
