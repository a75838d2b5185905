"""A turn of a conversation as HTML. It is a record, so unlike a note it hides, embeds and links to nothing."""

from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

# Turns are full of pasted code, paths and logs, which these rules would swallow or change.
_LEFT_AS_TYPED = ["autolink", "entity", "escape", "image", "lheading", "link", "reference"]
_PARSER = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable(_LEFT_AS_TYPED)


def to_html(text: str) -> str:
    tokens = _PARSER.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # The page's policy allows none.
    return str(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _emphasis(_: RendererHTML, tokens: Sequence[Token], place: int, *__: object) -> str:
    """Underscores are far more often those of `__init__.py`."""
    token = tokens[place]
    return token.markup if "_" in token.markup else f"<{'/' * (token.nesting < 0)}{token.tag}>"


for _name in ("em_open", "em_close", "strong_open", "strong_close"):
    _PARSER.add_render_rule(_name, _emphasis)
