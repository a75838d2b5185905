"""The days that a question is about: "in March", "on 4 May 2026", "last week"."""

import calendar
import re
from datetime import date, timedelta
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_YEAR = r"(?:19|20)\d\d"
_ISO = re.compile(rf"(?<![\w/-])({_YEAR})-(\d\d)(?:-(\d\d))?(?![\w-])")
_SPELLED = re.compile(
    rf"\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?({_MONTH})\b(?:\.? (\d\d?)(?:st|nd|rd|th)?\b)?"
    rf"(?:,? ?(?:of )?({_YEAR})\b)?",
    re.IGNORECASE | re.ASCII,
)
_AFTER_PREPOSITION = re.compile(r"\b(?:in|of|during|last|early|late|mid|around|since)[ -]$", re.IGNORECASE)
_BARE_YEAR = re.compile(rf"\b(?:in|of|during) ({_YEAR})\b", re.IGNORECASE)
_RELATIVE = re.compile(
    rf"\b(?:yesterday|today|(this|last) (week|month)|(?:last|on) ({'|'.join(_WEEKDAYS)}))\b", re.IGNORECASE | re.ASCII
)
_YEARS_BACK = 3


class Period(NamedTuple):
    phrase: str
    ranges: list[tuple[date, date]]
    """First and last days. A month without a year is that month of each recent year."""


def find_period(text: str, today: date, newest_year: int) -> Period | None:
    if found := _ISO.search(text):
        return _period(found[0], [int(found[1])], int(found[2]), int(found[3] or 0))
    for found in _SPELLED.finditer(text):
        day, year = found[1] or found[3], found[4]
        # "May" and "march" are ordinary words, and "Jan" is a name, unless what is next to them says otherwise.
        if day or year or _AFTER_PREPOSITION.search(text[max(found.start() - 8, 0) : found.start()]):
            years = [int(year)] if year else [newest_year - back for back in range(_YEARS_BACK)]
            return _period(found[0], years, _MONTHS.index(found[2][:3].casefold()) + 1, int(day or 0))
    if found := _BARE_YEAR.search(text):
        return Period(found[1], [(date(int(found[1]), 1, 1), date(int(found[1]), 12, 31))])
    if found := _RELATIVE.search(text):
        return Period(found[0], [_relative(found[0].casefold(), today)])
    return None


def _period(phrase: str, years: list[int], month: int, day: int) -> Period | None:
    ranges = []
    for year in years:
        if year > 0 and 1 <= month <= 12 and day <= (last := calendar.monthrange(year, month)[1]):
            ranges.append((date(year, month, day or 1), date(year, month, day or last)))
    return Period(phrase, ranges) if ranges else None


def _relative(phrase: str, today: date) -> tuple[date, date]:
    which, _, unit = phrase.rpartition(" ")
    if unit in ("week", "month"):
        last = today
        if which == "last":
            last -= timedelta(days=today.weekday() + 1 if unit == "week" else today.day)
        return last - timedelta(days=last.weekday() if unit == "week" else last.day - 1), last
    back = int(unit == "yesterday")
    if unit in _WEEKDAYS:
        back = (today.weekday() - _WEEKDAYS.index(unit)) % 7 or 7
    return (today - timedelta(days=back),) * 2
