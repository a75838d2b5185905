"""The brain API: documents, vectors and an entity graph in one call, on a vault.

It has the interface of Arango's `openclaw_brain`, so a program written for that runs with only its imports changed.
"""

from clawvault.brain import tools
from clawvault.brain.connection import connect, create_vector_index, ensure_schema, get_db, load_embedding_model
from clawvault.brain.digital_brain import DigitalBrain

__all__ = ["DigitalBrain", "connect", "create_vector_index", "ensure_schema", "get_db", "load_embedding_model", "tools"]
