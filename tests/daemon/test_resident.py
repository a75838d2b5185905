"""The resident process, through real `vault` processes."""

import json
import os
import shutil
import signal
import stat
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from clawvault import wire
from clawvault.daemon import control

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no resident process")


@pytest.fixture
def notes(write):
    write("decisions/postgres.md", "---\ndate: 2027-01-04\n---\nWe chose Postgres because two tills write at once.\n")
    write("people/zoë.md", "---\ndate: 2027-01-02\n---\nZoë keeps the flour lists. 小麦粉は彼女が持っている。\n")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def pid_of(vault):
    (process,) = control.processes(vault.root)
    return process.pid


def test_gives_the_same_answers_and_sees_every_edit(model, vault, notes, write, call, cli):
    vault.embed()
    commands = [
        ("context", "which database did we pick?"),
        ("context", "小麦粉", "--json", "--budget", "200"),
        ("search", "flour lists"),
        ("vsearch", "storage engine", "--json"),
        ("wake", "--peek", "--agent", "scout"),
        ("inject", "what about Postgres?"),
        ("context", "flour", "--budget", "many"),
        ("context", ""),
        ("search",),
    ]
    for command in commands:
        alone = cli(*command, code=None)
        assert call(*command) == (alone.code, alone.out, alone.err)
    assert control.status(vault.root).calls == len(commands)

    event = json.dumps({"session_id": "1", "prompt": "Which database did we choose for the tills?"})
    code, answer, _ = call("hooks", "run", "claude-code", "UserPromptSubmit", "-v", vault.root, stdin=event.encode())
    assert (code, control.status(vault.root).calls) == (0, len(commands) + 1)
    assert "Postgres" in json.loads(answer)["hookSpecificOutput"]["additionalContext"]

    for number in range(3):
        write(f"new/folder-{number}/gate.md", f"The gate code is zq{number}7x.")
        assert f"zq{number}7x" in call("context", f"gate code zq{number}7x")[1]
    shutil.rmtree(vault.root / "new")
    assert "gate.md" not in call("context", "gate code zq27x")[1]
    shutil.rmtree(vault.root / ".clawvault" / "cache")
    assert "Postgres" in call("search", "two tills")[1]


def test_stands_in_for_each_caller(vault, call, tmp_path):
    (tmp_path / "body.txt").write_text("Read from the caller's folder.")
    assert call("remember", "fact", "From file", "--file", "body.txt", cwd=tmp_path, umask=0o077)[0] == 0
    assert call("remember", "fact", "Piped", "--stdin", stdin="Über stdin.".encode(), umask=0o022)[0] == 0
    assert call("-v", vault.root, "search", "x", env={"CLAWVAULT_PATH": "/nowhere"})[0] == 0
    assert call("search", "x", env={"CLAWVAULT_PATH": ""}, cwd=vault.root / "facts")[0] == 0
    assert control.status(vault.root).calls == 4
    assert "caller's folder" in vault.get("From file").content
    assert "Über stdin." in vault.get("Piped").content
    modes = [stat.S_IMODE((vault.root / vault.get(name).path).stat().st_mode) for name in ("From file", "Piped")]
    assert modes == [0o600, 0o644]

    assert call("remember", "fact", "Device", "--file", "/dev/stdin", stdin=b"Only the caller has this.")[0] == 0
    assert "Only the caller" in vault.get("Device").content


def test_a_warm_call_loads_next_to_nothing(notes, call):
    call("search", "flour")
    report = call("search", "flour", python=["-X", "importtime"])[2]
    modules = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert {name for name in modules if "clawvault" in name} == {
        "clawvault",
        "clawvault.cli",
        "clawvault.cli.client",
        "clawvault.wire",
    }
    assert not modules & {"typer", "json", "socket", "subprocess", "dataclasses"}


def test_twenty_first_calls_start_one_process(vault, notes, call, spawn):
    callers = [spawn("search", "Postgres") for _ in range(20)]
    answers = [caller.communicate()[0] for caller in callers]
    assert all("decisions/postgres" in answer for answer in answers)
    assert {caller.returncode for caller in callers} == {0}
    assert len(control.processes(vault.root)) == 1


