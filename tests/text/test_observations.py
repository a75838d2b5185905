from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clawvault.text.observations import Observation, inert, parse

TURN = "3f9a1c0b77de"


def test_a_line_of_the_original_tool_is_read_and_written_back():
    line = "- [todo|c=0.78|i=0.65] 10:24 user: TODO: order two floats."
    assert parse(line) == Observation("todo", 0.78, 0.65, "TODO: order two floats.", "10:24", "user")
    assert str(parse(line)) == line


@pytest.mark.parametrize(
    "line", ["\ufeff-\xa0[fact|c=.5|i=1] 9:30 is standup\r\n", "  * [Fact | c=0,5 | i=1.00]  9:30 is standup  "]
)
def test_a_line_typed_by_hand_is_read(line):
    assert parse(line) == Observation("fact", 0.5, 1.0, "9:30 is standup")


def test_an_edit_shows_but_a_link_does_not():
    written = Observation("fact", 0.7, 0.3, "Ines signs off.").signed(TURN)
    assert written.is_generated
    assert replace(written, content="[[people/ines|Ines]] signs off.").is_generated
    assert not replace(written, content="Noor signs off.").is_generated
    assert not replace(written, importance=0.9).is_generated


def test_said_words_cannot_embed_or_hide_anything():
    assert inert("\x1b[32ma\x00\n![x](u) <!-- %% ~~ `<b>`") == r"a !\[x](u) \<!-- %\% ~\~ `<b>`"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(min_size=1).filter(inert))
def test_any_words_survive_a_round_trip(text):
    written = Observation("fact", 0.7, 0.3, inert(text), "10:24", "user").signed(TURN)
    assert parse(str(written)) == written
    assert parse(f"x{text}") is None
