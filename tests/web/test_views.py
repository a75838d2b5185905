import json

import pytest

from clawvault.recall import weights
from clawvault.web import panels, signals, views
from clawvault.web.views import Asked

RULE = "e49bdb95bba5-1e25"


def texts(vault, topic, project=None):
    return [each.text for each in vault.browse.entries(topic, project=project)]


def test_properties_are_text_but_for_their_links(vault, write):
    write("people/felix.md", "")
    write("a.md", '---\nknows: ["[[felix|<b>]]", "<i>*x*"]\nempty:\nsize: .nan\nhome: {street: "<u>"}\n---\n')
    shown = panels.note(vault, "a")
    assert dict(shown["properties"]).items() >= {
        ("knows", '<a href="#?note=people%2Ffelix.md">&lt;b&gt;</a>, &lt;i&gt;*x*'),
        ("empty", ""),
        ("home", "{&quot;street&quot;: &quot;&lt;u&gt;&quot;}"),
    }
    assert json.loads(json.dumps(shown, allow_nan=False)) == shown


def test_the_timeline_has_the_brains_sessions(vault):
    opened = vault.knowledge.open_conversation("chat")
    assert [(each.day, each.kind, each.path) for each in vault.browse.entries("timeline")] == [
        (opened.note.date, "session", "sessions/chat.md")
    ]


def test_a_projects_rules_come_before_the_global_ones_and_without_anothers(example):
    rules = texts(example, "rules", "online-orders")
    assert rules[0] == "never mock the database in tests."
    assert "No releases on Saturday morning" in rules and not any("1.2 mm" in rule for rule in rules)


def test_decisions_are_those_that_stand(example):
    decisions = texts(example, "decisions")
    assert "Close orders at 4 pm" in decisions and "Close orders at 6 pm" not in decisions
    assert any("refund_lines" in each for each in texts(example, "decisions", "online-orders"))
    assert not any("refund_lines" in each for each in texts(example, "decisions", "allergen-labels"))


def test_a_correction_stands_in_the_projects_that_the_old_decision_linked_to(example):
    example.remember("decision", "Use SQLite", supersedes="decisions/use-postgres")
    own = views.entries(example, Asked(topic="decisions", project="online-orders"))["items"]
    assert (own[0]["html"], own[0]["replaces"]) == ("Use SQLite", ["Use Postgres"])


def test_newer_global_rules_do_not_crowd_out_a_projects_own(example, write):
    write(
        "ledger/observations/2026/12/24.md", "- [rule|c=1|i=1] Never push on Friday.\n- [rule|c=1|i=1] Never guess.\n"
    )
    [first] = example.browse.entries("rules", project="online-orders", limit=1)
    assert first.text == "never mock the database in tests."


def test_a_turn_leads_to_each_statement_that_its_sessions_note_took_from_it(example):
    kept = example.browse.trace("f3800d122dfd").observed
    assert [each.kind for each in kept] == ["decision", "left open", "left open"]
    assert [panels.said(example, each.source)["correctAs"] for each in kept] == ["decision", "fact", "fact"]


@pytest.mark.parametrize("id", [RULE, "913a68e5ec99-0c74"])
def test_a_statement_whose_correction_was_forgotten_can_be_corrected_again(example, id):
    example.forget(example.remember("fact", "First try", supersedes=id).note.id)
    assert panels.said(example, id)["state"] == "reinstated"
    example.remember("fact", "Second try", supersedes=id)
    assert example.browse.trace(id).lineage.successor.text == "Second try"
    assert len(example.browse.page("facts/second-try.md").lineage.replaces) == 1


def test_comments_are_in_no_list(vault, write):
    write("decisions/a.md", "<!--\nprivate\n# Private\n-->\nUse rye <!-- private -->\n\n- [ ] Mill %%private%%")
    assert vault.browse.entries("decisions")[0].details == ("Use rye",)
    shown = [view(vault, Asked()) for view in (views.graph, views.board)]
    assert "private" not in json.dumps(shown).lower()


def test_a_limit_gives_the_start_of_the_whole_list(example):
    whole = example.browse.entries("timeline")
    assert all(example.browse.entries("timeline", limit=limit) == whole[:limit] for limit in range(1, len(whole)))


