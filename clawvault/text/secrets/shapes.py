"""Find secrets that their shape gives away, with no name beside them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clawvault.text.secrets.hints import Hinted
from clawvault.text.secrets.values import Grade, Span, grade


class _Shape(NamedTuple):
    hints: str
    pattern: str


def _token(hints: str, shape: str) -> _Shape:
    # A key may touch Chinese or Japanese text, or follow an escape in JSON or a URL.
    return _Shape(hints, rf"(?a)(?:(?<![\w-])|(?<=\\[nrt])|(?<=%[0-9A-F]{{2}}))(?P<secret>{shape})")


def _prefixed(prefixes: str, rest: str) -> _Shape:
    choices = "|".join(map(re.escape, prefixes.split()))
    return _token("|".join(prefixes.lower().split()), f"(?:{choices}){rest}")


# "sk-learn-pipeline-for-churn" is a name.
_NOT_WORDS = r"(?!(?:[a-z]{1,15}\d?[_-]){1,12}(?:[a-z]{1,15}\d?|\d{1,4})(?![\w-]))"

_SHAPES = Hinted(
    _Shape("hooks.slack.com", r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})"),
    _Shape("/api/webhooks/", r"/api/webhooks/\d+/(?P<secret>[\w-]{20,})"),
    _prefixed(
        "sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ xoxa- xoxb- xoxc- xoxe- "
        "xoxe. xoxp- xoxr- xoxs- xapp- xai- pypi-Ag tskey- AGE-SECRET-KEY- GOCSPX- ya29. nvapi- tvly- pcsk_ lsv2_ "
        "figd_ dckr_pat_ dckr_oat_ sb_secret_ glsa_ PMAK- xkeysib- sq0atp- sq0csp- pscale_tkn_ pscale_pw_ HRKU- CFPAT-",
        rf"{_NOT_WORDS}[\w-]{{16,}}",
    ),
    _prefixed("glpat- glrt- gldt- glptt- gloas-", r"[\w-]{16,}(?:\.\w\w\.\w{9})?"),
    # These also begin names in code, so what follows has to be one long run.
    _prefixed(
        "sk_ hf_ npm_ gsk_ r8_ sbp_ ntn_ pplx- csk- lin_api_ apify_api_ rubygems_ dop_v1_ doo_v1_ dor_v1_ shpat_ "
        "shpss_ shpca_ dp.pt. dp.ct. dp.sa.",
        r"[A-Za-z\d]{28,}",
    ),
    _prefixed("AIza hvs. 1//0", r"[\w-]{30,}"),
    # The last is "-----BEGIN " in base64, as a kubeconfig holds its keys.
    _prefixed("ATATT3 ABSK ops_eyJ glc_eyJ sntrys_ sntryu_ fm2_ LS0tLS1CRUdJTi", r"[\w+/=-]{60,}"),
    _token("dapi", r"dapi[a-f\d]{32}\b"),
    _token("secret_", r"secret_[A-Za-z\d]{43}\b"),
    _Shape("pat", r"(?P<secret>pat\w{14}\.[a-f\d]{64})\b"),
    _token(".atlasv1.", r"\w{14}\.atlasv1\.[\w=-]{60,}"),
    _token("q~", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    # An AWS secret has no prefix, and is known by the key id before it.
    _Shape("akia|asia", r"(?a)A[KS]IA[0-9A-Z]{16}\W{1,8}(?P<secret>[A-Za-z\d+/]{40})(?![\w+/])"),
    _token("akia|asia", r"A[KS]IA[0-9A-Z]{16}\b"),
    _token("sg.", r"SG\.[\w-]{16,}\.[\w-]{16,}"),
    # A signed JWT has three parts, and an encrypted one five.
    _token("eyj", r"eyJ[\w-]{8,}\.(?:[\w-]*(?:\.[\w-]{8,}){3}|[\w-]{8,}\.[\w-]*)"),
    # A Discord bot's token. It has no telling word, so the pattern opens with letters that are quick to look for.
    _Shape(".", r"(?a)(?P<secret>[MNO](?<![\w-].)[\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{0,40}\d)[\w-]{27,40})(?![\w-])"),
    _Shape(":aa", r"(?<!\d)(?P<secret>\d{8,10}:AA[\w-]{30,})"),
    _Shape("private-lines:", r"Private-Lines: \d+\s+(?P<secret>[\w+/=]{20,}(?:\r?\n[\w+/=]+(?=\r?\n|$))*)"),
    _token("key-", r"key-[a-f\d]{32}\b"),
    _token("-us", r"[a-f\d]{32}-us\d\d?\b"),
    _Shape("$2|$argon2|$6$|$5$|$y$|$apr1$", r"(?P<secret>\$(?:2[aby]|argon2(?:id?|d)|[56y]|apr1)\$[\w$./+=,]{28,200})"),
    _Shape('"kty"', r'"(?:k|d|p|q|dp|dq|qi)": ?"(?P<secret>[\w-]{20,})"'),
    _Shape("card", r"(?i)\bcard\b[^\n\d]{0,30}(?P<secret>[2-6]\d{3}(?:[ -]?\d){11,12})\b"),
    _Shape("recovery|bitlocker", r"\b(?P<secret>\d{6}(?:-\d{6}){7})\b"),
)

_KEY_LINE = r"-----(?P<edge>BEGIN|END) [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----"
# What stands between the lines of a key that is quoted, indented, numbered or written as a string in code.
_BREAK = r"""(?:\\{1,2}[nr]|[\s>#"',\\]|\+(?=\s)|\d{1,5}[→\t|:]){0,80}+"""
_HEADERS = rf"(?:{_BREAK}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,100}}){{0,4}}"
_BODY = (
    rf"{_HEADERS}(?:{_BREAK}[A-Za-z\d+/=]{{20,}}+)++(?:{_BREAK}[A-Za-z\d+/=]{{1,19}}+(?=(?:\\n|\s)*+(?:=|-----END"
    r"|\Z)|(?<==)))*+"
)


def find(text: str, lowered: str) -> Iterator[Span]:
    for _, pattern in _SHAPES.for_text(lowered):
        # A vendor's documentation fills its prefix with x or 0.
        matches = re.finditer(pattern, text)
        yield from (match.span("secret") for match in matches if len(set(match["secret"][-16:])) > 1)
    if "private key" in lowered:
        yield from _private_keys(text)


def _private_keys(text: str) -> Iterator[Span]:
    """Find keys, whole or cut short at either end. A BEGIN line with no key after it is only talk."""
    start, done = None, 0
    for line in re.finditer(_KEY_LINE, text):
        if line["edge"] == "BEGIN":
            body = re.compile(_BODY).match(text, line.end())
            start, done = (line.start(), body.end()) if body else (None, line.end())
            if start is not None:
                yield start, done
            continue
        between = text[done : line.start()]
        if start is not None and len(between) < 100 and not re.search(r"\w \w+ \w", between):
            yield start, line.end()
        else:
            runs = re.finditer(r"[A-Za-z\d+/=]{16,}", between)
            for run in runs:
                if len(between) - run.end() < 4000 and grade(run[0]) is Grade.RANDOM and not run[0].islower():
                    yield done + run.start(), done + run.end()
        start, done = None, line.end()
