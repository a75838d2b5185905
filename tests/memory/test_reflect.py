import json
from datetime import timedelta
from unittest.mock import Mock

import pytest

from clawvault.errors import InvalidInput
from clawvault.memory import reflector
from clawvault.text import marked_part, tokens
from tests.providers.fake_llm import FakeLLM

FIRST_DAY = "ledger/observations/2027/01/05.md"
LEGACY_LINE = "- [decision|c=0.95|i=0.90] 10:24 user: We decided to store oven logs in SQLite.\n"


def promoted(diary):
    return [line[2:].partition(" ([[")[0] for line in marked_part.own_lines(diary.read("MEMORY.md"))]


def test_what_is_important_or_recurs_is_promoted_with_a_citation_that_opens(diary, write):
    write(FIRST_DAY, "- [fact|c=0.7|i=0.2] The back gate is painted blue.\n- [fact|c=0.7|i=0.2] The gate squeaks.\n")
    write("ledger/observations/2027/01/04.md", "- [fact|c=0.7|i=0.2] the back gate is painted blue\n")
    diary.say("We chose the blue tiles.")
    diary.ledger.reflect()
    assert promoted(diary) == ["We chose the blue tiles.", "The back gate is painted blue."]
    assert f"[[ledger/observations/2027/01/05#^{diary.lines('decisions')[0].id}|2027-01-05]]" in diary.read("MEMORY.md")
    assert "## Key Decisions\n- We chose the blue tiles." in diary.read("ledger/reflections/2027-W01.md")
    assert diary.vault._store.fresh().links.broken() == []


def test_case_02_a_hand_edit_during_a_slow_model_call_survives(diary, write, monkeypatch):
    write("MEMORY.md", "# Mine\n")
    diary.say("We chose the blue tiles.", "I prefer metric units.")

    def answer(request):
        diary.edit("MEMORY.md", lambda text: text + "- boiler service due in May\n")
        return '{"reversals": []}'

    with FakeLLM(answer) as llm:
        monkeypatch.setenv("CLAWVAULT_LLM", llm.entry)
        assert diary.ledger.reflect().answered_by.startswith("Answered by")
        diary.ledger.reflect()
    assert diary.read("MEMORY.md").startswith("# Mine\n- boiler service due in May\n\n<!--")
    assert (len(promoted(diary)), len(llm.requests)) == (2, 1)


def test_a_model_can_find_a_reversal_that_the_rules_cannot(diary, monkeypatch):
    diary.say("We decided to rent an office.", "We decided to stay fully remote.")
    with FakeLLM('{"reversals": [{"old": 1, "new": 2}]}') as llm:
        monkeypatch.setenv("CLAWVAULT_LLM", llm.entry)
        diary.ledger.reflect()
    assert promoted(diary) == ["We decided to stay fully remote."]


def test_case_03_an_unreadable_memory_file_is_named_and_left_alone(diary, write):
    file = write("MEMORY.md", b"caf\x81")
    diary.say("We chose the blue tiles.")
    with pytest.raises(InvalidInput, match=r"MEMORY\.md"):
        diary.ledger.reflect()
    assert file.read_bytes() == b"caf\x81"


def test_case_25_running_again_changes_nothing_and_new_input_still_counts(diary, cli, tmp_path):
    (tmp_path / "chat.txt").write_text("User: I prefer tea.\nUser: I prefer coffee.\nUser: We chose oak floors.\n")
    states = []
    for _ in range(3):
        cli("observe", tmp_path / "chat.txt")
        cli("reflect")
        states.append(diary.files())
    assert states[0] == states[1] == states[2]
    cli("observe", stdin="User: we chose the blue tiles")
    assert "Promoted: we chose the blue tiles" in cli("reflect").out


def test_the_users_text_keeps_its_bytes_around_and_inside_the_marked_part(diary, write):
    file = write("MEMORY.md", "\ufeff# Mine\r\nno line end")
    diary.say("We chose the blue tiles.", "I prefer metric units.")
    diary.ledger.reflect()
    edited = (
        file.read_bytes().replace(b"metric units.", b"SI units.").replace(b"## Decisions", b"## Decisions\r\n- mine")
    )
    file.write_bytes(edited + b"after\r\n")
    diary.say("We decided to sell the van.")
    diary.ledger.reflect()
    content = file.read_bytes()
    assert content.startswith("\ufeff# Mine\r\nno line end\r\n".encode())
    assert content.endswith(b"-->\r\nafter\r\n")
    assert b"\r\n- mine\r\n" in content
    assert b"- I prefer SI units." in content
    assert b"metric" not in content


def test_a_deleted_line_stays_deleted_even_when_it_is_said_again(diary):
    diary.say("We chose the blue tiles.", "I prefer metric units.")
    diary.ledger.reflect()
    diary.drop_line("MEMORY.md", "metric")
    for _ in range(2):
        diary.now.advance(days=8)
        diary.say("I prefer metric units.")
        diary.ledger.reflect()
        assert promoted(diary) == ["We chose the blue tiles."]


