"""The page as a user meets it, in Debian's Chromium and Firefox."""

import base64
import re
import shlex
import threading

import pytest
from playwright.sync_api import expect

from clawvault import Vault
from tests.pdfs import pdf

pytestmark = pytest.mark.external
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
HOSTILE = '---\ntitle: "<img src=x onerror=window.ran=1>"\n---\n</script><script>window.ran=1</script> [[felix-aydin]]'
FILLER = "".join(f"Paragraph {number} is about flour and water.\n\n" for number in range(120))
MARKED = "[...CSS.highlights.get('wanted') ?? []].join().trim()"


def ask(page, question):
    page.fill("#task", question)
    page.press("#task", "Enter")


def eventually(page, expression, value):
    for _ in range(300):
        if page.evaluate(expression) == value:
            break
        page.wait_for_timeout(100)
    assert page.evaluate(expression) == value


@pytest.fixture
def run(page, cli):
    """Runs the command that the panel offers."""
    return lambda start: cli(*shlex.split(page.locator(".command code", has_text=start).text_content())[1:])


def test_a_project_shows_its_sessions_rules_decisions_and_open_work(example, page, visit):
    visit()
    page.click("#projects .card a:has-text('Online Orders')")
    expect(page.locator("#project")).to_have_value("online-orders")
    expect(page.locator("#of-sessions a")).to_have_text([re.compile("Refund single"), re.compile("Count the bake")])
    expect(page.locator("#of-rules")).to_contain_text("never mock the database")
    expect(page.locator("#of-decisions")).to_contain_text("refund_lines")
    expect(page.locator("#of-open")).to_contain_text("Handle partial refunds")
    expect(page.locator("#of-open")).to_contain_text("Should VAT be rounded")
    page.select_option("#project", "allergen-labels")
    expect(page.locator("#of-rules")).to_contain_text("1.2 mm")
    expect(page.locator("#projects")).not_to_contain_text("mock the database")
    page.click("nav >> text=Tasks")
    expect(page.locator("#board a")).to_have_count(3)


def test_a_statement_leads_to_its_turn_and_its_commands_work(example, page, visit, run):
    visit("#projects?project=online-orders")
    page.click("#of-rules >> text=never mock")
    expect(page.locator(".message.own")).to_contain_text("thanks, commit it.")
    expect(page.locator(".message mark")).to_have_text("never mock the database in tests.")
    page.fill("#correction", "Mock the database in Noor's $unit tests")
    run("vault remember")
    expect(page.locator("#panel .notice")).to_contain_text("superseded by:Mock the database in Noor's $unit tests")
    expect(page.locator("#of-rules .entry").first).to_contain_text("$unit testsReplaced never mock the database")
    assert "Noor's $unit tests" in str(example.wake())
    page.click("#panel .notice a")
    expect(page.locator("#panel .retired")).to_have_text("never mock the database in tests.")
    page.click("#panel .retired")
    expect(page.locator(".message.own")).to_be_visible()
    run("vault forget")
    expect(page.locator("#panel")).to_contain_text("It may have been forgotten")
    expect(page.locator("body")).not_to_contain_text("never mock the database")


def test_a_decision_of_a_session_is_corrected_or_forgotten_by_itself(example, page, visit, run, cli, api, monkeypatch):
    monkeypatch.chdir(api)  # The commands work in any folder, even another project's.
    cli("remember", "fact", "The api has a note of its own")
    visit("#projects?project=online-orders")
    page.click("#of-decisions >> text=I chose to store each refund")
    expect(page.locator(".message mark").first).to_contain_text("store each refund as its own rows in")
    expect(page.locator(".message code mark").first).to_have_text("refund_lines")
    page.fill("#correction", "--refund lowers the total")
    run("vault remember")
    expect(page.locator("#panel .notice")).to_contain_text("superseded by:--refund lowers the total")
    expect(page.locator("#of-decisions .entry").first).to_contain_text("lowers the totalReplaced I chose to store")
    expect(page.locator("#of-decisions a", has_text="I chose to store")).to_have_count(0)
    page.click("#of-sessions >> text=Refund single")
    page.click("article .source:text('superseded')")
    expect(page.locator(".message.own")).to_contain_text("I chose to store")

    page.click("#of-decisions >> text=A refund that mixes")
    expect(page.locator("#panel h2")).to_contain_text("A refund that mixes")
    run("vault forget")
    expect(page.locator("#panel")).to_contain_text("It may have been forgotten")
    expect(page.locator("body")).not_to_contain_text("A refund that mixes")
    page.click("#of-open >> text=Should VAT be rounded")
    expect(page.locator(".message.own")).to_contain_text("not implemented yet")
    page.fill("#correction", "VAT is rounded by line")
    run("vault remember")
    expect(page.locator("#of-open")).not_to_contain_text("Should VAT be rounded")
    expect(page.locator("#of-open")).to_contain_text("not implemented yet")


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_project_lists_what_holds_everywhere_however_much_it_has(example, page, visit, export, is_exported):
    for number in range(6):
        example.remember("decision", f"Use queue {number}", project="online-orders")
        example.remember("rule", f"Never skip check {number}", project="online-orders")
    example.remember("decision", "Bake with spelt", everywhere=True)
    example.remember("decision", "Bake with rye", supersedes="bake-with-spelt")
    export() if is_exported else visit()
    page.select_option("#project", "online-orders")
    expect(page.locator("#of-decisions h3 + .entry")).to_contain_text("Bake with ryeReplaced Bake with spelt")
    expect(page.locator("#of-rules h3 ~ .entry", has_text="No releases on Saturday")).to_be_visible()


