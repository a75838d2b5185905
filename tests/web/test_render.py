import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from clawvault.web import panels, short_text, turns


@pytest.fixture
def html(vault, write):
    write(
        "My Note.md", "# Top\nRye\n\n## Q: why?\nBecause ^b1\n\n### Deeper\n- a\n- b ^b2\n\n## End\n| t |\n|-|\n\n^b3\n"
    )
    write("pictures/loaf.png", b"\x89PNG")

    def render(markdown, lines=False):
        write("a.md", markdown)
        shown = panels.note(vault, "a.md")["html"]
        return shown if lines else re.sub(r'<span data-line="\d+"></span>| data-line="\d+"', "", shown)

    return render


def test_links_open_notes_and_the_web(html):
    assert html("[[My Note#Q why|mine]] [too](My%20Note) [[gone]] `[[My Note]]`") == (
        '<p><a href="#?note=My+Note.md&amp;at=q-why">mine</a> <a href="#?note=My+Note.md">too</a>'
        ' <a class="unresolved" title="There is no such note">gone</a> <code>[[My Note]]</code></p>\n'
    )
    assert 'data-anchor="q-why"' in html("text\n\n## Q: why?")
    assert 'href="https://example.com/" rel="noreferrer noopener"' in html("See https://example.com/")


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "![a](https://example.com/pixel.png)",
        "![a](//example.com/pixel.png)",
        "[a](javascript:alert(1))",
        "[[javascript:alert(1)]]",
        "[[x|<img src=x>]]",
        "==<img src=x>== $<img src=x>$",
        "$$\n<img src=x>\n$$",
        "> [!note] <img src=x>",
    ],
)
def test_a_notes_html_stays_text(html, markdown):
    for shown in (html(markdown), short_text.line_html(markdown)):
        assert not any(part in shown for part in ("<script", "<img", "href="))


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        (
            "- [ ] bake ^a1\n- [x] mix",
            '<li class="task" data-anchor="^a1">☐ bake</li>\n<li class="task done">☑ mix</li>',
        ),
        (
            "> [!warning]- Hot\n> Very",
            '<details class="callout" data-kind="warning">\n<summary>Hot</summary><p>Very</p>',
        ),
        ("```\nx = a ^b\n- [ ] y %% z %%\n```", "x = a ^b\n- [ ] y %% z %%"),
        ("`%%` and `<!--` stay `%%`", "<code>%%</code> and <code>&lt;!--</code> stay <code>%%</code>"),
        ("a %%é%%b <!-- c\n\nc -->d, 100%% sure", "<p>a b<br>\nd, 100%% sure</p>"),
        ("- a\n%%\n\nb\n\n\n%%\n- c", "<li>a</li>\n<li>c</li>"),
        ("==a **b**== and x == y == z", "<mark>a <strong>b</strong></mark> and x == y == z"),
        ("Rye[^1]\n\n[^1]: Wholemeal", '<li data-anchor="footnote0.1"><p>Wholemeal'),
        ("![[loaf.png]]^pic", '<div data-anchor="^pic"><img'),
        ("[mill][m]\n\n[m]: https://example.com/", 'href="https://example.com/"'),
        ("| a |\n|--:|\n| [[My Note\\|b]] |", '<td class="right"><a href="#?note=My+Note.md">b</a></td>'),
        ("#rye/dark a#b #1", '<a class="tag" href="#graph?filter=%23rye%2Fdark">#rye/dark</a> a#b #1'),
        ("$a_1 * b_1 * c$ costs $5 or $6", "<code>$a_1 * b_1 * c$</code> costs $5 or $6"),
        ("![[loaf.png|80]]", '<img data-path="pictures/loaf.png" alt="pictures/loaf.png" width="80">'),
        ("![A loaf](pictures/loaf.png)", '<img data-path="pictures/loaf.png" alt="A loaf">'),
    ],
)
def test_obsidians_marks(html, markdown, shown):
    assert shown in html(markdown)


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("100%% sure <!-- secret --> so", "100%% sure so"),
        ("a %% b\n\n<!-- secret -->\n\nc", "a %% b c"),
        ("a %% b <!-- secret %% secret --> c", "a %% b c"),
        ("a %% b\n\n%% secret %%\n\nc", "a %% b c"),
        ("100%% sure %%secret%% so", "100%% sure so"),
        ("a <!-- b %%secret%% c", "a &lt;!-- b c"),
        ("a %% secret\n\nsecret %% b", "a b"),
        ("a %% secret <!-- secret %% b <!-- secret --> c", "a b c"),
        ("a <!-- secret --> b", "a b"),
        ("a <!-- " + "secret " * 200 + "--> b", "a b"),
        ("a\n\n%%\nsecret", "a"),
    ],
)
def test_a_comment_stays_hidden_whatever_marks_come_before_it(html, markdown, words):
    for shown in (html(markdown), short_text.line_html(markdown)):
        assert re.sub("<.*?>", " ", shown).split() == words.split()


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("", "Top Rye Q: why? Because Deeper a b End t"),
        ("#Q why", "Q: why? Because Deeper a b"),
        ("#Top#Deeper", "Deeper a b"),
        ("#^b1", "Because"),
        ("#^b2", "b"),
        ("#^b3", "t"),
        ("#Gone", "The note has no such part."),
    ],
)
def test_an_embed_shows_a_note_a_section_or_a_block(html, part, words):
    assert re.sub("<.*?>", " ", html(f"![[My Note{part}]]").partition("</header>")[2]).split() == words.split()


