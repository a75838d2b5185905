"""Pieces of each format, in any order. Frontmatter edits, boards and transcripts are fuzzed beside their own tests."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawvault.errors import VaultError
from clawvault.text import line_ends, observations
from clawvault.text.documents import read_document
from clawvault.text.links import read_markup
from clawvault.text.passages import passages_of
from clawvault.transcripts import reader
from clawvault.workspace.directives import Directive, read_directive


def jumble(*pieces, start=""):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=25).map(lambda each: start + "".join(each))


MARKDOWN = (
    "[[",
    "]]",
    "[",
    "](",
    ")",
    "!",
    "|",
    "#",
    "# ",
    "^",
    "%%",
    "`",
    "```",
    "$",
    "- ",
    "> ",
    "\n",
    "\r",
    "é",
    " ",
)
YAML = ("---\n", "\n", "date: ", "tags: ", "owner: ", "due: ", "title: ", "[", "]", "{", "}", "&a ", "*a", "? ", "<<: ")
VALUES = ("!!int ", "!!float ", "!!bool ", "!!set ", "2027-02-30", "0001-01-01T00:00+23:00", '"\\ud800"', "1e999", "a")


@given(jumble(*MARKDOWN))
def test_every_link_stands_at_its_place(body):
    for link in read_markup(body).links:
        assert body[link.start] in "[!<"
        assert link.line == body.count("\n", 0, link.start)


@given(jumble(*YAML, *VALUES, start="---\n"), jumble(*MARKDOWN))
def test_any_note_is_read_and_its_passages_are_within_it(header, body):
    text = f"{header}\n---\n{body}"
    document = read_document("tasks/a.md", text)
    assert text.endswith(document.body)
    assert all(1 <= passage.line <= text.count("\n") + 1 for passage in passages_of(document))


@given(jumble("\n", "\r\n", "\r", "a", "\ufeff"))
def test_an_edit_that_changes_nothing_keeps_every_byte(text):
    assert line_ends.like(text, line_ends.plain(text)) == text


@given(
    st.sampled_from(["- [", "- [decision|c=0.9|i=0.8] ", "- [fact|c=", "* "]).flatmap(
        lambda start: jumble("fact", "|c=", "|i=", "0.5", "9", ".", "]", " ", "10:24 ", "user: ", " ^3f9a", start=start)
    )
)
def test_an_observation_line_is_read_within_bounds_or_passed_over(line):
    if found := observations.parse(line):
        assert 0 <= found.confidence <= 1 and 0 <= found.importance <= 1
        assert observations.parse(str(found)).plain == found.plain


@given(jumble("-->", "<!--", "(a)", "(", ")", "'", '"', "`", "\\", "\n", " ", "MATCH ", start="<!-- GRAPH:"))
def test_a_directive_is_always_found_and_loses_no_word(text):
    directive = read_directive(text)
    assert isinstance(directive, Directive)
    assert (directive.query + directive.rest).count("MATCH") == text.count("MATCH")


MAIL = ("From: ", "To: ", "Date: ", "Subject: ", "Message-ID: ", "Content-Type: ", "Content-Transfer-Encoding: base64")
MAIL_VALUES = (
    "\n",
    "\n\n",
    "<",
    ">",
    "@",
    ",",
    ":;",
    '"',
    "(",
    "=?x?q?=FF?=",
    "text/html; charset=",
    "multipart/mixed",
)


def test_any_mail_gives_turns_or_our_own_error(tmp_path):
    @given(jumble(*MAIL, *MAIL_VALUES, "1 Jan 99999 25:00 +9999", start="From: a@example.com\n"))
    def check(text):
        (tmp_path / "a.eml").write_bytes(text.encode())
        with suppress(VaultError):
            for turn in reader.read(tmp_path / "a.eml"):
                assert turn.text.encode() and turn.id

    check()


@pytest.mark.parametrize("value", ["!!int", "!!int ''", "!!bool maybe", "!!float [1]"])
def test_a_value_that_does_not_fit_its_tag_is_a_problem_of_that_note(value):
    assert read_document("a.md", f"---\ncount: {value}\n---\nRye.").problem