def test_a_line_of_a_session_note_leads_to_its_turn(example, page, visit):
    visit("#projects?project=online-orders")
    page.click("text=Count the bake sheet")
    page.locator("article .source").nth(1).click()
    expect(page.locator(".message").first).to_contain_text("no rye on it on Saturday")
    expect(page.locator(".message.own")).to_contain_text("The root cause is")


def test_told_shows_each_prompt_what_it_got_and_the_silences(model, page, visit, coder, api, web):
    coder.session(
        api, "Why does the invoice export time out?", "The invoice export times out because of a missing index."
    )
    visit("#told")
    given = coder.hook("UserPromptSubmit", api, prompt="Why did the invoice export time out last time?")
    coder.hook("UserPromptSubmit", web, prompt="ok, commit it")
    expect(page.locator(".silent")).to_contain_text(re.compile(r"ok, commit it.*Silent\. \w"))
    reply = page.locator(".reply:not(.silent)")
    expect(reply).to_contain_text(re.compile(r"time out last time\?.*Told \d+ tokens"))
    reply.locator("summary").click()
    assert "missing index" in reply.locator("pre").text_content() in given
    reply.locator("pre a").first.click()
    expect(page.locator(".message.own mark").first).to_be_visible()
    expect(page.locator("#panel")).to_contain_text("missing index")
    page.select_option("#project", "api")
    expect(page.locator(".reply")).to_have_count(1)


def test_the_graph_finds_a_note_by_any_name_the_exact_one_first(page, visit, write):
    write(
        "rye-plan.md",
        '---\ntitle: "For [[people/noor|Noor]]"\naliases: [Dark loaf]\ntags: [ordering]\n---\n## Oven times',
    )
    write("old rye plan.md", "#ordering-holiday [[a]] [[b]]")
    write("a.md", '---\ntype: ["[[Kinds/Recipes|Recipe]]"]\n---\n#ordering/late')
    write("b.md", "")
    visit("#graph")
    for typed, found in (
        ("rye-plan", ["For Noor", "old rye plan"]),
        ("DARK LOAF", ["For Noor"]),
        ("#ordering", ["a", "For Noor"]),
        ("#ordering-h", ["old rye plan"]),
        ("oven times", ["For Noor"]),
    ):
        page.fill("#filter", typed)
        expect(page.locator("#hubs a")).to_have_text(found)
    page.press("#filter", "Enter")
    eventually(page, MARKED, "Oven times")
    page.fill("#filter", "")
    page.click("[aria-label='Only recipes']")
    expect(page.locator("#hubs a")).to_have_text(["a"])
    page.click("text=Show every type")
    page.uncheck("[data-type=recipes]")
    expect(page.locator("#hubs a")).to_have_count(3)
    page.check("[data-type=recipes]")
    expect(page.locator("#hubs a")).to_have_count(4)


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_note_reads_as_in_obsidian(page, visit, export, write, is_exported):
    write("loaf.png", PIXEL)
    write("b.md", f"## Starter\nFeed it daily.\n\n## Other\n{FILLER}## Far down\nHere.")
    table = "|" + " Price |" * 14 + "\n|" + "--:|" * 14 + "\n|" + " 1,250.00 |" * 14
    text = "![[b#Starter]] ![[loaf.png]] ![x](https://example.invalid/x.png) ==hot==[^1] %%one%% <!-- two -->"
    write("a.md", f"{text} [[b#Far down]]\n\n{table}\n\n{FILLER}[^1]: Very.")
    export() if is_exported else visit()
    page.fill("#filter", "a.md")
    page.press("#filter", "Enter")
    expect(page.locator(".embed")).to_have_text(re.compile(r"Starter\s*Feed it daily.\s*$"))
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 1)
    expect(page.locator("article mark")).to_have_text("hot")
    expect(page.locator("article")).not_to_contain_text(re.compile("one|two"))
    assert page.locator("td").first.bounding_box()["height"] < 40
    assert page.evaluate(
        "['.wide', '#note'].map((s) => document.querySelector(s)).map((e) => e.scrollWidth > e.clientWidth)"
    ) == [True, False]
    page.click("sup a")
    expect(page.locator(".footnotes")).to_be_in_viewport()
    page.click("text=b > Far down")
    expect(page.locator("h2:text('Far down')")).to_be_in_viewport()