def test_unpaired_marks_are_refused(diary, write):
    file = write("MEMORY.md", f"{marked_part.START}\nmine\n")
    diary.say("We chose the blue tiles.")
    with pytest.raises(InvalidInput, match="pair up"):
        diary.ledger.reflect()
    assert file.read_text() == f"{marked_part.START}\nmine\n"


def test_a_line_that_left_for_lack_of_room_comes_back_with_room(diary, write):
    diary.say(*(f"We decided to adopt policy {number}." for number in range(12)))
    for budget, size in [(1500, 12), (200, 4), (1500, 12)]:
        write(".clawvault.json", json.dumps({"timezone": "UTC", "memory": {"budget": budget}}))
        assert diary.ledger.reflect().memory_lines == size
        assert tokens.estimate(diary.read("MEMORY.md").removeprefix("# Memory\n\n")) <= budget


def test_an_announced_reversal_takes_effect_at_once_and_can_be_taken_back(diary):
    diary.say("We decided to use SQLite for oven logs.")
    diary.ledger.reflect()
    diary.now.advance(days=1)
    assert len(diary.say("We decided to switch to Postgres for oven logs.").superseded) == 1
    assert diary.recallable("SQLite") == []
    assert "(superseded by [[ledger/observations/2027/01/06#^" in diary.read("ledger/archive/superseded/2027/01/05.md")
    assert diary.ledger.reflect_if_due().memory_lines == 1
    assert "## Changes\n- We decided to switch to Postgres" in diary.read("ledger/reflections/2027-W01.md")
    diary.now.advance(days=1)
    diary.say("We're going back to SQLite for oven logs.")
    diary.ledger.reflect()
    assert promoted(diary) == diary.contents("decisions") == ["We're going back to SQLite for oven logs."]
    assert diary.recallable("Postgres") == []


def test_a_contradiction_that_speaks_of_no_change_retires_nothing(diary):
    for drink in ("tea", "coffee"):
        diary.say(f"I prefer {drink}.")
        diary.now.advance(days=1)
    diary.ledger.reflect()
    assert sorted(promoted(diary)) == sorted(diary.contents()) == ["I prefer coffee.", "I prefer tea."]


def test_an_older_statement_that_arrives_later_does_not_win(diary):
    earlier = diary.turn("I prefer tea.")
    diary.now.advance(days=3)
    diary.say("I prefer coffee now.")
    diary.ledger.observe([earlier])
    diary.ledger.reflect()
    assert promoted(diary) == ["I prefer coffee now."]


def test_the_assistant_neither_reverses_nor_revives(diary):
    diary.say("We decided to use Postgres for oven logs.")
    diary.say("We decided to use SQLite for oven logs.", role="assistant")
    diary.ledger.reflect()
    assert diary.recallable("SQLite") == []


def test_what_replaces_a_permanent_memory_is_permanent(diary, write):
    write(FIRST_DAY, "- [fact|c=0.9|i=0.9] The back gate is painted blue.\n")
    write("ledger/observations/2027/01/06.md", "- [fact|c=0.9|i=0.3] The back gate is painted red now.\n")
    diary.now.advance(days=200)
    diary.ledger.reflect()
    assert promoted(diary) == ["The back gate is painted red now."]


def test_reflection_is_due_once_a_week_and_covers_missed_weeks(diary):
    assert diary.ledger.reflect_if_due() is None
    for what in ("sell the van", "hire a designer", "paint the shed"):
        diary.now.advance(days=7)
        diary.say(f"We decided to {what}.")
    before = diary.files()
    assert len(diary.ledger.reflect(days=1, dry_run=True).reflections) == 1
    assert diary.files() == before
    assert len(diary.ledger.reflect_if_due().reflections) == 3
    assert diary.ledger.reflect_if_due() is None
    diary.now.advance(days=7)
    assert diary.ledger.reflect_if_due().reflections == []


@pytest.mark.parametrize(("age", "staying"), [(7, "abc"), (8, "ab"), (30, "ab"), (31, "a"), (999, "a")])
def test_expiry_goes_by_importance_and_deletes_nothing(diary, write, age, staying):
    write(FIRST_DAY, "my note\n- [fact|c=1|i=0.8] a\n- [odd|c=1|i=0.4] b\n  - why\n- [fact|c=1|i=0.39] c\n")
    diary.now.advance(days=age)
    diary.ledger.archive()
    assert diary.contents() == list(staying)
    assert diary.contents() + diary.contents("ledger/archive") == list("abc")
    assert diary.read(FIRST_DAY).startswith("my note\n")
    assert sum(b"] b\n  - why" in content for content in diary.files().values()) == 1


def test_an_expired_line_leaves_its_category_unless_it_was_said_again(diary):
    for _ in range(2):
        diary.say("The standup is at 9:15 every weekday.")
        diary.now.advance(days=20)
    diary.ledger.archive()
    assert [file.name for file in (diary.root / "facts").iterdir()] == ["2027-01-25.md"]
    diary.now.advance(days=20)
    diary.ledger.archive()
    assert diary.recallable("standup") == []


