"""What one operation on the ledger works with. Each part is built when first needed."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from clawvault.ledger.days import Days
from clawvault.ledger.meaning import Meaning
from clawvault.ledger.names import Names
from clawvault.ledger.notebook import Notebook
from clawvault.ledger.observer import local
from clawvault.ledger.observer.findings import Finding
from clawvault.ledger.prompts import ask_for_observations, prompt_batches
from clawvault.ledger.raw import Raw, Record
from clawvault.ledger.retention import Retention
from clawvault.ledger.router import Router
from clawvault.store import Store

if TYPE_CHECKING:
    from clawvault.providers.llm.chain import Chain


class Job:
    def __init__(self, store: Store, raw: Raw, names: Callable[[], Names], chain: "Chain | None") -> None:
        self.store = store
        self.raw = raw
        self.chain = chain
        self.days = Days(store.files)
        self.notebook = Notebook(store.files)
        self.meaning = Meaning(store)
        self.warnings: list[str] = []
        self._answers: dict[str, None] = {}
        self._observed_locally = False
        self._names = names

    @cached_property
    def router(self) -> Router:
        return Router(self.store, self.days, self._names(), self.warnings)

    @cached_property
    def retention(self) -> Retention:
        return Retention(self.store.files, self.days, self.router, self.warnings)

    @property
    def observers(self) -> list[str]:
        means = "rules and the embedder" if self.meaning.used_embedder else "rules alone"
        return [*self._answers, *([f"Observed locally, by {means}."] if self._observed_locally else [])]

    def all_warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.days.unreadable.values(), *self.warnings]))

    def findings_in(self, records: Sequence[Record]) -> list[Finding]:
        """Ask the user's language models, and the local observer for whatever they leave unanswered."""
        found: list[Finding] = []
        left = [record for record in records if record.role in ("user", "assistant")]
        if self.chain is not None:
            batches, left = prompt_batches(left), []
            for batch in batches:
                completion = ask_for_observations(self.chain, batch)
                self._answers[str(completion)] = None
                found += completion.value or []
                left += [] if completion.answered_by else batch
        if left:
            found += local.observe(left, self.meaning)
            self._observed_locally = True
        order = {record.id: place for place, record in enumerate(records)}
        return sorted(found, key=lambda finding: (finding.sighting.when, order[finding.sighting.observation.turn]))
