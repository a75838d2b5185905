"""Settings of language models. All are the user's: a vault never says where its text is sent."""

import re
from typing import NamedTuple

from clawvault.settings import Setting, integer, number, words

PROVIDER_NAMES = ("anthropic", "openai", "gemini", "ollama", "minimax", "glm", "compatible")

# A model has no "@" inside it, so a mistyped address is an error and never falls back to the vendor's.
_ENTRY = re.compile(r"(?P<name>[A-Za-z]+)(?::(?P<model>@?[^\s@]+))?(?:@(?P<url>https?://[^\s/@?#]+(?:/[^\s?#]*)?))?")


class Entry(NamedTuple):
    """One link of the chain, written `PROVIDER[:MODEL][@URL]`. What is left out is ""."""

    name: str
    model: str
    url: str


def parse_entry(written: str) -> Entry:
    match = _ENTRY.fullmatch(written)
    if not match or match["name"].lower() not in PROVIDER_NAMES or "://" in (match["model"] or ""):
        raise ValueError(f"PROVIDER[:MODEL][@URL], with a provider from {', '.join(PROVIDER_NAMES)}")
    entry = Entry(match["name"].lower(), match["model"] or "", (match["url"] or "").rstrip("/"))
    if entry.name == "ollama" and not entry.model:
        raise ValueError("a model for Ollama, as in ollama:llama3.2")
    if entry.name == "compatible" and not entry.url:
        raise ValueError("the server's address, as in compatible:my-model@http://127.0.0.1:8080/v1")
    return entry


def _entries(value: object) -> tuple[str, ...]:
    entries = words(value)
    for entry in entries:
        parse_entry(entry)
    return entries


PROVIDERS: Setting[tuple[str, ...]] = Setting(
    "llm.providers",
    (),
    _entries,
    "The language models to try, in order, each as PROVIDER[:MODEL][@URL]. None is used when empty.",
    scope="user",
)
TIMEOUT = Setting("llm.timeout", 60.0, number(0.1, 3600), "Seconds that one request may take.", scope="user")
RETRIES = Setting("llm.retries", 2, integer(0, 10), "Retries of a busy or failing provider.", scope="user")
DAILY_CALLS = Setting(
    "llm.dailyCalls", 200, integer(0, 10_000_000), "The most requests a day, over all vaults.", scope="user"
)