def test_back_and_other_files_changes_keep_the_readers_place(page, visit, write, vault):
    write("a.md", f"{FILLER}The last [[b]] words.\n\n> [!tip]- Folded\n> Inside\n\n{FILLER}")
    write("b.md", "Bee")
    visit("#search?q=flour&note=a.md")
    page.click("article summary")
    page.locator("article a").focus()
    page.evaluate("getSelection().selectAllChildren(document.querySelector('article a').parentNode)")
    state = """[Math.round(document.querySelector('#note').scrollTop), String(getSelection()).trim(),
        document.activeElement.textContent, document.querySelector('article details')?.open]"""
    before = page.evaluate(state)
    assert before[0] > 1000 and before[1:] == ["The last b words.", "b", True]
    write("c.md", "[[a]]")
    expect(page.locator("#backlinks a")).to_have_text("c")
    assert page.evaluate(state) == before
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_have_text("Bee")
    ask(page, "bee")
    expect(page.locator("#results pre")).to_contain_text("Bee")
    page.evaluate("history.go(-2)")
    eventually(page, state, before)
    expect(page.locator("#task")).to_have_value("flour")
    page.fill("#task", "half typ")
    write("d.md", "[[a]]")
    expect(page.locator("#backlinks a")).to_have_count(2)
    expect(page.locator("#task")).to_be_focused()
    expect(page.locator("#task")).to_have_value("half typ")
    expect(page.locator("#results pre")).to_contain_text("flour and water")


def test_by_keyboard_search_shows_just_what_the_agent_gets_and_opens_at_the_passage(model, example, page, visit, write):
    write(
        "long.md", f"---\ntags: [a]\n---\n{FILLER}## Cellar\nThe walnuts are stored in the cellar.\n\n## More\n{FILLER}"
    )
    example.embed()
    visit()
    page.keyboard.press("/")
    page.keyboard.type("where are the walnuts stored?")
    page.keyboard.press("Enter")
    expect(page.locator(".result").first).to_be_focused()
    assert page.locator("#results pre").text_content() == str(example.context("where are the walnuts stored?"))
    page.keyboard.press("Enter")
    expect(page.locator("article >> text=The walnuts")).to_be_in_viewport()
    assert "The walnuts are stored in the cellar." in page.evaluate(MARKED) and "flour" not in page.evaluate(MARKED)
    page.keyboard.press("Escape")
    expect(page.locator(".result").first).to_be_focused()
    page.click("text=What the numbers mean")
    expect(page.locator("#signals dd").first).to_contain_text(re.compile(r"\w+ \w+ \w+"))
    for key, view, text in (("4", "timeline", "payment up front"), ("5", "health", "Doctor"), ("3", "board", "done")):
        page.keyboard.press(key)
        expect(page.locator(f"#{view}")).to_contain_text(text)


def test_a_passage_of_a_long_turn_opens_at_its_place(model, page, visit, vault, coder, api):
    coder.session(api, "What is in the bakery?", f"{FILLER}The **walnuts** are stored in the cellar.\n\n{FILLER}")
    vault.embed()
    visit("#search?q=where+are+the+walnuts+stored")
    page.locator(".card", has_text="walnuts").locator(".result", has_text=".jsonl").first.click()
    expect(page.locator(".message strong mark", has_text="walnuts")).to_be_in_viewport()
    page.click("#close")
    page.locator("#results pre a[href*=walnuts]").first.click()
    expect(page.locator(".message strong mark")).to_have_text("walnuts")
    expect(page.locator(".message mark").first).to_be_in_viewport()