def test_a_statement_shows_the_one_that_it_replaced(diary):
    diary.say("We use Postgres for the orders database.")
    diary.now.advance(days=1)
    diary.say("We now use SQLite for the orders database instead of Postgres.")
    diary.ledger.reflect()
    [new] = diary.vault.browse.entries("timeline")
    [old] = diary.vault.browse.trace(new.source).lineage.replaces
    trace = diary.vault.browse.trace(old.source)
    assert (trace.lineage.state, trace.lineage.successor.source) == ("superseded", new.source)
    assert [each.text for each in trace.messages] == ["We use Postgres for the orders database."]


@pytest.mark.parametrize("only_the_tombstone_arrived", [False, True])
def test_what_was_forgotten_is_in_no_view(example, cli, coder, api, tmp_path, only_the_tombstone_arrived):
    def exported():
        cli("dashboard", "--export", tmp_path / "out.html", "--with-conversations")
        return (tmp_path / "out.html").read_text(encoding="utf-8")

    coder.told(api, "Should I mock the database in the tests of online-orders?")
    assert "never mock the database" in exported()
    kept = [*example.root.rglob("*.md"), *example.root.rglob("*.jsonl")]
    before = {file: file.read_bytes() for file in kept}
    example.forget(RULE)
    for file, content in before.items() if only_the_tombstone_arrived else ():
        file.write_bytes(content)
    assert "mock the database" not in exported()


def test_an_export_has_prompts_and_turns_only_when_asked(example, cli, coder, api, tmp_path):
    coder.told(api, "Is the zebra crossing near the shop?")
    for options, expected in (((), False), (("--with-conversations",), True)):
        cli("dashboard", "--export", tmp_path / "out.html", *options)
        page = (tmp_path / "out.html").read_text(encoding="utf-8")
        assert ("zebra crossing" in page, "Committed. The new test" in page) == (expected, expected)
        assert str(tmp_path) not in page
    assert "--export" in cli("dashboard", "--with-conversations", code=2).err


def test_one_spoilt_line_of_the_log_does_not_hide_the_rest(vault, coder, api):
    coder.told(api, "ok")
    log = vault.root / ".clawvault/cache/told.jsonl"
    first = json.loads(log.read_text(encoding="utf-8").split("\n")[0])
    count = len(views.told(vault, Asked()))
    with log.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(first | fault) + "\n" for fault in ({"time": "soon"}, {"time": 1}, {"text": None}))
    assert len(views.told(vault, Asked())) == count > 0


def test_each_signal_is_explained():
    assert weights.RANKING.keys() - signals.MEANINGS.keys() == set()


def test_a_session_named_after_a_superseded_statement_still_opens(vault, coder, api):
    coder.session(api, "We decided to use Postgres for the orders database.", "I set up Postgres for the orders.")
    [decision] = vault.browse.entries("decisions")
    vault.remember("decision", "Use SQLite", supersedes=decision.source)
    [session] = vault.browse.entries("sessions")
    assert "We decided to use Postgres" in vault.browse.page(session.path).note.content
    assert [each.kind for each in vault.browse.entries("timeline")] == ["session", "decision"]


def test_a_projects_lists_have_what_its_briefing_takes_from_a_project_without_a_repository(
    vault, coder, api, web, write
):
    coder.session(api, "Never force-push to main.", "Understood.")
    coder.session(web, "Never inline the fonts.", "Understood.")
    write("projects/garden.md", "# Garden")
    write("rules/water.md", '---\nproject: "[[projects/garden]]"\n---\n# Always water at dawn')
    write("decisions/beds.md", '---\nproject: "[[projects/garden]]"\n---\n# Raise the beds')
    told = str(vault.wake(project="api"))
    assert "water at dawn" in told and "Raise the beds" in told and "fonts" not in told
    for topic, text in (("rules", "Always water at dawn"), ("decisions", "Raise the beds")):
        shared = views.entries(vault, Asked(topic=topic, project="api"))["everywhere"]["items"]
        assert [(each["html"], each["project"], each["everywhere"]) for each in shared] == [(text, "garden", True)]
