"""The one tokenizer for keyword search. Notes and queries both go through it, so they always agree."""

import re
import unicodedata
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer

_LONGEST_TERM = 64

# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han. Hangul glues particles to words.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
)
# Indic vowel signs are marks, which `\w` leaves out.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_SPACED_WORD = rf"{_LETTER}+(?:[-_./'’]{_LETTER}+)*|[\u2600-\u27bf\U0001f300-\U0001faff]"
# Compiled by `re` on first use, since it takes several milliseconds and much text is plain ASCII.
_WORD = rf"[{_UNSPACED}]+|{_SPACED_WORD}"
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:[-_./'][A-Za-z0-9]+)*")
_PART = re.compile(r"[-_./']|(?<=[a-z]{2})(?=[A-Z][a-z])")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$", re.IGNORECASE)
# Accents, Hebrew points and Arabic vowel marks, which people leave out when they search.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f]")
_URL_TARGET = re.compile(r"\]\([^()\s]{1,2000}\)")
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_MARKUP = re.compile(r"[*`\[\]]+|^[\s>#-]+", re.MULTILINE)

# English forms that no suffix rule reaches. Questions say "did she buy" where notes say "bought".
_IRREGULAR = {
    form: forms.split()[0]
    for forms in (  # noqa: SIM905
        "become became,begin began begun,break broke broken,bring brought,build built,buy bought,"
        "catch caught,child children,choose chose chosen,come came,draw drew drawn,drink drank,"
        "drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,fight fought,find found,"
        "fly flew flown,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,"
        "go went gone goes,grow grew grown,hear heard,hide hid hidden,hold held,keep kept,know knew known,"
        "lead led,leave left,lend lent,lose lost,make made,mean meant,meet met,pay paid,ride rode ridden,"
        "run ran,say said,see saw seen,sell sold,send sent,shoot shot,sing sang sung,sit sat,sleep slept,"
        "speak spoke spoken,spend spent,stand stood,steal stole stolen,swim swam,take took taken,"
        "teach taught,tell told,think thought,throw threw thrown,understand understood,wake woke,"
        "wear wore worn,win won,write wrote written"
    ).split(",")
    for form in forms.split()[1:]
}

_stem = SnowballStemmer("english").stem_word


def words(text: str) -> list[str]:
    """The words of `text` as typed, less accents. An identifier such as `lib/retry.py` is one word."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return re.findall(_WORD, unicodedata.normalize("NFC", bare))


def terms(text: str) -> list[str]:
    """What the index stores for `text`, in order and with repeats."""
    return " ".join(map(_terms_of, words(text))).split()


def content_spans(text: str) -> list[tuple[int, int]]:
    """Where the words that carry meaning are. In a script without spaces, each pair of characters is one."""
    spans = []
    for found in re.finditer(_ASCII_WORD if text.isascii() else _WORD, text):
        start, end = found.span()
        if is_unspaced(found[0]):
            spans += [(at, min(at + 2, end)) for at in range(start, max(end - 1, start + 1))]
        else:
            spans.append((start, end))
    telling = [(start, end) for start, end in spans if _is_telling(text[start:end])]
    return telling or [(start, end) for start, end in spans if terms(text[start:end])]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{_UNSPACED}]", word))


def prose(text: str) -> str:
    """`text` as it reads on the page, without link targets and markup, which only distract an embedder."""
    return " ".join(_MARKUP.sub("", _WIKI_LINK.sub(r"\1", _URL_TARGET.sub("]", text))).split())


@lru_cache(maxsize=10_000)
def _is_telling(word: str) -> bool:
    return not STOP_TERMS.issuperset(terms(word))


@lru_cache(maxsize=50_000)
def _terms_of(word: str) -> str:
    if is_unspaced(word):
        # With no dictionary to find the words, single characters find a match and pairs rank it.
        return " ".join([*word, *(word[at : at + 2] for at in range(len(word) - 1))])
    if word.lower().endswith("n't"):
        return "not"
    parts = [part.casefold() for part in _PART.split(_CLITIC.sub("", word)) if part]
    if len(parts) > 1:
        # The whole identifier is a term too, so that `OPS-731` outranks a note with `ops` and `731`.
        parts.append("".join(parts))
    return " ".join(_stem(_IRREGULAR.get(part, part)[:_LONGEST_TERM]) for part in parts)


STOP_TERMS = frozenset(
    terms(
        "a about also am an and any are as at be been being both but by can could did do does doing for from "
        "had has have having he her here hers him his how i if in into is it its just may me might my of on "
        "or our she should so some such than that the their them then there these they this those to us "
        "was we were what when where which while who whom whose why will with would you your"
    )
)