def test_a_passage_below_a_callouts_bare_title_is_marked(page, visit, write):
    write("a.md", f"> [!tip] Flours\n>\n> - Rye\n> - Spelt\n\n{FILLER}")
    visit("#graph?note=a.md&line=3")
    eventually(page, MARKED, "Rye")


def test_a_turns_html_and_script_stay_text(page, visit, vault, coder, api):
    coder.session(
        api, "Never trust the <b>form</b>.", "## Found\n\n<img src=x onerror=window.ran=1><script>window.ran=1</script>"
    )
    visit(f"#projects?said={vault.browse.entries('rules')[0].source}")
    expect(page.locator(".turn h2")).to_have_text("Found")
    expect(page.locator(".turn").last).to_contain_text("<script>window.ran=1</script>")
    expect(page.locator(".turn :is(b, img, script)")).to_have_count(0)


def test_health_has_its_counts_while_the_doctor_is_at_work(page, visit, write, monkeypatch):
    write("a.md", "Rye")
    may_end = threading.Event()
    monkeypatch.setattr(Vault, "doctor", lambda _: may_end.wait(60) and [])
    visit("#health")
    expect(page.locator("#counts")).to_contain_text("Notes")
    expect(page.locator("#findings")).to_contain_text("Checking every note's links")
    may_end.set()
    expect(page.locator("#findings")).to_have_text("No problems found.")


def test_an_export_ranks_passages_that_stand_and_a_notes_script_stays_text(example, page, export, write):
    write("inbox/hostile.md", HOSTILE)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    export()
    expect(page.locator("#exported")).to_contain_text(str(example.clock.today()))
    ask(page, "When are the orders closing, and why?")
    expect(page.locator(".result").first).to_contain_text("Close orders at 4 pm")
    expect(page.locator("#results")).not_to_contain_text("when the shops shut")
    ask(page, "window.ran")
    page.click(".result:has-text('hostile')")
    expect(page.locator("#note article")).to_contain_text("</script><script>window.ran=1</script>")
    page.click("#note article a")
    expect(page.locator("#note")).to_contain_text("Head baker")
    page.click("nav >> text=Told")
    expect(page.locator("#told")).to_contain_text("--with-conversations")
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
    export("--with-conversations")
    page.select_option("#project", "online-orders")
    page.click("#of-rules >> text=never mock")
    expect(page.locator(".message.own")).to_contain_text("thanks, commit it.")


def test_the_timeline_has_memories_and_blockers_and_goes_on(page, visit, vault, write):
    lines = "".join(f"- [fact|c=0.9|i=0.9] Batch {number} of **rye** for [[a|Noor]]\n" for number in range(310))
    write("ledger/observations/2020/01/01.md", lines)
    visit("#timeline")
    expect(page.locator("#timeline .entry")).to_have_count(300)
    vault.remember("fact", "The oven holds 60 loaves")
    expect(page.locator(".day").first).to_contain_text(re.compile(f"{vault.clock.today()}.*The oven holds 60 loaves"))
    vault.checkpoint("Weighing the rye", blocked="the scale is broken")
    expect(page.locator(".day").first).to_contain_text("Blocked: the scale is broken")
    page.click("#timeline .more")
    expect(page.locator("#timeline .entry a").last).to_have_text("Batch 0 of rye for Noor")
    expect(page.locator("#timeline .more")).to_have_count(0)


def test_the_page_catches_up_after_a_restart_midnight_and_new_vectors(model, page, visit, served, vault, now):
    visit("#health")
    expect(page.locator("#health")).to_contain_text("0With vectors")
    served.stop()
    expect(page.locator("#alert")).to_contain_text("out of date")
    vault.tasks.add("Descale the oven", due=now().date())
    page.keyboard.press("3")
    served.start(now)
    expect(page.locator("#board")).to_contain_text("Descale the ovendue 2027-01-05")
    expect(page.locator("#alert")).to_be_hidden()
    now.advance(days=1)
    expect(page.locator("#board")).to_contain_text("overdue since")
    page.keyboard.press("5")
    expect(page.locator("#health")).to_contain_text("no vector yet")
    vault.embed()
    expect(page.locator("#health")).to_contain_text("No problems found")


