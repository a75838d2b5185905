"""Checkbox tasks in a person's own notes."""

import json
from datetime import date

import pytest

from clawvault import Vault
from clawvault.errors import Conflict, InvalidInput, NotFound
from clawvault.work.reminders import offers_to_close

PLUGIN = ".obsidian/plugins/obsidian-tasks-plugin/data.json"
BOARD = """---

kanban-plugin: board

---

## To do (3)

- [ ] Paint the [[Shed|shed]] #home @{07.01.2027} @@{15:00}
\tThe colour is called gooseberry.

## 🔨 Doing

- [ ] Sand the door

## Done

**Complete**
- [x] Buy brushes

***

## Archiv

- [ ] An old idea

%% kanban:settings
```
{"kanban-plugin":"board","date-format":"DD.MM.YYYY"}
```
%%
"""


@pytest.fixture
def vault(tmp_path, now):
    with Vault.init(tmp_path / "vault", categories=(), now=now) as opened:
        yield opened


def titles(tasks):
    return [task.title for task in tasks]


def test_both_forms_are_listed_with_the_notes_by_urgency(vault, write, cli):
    write(
        "Journal/2027-01-04.md",
        "---\nmood: ok\n---\n- [ ] Water plants\n"
        "> [!todo]\n> 1. [ ] Call [[People/Mira|Mira]] #home/phone 📅\ufe0f\xa02027-01-02 ⏫ ^a1\n"
        "* [/] File taxes  [priority:: highest], (due:: [[2027-01-09]]) @noor\n- [x] Shop\n- [-] Run\n",
    )
    vault.tasks.add("Renew passport", due="2027-02-01")
    found = vault.tasks.list()
    assert [(task.slug, task.title, task.status, task.priority, task.due) for task in found] == [
        ("Journal/2027-01-04.md:7", "File taxes @noor", "in-progress", "critical", date(2027, 1, 9)),
        ("Journal/2027-01-04.md:6", "Call Mira #home/phone", "open", "high", date(2027, 1, 2)),
        ("renew-passport", "Renew passport", "open", None, date(2027, 2, 1)),
        ("Journal/2027-01-04.md:4", "Water plants", "open", None, None),
    ]
    assert vault.tasks.list(overdue=True) == vault.tasks.list(tag="home") == [found[1]]
    assert vault.tasks.list(owner="Noor") == [found[0]]
    assert vault.tasks.ready() == found[1:]
    assert "Call Mira #home/phone (Journal/2027-01-04.md:6, high, OVERDUE since 2027-01-02)" in str(vault.wake())
    assert cli("task", "list", "--json").json[0]["line"] == 7
    assert vault.tasks.claim().slug == "renew-passport"
    assert vault.obsidian.sync_board().cards == 1
    assert len(vault.tasks.list()) == 4


def test_what_is_no_task(vault, write):
    write(
        "Notes.md",
        "```\n- [ ] fenced\n```\n%%\n- [ ] hidden\n%%\n<!-- - [ ] html -->\n\n    - [ ] indented code\n\n"
        "- [ ]\n- [a](https://example.org)\n- [!] decoration\n- list\n"
        "\t- [ ] Nested `📅 2020-01-01` ⛔ no entry here\n",
    )
    for path in (
        "Templates/Day.md",
        "Archive/Old.md",
        "skills/go/SKILL.md",
        "a (conflicted copy 2027-01-01 101010).md",
    ):
        write(path, "- [ ] Stretch\n")
    [task] = vault.tasks.list(include_done=True)
    assert (task.title, task.due, task.depends_on) == ("Nested `📅 2020-01-01` ⛔ no entry here", None, ())


def test_a_checklist_in_tasks_is_not_one_task(vault, write):
    write("Tasks/Errands.md", "- [ ] Post office\n- [ ] Bank\n")
    write("Tasks/Roof.md", "---\nstatus: open\n---\n- [ ] A step\n")
    assert titles(vault.tasks.list()) == ["Roof", "Post office", "Bank"]


def test_the_plugins_filter_and_statuses(vault, write):
    custom = [{"symbol": "?", "type": "ON_HOLD"}, {"symbol": "i", "type": "NON_TASK"}]
    write(PLUGIN, json.dumps({"globalFilter": "#task", "statusSettings": {"customStatuses": custom}}))
    write("A.md", "- [ ] Socks\n- [?] #task Loan\n\t- [ ] #task Sign\n- [i] #task Note\n- [>] #task Later\n")
    assert titles(vault.tasks.ready()) == ["Later"]
    assert [(task.title, task.blockers) for task in vault.tasks.blocked()] == [("Loan", ()), ("Sign", ("Loan",))]


