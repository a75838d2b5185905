"""Mail: a single message (.eml, maildir, the Enron corpus) or an mbox."""

import email
import email.policy
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import MessageError
from email.message import Message
from email.utils import getaddresses
from typing import IO, Any, NamedTuple

from clawvault.transcripts.reading import NO_TEXT, UNREADABLE, Reading, clean
from clawvault.transcripts.records import MAX_RECORD_BYTES, lines, too_large
from clawvault.transcripts.turn import Turn, content_id

SOURCE = "email"

# Not every writer escapes a body's "From what I hear, we open at 10:30", so a separator needs a whole date.
_MBOX_SEPARATOR = re.compile(
    rb"From \S.{0,200} (?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) +\d\d?:\d\d(?::\d\d|.{0,12} \d{4})"
)
_ESCAPED_SEPARATOR = re.compile(rb">+From ")
_HEADER = re.compile(rb"([!-9;-~]{1,80}):")
_REPLY_PREFIXES = re.compile(r"(?:\s*(?:re|fwd?|aw|sv|wg)\s*(?:\[\d+\])?:)+", re.IGNORECASE)
_QUOTE_FOLLOWS = re.compile(r"^[ \t]{0,8}-{3,12} ?Original Message ?-{3}", re.IGNORECASE | re.MULTILINE)
_QUOTED_LINE = re.compile(r"^(?:>.*|On .{1,200}(?:\n.{0,100})?wrote:[ \t]*)$\n?", re.MULTILINE)
_HIDDEN_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|title)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_BLOCK_TAG = re.compile(r"</?(?:blockquote|br|div|h[1-6]|li|p|td|tr)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[A-Za-z/!?][^<>]*>")
# The standard parsers take quadratic time on a header's parameters and encoded words.
_LONGEST_DECODED_HEADER = 2000


class _ShortHeaders(email.policy.Compat32):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        return super().header_fetch_parse(name, value[:_LONGEST_DECODED_HEADER])


class Person(NamedTuple):
    address: str  # in lower case
    name: str  # as the mail gives it, or ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail(Turn):
    """A turn that also knows who wrote to whom. Its session is its thread."""

    sender: Person
    recipients: tuple[Person, ...]


def recognises(head: bytes) -> bool:
    """Whether a file opens with a mail's headers."""
    head_lines = head.lstrip().splitlines()
    names = set()
    for line in head_lines[1:] if head_lines and _MBOX_SEPARATOR.match(head_lines[0]) else head_lines:
        if header := _HEADER.match(line):
            names.add(header[1].lower())
        elif not line.startswith((b" ", b"\t")):
            break
    return b"from" in names and bool(names & {b"date", b"message-id", b"subject", b"to"})


def turns(stream: IO[bytes], reading: Reading) -> Iterator[Turn]:
    for data in _messages(stream, reading.label):
        try:
            mail = _parse(email.message_from_bytes(data, policy=_ShortHeaders()), reading)
        except (MessageError, RecursionError, ValueError):
            reading.skip(UNREADABLE)
        else:
            if mail:
                yield mail


def _messages(stream: IO[bytes], name: str) -> Iterator[bytes]:
    message = bytearray()
    is_mbox = False
    for number, raw_line in enumerate(lines(stream, name)):
        line = raw_line if number else raw_line.removeprefix(b"\xef\xbb\xbf")
        if (is_mbox or not message) and _MBOX_SEPARATOR.match(line):
            if message:
                yield bytes(message)
            message.clear()
            is_mbox = True
        elif message or line.strip():
            message += line[1:] if is_mbox and _ESCAPED_SEPARATOR.match(line) else line
            if len(message) > MAX_RECORD_BYTES:
                raise too_large(name)
    if message:
        yield bytes(message)


