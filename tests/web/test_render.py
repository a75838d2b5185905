import pytest

from clawvault.web.render import to_html


def html(markdown):
    return to_html(markdown, {"My Note": 'a"b.md'}.get)


def test_links_open_notes_and_the_web():
    assert html("[[My Note#Top|mine]] [too](My%20Note) [[gone]] `[[My Note]]`") == (
        '<p><a href="#" data-note="a&quot;b.md">mine</a> <a href="#" data-note="a&quot;b.md">too</a>'
        ' <a class="unresolved">gone</a> <code>[[My Note]]</code></p>\n'
    )
    assert 'href="https://example.com/" rel="noreferrer noopener"' in html("<https://example.com/>")


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "![a](https://example.com/pixel.png)",
        "[a](javascript:alert(1))",
        "[[javascript:alert(1)]]",
        "[[x|<img src=x>]]",
    ],
)
def test_a_notes_html_stays_text(markdown):
    assert not any(part in html(markdown) for part in ("<script", "<img", "href="))


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("- [ ] bake ^a1\n- [x] mix", "<li>☐ bake</li>\n<li>☑ mix</li>"),
        ("> [!warning]- Hot", "<p><strong>Warning</strong> Hot</p>"),
        ("```\nx = a ^b\n- [ ] y\n```", "x = a ^b\n- [ ] y"),
        ("Rye[^1]\n\n[^1]: Wholemeal", "<p>[^1]: Wholemeal</p>"),
        ("[mill][m]\n\n[m]: https://example.com/", 'href="https://example.com/"'),
    ],
)
def test_obsidians_marks(markdown, shown):
    assert shown in html(markdown)
