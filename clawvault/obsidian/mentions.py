"""Turning mentions of known people and projects into links."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from clawvault.model import Note
from clawvault.text import frontmatter, values
from clawvault.text.links import Range, read_markup
from clawvault.text.slugs import fold, link_to

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# In scripts that are written without spaces, a name may start and end at any character.
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTER}++(?:-{_LETTER}++)*+")
_NAME_WORDS = 12
_UNLINKABLE = re.compile(r"[#|^\[\]]|%%")
# Prose to Markdown, but not to a reader: addresses, paths, file names, tags, handles, brackets and HTML elements.
_NOT_PROSE = re.compile(
    r"(?<![!-~])(?:(?=[!-~]*?(?:://|www\.))\S+|(?=[!-~]*?(?:[/\\@]\w|\w\.\w\w|\w::))[!-~]+)"
    r"|[#@^!\\]\w[\w/-]*|\[[^\[\]\n]*\]"
    r"|<(a|code|kbd|pre|span)\b[^<>]*>[^<]*"
)
_TABLE_RULE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[ \t>|:-]+$", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n|\Z")


class Names:
    """The titles, aliases and file names that stand for exactly one note."""

    def __init__(self, notes: Iterable[Note]) -> None:
        bearers: defaultdict[str, set[str]] = defaultdict(set)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for note in notes:
            aliases = values.list_of(note.frontmatter, "aliases")
            for name in (note.title, *aliases, *([note.slug] if "-" in note.slug or " " in note.slug else [])):
                words = _WORD.findall(name)
                is_name = len(name) > 1 and any(char.isalpha() for char in name)
                if is_name and 0 < len(words) <= _NAME_WORDS and not _UNLINKABLE.search(note.path + name):
                    bearers[_key(name)].add(note.path)
                    self._lengths[fold(words[0])].add(len(words))
        self._paths = {key: paths.pop() if len(paths) == 1 else None for key, paths in bearers.items()}

    def found_in(self, text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        """Start, end and note of each mention. The longest name wins."""
        words = list(_WORD.finditer(text, start, end))
        resume = 0
        for place, word in enumerate(words):
            for length in sorted(self._lengths.get(fold(word[0]), ()), reverse=True) if place >= resume else ():
                stop = words[min(place + length, len(words)) - 1].end()
                if (key := _key(text[word.start() : stop])) in self._paths:
                    resume = place + length
                    if path := self._paths[key]:
                        yield word.start(), stop, path
                    break


def add_links(text: str, path: str, names: Names, resolve: Callable[[str], str | None]) -> tuple[str, list[str]]:
    """The note with the first mention of each name linked, and their paths. A note that it links to is passed over."""
    body = frontmatter.parse(text).body
    markup = read_markup(body)
    mentions = [mention for start, end in markup.prose for mention in names.found_in(body, start, end)]
    if not mentions:
        return text, []
    linked = {path, *(resolve(link.target) for link in markup.links if link.target)}
    # A link in a heading would change the note's title, or break the links to that heading.
    in_heading = _within((heading.start, heading.end) for heading in markup.headings)
    in_other_text = _within(match.span() for match in _NOT_PROSE.finditer(body))
    in_table = _within(_tables(body))
    pieces, position, added = [text[: len(text) - len(body)]], 0, []
    for start, end, target in mentions:
        if target in linked or in_heading(start) or in_other_text(start) or in_other_text(end - 1):
            continue
        link = link_to(target, body[start:end])
        if link.endswith(f"|{body[start:end]}]]") and body[start - 1 : start] not in ("!", "[", "\\"):
            pieces += [body[position:start], link.replace("|", "\\|") if in_table(start) else link]
            position = end
            linked.add(target)
            added.append(target)
    return "".join(pieces) + body[position:], added


def _key(name: str) -> str:
    """A name of one word must keep its letter case, so that `Will` is not found in `it will rain`."""
    return fold(name) if re.search(r"[ -]", name.strip()) else unicodedata.normalize("NFC", name)


def _tables(body: str) -> Iterator[Range]:
    end = 0
    while rule := _TABLE_RULE.search(body, end):
        blank = _BLANK_LINE.search(body, rule.end())
        end = blank.start() if blank else len(body)
        yield body.rfind("\n", 0, max(rule.start() - 1, 0)) + 1, end


def _within(ranges: Iterable[Range]) -> Callable[[int], bool]:
    edges = [edge for span in ranges for edge in span]
    return lambda position: bisect_right(edges, position) % 2 == 1