def test_notes_that_embed_each_other_end(html, write):
    write("b.md", "Bee ![[a]] " + "![[c]] " * 300)
    write("c.md", "![[b]] ![[d]]" * 20)
    write("d.md", "Dee")
    shown = html("Ay ![[b]] ![[a]]")
    assert (shown.count("Ay"), shown.count("Bee"), shown.count('class="embed"')) == (1, 1, 200)


def test_lines_are_those_of_the_file(html):
    shown = html("---\na: 1\n---\n%%\nhidden\n%%\nseven\neight\n\n> [!tip]\n> eleven\n> twelve", lines=True)
    assert re.findall(r'data-line="(\d+)">(?:</span>\n)?([a-z]+)', shown) == [
        ("7", "seven"),
        ("8", "eight"),
        ("11", "eleven"),
        ("12", "twelve"),
    ]


PIECES = [
    "\n",
    "\n\n",
    "> ",
    "- ",
    "[!a]",
    "[ ] ",
    "^b",
    " ^c",
    "%%",
    "<!--",
    "-->",
    "`",
    "```",
    "==",
    "$",
    "$$",
    "é",
    "# ",
]
PIECES += ["![[a#^b]]", "![[a#^c]]", "![[a#é]]", "[^1]", "[^1]: ", "^[", "]", "[", "|-|", "    ", "#t", "\r", "<b>"]


@settings(phases=[Phase.generate], max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_gives_balanced_html(html, markdown):
    shown = html(markdown) + short_text.line_html(markdown)
    assert "<b>" not in shown
    assert all(shown.count(f"<{tag}") == shown.count(f"</{tag}>") for tag in ("div", "details", "mark", "li", "ul"))


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Call [[people/noor|Noor]] on [[Q3]]", "Call Noor on Q3"),
        ("**A** [b](c)", "A b"),
        ("__init__.py", "__init__.py"),
    ],
)
def test_a_title_reads_as_words(title, shown):
    assert short_text.title(title) == shown


@pytest.mark.parametrize(
    "typed", ["pkg/__init__.py", r"C:\_old\*.txt", "%%a%% [[b]] ![[c]]", "![a](https://example.com/a.png)", "[a]: b"]
)
def test_a_turn_keeps_what_a_note_would_hide_or_change(typed):
    assert (
        turns.to_html(f"{typed}\n\n**Done:** `a`") == f"<p>{typed}</p>\n<p><strong>Done:</strong> <code>a</code></p>\n"
    )


def test_a_passage_is_shown_without_the_marks_of_its_block():
    assert short_text.passage_html("> [!tip]- Rye\n> - Mill **twice**") == "Rye Mill <strong>twice</strong>"


def test_a_missing_image_is_named(vault, write):
    write("a.md", "![[cog.svg#icon|20]]")
    assert "[missing image: cog.svg]" in panels.note(vault, "a")["html"]
