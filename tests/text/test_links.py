import pytest

from clawvault.text.links import read_markup
from clawvault.text.resolve import resolve_link
from clawvault.text.slugs import fold, slugify


def test_code_comments_and_addresses_hold_no_links_or_tags():
    body = (
        "é [[Real]] #yes #2027 a#b \\#no `[[a]] #c` $[[m]]$ [site](https://example.com/#x) [n](My%20Note.md#Top)\n\n"
        "%% [[hidden]] #hidden\n\nstill [[hidden]] %% #Nested/Tag\n\n~~~\n[[code]] #code\n~~~\n\n<!-- [[html]] -->\n"
    )
    markup = read_markup(body)
    assert [(link.target, link.anchor) for link in markup.links] == [("Real", ""), ("My Note.md", "Top")]
    assert body[markup.links[0].start : markup.links[0].end] == "[[Real]]"
    assert markup.tags == ["yes", "nested/tag"]


def test_a_footnote_is_no_link_but_may_hold_one():
    body = "Said twice[^1][^2].\n\n[^1]: Ibid\n[^2]: [[Plan]] #source\n"
    markup = read_markup(body)
    assert ([link.target for link in markup.links], markup.tags) == (["Plan"], ["source"])


@pytest.mark.parametrize(
    ("link", "source", "files", "opened"),
    [
        ("plan", "a/x.md", ["b/Plan.md"], "b/Plan.md"),
        ("Plan", "a/x.md", ["Plan.md", "a/Plan.md"], "Plan.md"),
        ("Plan", "b/x.md", ["a/Plan.md", "b/deep/Plan.md"], "b/deep/Plan.md"),
        ("Plan", "c/x.md", ["a/Plan.md", "b/deep/Plan.md"], "a/Plan.md"),
        ("../Plan.md", "a/b/x.md", ["Plan.md", "a/Plan.md"], "a/Plan.md"),
        ("/deep/Plan", "x.md", ["b/deep/Plan.md"], None),
        ("deep/Plan", "x.md", ["b/deep/Plan.md"], "b/deep/Plan.md"),
        ("v1.2", "x.md", ["v1.2.md"], "v1.2.md"),
        ("a.png", "x.md", ["img/a.png"], "img/a.png"),
        ("Cafe\u0301", "x.md", ["Café.md"], "Café.md"),
        ("trip plan", "x.md", ["trip-plan.md"], None),
    ],
)
def test_links_open_what_obsidian_opens(link, source, files, opened):
    assert resolve_link(link, source, {fold(path): path for path in files}) == opened


@pytest.mark.parametrize(
    ("title", "slug"),
    [("Noor's Plan: v2", "noors-plan-v2"), ("हिन्दी नोट", "हिन्दी-नोट"), ("NUL", "nul-note"), ("语" * 99, "语" * 26)],
)
def test_slugs_keep_every_script_and_fit_every_disk(title, slug):
    assert slugify(title) == slug


def test_titles_without_letters_get_distinct_slugs():
    assert len({slugify("🍞"), slugify("🥐"), slugify("❤️")}) == 3
