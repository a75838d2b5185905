"""Titles, properties, one-line entries and the agent's own text, for the page."""

import json
import re
from collections.abc import Callable
from html import escape
from urllib.parse import urlencode

from clawvault.text import comments
from clawvault.web.markdown import PARSER, WIKI_LINK
from clawvault.web.render import WEB_ADDRESS, label_of, link_to

Resolver = Callable[[str], str | None]

# A title may be a file's name, in which `_` and a lone `*` mean themselves.
_TITLE_MARKS = re.compile(r"(\*\*|==|~~|`)(?=\S)(.+?)\1|!?\[([^\[\]]+)\]\([^()\s]*\)")
_MARKS = re.compile(r"[*_`\[=~\\&]")
_BLOCK_MARKS = re.compile(r"^(?:[ \t>]|[-*+] |#+ |\[![\w-]+\][+-]?)+", re.MULTILINE)
_LINE_CHARS = 600
_CITATION = re.compile(
    r"^(?P<first>[^\s:][^\n:]{0,300}?\.(?:md|jsonl|pdf|canvas)):(?P<line>\d{1,9})"
    r"|^:(?P<further>\d{1,9})|(?<![\w./-])(?P<path>[\w./-]{1,300}\.md)(?::(?P<at>\d{1,9}))?",
    re.MULTILINE,
)


def title(text: str) -> str:
    """Return what a title reads as."""
    shown = WIKI_LINK.sub(lambda link: label_of(link[2], link[3]), comments.shown(text).strip() or text)
    return _TITLE_MARKS.sub(lambda found: found[2] or found[3], shown)


def line_html(text: str) -> str:
    """Return a line with its emphasis and code. Its links are only words, since the whole line is a link."""
    text = comments.shown(text)
    text = text if len(text) <= _LINE_CHARS else f"{text[:_LINE_CHARS]}…"
    if not _MARKS.search(text):
        return escape(text)
    parts = []
    for token in PARSER.parseInline(re.sub(r" \^[\w-]+$", "", text))[0].children or ():
        if token.tag in ("em", "strong", "s", "mark"):
            parts.append(f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>")
        elif token.type == "code_inline":
            parts.append(f"<code>{escape(token.content)}</code>")
        elif token.type in ("wiki_link", "embed"):
            parts.append(escape(label_of(**token.meta)))
        else:
            parts.append(" " if token.tag == "br" else escape("#" * (token.type == "tag") + token.content))
    return "".join(parts)


def passage_html(text: str) -> str:
    """Return a passage as one line, without the marks of the quote, callout, list or heading that it stands in."""
    return line_html(_BLOCK_MARKS.sub("", text))


def property_html(value: object, resolve: Resolver) -> str:
    """A property's value as plain text, but for its links."""
    if isinstance(value, list):
        return ", ".join(property_html(item, resolve) for item in value)
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    if WEB_ADDRESS.match(text) and " " not in text:
        return f'<a href="{escape(text)}" rel="noreferrer noopener" target="_blank">{escape(text)}</a>'

    def link(found: re.Match[str]) -> str:
        opening = link_to(resolve(found[2].partition("#")[0].strip()), found[2])
        return f"{opening}{escape(label_of(found[2], found[3]))}</a>"

    return _linked(text, WIKI_LINK, link)


def cited_html(text: str, resolve: Resolver) -> str:
    """Return what the agent was given, to the letter, with a link for each place that it cites."""
    path = None

    def link(found: re.Match[str]) -> str:
        nonlocal path
        named = found["first"] or found["path"]
        goal = path if not named else named if named.endswith(".jsonl") else resolve(f"/{named}")
        path, line = goal if found["first"] else path, found["line"] or found["further"] or found["at"]
        if not goal:
            return escape(found[0])
        is_turn = goal.endswith(".jsonl")
        opening = f'<a href="#?{urlencode({"said": f"{goal}:{line}"})}">' if is_turn else link_to(goal, line=line)
        return f"{opening}{escape(found[0])}</a>"

    return _linked(text, _CITATION, link)


def _linked(text: str, pattern: re.Pattern[str], link: Callable[[re.Match[str]], str]) -> str:
    parts, done = [], 0
    for found in pattern.finditer(text):
        parts += [escape(text[done : found.start()]), link(found)]
        done = found.end()
    return "".join([*parts, escape(text[done:])])
