from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawvault.recall.periods import find_period

TODAY = date(2027, 1, 6)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on 2026-03-04", "2026-03-04", "2026-03-04"),
        ("on 4th of March, 2026", "2026-03-04", "2026-03-04"),
        ("on mar 4, 2026", "2026-03-04", "2026-03-04"),
        ("February 2024", "2024-02-01", "2024-02-29"),
        ("in May", "2026-05-01", "2026-05-31"),
        ("during 2025", "2025-01-01", "2025-12-31"),
        ("Yesterday", "2027-01-05", "2027-01-05"),
        ("last week", "2026-12-28", "2027-01-03"),
        ("this week", "2027-01-04", "2027-01-06"),
        ("last month", "2026-12-01", "2026-12-31"),
        ("last Wednesday", "2026-12-30", "2026-12-30"),
    ],
)
def test_periods(text, first, last):
    assert tuple(map(str, find_period(text, TODAY, 2026).ranges[0])) == (first, last)


@pytest.mark.parametrize("text", ["May I deploy?", "ask Jan", "port 2024", "2026-02-30", "CVE-2024-12"])
def test_what_only_looks_like_a_date(text):
    assert find_period(text, TODAY, 2026) is None


@given(st.lists(st.sampled_from(["in", "may", "31", "0", "2026", "2026-13", "feb", "last", "week", "ſep"])))
def test_any_words_give_a_real_period_or_none(words):
    period = find_period(" ".join(words), TODAY, 1)
    assert period is None or all(first <= last for first, last in period.ranges)
