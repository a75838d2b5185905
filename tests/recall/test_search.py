import pytest

from clawvault.recall.service import Recall


def paths(hits):
    return [hit.path for hit in hits]


def test_case_06_files_with_like_names_stay_apart(vault, write, either_way):
    words = {"trip plan.md": "zeppelin", "trip_plan.md": "gondola", "trip-plan.md": "rickshaw"}
    for path, word in words.items():
        write(path, f"We go by {word}.")
    for path, word in words.items():
        assert paths(vault.search(word))[0] == vault.context(word).passages[0].path == path


def test_case_16_cjk_text_is_found(vault, write, either_way):
    sentences = {"合同": "下周二和房东谈合同", "会議": "来週の会議は延期です", "redis": "升级redis之后变慢"}
    for number, sentence in enumerate(sentences.values()):
        write(f"{number}.md", sentence)
    for query, sentence in sentences.items():
        assert vault.search(query).hits[0].snippet == vault.context(query).passages[0].text == sentence


def test_case_17_identifiers_are_found_bare_and_quoted(vault, notes, write, either_way):
    identifiers = ["OPS-731", "load_user_cfg", "v4.2.11", "lib/net/retry.py", "@acme/ui"]
    write("right.md", f"See {', '.join(identifiers)}.")
    write("near.md", "See OPS-732, load_cfg, v4.2.12, lib/net/pool.py, @acme/api.")
    for query in (*identifiers, *(f'"{identifier}"' for identifier in identifiers)):
        assert paths(vault.search(query))[0] == vault.context(query).passages[0].path == "right.md", query


def test_an_exact_identifier_beats_its_lookalikes(vault, write, model):
    for number in range(700, 730):
        write(f"{number}.md", f"Ticket OPS-{number}: the ops ticket is closed.")
    write("right.md", "While on call I rotated the keys, restarted both workers and finally filed OPS-731 about disks.")
    assert vault.context("ticket OPS-731").passages[0].path == "right.md"
    assert paths(vault.search("OPS-731"))[0] == "right.md"


def test_filters(vault, notes, write, either_way):
    write("inbox/milk.md", "Buy oat milk.")
    assert paths(vault.search("oat milk", category="Inbox")) == ["inbox/milk.md"]
    assert paths(vault.search("oat milk", category="preference")) == ["preferences/coffee.md"]
    assert paths(vault.search("oat milk", tags=["#Food"])) == ["preferences/coffee.md"]
    assert paths(vault.search("oat milk", tags=["foo"])) == []


def test_skills_show_only_when_asked_for(vault, write, either_way):
    write("skills/docker.md", "Build Docker images.")
    assert not vault.search("docker") and not vault.context("docker").passages
    assert paths(vault.search("docker", category="skills")) == ["skills/docker.md"]


def test_recent_puts_the_newer_note_first(vault, write):
    write("old.md", "---\ndate: 2001-01-01\n---\nFerry timetable changes, with the winter ferry dropped last year.")
    write("new.md", "Ferry timetable.")
    assert paths(vault.search("ferry timetable")) == ["old.md", "new.md"]
    assert paths(vault.search("ferry timetable", recent=True)) == ["new.md", "old.md"]


def test_a_long_note_does_not_crowd_out_the_rest(vault, write):
    write("a.md", "One anchor.")
    write("long.md", "\n\n".join(f"Anchor number {number}." for number in range(400)))
    assert sorted(paths(vault.search("anchor"))) == ["a.md", "long.md"]


def test_edits_and_deletions_are_seen(vault, write, either_way):
    file = write("a.md", "The walrus sleeps.")
    assert paths(vault.search("walrus")) == ["a.md"]
    write("a.md", "Invoices go out monthly.")
    assert (paths(vault.search("walrus")), paths(vault.search("invoice"))) == ([], ["a.md"])
    file.unlink()
    assert paths(vault.search("invoice")) == []


def test_similar_gives_true_cosines_within_the_filter(store, notes, model):
    recall = Recall(store)
    text = "salt\nSalt corrodes brass connectors within a month."
    [best] = recall.similar(text, limit=1)
    assert (best.path, best.score) == ("lessons/salt.md", pytest.approx(1, abs=0.001))
    assert paths(recall.similar(text, limit=1, types=["person"])) == ["people/noor.md"]
    assert paths(recall.similar(text, limit=1, folder="facts")) == ["facts/car.md"]
    assert paths(recall.similar(text, limit=3, paths=[])) == []


def test_the_commands(cli, notes, model):
    found = cli("search", "brass", "--json", "--semantic").json
    first = found["results"][0]
    assert (found["searchMode"], first["document"]["id"], first["matchedTerms"]) == (
        "hybrid",
        "lessons/salt",
        ["brass"],
    )
    assert cli("vsearch", "rusty plugs", "-n", 1).out.startswith("lessons/salt.md:4 (2026-05-01)")
    assert "Agreed with" in cli("search", "flour", "--full").out


def test_without_the_model_keywords_answer_and_say_so(cli, notes):
    for command in ("search", "vsearch", "context"):
        shown = cli(command, "brass").out
        assert "lessons/salt.md" in shown
        assert "vectors are missing" in shown
