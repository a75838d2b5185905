"""What a correction takes over, and what holds once it is forgotten."""

import pytest

from tests.memory.test_session_statements import DECIDED, decide

SAID = {"rule": "Never mock the database in tests.", "decision": "We decided to use Postgres for the orders database."}


def standing(vault, kind):
    """Return the dashboard's list, having checked that the briefing agrees with it."""
    listed, told = [each.text for each in vault.browse.entries(f"{kind}s")], str(vault.wake())
    assert all(text in told for text in listed) and (SAID[kind] in told) == (SAID[kind] in listed)
    return listed


def test_a_corrected_rule_applies_when_the_old_one_did(vault, write):
    write("rules/print.md", "---\nTriggers: [deploy]\nscope: [shops]\npriority: 90\n---\n# Print the bake sheet")
    new = vault.remember("rule", "Email the oven list", supersedes="rules/print").note
    assert new.frontmatter.items() >= {"triggers": ["deploy"], "scope": ["shops"], "priority": 90}.items()
    assert "Email the oven list" in str(vault.ledger.inject("deploy now", scope="shops"))
    assert "Email the oven list" not in str(vault.ledger.inject("deploy now", scope="office")) + str(vault.wake())
    given = vault.remember("rule", "Post the list", "---\ntriggers: [release]\n---\n", supersedes=new.id).note
    assert (given.frontmatter["triggers"], given.frontmatter["scope"]) == (["release"], ["shops"])


@pytest.mark.parametrize("kind", SAID)
def test_forgetting_a_correction_brings_back_what_was_observed(diary, kind):
    diary.say(SAID[kind])
    vault, [old] = diary.vault, diary.lines()
    new = vault.remember(kind, "Keep it all in memory", supersedes=old.id).note
    assert standing(vault, kind) == [new.title]
    forgotten = vault.forget(new.id)
    assert (forgotten.current_again, forgotten.linked_from) == ((old.id,), ())
    diary.ledger.rebuild()
    diary.ledger.reflect()
    assert standing(vault, kind) == [SAID[kind]]
    assert [each.text for each in vault.browse.entries("timeline")] == [SAID[kind]]
    vault.restore(new.id)
    assert standing(vault, kind) == [new.title]


def test_a_second_correction_retires_each_time_that_it_was_said(diary):
    for _ in range(2):
        diary.say(SAID["rule"])
        diary.now.advance(days=1)
    vault, (old, _) = diary.vault, diary.lines()
    vault.forget(vault.remember("rule", "Keep it all in memory", supersedes=old.id).note.id)
    vault.remember("rule", "Use fixtures", supersedes=old.id)
    assert standing(vault, "rule") == ["Use fixtures"]


def test_a_sessions_decision_comes_back_once_and_as_the_agents(diary, api):
    id, _ = decide(diary, api)
    diary.vault.forget(diary.vault.remember("decision", "Queue the export in Redis", supersedes=id).note.id)
    [back] = diary.vault.browse.entries("decisions")
    assert (back.text, back.path.startswith("sessions/")) == (DECIDED, True)
    assert "Recent decisions" not in str(diary.vault.wake())


@pytest.mark.parametrize("purge", [False, True])
@pytest.mark.parametrize("is_observed", [False, True])
def test_forgetting_a_middle_version_does_not_revive_an_observation(diary, is_observed, purge):
    diary.say(SAID["decision"])
    vault, [old] = diary.vault, diary.lines()
    diary.now.advance(days=1)
    if is_observed:
        diary.say("We're switching to SQLite for the orders database.")
    else:
        vault.remember("decision", "Use SQLite", supersedes=old.id)
    middle = vault.get(old.id).superseded_by
    last = vault.remember("decision", "Keep it all in memory", supersedes=middle).note
    assert vault.forget(middle, purge=purge).current_again == ()
    assert standing(vault, "decision") == [last.title]
    assert vault.get(old.id).superseded_by == last.id


@pytest.mark.parametrize("forgotten_first", [False, True])
def test_a_purged_correction_leaves_no_title_in_the_archive(diary, forgotten_first):
    diary.say(SAID["decision"])
    vault, [old] = diary.vault, diary.lines()
    new = vault.remember("decision", "Log in to zqx4471", supersedes=old.id).note
    if forgotten_first:
        vault.forget(new.id)
    vault.forget(new.id, purge=True)
    assert [file for file in vault.root.rglob("*") if file.is_file() and b"zqx4471" in file.read_bytes()] == []
    assert standing(vault, "decision") == [SAID["decision"]]
    assert [each.message for each in vault.doctor() if each.path] == []
