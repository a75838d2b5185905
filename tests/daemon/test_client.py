"""The client's decisions, against a stand-in that plays each fault."""

import os
import socket
import stat
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawvault import __version__, wire
from clawvault.cli import client
from clawvault.daemon.caller import Caller, Declined, standing_in
from clawvault.daemon.warm import WarmVault
from clawvault.model import MARKER_FILE

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no resident process")


@pytest.fixture
def stand_in(vault, runtime, monkeypatch, tmp_path):
    """Listens where the resident process would, takes one call, and gives it to `answer`."""
    monkeypatch.setenv("CLAWVAULT_PATH", str(vault.root))
    (tmp_path / "input").write_text('{"prompt": "hi"}')
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(wire.address_of(str(vault.root)))
    listener.listen()

    def serve(answer):
        with listener.accept()[0] as connection:
            channel = wire.Channel(connection)
            channel.send(wire.HELLO, __version__.encode(), bytes(vault.root))
            channel.receive()
            answer(connection)

    with listener, open(tmp_path / "input") as given_input:
        monkeypatch.setattr(sys, "stdin", given_input)
        yield lambda answer: threading.Thread(target=serve, args=[answer], daemon=True).start()


def test_a_hook_gives_up_quietly_at_its_deadline(stand_in, monkeypatch, capfd):
    monkeypatch.setattr(wire, "hook_seconds", lambda event: 0.2)
    stand_in(lambda connection: connection.recv(1))
    assert client.forward(["hooks", "run", "claude-code", "UserPromptSubmit"]) == 0
    assert capfd.readouterr() == ("", "")


def test_a_hook_gives_up_on_input_that_never_ends(stand_in, monkeypatch):
    monkeypatch.setattr(wire, "hook_seconds", lambda event: 0.2)
    reading, writing = os.pipe()
    with open(reading) as given_input, open(writing, "w"):
        monkeypatch.setattr(sys, "stdin", given_input)
        assert client.forward(["hooks", "run", "claude-code", "UserPromptSubmit"]) == 0


def test_half_an_answer_prints_nothing_and_keeps_the_input(stand_in, capfd):
    stand_in(lambda connection: connection.sendall(wire.DONE + (100).to_bytes(4) + b"half"))
    assert client.forward(["remember", "fact", "Title", "--stdin"]) is None
    assert sys.stdin.read() == '{"prompt": "hi"}'
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "arguments", ["", "sleep done", "context --help", "inject x --enable-llm", "wake -v /", "hooks run openclaw upkeep"]
)
def test_other_calls_start_nothing(vault, runtime, monkeypatch, arguments):
    monkeypatch.setenv("CLAWVAULT_PATH", str(vault.root))
    assert client.forward(arguments.split()) is None
    assert os.listdir(runtime) == []


def test_the_socket_folder_is_private(vault, runtime, monkeypatch):
    monkeypatch.setenv("CLAWVAULT_RUNTIME_DIR", f"{runtime}/new")
    wire.address_of(str(vault.root))
    assert stat.S_IMODE(os.stat(f"{runtime}/new").st_mode) == 0o700


@pytest.mark.parametrize(("name", "reason"), [("open", "yours alone"), ("link", "yours alone"), ("x" * 90, "too long")])
def test_an_unfit_socket_folder_is_not_used(runtime, cli, monkeypatch, name, reason):
    os.mkdir(f"{runtime}/open")
    os.chmod(f"{runtime}/open", 0o755)
    os.symlink(runtime, f"{runtime}/link")
    monkeypatch.setenv("CLAWVAULT_RUNTIME_DIR", f"{runtime}/{name}")
    assert client.forward(["search", "x"]) is None
    assert reason in cli("daemon", "status").out
    assert (sorted(os.listdir(runtime)), os.listdir(f"{runtime}/open")) == (["link", "open"], [])


def test_the_client_looks_for_the_same_marker():
    assert client._MARKER_FILE == MARKER_FILE


def test_a_call_for_another_vault_is_declined(vault, tmp_path):
    (tmp_path / MARKER_FILE).write_text("{}")
    warm = WarmVault(vault.root)
    with pytest.raises(Declined):
        warm.provide(str(tmp_path), None)
    warm.close()


def test_a_command_sees_the_callers_terminal_and_declines_input_it_was_not_given():
    umask = os.umask(0o022)
    printed = []
    call = Caller([], dict(os.environ), b"/", bytes([1]), umask, 4242, None)
    with standing_in(call, printed.append, printed.append), pytest.raises(Declined):
        print(sys.stdout.isatty(), sys.stderr.isatty(), wire.caller_parent())
        sys.stdin.read()
    assert b"".join(printed) == b"True False 4242\n"


WORDS = st.binary().map(lambda word: os.fsdecode(word.replace(b"\0", b"")))


@given(st.lists(WORDS, min_size=1), st.none() | st.binary())
def test_any_call_arrives_as_it_was_made(arguments, given_input):
    near, far = socket.socketpair()
    with near, far:
        wire.Channel(near).send(wire.RUN, *client._describe_call(arguments, given_input))
        call = Caller.from_fields(wire.Channel(far).receive()[1])
    assert (call.arguments, call.input) == (arguments, given_input)


@given(st.binary(max_size=40), st.integers(0, 40))
def test_any_bytes_give_a_frame_or_a_connection_error(body, claimed):
    near, far = socket.socketpair()
    with near, far:
        near.sendall(b"R" + claimed.to_bytes(4) + body)
        near.close()
        if claimed > len(body):
            with pytest.raises(ConnectionError):
                wire.Channel(far).receive()
        else:
            assert sum(map(len, wire.Channel(far).receive()[1])) <= claimed
