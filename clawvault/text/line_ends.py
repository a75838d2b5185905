"""Editors work on LF text without a BOM. This takes a file's own conventions off, and puts them back."""

from collections import defaultdict, deque
from itertools import chain, repeat

_BOM = "\ufeff"


def plain(text: str) -> str:
    # A lone CR ends a line only in a file that has no other line ends.
    return text.removeprefix(_BOM).replace("\r\n" if "\n" in text else "\r", "\n")


def like(original: str, edited: str) -> str:
    """`edited` with the BOM and line ends of `original`. In a mixed file each kept line keeps its own."""
    bom = _BOM if original.startswith(_BOM) else ""
    windows, total = original.count("\r\n"), original.count("\n")
    if total == 0 and "\r" in original:
        return bom + edited.replace("\n", "\r")
    if windows == 0:
        return bom + edited
    if windows == total:
        return bom + edited.replace("\n", "\r\n")

    old = original.removeprefix(_BOM).split("\n")[:-1]
    *new, unfinished = edited.split("\n")
    # Pair the unchanged head and tail off first, or a repeated line could take its twin's ending.
    head = 0
    while head < min(len(old), len(new)) and old[head].removesuffix("\r") == new[head]:
        head += 1
    tail = []
    while head < min(len(old), len(new)) and old[-1].removesuffix("\r") == new[-1]:
        tail.append(old.pop())
        new.pop()
    spellings: defaultdict[str, deque[str]] = defaultdict(deque)
    for line in old:
        spellings[line.removesuffix("\r")].append(line)
    usual = "\r" if windows * 2 > total else ""
    # A changed line ends as the one in whose place it stands.
    ends = chain(("\r" * line.endswith("\r") for line in old), repeat(usual))
    lines = [spellings[line].popleft() if spellings[line] else line + end for line, end in zip(new, ends, strict=False)]
    return bom + "\n".join([*lines, *reversed(tail), unfinished])
