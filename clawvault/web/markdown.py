"""Obsidian's markdown as tokens: markdown-it, with rules for wiki links, highlights, tags and callouts."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from clawvault.text import comments
from clawvault.text.links import TAG

WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]+?)\\?(?:\|([^\[\]\n]*))?\]\]")

_HIGHLIGHT = re.compile(r"==(?=[^\s=])((?:[^=]|=(?!=))++)(?<=\S)==")
_BLOCK_ID = re.compile(r"(?:^| |(?<=\]\]))\^([\w-]+)$", re.MULTILINE)
_CHECKBOX = re.compile(r"\[(.)\] ")
_CALLOUT = re.compile(r"\[!([\w-]+)(?:\|[^\]\n]*)?\]([+-]?) *(.*)\n?")


def parse(text: str, first_line: int = 1) -> list[Token]:
    """Each block, and each line break within one, has the line of the file in `meta["line"]`."""
    kept = list(comments.shown_lines(text, first_line))
    tokens = PARSER.parse("\n".join(line for _, line in kept))
    numbers = [number for number, _ in kept] or [first_line]
    for token in tokens:
        if token.map:
            # The paragraph of a callout's title may span no line.
            own = numbers[token.map[0] : max(token.map[1], token.map[0] + 1)] or numbers[-1:]
            token.meta["line"] = own[0]
            breaks = (child for child in token.children or () if child.type in ("softbreak", "hardbreak"))
            for child, number in zip(breaks, own[1:], strict=False):
                child.meta["line"] = number
    return tokens


def _wiki_link(state: StateInline, silent: bool) -> bool:
    if not (found := WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("embed" if found[1] else "wiki_link", "", 0).meta = {"target": found[2], "label": found[3] or ""}
    state.pos = found.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    if silent or not (found := _HIGHLIGHT.match(state.src, state.pos, state.posMax)):
        return False
    end, (state.pos, state.posMax) = state.posMax, found.span(1)
    state.push("mark_open", "mark", 1)
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos, state.posMax = found.end(), end
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    found = TAG.match(state.src, state.pos, state.posMax)
    if not found or found[1].isdigit() or state.linkLevel or state.src[state.pos - 1 : state.pos].strip():
        return False
    if not silent:
        state.push("tag", "", 0).content = found[1]
    state.pos = found.end()
    return True


def _block_marks(state: StateCore) -> None:
    """Read block ids, checkboxes and callouts from the text of each block, before that is parsed."""
    tokens: list[Token] = []
    quotes: list[Token] = []
    last_block = None
    for token in state.tokens:
        if token.type == "blockquote_open":
            quotes.append(token)
        elif token.type == "blockquote_close":
            token.tag = quotes.pop().tag
        elif token.type == "inline" and not state.inlineMode:
            holder = tokens[-2] if len(tokens) > 1 and tokens[-1].type == "paragraph_open" else tokens[-1]
            if ids := _BLOCK_ID.findall(token.content):
                token.content = _BLOCK_ID.sub("", token.content)
                owner = holder if holder.type == "list_item_open" else tokens[-1]
                # An id on a line of its own names the list, quote or table before it.
                (owner if token.content or not last_block else last_block).meta["id"] = ids[-1]
            if holder.type == "list_item_open" and (box := _CHECKBOX.match(token.content)):
                holder.attrs["class"] = "task done" if box[1] in "xX-" else "task"
                token.content = {" ": "☐ ", "x": "☑ ", "X": "☑ ", "-": "☒ "}.get(box[1], "◩ ") + token.content[4:]
            elif holder.type == "blockquote_open" and (callout := _CALLOUT.match(token.content)):
                tokens[-1:-1] = _as_callout(holder, callout)
                token.content = token.content[callout.end() :]
                token.map = tokens[-1].map = token.map and [token.map[0] + 1, token.map[1]]
        if token.level == 0 and token.nesting < 0 and token.type != "paragraph_close":
            last_block = next(each for each in reversed(tokens) if each.level == 0)
        elif token.type == "paragraph_close" and token.level == 0:
            last_block = tokens[-2]
        tokens.append(token)
    state.tokens[:] = tokens


def _as_callout(quote: Token, callout: re.Match[str]) -> list[Token]:
    """Turn a quote into a callout, and return the tokens of its title."""
    quote.tag, tag = ("details", "summary") if callout[2] else ("div", "header")
    quote.attrs |= {"class": "callout", "data-kind": callout[1].lower(), **({"open": ""} if callout[2] == "+" else {})}
    title = Token("inline", "", 0, content=callout[3] or callout[1].capitalize(), children=[], level=quote.level + 2)
    return [Token("title_open", tag, 1, level=quote.level + 1), title, Token("title_close", tag, -1, level=1)]


PARSER = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
PARSER.use(footnote_plugin).use(gfm_autolink_plugin)
PARSER.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
PARSER.core.ruler.before("inline", "block_marks", _block_marks)
PARSER.inline.ruler.before("link", "wiki_link", _wiki_link)
PARSER.inline.ruler.before("link", "highlight", _highlight)
PARSER.inline.ruler.before("link", "tag", _tag)