def test_recovers_from_a_kill_and_leaves_nothing_when_stopped(vault, notes, call, cli, runtime):
    assert "Not running" in cli("daemon", "status").out
    call("search", "flour")
    killed = pid_of(vault)
    os.kill(killed, signal.SIGKILL)
    assert "zoë" in call("search", "flour")[1]
    status = cli("daemon", "status", "--json").json
    assert (status["state"], status["calls"]) == ("running", 1)
    assert status["pid"] == pid_of(vault) != killed
    assert f"process {status['pid']}" in cli("daemon", "status").out

    assert cli("daemon", "stop").out == "Stopped.\n"
    assert (control.processes(vault.root), os.listdir(runtime)) == ([], [])
    assert cli("daemon", "stop", "--json").json == {"stopped": False}


def test_a_write_is_made_once_when_the_process_dies_holding_it(vault, store, call, spawn, monkeypatch):
    monkeypatch.setattr(control, "_SECONDS_TO_ANSWER", 1)
    call("search", "anything")
    resident = psutil.Process(pid_of(vault))
    with store.files.lock():
        caller = spawn("remember", "fact", "Once", "--content", "Neither lost nor doubled.")
        wait_for(lambda: control.status(vault.root).state == "busy")
        resident.kill()
    caller.communicate()
    assert caller.returncode == 0
    assert [file.name for file in (vault.root / "facts").iterdir()] == ["once.md"]


def test_a_frozen_process_is_worked_around_and_can_be_stopped(vault, call, monkeypatch):
    call("search", "anything")
    frozen = pid_of(vault)
    os.kill(frozen, signal.SIGSTOP)
    assert call("remember", "fact", "Once", "--content", "Written by the caller.")[0] == 0
    monkeypatch.setattr(control, "_SECONDS_TO_ANSWER", 0.1)
    assert (control.status(vault.root).state, control.status(vault.root).pid) == ("busy", frozen)
    assert control.stop(vault.root)
    assert control.processes(vault.root) == []
    assert [file.name for file in (vault.root / "facts").iterdir()] == ["once.md"]


def test_embeds_in_the_background_then_sleeps_and_ends_with_its_vault(model, vault, write, call, runtime):
    call("wake")
    write("log.md", "\n\n".join(f"On day {day} the bakers scrubbed the oven and its trays." for day in range(60)))
    wait_for(lambda: not control.status(vault.root).working)
    assert control.status(vault.root).problem is None
    assert vault.embed() == 0

    vault.close()
    shutil.rmtree(vault.root)
    wait_for(lambda: not control.processes(vault.root))
    assert (vault.root.exists(), os.listdir(runtime)) == (False, [])


def test_ends_when_idle(vault, call, runtime):
    settings = Path(os.environ["CLAWVAULT_CONFIG_DIR"]) / "config.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps({"daemon": {"idleSeconds": 1}}))
    call("wake")
    assert os.listdir(runtime)
    wait_for(lambda: not control.processes(vault.root))
    assert os.listdir(runtime) == []


def test_another_version_is_replaced(vault, notes, call, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import clawvault\nclawvault.__version__ = '3.9.9'\n")
    call("search", "flour", env={"PYTHONPATH": str(tmp_path)})
    assert control.status(vault.root).version == "3.9.9"
    assert "zoë" in call("search", "flour")[1]
    assert control.status(vault.root).version != "3.9.9"
    assert len(control.processes(vault.root)) == 1


def test_outlives_callers_that_break_off(vault, notes, call):
    call("search", "flour")
    before = pid_of(vault)
    for frame in [(), (b"?",), (wire.RUN,), (wire.RUN, *[b"\xff"] * 6)]:
        with closing(wire.connect(wire.address_of(str(vault.root)))) as channel:
            if frame:
                channel.receive(60)
                channel.send(*frame)
    assert "zoë" in call("search", "flour")[1]
    assert pid_of(vault) == before


def test_nothing_starts_when_turned_off_or_from_python(vault, notes, call, runtime):
    assert "zoë" in call("search", "flour", env={"CLAWVAULT_NO_DAEMON": "1"})[1]
    assert "Zoë" in str(vault.context("flour lists"))
    assert (control.processes(vault.root), os.listdir(runtime)) == ([], [])
