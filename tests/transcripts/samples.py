"""Small invented transcripts in each product's shape."""

import json
import sqlite3
import uuid
from collections import Counter
from contextlib import closing

import zstandard

from clawvault.transcripts.reader import read

TIME = "2027-03-03T10:00:00Z"
SECONDS = 1804068000


def uid(name):
    return name and str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def said(source, **options):
    """The (role, text) of each turn, and what was skipped."""
    skipped = Counter()
    return [(turn.role, turn.text) for turn in read(source, skipped=skipped, **options)], dict(skipped)


def chatgpt_node(name, parent, role, text, *, time=SECONDS, **extra):
    content = {"content_type": "text", "parts": [text]}
    message = {"author": {"role": role}, "create_time": time, "content": content, **extra}
    return uid(name), {"id": uid(name), "parent": uid(parent), "message": message}


def chatgpt_chat(name, *texts, time=SECONDS):
    """A conversation without branches, in which the user and the assistant take turns."""
    nodes = [
        chatgpt_node(f"{name}{at}", at and f"{name}{at - 1}", ("user", "assistant")[at % 2], text, time=time)
        for at, text in enumerate(texts)
    ]
    return {"conversation_id": name, "mapping": dict(nodes), "current_node": nodes[-1][0]}


def code_entry(name, parent, kind, content, **extra):
    entry = {"parentUuid": uid(parent), "type": kind, "uuid": uid(name), "sessionId": "s1", "timestamp": TIME}
    return {**entry, "message": {"role": kind, "content": content}, **extra}


def claw_header(session="s1"):
    return {"type": "session", "version": 4, "id": session, "timestamp": TIME, "cwd": "/home/demo"}


def claw_message(name, parent, role, content, **extra):
    message = {"role": role, "content": content, **extra}
    return {"type": "message", "id": uid(name), "parentId": uid(parent), "timestamp": TIME, "message": message}


def claw_call(call_id):
    return {"type": "toolCall", "id": call_id, "name": "read", "arguments": {"path": "a"}}


CLAW_REWOUND = [
    claw_header("new"),
    claw_message("a", None, "user", "We decided to store the kiln records in SQLite."),
    claw_message("b", "a", "user", "I prefer cone 10."),
    {"type": "leaf", "id": "808e5086", "parentId": uid("b"), "targetId": uid("a")},
    claw_message("c", "a", "user", "I prefer cone 6."),
    {"type": "reset", "id": uid("d"), "parentId": uid("c"), "reason": "new"},
    claw_message("e", "d", "assistant", [claw_call("c1")]),
    claw_message("f", "e", "toolResult", [{"type": "text", "text": "tile"}], toolCallId="c1"),
]
CLAW_LIVE = [
    ("user", "We decided to store the kiln records in SQLite."),
    ("user", "I prefer cone 6."),
    ("tool_call", 'read {"path": "a"}'),
    ("tool_result", "tile"),
]


def claw_database(path):
    """An agent's database after a rewind: the old window as it was, and the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            CREATE TABLE session_windows (session_id, session_key, created_at, updated_at);
            CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd);
            CREATE TABLE session_transcript_active_events (session_id, active_position, event_seq);
            CREATE TABLE transcript_rewrite_watermarks (session_id, generation);
            INSERT INTO session_windows VALUES ('old', 'agent:main:pottery', 1, 1000),
                                               ('new', 'agent:main:pottery', 2, 2000);
            INSERT INTO transcript_rewrite_watermarks VALUES ('new', 'first');
        """)
    for number, event in enumerate([claw_header("old"), *CLAW_REWOUND[1:3]]):
        add_claw_event(path, "old", number, event, live=number > 0)
    for number, event in enumerate(CLAW_REWOUND):
        add_claw_event(path, "new", number, event, live=number not in (0, 2, 3))
    return path


def add_claw_event(path, session, number, event, *, live=True):
    text = json.dumps(event)
    stored = (None, zstandard.compress(text.encode())) if "toolResult" in text else (text, None)
    execute(path, "INSERT INTO transcript_events VALUES (?, ?, ?, ?)", session, number, *stored)
    if live:
        execute(path, "INSERT INTO session_transcript_active_events VALUES (?, ?, ?)", session, number, number)


def execute(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute(statement, values)


def mail(sender, to, subject, body, *, headers="", day=3):
    return f"From: {sender}\nTo: {to}\nDate: {day} Mar 2027 10:00:00 -0700\nSubject: {subject}\n{headers}\n{body}\n"


def mbox(*mails):
    return "".join(f"From someone@example.com Wed Mar  3 10:00:00 2027\n{one}\n" for one in mails)