@pytest.mark.parametrize(
    ("settings", "before", "after"),
    [
        (None, "- [ ] Bins  ", "- [x] Bins  "),
        ({}, "\t- [/] Bins #home ^b1", "\t- [x] Bins #home ✅ 2027-01-05 ^b1"),
        ({"setDoneDate": False}, "- [ ] Bins 📅 2027-01-04", "- [x] Bins 📅 2027-01-04"),
        ({"taskFormat": "dataview"}, "- [ ] Bins", "- [x] Bins  [completion:: 2027-01-05]"),
        (
            None,
            "- [ ] Bins 🆔 b ⛔ c,d 🔁 every Sunday ➕ 2026-01-01 ⏳ 2026-12-18 📅 2026-12-20 ^b1",
            "- [ ] Bins 🔁 every Sunday ⏳ 2026-12-25 📅 2026-12-27\n"
            "- [x] Bins 🆔 b ⛔ c,d 🔁 every Sunday ➕ 2026-01-01 ⏳ 2026-12-18 📅 2026-12-20 ✅ 2027-01-05 ^b1",
        ),
        (
            {"recurrenceOnNextLine": True, "setCreatedDate": True, "removeScheduledDateOnRecurrence": True},
            "> - [ ] Bins 🔁 every 3 days when done ⏳ 2026-12-01 📅 2026-12-02",
            "> - [x] Bins 🔁 every 3 days when done ⏳ 2026-12-01 📅 2026-12-02 ✅ 2027-01-05\n"
            "> - [ ] Bins 🔁 every 3 days when done ➕ 2027-01-05 📅 2027-01-08",
        ),
        (
            None,
            "- [ ] Bins  [repeat:: every month]  [due:: 2027-01-31]",
            "- [ ] Bins  [repeat:: every month]  [due:: 2027-02-28]\n"
            "- [x] Bins  [repeat:: every month]  [due:: 2027-01-31]  [completion:: 2027-01-05]",
        ),
        (
            {},
            "- [ ] Bins 🔁 every April and December on the 1st 🏁 delete 🛫 2026-12-01",
            "- [ ] Bins 🔁 every April and December on the 1st 🏁 delete 🛫 2027-04-01",
        ),
    ],
)
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_done_ticks_as_the_plugin_would_and_changes_no_other_byte(
    vault, write, settings, before, after, ending, encoding
):
    def saved(line):
        return f"---\na:   1\n---\n- Chores \n{line}\nThe end".replace("\n", ending).encode(encoding)

    if settings is not None:
        write(PLUGIN, json.dumps(settings))
    file = write("Home.md", saved(before))
    assert vault.tasks.done("bins").task.finished == ("every" not in before)
    assert file.read_bytes() == saved(after)
    assert not (vault.root / "ledger").exists()


def test_other_changes_to_a_line(vault, write):
    file = write("Home.md", "- [x] Bins 📅 2027-01-04 ✅ 2027-01-04\n- [ ] Gutter 🔁 every blue moon\n")
    assert vault.tasks.done("Bins").previous_status == "done"
    vault.tasks.update("Home:1", status="in-progress", due="friday", priority="critical")
    for change in ({"owner": "noor"}, {"status": "blocked"}, {"due": "friday 3pm"}):
        with pytest.raises(InvalidInput, match="checkbox"):
            vault.tasks.update("bins", **change)
    with pytest.raises(InvalidInput, match="blue moon"):
        vault.tasks.done("gutter")
    assert file.read_text() == "- [/] Bins 🔺 📅 2027-01-08\n- [ ] Gutter 🔁 every blue moon\n"


def test_names(vault, write):
    write("Home.md", "- [ ] Call the plumber\n- [ ] Call Mira\n- [ ] Pay rent\n")
    vault.tasks.done(vault.tasks.add("Pay rent").slug)
    vault.tasks.add("Call the bank")
    with pytest.raises(Conflict, match=r"(?s)3 tasks.*Home.md:2  Call Mira.*call-the-bank"):
        vault.tasks.done("call")
    assert [vault.tasks.get(name).slug for name in ("plumber", "bank", "pay rent")] == [
        "Home.md:1",
        "call-the-bank",
        "Home.md:3",
    ]
    with pytest.raises(NotFound, match="no checkbox task at"):
        vault.tasks.done("Home.md:9")


def test_dependencies_and_start_dates(vault, write, now):
    write("A.md", "- [ ] Permit 🆔 p1\n- [ ] Sow 🛫 2027-01-06\n")
    write("B.md", "- [ ] Build ⛔ p1,gone\n  - [ ] Wall\n- [ ] Party ⛔ c1\n  - [ ] Cake 🆔 c1\n")
    assert sorted(titles(vault.tasks.ready())) == ["Cake", "Permit"]
    assert vault.tasks.get("wall").blockers == ("Permit",)
    assert titles(vault.tasks.done("permit").unblocked) == ["Build", "Wall"]
    now.advance(days=1)
    assert "Sow" in titles(vault.tasks.ready())


def test_old_checkboxes_are_counted_and_not_listed_in_wake(vault, write):
    write("Journal/2021-03-04.md", "".join(f"- [ ] Old {n}\n- [ ] Late {n} 📅 2021-03-05\n" for n in range(1000)))
    assert str(vault.wake()).count("Late ") <= 6
    write("Journal/2027-01-04.md", "- [ ] Buy stamps\n- [ ] Send the form 📅 2027-01-04\n")
    text = str(vault.wake())
    assert "Buy stamps" in text and "Send the form" in text and "2000 more" in text and "Old " not in text


