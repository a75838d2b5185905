import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawvault.text import tokens
from clawvault.text.terms import content_spans, prose, terms


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("deploying", "Deployed"),
        ("buy", "bought"),
        ("cafe", "Café"),
        ("café", "cafe\u0301"),
        ("Pat", "Pat’s"),
        ("ＡＰＩ", "api"),
        ("github", "GitHub"),
        ("retry", "lib/net/retry.py"),
        ("合同", "下周二和房东谈合同"),
        ("회의", "회의는"),
        ("ประชุม", "เลื่อนการประชุม"),
        ("كتب", "كَتَبَ"),
        ("strasse", "Straße"),
    ],
)
def test_a_query_meets_the_form_in_the_note(typed, stored):
    assert terms(typed)
    assert set(terms(typed)) <= set(terms(stored))


def test_vowel_signs_stay_in_their_word():
    assert terms("किताब") == ["किताब"]


def test_a_negation_is_kept():
    assert "not" in terms("We don't deploy")


def test_prose_drops_markup():
    assert prose("- **See** [[a/b|the plan]] and [docs](https://example.com/x)") == "See the plan and docs"


@given(st.text())
def test_terms_are_safe_to_quote_and_every_span_has_some(text):
    assert all(char.isalnum() for term in terms(text) for char in term if char.isascii())
    assert all(terms(text[start:end]) for start, end in content_spans(text))


@given(st.text(), st.text())
def test_tokens_are_never_undercounted_and_add_up(first, second):
    assert tokens.estimate(first) >= len(first) / 4
    assert tokens.weigh(first + second) == tokens.weigh(first) + tokens.weigh(second)


def test_digits_and_other_scripts_weigh_more():
    assert tokens.estimate("abcdefgh") < tokens.estimate("12345678") < tokens.estimate("会议推迟到下周二")
