import json
import subprocess
import sys

import pytest

from clawvault import wire


class Host:
    """A process that stands for the host, so that a test can let it die."""

    def __init__(self):
        self._process = subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE)
        self.pid = self._process.pid

    def kill(self):
        self._process.kill()
        self._process.communicate()


@pytest.fixture
def new_host():
    started = []

    def start():
        started.append(Host())
        return started[-1]

    yield start
    for host in started:
        if host._process.returncode is None:
            host.kill()


@pytest.fixture
def decision(vault):
    vault.remember("decision", "Use Postgres for the orders database", "Two shops write orders at once.")
    return "Two shops write orders at once."


class Claude:
    """Sends events, and writes a transcript, as one session of Claude Code does."""

    def __init__(self, cli, monkeypatch, host, transcript):
        self.cli, self.monkeypatch, self.host, self.transcript = cli, monkeypatch, host, transcript
        self.session, self.lines = transcript.stem, 0

    def event(self, name, **fields):
        """The text for the model."""
        self.monkeypatch.setattr(wire, "caller_parent", lambda: self.host.pid)
        event = {"hook_event_name": name, "session_id": self.session, "transcript_path": str(self.transcript)}
        result = self.cli("hooks", "run", "claude-code", name, stdin=json.dumps(event | fields))
        assert result.err == ""
        if not result.out:
            return ""
        assert list(result.json) == ["hookSpecificOutput"]
        assert result.json["hookSpecificOutput"]["hookEventName"] == name
        return result.json["hookSpecificOutput"]["additionalContext"]

    def run(self, *words):
        """A command that the agent runs."""
        self.monkeypatch.setattr(wire, "caller_parent", lambda: self.host.pid)
        return self.cli(*words)

    def prompt(self, text):
        given = self.event("UserPromptSubmit", prompt=text)
        self.said(text)
        return given

    def said(self, text, role="user", **fields):
        self.lines += 1
        line = {
            "type": role,
            "uuid": f"{self.session}-{self.lines}",
            "parentUuid": f"{self.session}-{self.lines - 1}" if self.lines > 1 else None,
            "sessionId": self.session,
            "message": {"role": role, "content": text},
            **fields,
        }
        with self.transcript.open("a", encoding="utf-8") as file:
            file.write(json.dumps(line) + "\n")


@pytest.fixture
def claude(cli, monkeypatch, new_host, tmp_path):
    monkeypatch.delenv("CLAUDE_ENV_FILE", raising=False)
    return lambda session="one": Claude(cli, monkeypatch, new_host(), tmp_path / f"{session}.jsonl")


@pytest.fixture
def observed(vault):
    """The text of all observations."""
    return lambda: "".join(file.read_text("utf-8") for file in vault.root.glob("ledger/observations/**/*.md"))
