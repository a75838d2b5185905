import http.client
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.external
expect.set_options(timeout=60_000)
QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
HOSTILE = '---\ntitle: "<img src=x onerror=window.ran=1>"\n---\n</script><script>window.ran=1</script> [[felix-aydin]]'


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "Chromium is not installed: run .ci/parts/chromium.sh"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    with browser.new_context(color_scheme="light") as context:
        opened, errors = context.new_page(), []
        opened.on("pageerror", lambda error: errors.append(error.message))
        yield opened
        assert errors == []
        assert opened.evaluate("window.ran") is None


def test_it_is_read_only_and_answers_only_to_its_own_name(address):
    def status(method, path, **headers):
        connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        connection.request(method, path, headers=headers)
        return connection.getresponse().status

    assert status("GET", "/api/board") == 200
    assert status("GET", "/api/board", Host="attacker.example") == 400
    assert status("GET", "/api/board", **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert status("POST", "/api/board") == 405
    assert status("GET", "/api/note?path=../../etc/passwd") == 400
    assert status("GET", "/api/note?path=.clawvault.json") == 404


def test_the_graph_filters_and_shows_a_neighbourhood(page, address, example):
    page.goto(address)
    expect(page.locator("#shown")).to_contain_text(f"{example.stats().documents} notes")
    page.fill("#filter", "#bakehouse")
    expect(page.locator("#hubs a")).to_have_text(["Sourdough needs a head start", "Oven capacity"])
    page.click("#hubs a")
    expect(page.locator("#note .links")).to_contain_text("Close orders at 4 pm")
    page.fill("#filter", "")
    page.select_option("#hops", "1")
    expect(page.locator("#hubs a")).to_have_count(3)
    page.uncheck("[data-type=person]")
    expect(page.locator("#hubs a")).to_have_count(2)


def test_a_link_in_a_property_opens_and_focus_outlives_a_redraw(page, address, example):
    page.goto(address + "#graph?note=decisions/close-orders-at-4-pm.md")
    page.click("#note dd a")
    expect(page.locator("#note h2").first).to_have_text("Close orders at 6 pm")
    page.locator("#hubs a").first.focus()
    example.tasks.add("Descale the steam oven")
    expect(page.locator("#shown")).to_contain_text(f"{example.stats().documents} notes")
    expect(page.locator("#hubs a").first).to_be_focused()


def test_by_keyboard_search_shows_just_what_the_agent_gets(page, address, example):
    example.embed()
    page.goto(address)
    page.keyboard.press("/")
    page.keyboard.type("when do orders close?\n")
    expect(page.locator("#results .card").first).to_contain_text("closeness")
    assert page.locator("#results pre").text_content() == str(example.context("when do orders close?"))
    page.keyboard.press("Escape")
    for key, view, text in (
        ("4", "timeline", "payment up front"),
        ("5", "health", "No problems"),
        ("3", "board", "Done"),
    ):
        page.keyboard.press(key)
        expect(page.locator(f"#{view}")).to_contain_text(text, ignore_case=True)
    page.locator("#board a").first.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#note")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#board a").first).to_be_focused()


def test_it_follows_the_files_and_has_two_themes(page, address, example):
    page.goto(address + "#board")
    expect(page.locator("#board")).to_contain_text("Handle partial refunds")
    example.tasks.add("Descale the steam oven")
    expect(page.locator("#board")).to_contain_text("Descale the steam oven")
    page.keyboard.press("4")
    expect(page.locator("#timeline")).to_contain_text("handoff")
    example.checkpoint("Weighing the rye")
    expect(page.locator("#timeline")).to_contain_text("Weighing the rye")
    expect(page.locator("body")).to_have_css("background-color", "rgb(250, 250, 248)")
    page.click("#theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 27)")


def test_the_export_stands_alone_and_a_notes_script_stays_text(page, example, write, cli, tmp_path):
    write("inbox/hostile.md", HOSTILE)
    cli("dashboard", "--export", tmp_path / "out.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out.html").as_uri())
    page.fill("#task", "window.ran")
    page.press("#task", "Enter")
    page.click("#results a")
    expect(page.locator("#note article")).to_contain_text("</script><script>window.ran=1</script>")
    page.click("#note article a")
    expect(page.locator("#note")).to_contain_text("Head baker")
    assert requests == [(tmp_path / "out.html").as_uri()]
