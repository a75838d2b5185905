"""One call of a hook: what the host sent, the vault, and the failures that the hook went on after."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from clawvault.errors import VaultError
from clawvault.store import Store
from clawvault.vault import Vault


@dataclass
class Call:
    payload: dict[str, Any]
    open_as: Callable[[str | None], Vault]
    """Gives the vault as an agent sees it, or with None as the default agent does."""
    errors: list[str] = field(default_factory=list)

    @property
    def store(self) -> Store:
        return self.open_as(None)._store

    def text(self, name: str) -> str:
        value = self.payload.get(name)
        return value if isinstance(value, str) else ""

    @contextmanager
    def step(self) -> Iterator[None]:
        """A step whose failure must not cost the later ones, as a damaged transcript must not cost the briefing."""
        try:
            yield
        except VaultError as error:
            self.errors.append(str(error))
        except Exception as error:
            self.errors.append(f"{type(error).__name__}: {error}")


# Gives the JSON answer, or None to print nothing.
Handler = Callable[[Call], dict[str, Any] | None]
