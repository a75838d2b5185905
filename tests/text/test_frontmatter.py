import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawvault import InvalidInput
from clawvault.text import frontmatter, line_ends
from clawvault.text.splice import set_properties

TYPED = '---\nopens: 11:45\ndue: 2027-02-03\ncountry: NO\nzip: 01230\nrev: 1.10\nwho: "[[Pat]]"\n---\nBody\n'
words = st.text(st.characters(exclude_categories=["Cs"]), max_size=30)
values = st.one_of(words, st.booleans(), st.integers(-(10**9), 10**9), st.lists(words, min_size=1, max_size=3))


def test_case_08_values_are_not_reinterpreted():
    edited = set_properties(TYPED, {"status": "open"})
    assert edited == TYPED.replace("---\nBody", "status: open\n---\nBody")
    properties = frontmatter.parse(edited).properties
    assert [properties[key] for key in ("opens", "due", "country", "zip")] == ["11:45", "2027-02-03", "NO", "01230"]


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("a: 1  # why\nb: 2\n", {"a": 5}, "a: 5  # why\nb: 2\n"),
        ("Status: open\n", {"status": "done"}, "Status: done\n"),
        ("a:\nb: 2\n", {"a": "x"}, "a: x\nb: 2\n"),
        ("a: [x, y]\n", {"a": ["x", "z, w"]}, "a: [x, 'z, w']\n"),
        ("a:\n- x # keep\n- y\n# below\nb: 2\n", {"a": ["x", "z"]}, "a:\n- x # keep\n- z\n# below\nb: 2\n"),
        ("a: |\n  one\n  two\n\nb: 2\n", {"a": "x"}, "a: x\n\nb: 2\n"),
        ("a:\n  k: v\n# about b\nb: 2\n", {"a": None}, "# about b\nb: 2\n"),
        ("a: 1\nb: 2\na: 3\n", {"a": None}, "b: 2\n"),
        ("  a: 1\n", {"b": ["x"]}, "  a: 1\n  b:\n    - x\n"),
        ("a:\tx\n", {"a": "y"}, "a:\ty\n"),
        ("\nkind: board\n\n", {"b": 2}, "\nkind: board\nb: 2\n\n"),
        ("# only a comment\n", {"b": 2}, "# only a comment\nb: 2\n"),
        ('{"a": 1, "b": 2}\n', {"a": None, "b": "x", "c": [1]}, '{"b": "x", "c": [1]}\n'),
        ("名: 值 😀\nb: 1\n", {"b": 2}, "名: 值 😀\nb: 2\n"),
    ],
)
def test_an_edit_changes_only_its_own_value(before, change, after):
    assert set_properties(f"---\n{before}---\nBody", change) == f"---\n{after}---\nBody"


def test_an_edit_that_would_change_another_property_is_refused():
    with pytest.raises(InvalidInput, match="without touching"):
        set_properties("---\na: &shared 1\nb: *shared\n---\n", {"a": 2})


@given(st.dictionaries(st.from_regex(r"[a-z]{1,6}", fullmatch=True), values, min_size=1, max_size=5), words)
def test_any_value_reads_back_as_it_was_written(properties, body):
    parsed = frontmatter.parse(frontmatter.compose(properties, body))
    assert (parsed.problem, parsed.properties) == (None, properties)


@given(st.sampled_from(["opens", "who", "new"]), values)
def test_any_value_can_be_set_and_the_other_lines_stay(key, value):
    edited = set_properties(TYPED, {key: value})
    assert frontmatter.parse(edited).properties[key] == value
    others = [line for line in TYPED.split("\n") if not line.startswith(key)]
    assert [line for line in edited.split("\n") if line in others] == others


@given(st.text("ab:-[]{},#&*!|>'\"?% \t\n.", max_size=40), st.one_of(st.none(), values))
def test_fuzzed_headers_are_edited_rightly_or_refused(header, value):
    text = f"---\n{header}\n---\nBody\n"
    before = frontmatter.parse(text)
    try:
        after = frontmatter.parse(set_properties(text, {"a": value}))
    except InvalidInput:
        return
    assert after.properties == {k: v for k, v in before.properties.items() if k != "a"} | (
        {} if value is None else {"a": value}
    )
    assert after.body == before.body


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("a: " + "[" * 100_000, "nest"),
        ("a: " + "[" * 40 + "]" * 40, "nested deeper"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)), "aliases"),
        ("a: &a [*a]", "alias refers"),
        ("a: " + "x" * 300_000, "over the limit"),
        ("a: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("owner: [@pat]", "line 2"),
    ],
    ids=["unclosed", "depth", "aliases", "cycle", "size", "tag", "typo"],
)
def test_a_bad_header_is_a_named_problem(header, cause):
    parsed = frontmatter.parse(f"---\n{header}\n---\nBody")
    assert cause in parsed.problem
    assert parsed.body == "Body"


def test_prose_between_two_rules_is_not_a_header():
    text = "---\nJust a sentence.\n---\nMore"
    assert frontmatter.parse(text).body == text


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["\n", "\r\n"])), max_size=8), st.integers(0, 8))
def test_kept_lines_keep_their_own_endings(lines, place):
    original = "\ufeff" + "".join(text + ending for text, ending in lines)
    plain = line_ends.plain(original).splitlines(keepends=True)
    edited = line_ends.like(original, "".join([*plain[:place], "new\n", *plain[place:]]))
    assert edited.replace("new\r\n", "").replace("new\n", "") == original
