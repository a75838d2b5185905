"""The part of a body under a heading, and the edits that `patch` makes to it."""

from clawvault.errors import InvalidInput
from clawvault.text.links import read_markup
from clawvault.text.slugs import fold


def section_span(body: str, heading: str) -> slice:
    """From the line after the heading to the next heading of the same or a higher level."""
    headings = read_markup(body).headings
    wanted = fold(heading.strip().lstrip("#").strip())
    matches = [found for found in headings if fold(found.text) == wanted]
    if len(matches) != 1:
        present = ", ".join(found.text for found in headings[:20]) or "none"
        count = f"{len(matches)} headings" if matches else "no heading"
        raise InvalidInput(f"it has {count} named {heading!r}.", f"Its headings are: {present}.")
    (match,) = matches
    ends = (later.start for later in headings if later.start > match.start and later.level <= match.level)
    return slice(match.end, next(ends, len(body)))


def append_to(section: str, addition: str) -> str:
    """`addition` on a line of its own after the last text, before the blank lines that end the section."""
    text_end = section.find("\n", len(section.rstrip())) + 1 or len(section)
    text, blank_lines = section[:text_end], section[text_end:]
    if not text.strip():
        text, blank_lines = "", section
    return as_lines(text) + as_lines(addition) + blank_lines


def as_lines(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
