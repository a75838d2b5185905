import json

from hypothesis import given
from hypothesis import strategies as st

from clawvault.transcripts.repair import mend
from tests.transcripts.samples import CLAW_REWOUND, claw_call, claw_header, claw_message, code_entry, jsonl, uid


def mended(entries, host="openclaw", tail=""):
    content, faults = mend((jsonl(entries) + tail).encode(), host)
    assert mend(content, host) == (content, [])
    return [json.loads(line) for line in content.splitlines()], [(fault.line, fault.kind) for fault in faults]


def test_a_sound_session_and_a_running_tool_are_left_alone():
    for events in (CLAW_REWOUND, CLAW_REWOUND[:-1]):
        content = jsonl(events).rstrip().encode()
        assert mend(content, "openclaw") == (content, [])


def test_an_aborted_call_goes_with_its_result_and_the_chain_closes():
    events = [
        claw_header(),
        claw_message("a", None, "user", "Go"),
        claw_message("b", "a", "assistant", [claw_call("c1")], stopReason="aborted"),
        claw_message("c", "b", "toolResult", "half", toolCallId="c1"),
        {"type": "leaf", "id": "l", "parentId": uid("c"), "targetId": uid("c")},
        claw_message("d", "c", "user", "Again \ud83d é"),
    ]
    entries, faults = mended(events, tail='{"type": "mess')
    assert faults == [(3, "aborted_call"), (4, "orphaned_result"), (7, "torn_line")]
    assert entries == [
        *events[:2],
        {"type": "leaf", "id": "l", "parentId": uid("a"), "targetId": uid("a")},
        claw_message("d", "a", "user", "Again \ud83d é"),
    ]


def test_the_text_beside_a_bad_block_stays():
    words = {"type": "text", "text": "Looking."}
    entries = [
        code_entry("a", None, "assistant", [words, {"type": "tool_use", "id": "t1", "name": "Read", "input": {}}]),
        code_entry("b", "a", "user", [{"type": "tool_result", "tool_use_id": "t9"}, words]),
        code_entry("c", "b", "user", "Well?"),
    ]
    assert mended(entries, "claude-code") == (
        [code_entry("a", None, "assistant", [words]), code_entry("b", "a", "user", [words]), entries[2]],
        [(1, "unanswered_call"), (2, "orphaned_result")],
    )


def test_a_call_id_may_recur_but_a_result_may_not():
    events = [
        claw_message("a", None, "assistant", [claw_call("c1")]),
        claw_message("b", "a", "toolResult", "one", toolCallId="c1"),
        claw_message("c", "b", "assistant", [claw_call("c1")]),
        claw_message("d", "c", "toolResult", "two", toolCallId="c1"),
        claw_message("e", "d", "toolResult", "two", toolCallId="c1"),
    ]
    assert mended(events) == (events[:4], [(5, "orphaned_result")])


def test_a_lost_parent_is_replaced_and_other_lines_keep_their_bytes():
    first = jsonl([claw_header(), claw_message("a", None, "user", "one")]).replace("\n", "\r\n")
    content = first + "\0\0\0\r\n" + jsonl([claw_message("c", "b", "user", "two")]).replace("\n", "\r\n")
    after, faults = mend(content.encode(), "openclaw")
    assert [fault.kind for fault in faults] == ["unreadable_line", "broken_parent"]
    assert after.endswith(b"\r\n")
    assert json.loads(after.removeprefix(first.encode())) == claw_message("c", "a", "user", "two")


call_ids = st.sampled_from(["c1", "c2"])
messages = st.one_of(
    st.just({"role": "user", "content": "words"}),
    call_ids.map(lambda call: {"role": "toolResult", "content": "out", "toolCallId": call}),
    st.builds(
        lambda calls, stop: {"role": "assistant", "content": [*map(claw_call, calls)], "stopReason": stop},
        st.lists(call_ids, max_size=2),
        st.sampled_from(["toolUse", "aborted"]),
    ),
)


@given(st.lists(st.tuples(st.integers(-1, 9), messages), min_size=1, max_size=8))
def test_any_tangle_is_sound_after_one_repair_and_keeps_the_users_words(shape):
    events = [claw_message(str(at), str(parent), **message) for at, (parent, message) in enumerate(shape)]
    entries, _ = mended([claw_header(), *events])
    kept = {entry["id"] for entry in entries}
    assert all(event["id"] in kept for event in events if event["message"]["role"] == "user")
    assert all(entry.get("parentId") in {None, *kept} for entry in entries)