def test_an_unreadable_day_is_named_and_stops_no_other(diary, write):
    write("ledger/observations/2027/01/04.md", b"- [fact|c=1|i=1] caf\x81\n")
    diary.say("We chose the blue tiles.")
    result = diary.ledger.reflect()
    assert (result.memory_lines, "2027/01/04.md" in result.warnings[0]) == (1, True)


def test_rebuild_restores_a_lost_day_and_keeps_hand_edits(diary, cli):
    diary.say("We chose the blue tiles.", "I prefer metric units.", "We decided to sell the van.")
    original = diary.files()
    (diary.root / FIRST_DAY).unlink()
    assert diary.ledger.rebuild().added == 3
    assert diary.read(FIRST_DAY).encode() == original[FIRST_DAY]
    diary.drop_line(FIRST_DAY, "van")
    diary.edit(FIRST_DAY, lambda text: text.replace("blue", "teal") + "- [fact|c=1|i=1] By hand.\nprose\n")
    edited = diary.files()
    assert "0 added, 0 removed, 3 hand edits" in cli("rebuild", "--from", "2027-01-05").out
    assert diary.files() == edited


def test_rebuild_follows_the_raw_ledger_and_revives_nothing_archived(diary):
    diary.say("I prefer tea.", "I prefer coffee now.", "We chose the blue tiles.")
    diary.ledger.reflect()
    diary.edit("ledger/raw/test/2027/01/05.jsonl", lambda text: text.replace("blue tiles", "oak floor"))
    diary.ledger.rebuild()
    assert diary.contents() == ["I prefer coffee now.", "We chose the oak floor."]
    assert diary.contents("decisions") == ["We chose the oak floor."]


def test_the_original_tools_ledger_is_rebuilt_reflected_on_and_superseded(diary, write):
    record = {"timestamp": "2027-01-04T10:24:12.980Z", "sessionKey": None, "message": LEGACY_LINE[33:-1]}
    write("ledger/raw/openclaw/2027/01/04.jsonl", json.dumps(record) + "\n")
    write("ledger/observations/2027/01/04.md", f"## 2027-01-04\n\n{LEGACY_LINE}")
    write("decisions/2027-01-04.md", f"# decisions — 2027-01-04\n\n{LEGACY_LINE}")
    write("ledger/reflections/2027-W01.md", f"# Week 1\n\n## Key Decisions\n{LEGACY_LINE}")
    assert (diary.ledger.rebuild().turns, len(diary.contents())) == (1, 1)
    assert diary.ledger.reflect().reflections == []
    assert promoted(diary) == ["We decided to store oven logs in SQLite."]
    diary.say("We decided to move the oven logs to Postgres.")
    assert diary.recallable("SQLite") == []


def test_what_a_rebuild_takes_out_leaves_memory_and_its_week_at_the_next_chance(diary, monkeypatch):
    diary.say("We chose the blue tiles.")
    diary.ledger.reflect()
    monkeypatch.setattr("clawvault.capture.observer.local.observe", lambda *_: [])
    assert diary.ledger.rebuild().removed == 1
    assert diary.ledger.reflect_if_due()
    assert diary.recallable("blue tiles") == []


def test_an_opening_no_turns_a_thing_down_unless_it_is_a_correction(diary, write):
    said = ["No Friday deploys.", "We decided to stop Friday deploys.", "I prefer tea.", "No, I prefer coffee."]
    write(FIRST_DAY, "".join(f"- [preference|c=0.9|i=0.9] 10:0{at} user: {text}\n" for at, text in enumerate(said)))
    assert [entry.content for entry in diary.ledger.reflect().superseded] == ["I prefer tea."]


@pytest.mark.parametrize(
    "change",
    [
        lambda diary: diary.say("We chose the red awning."),
        lambda diary: diary.edit(FIRST_DAY, lambda text: text.replace("blue", "green")),
        lambda diary: diary.drop_line("MEMORY.md", "blue tiles"),
        lambda diary: (diary.root / "ledger/reflections/2027-W01.md").unlink(),
        lambda diary: diary.vault.remember("decision", "Tile the floor in grey"),
        lambda diary: diary.vault.settings.set("timezone", "Asia/Tokyo"),
        lambda diary: setattr(diary.now, "moment", diary.now.moment + timedelta(days=1)),
    ],
)
def test_a_reflection_is_worked_out_again_only_after_a_change(diary, monkeypatch, change):
    diary.say("We chose the blue tiles.")
    assert diary.ledger.reflect().memory_lines == 1
    monkeypatch.setattr(reflector, "reflect", worked := Mock(wraps=reflector.reflect))
    again = diary.ledger.reflect()
    assert worked.call_count == 0 and again == diary.ledger.reflect(dry_run=True)
    change(diary)
    diary.ledger.reflect()
    assert worked.call_count == 2