def test_the_board_keeps_every_task_in_sight(page, visit, vault, write, cli):
    for number in range(101):
        write(f"tasks/old-{number}.md", "---\nstatus: done\npriority: high\ncompleted: 2020-01-01\n---\n")
    for title in ("Buy flour", "Fix the van", "Paint"):
        vault.tasks.add(title, priority="low")
    visit("#board")
    cli("task", "update", "buy-flour", "--status", "blocked", "--reason", "The mill is shut")
    expect(page.locator("[data-status=blocked] .card")).to_contain_text("The mill is shut")
    cli("task", "done", "fix-the-van")
    expect(page.locator("[data-status=done] a").first).to_have_text("Fix the van")
    write("tasks/paint.md", "---\nstatus: [open\n---\n")
    expect(page.locator("#board .notice")).to_contain_text("tasks/paint.md is not on the board")
    page.click("#board .more")
    expect(page.locator("[data-status=done] a")).to_have_count(102)


def test_on_a_phone(example, page, visit):
    page.set_viewport_size({"width": 390, "height": 760})
    visit("#graph?note=lessons/sourdough-needs-a-head-start.md")
    page.click("#neighbours")
    expect(page.locator("#note")).to_be_hidden()
    expect(page.locator("#hubs a")).to_have_text(
        ["Sourdough needs a head start", "Close orders at 4 pm", "Felix Aydin"]
    )
    boxes = [tab.bounding_box() for tab in page.locator("nav a").all()]
    edges = [edge for box in boxes for edge in (box["x"], box["x"] + box["width"] - 0.1)]
    assert edges == sorted(edges) and edges[-1] <= 390
    page.click("#hubs a")
    expect(page.locator("article")).to_contain_text("levain")
    (example.root / "lessons/sourdough-needs-a-head-start.md").unlink()
    expect(page.locator("#note")).to_contain_text("It may have been deleted")
    page.click("#close")
    expect(page.locator("#note")).to_be_hidden()


def test_on_a_phone_the_filters_results_are_above_the_keyboard(example, page, visit):
    page.set_viewport_size({"width": 390, "height": 660})
    visit("#graph")
    page.click("#kinds summary")
    page.fill("#filter", "close orders at")
    expect(page.locator("#hubs a")).to_have_count(2)
    for result in page.locator("#hubs a").all():
        expect(result).to_be_in_viewport(ratio=1)
        assert result.bounding_box()["y"] < 330


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Only it can be sent touches.
def test_two_fingers_zoom_the_graph(example, browser, served):
    with browser.new_context(
        viewport={"width": 390, "height": 760}, has_touch=True, reduced_motion="reduce"
    ) as context:
        page = context.new_page()
        page.goto(served.address + "#graph")
        expect(page.locator("#shown")).to_contain_text("links")
        expect(page.locator("#canvas")).to_have_attribute("aria-busy", "false")
        before, fingers = float(page.get_attribute("#canvas", "data-zoom")), context.new_cdp_session(page)
        box = page.locator("#canvas").bounding_box()
        middle = box["y"] + box["height"] / 2
        for kind, apart in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0)):
            points = [{"x": 195 + side * apart, "y": middle, "id": side + 1} for side in (-1, 1) if apart]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        assert float(page.get_attribute("#canvas", "data-zoom")) == pytest.approx(3 * before, rel=0.1)


def test_a_link_works_in_a_new_tab_and_the_theme_is_kept(example, page, visit):
    visit("#graph?note=decisions/close-orders-at-4-pm.md")
    page.click("#theme")
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    address, other = page.locator("#note dd a").evaluate("(link) => link.href"), page.context.new_page()
    other.goto(address)
    expect(other.locator("#note h2").first).to_have_text("Close orders at 6 pm")
    expect(other.locator("body")).to_have_css("background-color", background)
    other.click("#theme")
    expect(other.locator("body")).not_to_have_css("background-color", background)


def test_long_lists_open_to_their_end(page, visit, write):
    write("hub.md", "")
    for number in range(60):
        write(f"n{number:02}.md", f"Note {number}\n\n[[hub]] [[gone]]")
    visit("#health?note=hub.md")
    page.click("#backlinks .more")
    expect(page.locator("#backlinks a")).to_have_count(60)
    page.click("summary:text('59 more places')")
    page.click("#health details .more")
    page.click("#health >> text=n59.md:3")
    eventually(page, MARKED, "hub gone")


def test_a_passage_of_a_pdf_opens_at_its_page(page, visit, write, vault, model):
    write("Manual.pdf", pdf("Unpack the oven.", "Descale the boiler monthly."))
    vault.embed()
    visit("#search?q=descale+the+boiler")
    page.locator(".result").first.click()
    expect(page.locator("article")).to_contain_text("Descale the boiler")
    eventually(page, MARKED, "Page 2")
