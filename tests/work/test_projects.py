import pytest

from clawvault.errors import Conflict


def test_add_update_archive_and_list(cli):
    cli(
        "project",
        "add",
        "Garden Shed",
        "--team",
        "greta, felix",
        "--client",
        "Town Hall",
        "--deadline",
        "1 May 2027",
    )
    cli("project", "add", "Old Stall", "--owner", "felix", "--tags", "sea")

    def listed(*flags):
        return sorted(project["slug"] for project in cli("project", "list", "--json", *flags).json)

    assert listed("--client", "town hall") == ["garden-shed"]
    assert listed("--owner", "felix") == listed("--tag", "sea") == ["old-stall"]
    archived = cli("project", "archive", "stall", "--reason", "Retired", "--json").json["frontmatter"]
    assert (archived["status"], archived["reason"], "completed" in archived) == ("archived", "Retired", True)
    assert (listed(), listed("--status", "archived")) == (["garden-shed"], ["old-stall"])
    updated = cli("project", "update", "garden", "--status", "On Hold", "--client", "", "--json").json["frontmatter"]
    assert (updated["status"], updated["team"], updated["deadline"]) == ("paused", ["greta", "felix"], "2027-05-01")
    assert "client" not in updated
    assert "active, paused, completed, archived" in cli("project", "update", "garden", "--status", "x", code=1).err


def test_a_project_name_in_use_is_refused(vault):
    vault.projects.add("Roof")
    with pytest.raises(Conflict, match=r"projects/roof\.md"):
        vault.projects.add("ROOF")


def test_notes_in_a_projects_folder_are_not_projects(vault, write):
    write("projects/roof.md", "# Roof\n")
    write("projects/roof/meeting.md", "# Meeting\n")
    assert [(project.slug, project.status) for project in vault.projects.list()] == [("roof", "active")]


def test_show_gives_progress_blockers_and_current_decisions(vault, cli, write):
    write("projects/hl.md", "# Garden Shed\n")
    write("projects/hl/2027-01-03.md", "- [decision|c=0.9|i=0.9] We ship in May.\n- [fact|c=0.9|i=0.9] It rains.\n")
    write("decisions/csv.md", "---\ndate: 2027-01-01\n---\n# Use CSV\nFor [[hl]].\n")
    write("decisions/db.md", "---\ndate: 2027-01-02\nproject: hl\nsupersedes: csv\n---\n# Use SQLite\n")
    vault.tasks.add("Buy", project="hl", status="done")
    vault.tasks.add("Mount", project="Garden Shed")
    vault.tasks.update("mount", blocked_by="permit")
    shown = cli("project", "show", "garden").out
    assert "1 of 2 tasks done (50%)" in shown and "Mount (mount): permit" in shown
    report = cli("project", "show", "garden", "--json").json
    assert [decision["text"] for decision in report["decisions"]] == ["We ship in May.", "Use SQLite"]
    assert report["taskSummary"] == {"open": 0, "inProgress": 0, "blocked": 1, "done": 1}
    assert [task["slug"] for task in cli("project", "tasks", "hl", "--json").json] == ["mount", "buy"]


def test_a_filter_prefers_a_project_name_that_tasks_use(vault):
    vault.projects.add("Website redesign")
    vault.tasks.add("Of the redesign", project="website-redesign")
    vault.tasks.add("Of the web", project="web")
    assert [task.slug for task in vault.tasks.list(project="web")] == ["of-the-web"]
    assert [task.slug for task in vault.tasks.list(project="redesign")] == ["of-the-redesign"]


def test_promote_keeps_the_text_and_the_links(vault, cli, write):
    cli("backlog", "add", "Gift cards", "--source", "felix", "--project", "roof", "--content", "Twelve volts.")
    vault.tasks.add("Gift cards")
    note = write("inbox/idea.md", "See [[backlog/gift-cards|this]].\n")
    assert "felix" in cli("backlog", "list", "--project", "roof").out
    assert "not a priority" in cli("backlog", "promote", "gift", "--priority", "x", code=1).err
    task = cli("backlog", "promote", "gift", "--priority", "high", "--json").json
    assert (task["slug"], task["content"]) == ("gift-cards-2", "\n# Gift cards\n\nTwelve volts.\n")
    assert {"status": "open", "source": "felix", "priority": "high"}.items() <= task["frontmatter"].items()
    assert note.read_text() == "See [[tasks/gift-cards-2|this]].\n"
    assert vault.backlog.list() == []
