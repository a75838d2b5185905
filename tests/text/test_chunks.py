from hypothesis import given
from hypothesis import strategies as st

from clawvault.text import chunks


def texts(body):
    return [chunk.text for chunk in chunks.split(body)]


def test_paragraphs_bullets_and_turns_are_passages_with_their_lines():
    body = "# Roof\n\nOne\nand two.\n\n- first\n  more\n- second\n\n**Pat:** hi\n**Sam:** hello\n"
    assert [(chunk.line, chunk.text, chunk.heading) for chunk in chunks.split(body, first_line=4)] == [
        (6, "One\nand two.", "Roof"),
        (9, "- first\n  more", "Roof"),
        (11, "- second", "Roof"),
        (13, "**Pat:** hi", "Roof"),
        (14, "**Sam:** hello", "Roof"),
    ]


def test_numbered_steps_stay_together_under_their_lead():
    _, steps = chunks.split("To restart:\n\n1. Stop it.\n2. Start it.\n")
    assert (steps.text, steps.lead) == ("1. Stop it.\n2. Start it.", "To restart:")


def test_a_row_hangs_from_the_header_and_loses_its_padding():
    _, row = chunks.split("| Plan | Price |\n|---|---|\n| Basic     | 4 |\n")
    assert (row.line, row.text, row.lead) == (3, "| Basic | 4 |", "| Plan | Price |")


def test_code_keeps_what_looks_like_markup():
    code = "```sh\n# not a heading\n\nprintf '%%s'\n```"
    assert texts(f"{code}\n\nAfter.") == [code, "After."]


def test_comments_and_conflict_markers_are_left_out():
    body = (
        "Seen %%hidden%%here `%%`.\n\n%%\nsecret\n\nstill\n%%\n\n<!-- gone\ntoo -->\n"
        "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> branch\n"
    )
    assert texts(body) == ["Seen here `%%`.", "ours", "theirs"]


def test_an_html_comment_that_never_closes_hides_nothing():
    assert texts("Type <!-- to start one.\n\nMore.") == ["Type <!-- to start one.", "More."]


def test_a_heading_with_nothing_under_it_is_kept():
    assert texts("# Log\n## Call the plumber\n## Notes\nText.") == ["## Call the plumber", "Text."]


def test_a_long_paragraph_is_cut_between_sentences():
    pieces = texts("This is one of many sentences. " * 60)
    assert len(pieces) > 3
    assert all(piece.startswith("This") and piece.endswith(".") for piece in pieces)


def test_line_ends_make_no_difference():
    body = "# A\n\none\ntwo\n\n- three\n```\ncode\n```\nend"
    assert chunks.split(body.replace("\n", "\r\n")) == chunks.split(body)


FRAGMENTS = ["\n", "\n\n", "word ", "x" * 300, "- ", "1. ", "> ", "# ", "```", "`", "。", "会", ". ", "Pat: "]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_every_passage_is_short_and_stands_at_its_line(body):
    lines = body.split("\n")
    for chunk in chunks.split(body):
        assert len(chunk.text) <= chunks.WHOLE
        assert chunk.text.split("\n")[0].strip() in lines[chunk.line - 1]


@given(st.text(st.sampled_from("ab \n%<!->|`#=~*:"), max_size=200) | st.text())
def test_any_text_is_cut_in_order(body):
    lines = [chunk.line for chunk in chunks.split(body)]
    assert lines == sorted(lines)
