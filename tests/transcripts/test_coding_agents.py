"""The transcripts of Codex, Gemini CLI and Cursor, in their present forms and their older ones."""

import json

import pytest
import zstandard

from clawvault.transcripts.follow import read_new
from clawvault.transcripts.reader import read

TIME = "2026-03-03T10:00:00Z"
META = {"type": "session_meta", "payload": {"id": "s1", "cwd": "/src/bakery", "git": {"branch": "rye"}}}
HEADER = {"sessionId": "s1", "projectHash": "ab", "startTime": TIME}


def saved(file, records):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as lines:
        lines.writelines(json.dumps(record) + "\n" for record in records)
    return file


def said(turns):
    return [(turn.role, turn.text) for turn in turns if turn.role in ("user", "assistant")]


def line(kind, **payload):
    return {"timestamp": TIME, "type": kind, "payload": payload}


def legacy(role, text):
    return line("event_msg", type=f"{role}_message", message=text)


def paginated(role, text):
    item = {"type": f"{role.title()}Message", "id": text, "content": [{"type": "text", "text": text}]}
    return line("event_msg", type="item_completed", item=item)


@pytest.mark.parametrize("event", [legacy, paginated])
def test_codex_gives_the_live_dialogue_once_with_its_folder_and_branch(tmp_path, event):
    file = saved(
        tmp_path / "rollout.jsonl",
        [
            META,
            line("response_item", type="message", role="user", content=[{"type": "input_text", "text": "Use rye."}]),
            event(
                "user", "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nUse rye."
            ),
            event("agent", "Done."),
            event("user", "Use spelt."),
            event("agent", "Undone."),
            line("event_msg", type="thread_rolled_back", num_turns=1),
            event("user", "<turn_aborted>The user interrupted.</turn_aborted>"),
        ],
    )
    first = read_new(file)
    assert said(first.turns) == [("user", "Use rye."), ("assistant", "Done.")]
    [later] = read_new(saved(file, [event("user", "And salt.")]), first.cursor).turns
    assert (later.text, later.session, later.folder, later.branch) == ("And salt.", "s1", "/src/bakery", "rye")
    packed = tmp_path / "rollout.jsonl.zst"
    packed.write_bytes(zstandard.compress(file.read_bytes()))
    assert list(read(packed)) == [*first.turns, later]


def test_codex_tool_calls_in_each_form(tmp_path):
    failure = json.dumps({"output": "error: no oven", "metadata": {"exit_code": 1}})
    items = [
        {"type": "function_call", "name": "shell", "arguments": '{"command": ["bash", "-lc", "make"]}', "call_id": "1"},
        {"type": "function_call_output", "call_id": "1", "output": failure},
        {"type": "custom_tool_call", "name": "apply_patch", "input": "*** Update File: oven.py\n", "call_id": "2"},
        {"type": "custom_tool_call_output", "call_id": "2", "output": "Exit code: 0\nOutput:\nExit code: 1"},
    ]
    file = saved(tmp_path / "rollout.jsonl", [META, *(line("response_item", **item) for item in items)])
    calls = [(tool.command, tool.files, tool.success, tool.error) for turn in read(file) if (tool := turn.tool)]
    assert calls == [("make", (), False, "error: no oven"), (None, ("oven.py",), True, None)]


def test_codexs_oldest_form_and_its_subagents(tmp_path):
    texts = ["<environment_context>\n<cwd>/a</cwd>\n</environment_context>", "Use rye."]
    messages = [{"type": "message", "role": "user", "content": [{"type": "input_text", "text": t}]} for t in texts]
    oldest = saved(tmp_path / "a.jsonl", [{"id": "s0", "timestamp": TIME, "instructions": None}, *messages])
    assert said(read(oldest)) == [("user", "Use rye.")]
    child = META | {"payload": {"id": "s2", "parent_thread_id": "s1"}}
    assert list(read(saved(tmp_path / "b.jsonl", [child, legacy("user", "Search the code.")]))) == []


def message(name, kind, content, **more):
    return {"id": name, "timestamp": TIME, "type": kind, "content": content, **more}


def test_gemini_gives_each_message_once_without_rewound_or_injected_ones(tmp_path):
    call = {"name": "replace", "args": {"file_path": "oven.py"}}
    file = saved(
        tmp_path / "bakery/chats/session-1.jsonl",
        [
            HEADER,
            message("0", "user", [{"text": "<session_context>\nThis is the Gemini CLI.\n</session_context>"}]),
            message("1", "user", [{"text": "<hook_context>Old news.</hook_context>\n\nUse rye."}]),
            message("2", "gemini", "Done.", toolCalls=[call | {"status": "scheduled"}]),
            message("2", "gemini", "Done.", toolCalls=[call | {"status": "success"}]),
            message("3", "user", "Use spelt."),
            message("4", "info", "Request cancelled."),
            {"$rewindTo": "3"},
            {"$set": {"messages": [message("5", "user", "<state_snapshot>x</state_snapshot>")]}},
            {"$set": {"messages": [message("2", "gemini", "Done.")]}},
        ],
    )
    (tmp_path / "bakery/.project_root").write_text("/src/bakery")
    first = read_new(file)
    assert said(first.turns) == [("user", "Use rye."), ("assistant", "Done.")]
    assert [(turn.tool.files, turn.tool.success) for turn in first.turns if turn.tool] == [(("oven.py",), True)]
    [later] = read_new(saved(file, [message("6", "user", "And salt.")]), first.cursor).turns
    assert (later.text, later.session, later.folder) == ("And salt.", "s1", "/src/bakery")


def test_geminis_older_document(tmp_path):
    messages = [
        message("1", "user", "Read @a.py\n--- Content from referenced files ---\nx"),
        message("2", "gemini", "Ok."),
    ]
    (tmp_path / "session-1.json").write_text(json.dumps(HEADER | {"messages": messages}, indent=2))
    assert said(read(tmp_path / "session-1.json")) == [("user", "Read @a.py"), ("assistant", "Ok.")]


def test_cursors_older_text(tmp_path):
    lines = [
        *["user:", "<attached_files>x</attached_files>", "<user_query>", "Use rye.", "assistant:", "</user_query>", ""],
        *[
            "assistant:",
            "[Thinking] Hm.",
            "",
            "[Tool call] Read",
            "  path: a.py",
            "",
            "[Tool result] Read",
            "",
            "Done.",
        ],
    ]
    (tmp_path / "c1.txt").write_text("\r\n".join(lines))
    assert said(read(tmp_path / "c1.txt")) == [("user", "Use rye.\nassistant:"), ("assistant", "Done.")]


def test_a_turn_under_way_is_read_to_its_prompt_so_that_a_call_keeps_its_outcome(tmp_path):
    call = line("response_item", type="function_call", name="shell", arguments='{"command": ["make"]}', call_id="1")
    file = saved(tmp_path / "rollout.jsonl", [META, line("event_msg", type="user_message", message="Use rye."), call])
    first = read_new(file, to_last_prompt=True)
    assert [turn.text for turn in first.turns] == ["Use rye."]
    assert read_new(file, first.cursor, to_last_prompt=True).cursor == first.cursor
    saved(file, [line("response_item", type="function_call_output", call_id="1", output="Exit code: 2\nOutput:\nno")])
    assert read_new(file, first.cursor).turns[0].tool.success is False
