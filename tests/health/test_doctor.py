def found(vault, check):
    return {finding.path: finding for finding in vault.doctor() if finding.check == check}


def test_hand_typed_values_and_unknown_keys_are_no_violation(vault, write):
    write("tasks/a.md", "---\nstatus: In Progress\npriority: HIGH\ntags: a, b\ndue: 14 March 2027\nmine: {a: 1}\n---\n")
    write("anything/b.md", "---\ntitle: 2027\n---\n")
    assert found(vault, "schema") == {}


def test_each_violation_comes_with_its_fix(cli, write):
    write("tasks/a.md", "---\nstatus: someday\ndue: 01/02/2027\n---\n")
    write("b.md", "---\nowner: [@pat]\n---\n")
    said = cli("doctor", code=1).out
    for part in ("Use one of open, in-progress", "could be either of two", "b.md: its properties", "3 errors"):
        assert part in said


def test_a_broken_link_names_the_note_that_was_meant(vault, write):
    write("people/felix-aydin.md", "")
    write("a.md", "\nAsk [[Felix Aydin]]. ![[there.png]]")
    write("there.png", b"")
    (finding,) = found(vault, "link").values()
    assert finding.message.startswith("line 2")
    assert "[[people/felix-aydin|Felix Aydin]]" in finding.fix


def test_case_05_doctor_reports_duplicates(vault, write):
    write("tasks/renew-lease.md", "# Renew lease")
    write("tasks/renew-lease-2.md", "# Renew Lease")
    write("a.md", "The very same words, twice over.")
    write("b.md", "The very same words,\ntwice over.\n")
    assert len(found(vault, "duplicate")) == 2


def test_case_30_conflict_copies_are_named_and_left_alone(vault, write):
    copies = [
        "tasks/roof.sync-conflict-20270105-091500-ABCDEFG.md",
        "tasks/roof (conflicted copy 2027-01-05 091500).md",
        "tasks/roof (Conflicted copy Tablet 202701050915).md",
    ]
    files = [write(path, "# Roof") for path in ["tasks/roof.md", *copies]]
    vault.doctor(fix=False)
    assert set(found(vault, "conflict")) == set(copies)
    assert [task.slug for task in vault.tasks.list()] == ["roof"]
    assert all(file.exists() for file in files)


def test_a_missing_model_is_reported(spawn):
    out, _ = spawn("doctor").communicate()
    assert "not downloaded" in out and "vault embed" in out


def test_a_model_that_was_turned_off_is_not_missed(cli, write):
    write("facts/flour.md", "Comes at six.")
    cli("config", "set", "recall.embedder", "none")
    assert "embed" not in cli("doctor").out + cli("status").out


def test_status_and_stats_count_the_vault(cli, write):
    write("facts/a.md", "[[b]] [[gone]] #kit")
    write("b.md", "")
    assert cli("stats", "--json").json["categories"] == {"facts": 1, "root": 1}
    assert cli("status", "--json").json["links"] == {"total": 2, "orphans": 1}


def messages(vault, check):
    return {finding.path: finding.message for finding in vault.doctor() if finding.check == check}


def test_one_slug_in_two_task_folders_is_reported_but_a_repeated_chore_is_not(vault, write):
    write("tasks/roof.md", "# Fix the roof\n")
    write("tasks/archive/roof.md", "---\nstatus: done\n---\n# Look at the roof\n")
    vault.tasks.done(vault.tasks.add("Clean the oven every week").slug)
    vault.tasks.add("Clean the oven every week")
    vault.tasks.add("Paint")
    vault.tasks.add("Paint")
    assert messages(vault, "duplicate") == {
        "tasks/archive/roof.md": "has the same slug as tasks/roof.md",
        "tasks/paint-2.md": "has the same title as tasks/paint.md",
    }


def test_an_expiry_that_is_no_date_is_reported(vault, write):
    for name, typed in {"a": "next friday", "b": "2027-02-30", "c": "01/02/2027", "fine": "4 March 2027"}.items():
        write(f"facts/{name}.md", f"---\nexpires: {typed}\n---\n")
    found = messages(vault, "schema")
    assert sorted(found) == ["facts/a.md", "facts/b.md", "facts/c.md"]
    assert all("never expires" in message for message in found.values())


def test_a_status_that_the_commands_understand_is_no_violation(vault, write):
    write("projects/roof.md", "---\nstatus: On Hold\n---\n")
    write("tasks/paint.md", "---\nstatus: Canceled\n---\n")
    assert messages(vault, "schema") == {}


def test_hand_typed_cycles_and_names_of_nothing_are_reported(vault, write):
    for folder, key in (("tasks", "depends_on"), ("facts", "supersedes")):
        for name, goal in (("a", "b"), ("b", "a"), ("c", "nothing")):
            write(f"{folder}/{name}.md", f"---\n{key}: {goal}\n---\n")
    assert messages(vault, "cycle") == {
        "tasks/a.md": "waits for itself: tasks/a -> tasks/b -> tasks/a",
        "facts/a.md": "supersedes itself, so none of these is recalled: facts/a -> facts/b -> facts/a",
    }
    assert sorted(messages(vault, "link")) == ["facts/c.md", "tasks/c.md"]
