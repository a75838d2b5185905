import json
import os

import pytest

from clawvault.errors import InvalidInput, NotFound
from clawvault.transcripts.follow import read_new
from clawvault.transcripts.reader import read
from clawvault.transcripts.sessions import find_session, list_sessions
from tests.transcripts.samples import (
    CLAW_LIVE,
    CLAW_REWOUND,
    add_claw_event,
    claw_database,
    claw_message,
    code_entry,
    execute,
    jsonl,
    write,
)

LINES = {
    "openclaw": lambda text, before: jsonl([claw_message(text, before, "user", text)]),
    "claude-code": lambda text, before: jsonl([code_entry(text, before, "user", text)]),
    "jsonl": lambda text, before: jsonl([{"role": "user", "content": text}]),
    "text": lambda text, before: f"User: {text}\n",
}


@pytest.fixture(autouse=True)
def _own_hosts(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / "openclaw"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))


def texts(batch):
    return [turn.text for turn in batch.turns]


@pytest.mark.parametrize("kind", LINES)
def test_case_22_the_cursor_stops_before_a_partial_line_and_notices_a_rewrite(tmp_path, kind):
    one, two, three = LINES[kind]("one", None), LINES[kind]("two", "one"), LINES[kind]("three", "two")
    file = write(tmp_path / "s.jsonl", one + two[:-3])
    first = read_new(file)
    second = read_new(write(file, one + two + three), first.cursor)
    assert (texts(first), texts(second), second.rewritten) == (["one"], ["two", "three"], False)
    assert first.turns + second.turns == list(read(file))
    assert read_new(file, second.cursor).turns == []

    third = read_new(write(file, three + LINES[kind]("four", "three")), second.cursor)
    assert (texts(third), third.rewritten) == (["three", "four"], True)
    assert third.turns[0] == second.turns[1]


def test_a_rewrite_of_the_same_size_and_time_is_noticed(tmp_path):
    file = write(tmp_path / "s.txt", "User: red\nUser: end\n")
    cursor, times = read_new(file).cursor, (file.stat().st_atime_ns, file.stat().st_mtime_ns)
    os.utime(write(file, "User: tan\nUser: end\n"), ns=times)
    assert texts(read_new(file, cursor)) == ["tan", "end"]


def test_a_text_turn_that_grows_gives_only_its_new_lines(tmp_path):
    first = read_new(write(tmp_path / "s.txt", "User: one\n"))
    assert texts(read_new(write(tmp_path / "s.txt", "User: one\ntwo\nAI: ok\n"), first.cursor)) == ["two", "ok"]


def test_a_finished_file_needs_no_last_line_end(tmp_path):
    assert texts(read_new(write(tmp_path / "a.txt", "User: tea"), finished=True)) == ["tea"]
    assert texts(read_new(write(tmp_path / "b.jsonl", '{"role": "user", "content": "tea"}'))) == ["tea"]


def test_a_database_session_is_followed_and_its_rewrite_noticed(tmp_path):
    database = claw_database(tmp_path / "openclaw/agents/main/agent/openclaw-agent.sqlite")
    session = find_session("agent:main:pottery")
    first = read_new(session)
    assert texts(first) == [text for _, text in CLAW_LIVE]
    add_claw_event(database, "new", 8, claw_message("g", "f", "user", "More"))
    second = read_new(session, first.cursor)
    assert (texts(second), second.rewritten) == (["More"], False)
    execute(database, "UPDATE transcript_rewrite_watermarks SET generation = 'second'")
    third = read_new(session, second.cursor)
    assert (third.turns, third.rewritten) == (first.turns + second.turns, True)


def test_an_old_window_leaves_out_what_a_later_one_abandoned(tmp_path):
    claw_database(tmp_path / "openclaw/agents/main/agent/openclaw-agent.sqlite")
    assert texts(read_new(find_session("old"))) == [CLAW_LIVE[0][1]]


def test_sessions_of_both_hosts_are_listed_and_found(tmp_path):
    agents = tmp_path / "openclaw/agents"
    claw_database(agents / "main/agent/openclaw-agent.sqlite")
    write(agents / "main/sessions/new.jsonl", jsonl(CLAW_REWOUND))
    write(agents / "ops/sessions/abc1.jsonl", jsonl(CLAW_REWOUND))
    write(agents / "ops/sessions/abc1.trajectory.jsonl", "{}")
    write(agents / "ops/sessions/sessions.json", json.dumps({"agent:ops:main": {"sessionId": "abc1"}}))
    write(agents / "bad/agent/openclaw-agent.sqlite", "not a database at all")
    project = "".join(c if c.isascii() and c.isalnum() else "-" for c in str(tmp_path.resolve()))
    write(tmp_path / "claude/projects" / project / "abc2.jsonl", LINES["claude-code"]("one", None))
    write(tmp_path / "claude/projects/other/zzz.jsonl", "")

    problems = []
    assert sorted(each.id for each in list_sessions(problems=problems)) == ["abc1", "abc2", "new", "old", "zzz"]
    assert len(problems) == 1
    assert [(each.id, each.storage) for each in list_sessions(agent="Main")] == [("new", "sqlite"), ("old", "sqlite")]
    assert [each.id for each in list_sessions(host="claude-code", cwd=tmp_path)] == ["abc2"]
    assert [each.key for each in list_sessions(folder=agents / "ops/sessions")] == ["agent:ops:main"]
    assert find_session("pottery").id == "new"
    with pytest.raises(InvalidInput, match="matches several"):
        find_session("abc")
    with pytest.raises(NotFound, match="no session 'nope'"):
        find_session("nope")
