"""Stream JSON records out of a file of any size, holding one at a time."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO

from clawvault.errors import InvalidInput, LimitExceeded
from clawvault.transcripts.reading import UNREADABLE, Reading, Record

# The largest line, conversation or mail that is read.
MAX_RECORD_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**20
_SEPARATORS = re.compile(r"[\s,]*")


def too_large(name: str) -> LimitExceeded:
    return LimitExceeded(
        f"{name} holds a line, conversation or mail of more than {MAX_RECORD_BYTES // 2**20} MB.",
        hint="Remove it from a copy of the file and read the copy.",
    )


def lines(stream: IO[bytes], name: str) -> Iterator[bytes]:
    while line := stream.readline(MAX_RECORD_BYTES + 1):
        if len(line) > MAX_RECORD_BYTES:
            raise too_large(name)
        yield line


def parse_record(line: bytes | str) -> Record | None:
    """The JSON object on a line, or None when it holds anything else."""
    try:
        value = json.loads(line.decode("utf-8-sig") if isinstance(line, bytes) else line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def line_records(stream: IO[bytes], reading: Reading) -> Iterator[Record]:
    """The objects of a JSON Lines file. A damaged line is counted and does not stop the rest."""
    for line in lines(stream, reading.label):
        if (record := parse_record(line)) is not None:
            yield record
        elif b"\r" in line.strip():  # Its lines end in a bare CR.
            yield from line_records(io.BytesIO(line.replace(b"\r", b"\n")), reading)
        elif line.removeprefix(codecs.BOM_UTF8).strip():
            reading.skip(UNREADABLE)


def document_records(stream: IO[bytes], reading: Reading) -> Iterator[Record]:
    """The objects of a JSON array, or the top-level objects of a file that has no array around them.

    This uses the standard decoder on a sliding buffer. ijson stops for good at half a surrogate pair,
    which chat exports contain, and needs a gigabyte for 20 kB of nested brackets.
    """
    buffer = _Buffer(stream, reading.label)
    in_array = False
    while mark := buffer.peek():
        if mark == ("]" if in_array else "["):
            in_array = not in_array
            buffer.position += 1
        elif isinstance(value := buffer.decode(), dict):
            yield value
        else:
            reading.skip(UNREADABLE)
    if in_array:
        raise _cut_short(reading.label)


def _cut_short(name: str) -> InvalidInput:
    return InvalidInput(f"{name} ends in the middle of its JSON.", hint="Download or copy it again.")


class _Buffer:
    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream = stream
        self._name = name
        self._utf8 = codecs.getincrementaldecoder("utf-8-sig")()
        self._json = json.JSONDecoder(strict=False)
        self._text = ""
        self._lines_dropped = 0
        self.position = 0

    def peek(self) -> str:
        """The next character that is not a separator, or "" at the end."""
        while True:
            if separators := _SEPARATORS.match(self._text, self.position):
                self.position = separators.end()
            if self.position < len(self._text) or not self._read_more():
                return self._text[self.position : self.position + 1]

    def decode(self) -> object:
        while True:
            try:
                value, self.position = self._json.raw_decode(self._text, self.position)
            except json.JSONDecodeError as error:
                # A value that the buffer's end cut in two fails at that end, or at the quote that opened it.
                if error.pos < len(self._text) - 16 and not error.msg.startswith("Unterminated"):
                    raise InvalidInput(
                        f"{self._name} is not valid JSON at line {self._lines_dropped + error.lineno}: {error.msg}.",
                        hint="Correct that line, or export it again.",
                    ) from None
                if not self._read_more():
                    raise _cut_short(self._name) from None
            except (RecursionError, ValueError):
                raise LimitExceeded(
                    f"{self._name} holds JSON that is nested too deeply, or a number that is too long.",
                    hint="Check that this file is a transcript.",
                ) from None
            else:
                return value

    def _read_more(self) -> bool:
        held = len(self._text) - self.position
        if held >= MAX_RECORD_BYTES:
            raise too_large(self._name)
        # Doubling keeps the failed attempts on a large record linear in its size.
        chunk = self._stream.read(min(max(_CHUNK_BYTES, held), MAX_RECORD_BYTES - held))
        self._lines_dropped += self._text.count("\n", 0, self.position)
        self._text = self._text[self.position :] + self._utf8.decode(chunk)
        self.position = 0
        return bool(chunk)
