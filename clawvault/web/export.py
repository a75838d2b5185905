"""Everything that the page shows, gathered into the page itself."""

import base64
import re
from contextlib import suppress
from typing import Any, get_args
from urllib.parse import unquote_plus

from clawvault.browse.model import Topic
from clawvault.errors import VaultError
from clawvault.model import Progress
from clawvault.text import terms
from clawvault.vault import Vault
from clawvault.web import page, panels, views
from clawvault.web.render import IMAGE_TYPES
from clawvault.web.views import Asked

_IMAGE_BYTES = 2 << 20
_ALL_IMAGE_BYTES = 50 << 20


def export(vault: Vault, progress: Progress, *, with_conversations: bool = False) -> str:
    """The hooks log and the turns are the owner's own prompts, so they go in only when asked for."""
    with vault.snapshot():
        data: dict[str, Any] = {
            name: views.VIEWS[name](vault, Asked()) for name in ("about", "graph", "board", "counts", "findings")
        }
        data["about"] |= {"root": None, "exported": f"{vault.clock.now():%Y-%m-%d %H:%M}"}
        data["entries"] = {topic: views.entries(vault, Asked(topic=topic))["items"] for topic in get_args(Topic)}
        data["told"] = views.told(vault, Asked()) if with_conversations else None
        paths = [note[0] for note in data["graph"]["notes"]]
        images: dict[str, None] = {}
        data["notes"] = {}
        for done, path in enumerate(paths, start=1):
            with suppress(VaultError):  # It was removed or spoilt a moment ago.
                data["notes"][path] = panels.note(vault, path, images.setdefault)
            progress(done, len(paths))
        data["said"] = _traces(vault, data, with_conversations)
        return page.compose(data | {"images": _images(vault, list(images)), "search": _search(vault, paths)})


def _traces(vault: Vault, data: dict[str, Any], with_conversations: bool) -> dict[str, Any]:
    """Return each statement and turn that the export leads to."""
    ids = [each["source"] for listed in data["entries"].values() for each in listed if "source" in each]
    ids += (id for shown in data["notes"].values() for id in _leads_from(shown))
    ids += (id for shown in data["told"] or () for id in _leads_from(shown))
    found: dict[str, Any] = {}
    for id in ids:
        with suppress(VaultError):
            if id not in found and ("statement" in (shown := panels.said(vault, id)) or with_conversations):
                found[id] = shown if with_conversations else shown | {"messages": None}
                ids += _leads_from(shown)
    return found


def _leads_from(shown: dict[str, Any]) -> list[str]:
    linked = [*shown.get("replaces", ()), *shown.get("observed", ()), shown.get("successor") or {}]
    cited = map(unquote_plus, re.findall(r'href="#\?said=([^"]+)"', shown.get("html", "")))
    return [*cited, *(each["source"] for each in linked if "source" in each)]


def _images(vault: Vault, paths: list[str]) -> dict[str, str]:
    found, left = {}, _ALL_IMAGE_BYTES
    for path in paths:
        with suppress(VaultError):
            if len(content := vault.browse.attachment(path)) <= min(left, _IMAGE_BYTES):
                left -= len(content)
                kind = IMAGE_TYPES[path.rpartition(".")[2].lower()]
                found[path] = f"data:{kind};base64,{base64.b64encode(content).decode()}"
    return found


def _search(vault: Vault, paths: list[str]) -> dict[str, Any]:
    """The page has no stemmer, so it gets the stem of each word that the vault uses."""
    place = {path: number for number, path in enumerate(paths)}
    passages = [[place[path], line, text] for path, line, text in vault.browse.passages() if path in place]
    words = {
        word for text in (*paths, *(str(each[2]) for each in passages)) for word in re.findall("[a-z]+", text.lower())
    }
    stems = {word: stem for word in sorted(words) if (stem := terms.terms(word)[0]) != word}
    return {"passages": passages, "stems": stems, "common": sorted(terms.STOP_TERMS)}