def test_a_checkbox_belongs_to_its_notes_project(vault, write, tmp_path):
    for name in ("api", "web"):
        (tmp_path / name).mkdir()
        vault.projects.link(vault.projects.add(name).slug, tmp_path / name)
    write("projects/api/plan.md", "- [ ] Page the orders 📅 2027-01-05\n- [x] Index them\n")
    write("Todo.md", "- [ ] Dark mode [project:: [[web]]]\n- [ ] Buy milk\n")
    assert titles(vault.tasks.list(project="web")) == ["Dark mode"]
    progress = vault.projects.report("api").progress
    assert (progress.open, progress.done) == (1, 1)
    vault.work_in(tmp_path / "web")
    text = str(vault.wake())
    assert "Dark mode" in text and "Buy milk" in text and "Page the orders" not in text


def test_the_cards_of_ones_own_board(vault, write):
    file = write("Tasks/House.md", BOARD)
    assert [(task.title, task.status, task.due_shown) for task in vault.tasks.list()] == [
        ("Paint the shed #home", "open", "2027-01-07 15:00"),
        ("Sand the door", "in-progress", ""),
    ]
    assert "gooseberry" in str(vault.context("what is the colour of the shed called?"))
    assert "date-format" not in str(vault.search("kanban date format"))
    vault.tasks.done("door")
    assert file.read_text() == BOARD.replace("[ ] Sand", "[x] Sand")


def test_the_parts_of_a_task_that_waits_are_not_ready(vault):
    tasks = vault.tasks
    tasks.add("Get the permit")
    tasks.add("Build the extension", depends_on=["permit"])
    tasks.add("Knock down the wall", parent="extension")
    tasks.add("Hire a skip", parent="wall")
    tasks.update("extension", depends_on=["permit", "wall"])
    assert titles(tasks.ready()) == titles(tasks.agenda().ready) == ["Get the permit"]
    assert tasks.get("skip").blockers == ("get-the-permit",)
    assert sorted(titles(tasks.done("permit").unblocked)) == ["Hire a skip", "Knock down the wall"]
    tasks.update("wall", status="blocked")
    assert (tasks.ready(), tasks.get("skip").blockers) == ([], ("knock-down-the-wall",))


def test_a_habit_in_every_daily_note_means_todays(vault, write):
    write(".obsidian/daily-notes.json", "{}")
    for day in (4, 5, 6):
        write(f"2027-01-0{day}.md", "-\xa0[ ]\xa0Stretch\n")
    assert str(vault.wake()).count("Stretch") == 1
    assert vault.tasks.done("stretch").task.place == "2027-01-05.md:1"
    with pytest.raises(Conflict):
        vault.tasks.done("stretch")


def test_what_is_due_leaves_room_in_wake_for_the_rest(vault, write):
    write("A.md", "".join(f"- [ ] Bill {n} 📅 2027-01-06\n" for n in range(6)) + "- [ ] Dentist ⏳ 2027-01-05\n")
    assert "Dentist (A.md:7, scheduled 2027-01-05)" in str(vault.wake())


def test_a_line_that_moves_during_the_edit_is_not_taken_for_another(vault, write, monkeypatch):
    file = write("A.md", "- [ ] Bank\n- [ ] Post\n")
    edit = vault._store.files.edit

    def saved_meanwhile(*arguments):
        write("A.md", "New\n- [ ] Bank\n- [ ] Post\n")
        return edit(*arguments)

    monkeypatch.setattr(vault._store.files, "edit", saved_meanwhile)
    with pytest.raises(Conflict, match="just been changed"):
        vault.tasks.done("post")
    assert "[x]" not in file.read_text()


def test_saying_that_it_is_done_offers_to_tick_it(vault, write):
    write("My day.md", "- [ ] Buy stamps\n- [ ] Call the plumber 📅 2027-01-04\n")
    [offer] = offers_to_close(vault._store, "called the plumber, all fixed")
    assert offer.endswith("`vault task done 'My day.md:2'`")


def test_a_repeating_box_with_an_unclear_date_is_left_as_it_is(vault, write):
    write("home.md", text := "- [ ] Water the ferns 🔁 every week 📅 05.01.2027\n")
    with pytest.raises(InvalidInput, match=r"unclear which day 05\.01\.2027"):
        vault.tasks.done("home.md:1")
    assert (vault.root / "home.md").read_text(encoding="utf-8") == text


def test_a_ticked_line_keeps_its_own_end_among_others(vault):
    (vault.root / "home.md").write_bytes(b"# Home\n\n- [ ] Water the ferns\r\n- [ ] Oil the gate\n")
    vault.tasks.done("home.md:3")
    assert (vault.root / "home.md").read_bytes() == b"# Home\n\n- [x] Water the ferns\r\n- [ ] Oil the gate\n"
