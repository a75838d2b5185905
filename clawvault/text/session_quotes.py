"""What a line of a session's note quotes of its turn: all of it, or the reason that it gives for a change or a fix."""

import re

from clawvault.text import observations, restatement, session_lines

_CODE = r"(?:`[^`]+`|(?>(?P<{0}>``+)) .+? (?P={0})(?!`))"
_CHANGED = rf"Changed (?:{_CODE.format('file')}|, (?=`)| and \d+ more| under )+"
_FIXED = rf"{_CODE.format('command')} failed with {_CODE.format('error')}\. Fixed by (?:{_CODE.format('fix')}|[^`.])+\."
_WITH_REASON = re.compile(rf"(?P<done>{_CHANGED}(?=[:,])|{_FIXED})(?:, on the request:|:)? (?P<reason>.+)")
_CUT_SHORT = re.compile(r"(\w)[^\w\s]*…")
_WORDS_TO_PLACE = 5


def split(line: str) -> tuple[str, str]:
    """Return what a line says that tools did, and the words of its turn. A line may lack either."""
    text = session_lines.content(line)
    if found := _WITH_REASON.fullmatch(text):
        # A reply can open just as such a line does.
        return ("", text) if session_lines.is_quote(line) else (found["done"], found["reason"])
    return "", text.rpartition(":** ")[2].removeprefix(session_lines.UNANSWERED)


def is_cut_short(quote: str) -> bool:
    return "…" in quote and bool(_CUT_SHORT.search(quote))


def in_full(quote: str, turn: str) -> str:
    """Complete the sentences that a quote cuts short, or what they go on to say would outlive the statement."""

    def completed(cut: re.Match[str]) -> str:
        last_words = r"\W+".join(re.findall(r"\w+", quote[: cut.end()])[-_WORDS_TO_PLACE:])
        ends = (re.search(f"{last_words}(.*)", sentence) for sentence in restatement.sentences(turn))
        rest = next((found[1] for found in ends if found and last_words), "")
        return observations.inert(f"{cut[1]}{rest}") if re.search(r"\w", rest) else cut[0]

    return _CUT_SHORT.sub(completed, quote)