def _parse(message: Message, reading: Reading) -> Mail | None:
    headers: dict[str, str] = {}
    for name, raw in message.raw_items():
        value = " ".join(raw.encode("ascii", "surrogateescape").decode(errors="replace").split())
        headers.setdefault(name.lower(), value)
    senders = _people(headers.get("from", ""))
    if not senders:
        reading.skip("mails without a sender's address")
        return None
    # The Enron corpus keeps bare addresses in From, and the name in X-From.
    sender = Person(senders[0].address, senders[0].name or _display_name(headers.get("x-from", "")))
    addressed = [person for field in ("to", "cc", "bcc") for person in _people(headers.get(field, ""))]
    recipients = tuple({person.address: person for person in addressed}.values())
    subject = _decode_words(headers.get("subject", ""))
    body = clean(_body(message, reading))
    if not subject and not body:
        reading.skip(NO_TEXT)
        return None
    prefixes = _REPLY_PREFIXES.match(subject)
    topic = subject[prefixes.end() if prefixes else 0 :].strip()
    is_reply = ("in-reply-to" in headers or bool(prefixes)) and not subject.lower().startswith(("fw", "wg"))
    time = reading.time(headers.get("date"))
    addresses = sorted({person.address for person in (sender, *recipients)})
    return Mail(
        # Not the Message-ID: the Enron corpus gives each folder's copy of a mail a new one.
        id=content_id(sender.address, addresses, time and time.timestamp(), subject, body),
        role="other",
        text=f"{subject}\n\n{_without_quotes(body) if is_reply else body}".strip(),
        time=time,
        session=topic.lower()[:200] or ", ".join(addresses[:4]),
        source=SOURCE,
        speaker=sender.name or sender.address,
        sender=sender,
        recipients=recipients,
    )


def _people(header: str) -> list[Person]:
    # Outlook writes semicolons between addresses, and a list that ends in one is rejected whole.
    pairs = getaddresses([header.replace(";", ",").strip(", ")])
    return [Person(address.lower(), _display_name(name)) for name, address in pairs if "@" in address[1:-1]]


def _display_name(raw: str) -> str:
    """Turn `"Reyes, Ana" </O=ACME/CN=AREYES>` into `Ana Reyes`. An address is not a name."""
    name = _decode_words(raw).partition("<")[0].strip(" \"'")
    if "@" in name:
        return ""
    family, _, given = name.partition(", ")
    return f"{given} {family}" if given and " " not in family and "," not in given else name


def _decode_words(value: str) -> str:
    short = value[:_LONGEST_DECODED_HEADER]
    decoded = str(email.policy.default.header_factory("subject", short)) if "=?" in short else short
    return " ".join(clean(decoded).split())


def _body(message: Message, reading: Reading) -> str:
    texts: dict[str, Message] = {}
    for part in message.walk():
        if part.get_content_disposition() == "attachment":
            reading.skip("attachments")
        else:
            texts.setdefault(part.get_content_type(), part)
    if "text/plain" in texts:
        return _text(texts["text/plain"])
    return _page_text(_text(texts["text/html"])) if "text/html" in texts else ""


def _page_text(page: str) -> str:
    """Not `html.parser`, whose time is quadratic on unclosed tags in the Python versions that we support."""
    visible = _HIDDEN_HTML.sub("", page).replace("\n", " ")
    text = html.unescape(_TAG.sub("", _BLOCK_TAG.sub("\n", visible)))
    return "\n".join(filter(None, (" ".join(row.split()) for row in text.split("\n"))))


def _text(part: Message) -> str:
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes):
        return ""
    charset = part.get_content_charset("utf-8")
    try:
        return payload.decode("utf-8" if charset == "us-ascii" else charset, errors="replace")
    except (LookupError, ValueError):
        return payload.decode(errors="replace")


def _without_quotes(body: str) -> str:
    """A reply's own words. What it quotes is another mail's, and would be found twice."""
    return _QUOTED_LINE.sub("", _QUOTE_FOLLOWS.split(body, maxsplit=1)[0]).strip() or body
