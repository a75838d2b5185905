"""Runs commands in forks of an interpreter that has loaded everything, so that a fault lands in real work.

A *step* is a call that changes the disk or starts a program. Python's audit hooks count them, so the product needs
no hook of its own.
"""

import ctypes
import errno
import gc
import importlib
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

LONG = os.environ.get("CLAWVAULT_TEST_PROFILE") == "long"
CRASHED = 70

_NEED_SPACE = {"open", "os.mkdir", "os.link", "os.rename"}
_STEPS = _NEED_SPACE | {"os.remove", "os.rmdir", "os.truncate", "os.utime", "subprocess.Popen"}
_LIBRARIES = ("filelock", "git", "numpy", "regex", "pathspec", "psutil", "zoneinfo", "difflib", "rich.table")
_PR_SET_SECUREBITS, _PR_SET_CHILD_SUBREAPER = 28, 36


@dataclass
class Outcome:
    code: int
    """Of the first command that failed, or minus the signal."""
    output: str
    seconds: float
    steps: int = 0
    placed: tuple[str, ...] = ()
    """The text of each finished file that was moved into place."""

    @property
    def killed(self):
        return self.code == -signal.SIGKILL


class Forks:
    """The test's end. The parent of the forks is a process of its own, free of pytest's threads and databases."""

    def __init__(self):
        self._parent = subprocess.Popen(
            [sys.executable, __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )

    def run(self, *commands, **fault):
        """Runs the commands one after another in one fork. The faults:

        `kill_at=(step, calls)`: SIGKILL that many function calls after that step begins.
        `kill_after=seconds`: SIGKILL from outside, wherever it is, inside SQLite too.
        `full_from=step`: from that step on, whatever needs space fails with ENOSPC.
        `file_bytes=n`: the kernel cuts each write short at this size of file.
        `memory=n`: the kernel gives at most this many more bytes.
        `unprivileged=True`: file modes hold, even for root.
        """
        self.start([commands], **fault)
        return self.finish()[0]

    def start(self, scripts, *, stdin=os.devnull, **fault):
        """Starts a fork for each list of commands, all at once."""
        request = {"scripts": scripts, "fault": fault, "env": dict(os.environ), "cwd": os.getcwd(), "stdin": stdin}
        print(json.dumps(request, default=str), file=self._parent.stdin, flush=True)

    def finish(self):
        return [Outcome(**each) for each in json.loads(self._parent.stdout.readline())]

    def close(self):
        self._parent.communicate()


def _serve():
    import clawvault
    from clawvault.cli import commands
    from clawvault.cli.main import load_command

    for module in pkgutil.walk_packages(clawvault.__path__, "clawvault."):
        if module.name.split(".")[1] not in ("brain", "dav", "mcp", "web"):
            importlib.import_module(module.name)
    for module in pkgutil.iter_modules(commands.__path__):
        load_command(module.name.replace("_", "-"))
    for name in _LIBRARIES:
        with suppress(ImportError):
            importlib.import_module(name)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    sys.dont_write_bytecode = True
    gc.freeze()
    for line in sys.stdin:
        print(json.dumps(_answer(json.loads(line))), flush=True)


def _answer(request):
    children = []
    for script in request["scripts"]:
        output, record = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
        began, begins = os.pipe()
        if not (pid := os.fork()):
            try:
                os._exit(_be_child(request, script, output, record, begins))
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(CRASHED)
        os.close(begins)
        os.read(began, 1)
        os.close(began)
        children.append((pid, output, record, time.monotonic()))
    outcomes = []
    for pid, output, record, start in children:
        if "kill_after" in request["fault"]:
            time.sleep(request["fault"]["kill_after"])
            os.kill(pid, signal.SIGKILL)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        seconds = time.monotonic() - start
        # A git command outlives the process that started it; the next command comes after it has ended.
        with suppress(ChildProcessError):
            while os.waitpid(-pid, 0):
                pass
        with output, record:
            output.seek(0)
            record.seek(0)
            told = json.loads(record.read() or "{}") if code >= 0 else {}
            outcomes.append({"code": code, "output": output.read().decode(errors="replace"), "seconds": seconds} | told)
    return outcomes


def _be_child(request, script, output, record, begins):
    from clawvault.cli.client import forward
    from clawvault.cli.main import run

    os.setpgid(0, 0)
    os.environ.clear()
    os.environ.update(request["env"])
    os.chdir(request["cwd"])
    os.dup2(os.open(request["stdin"], os.O_RDONLY), 0)
    os.dup2(output.fileno(), 1)
    os.dup2(output.fileno(), 2)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    steps = _Steps(request["fault"])
    os.write(begins, b".")
    sys.addaudithook(steps.hear)
    code = 0
    for arguments in script:
        if code := run(arguments) if (forwarded := forward(arguments)) is None else forwarded:
            break
    sys.setprofile(None)
    sys.stdout.flush()
    sys.stderr.flush()
    if "file_bytes" not in request["fault"]:
        os.write(record.fileno(), json.dumps({"steps": steps.count, "placed": steps.placed}).encode())
    return code


class _Steps:
    def __init__(self, fault):
        import resource

        self.count = 0
        self.placed = []
        self._records = not fault
        self._kill_step, self._calls_left = fault.get("kill_at", (None, 0))
        self._full_from = fault.get("full_from")
        if "file_bytes" in fault:
            resource.setrlimit(resource.RLIMIT_FSIZE, (fault["file_bytes"],) * 2)
        if "memory" in fault and sys.platform == "linux":
            import psutil

            resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + fault["memory"],) * 2)
        if fault.get("unprivileged") and os.geteuid() == 0:
            _drop_capabilities()

    def hear(self, event, arguments):
        if event not in _STEPS or (event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            return
        if event == "os.mkdir" and os.path.isdir(arguments[0]):
            return
        self.count += 1
        if self._records and event in ("os.rename", "os.link") and os.path.isfile(arguments[0]):
            self.placed.append(Path(arguments[0]).read_bytes().decode(errors="replace"))
        if self.count == self._kill_step:
            sys.setprofile(self._count_down)
        if self._full_from and self.count >= self._full_from and event in _NEED_SPACE:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(arguments[0]))

    def _count_down(self, *_):
        self._calls_left -= 1
        if self._calls_left < 0:
            os.kill(os.getpid(), signal.SIGKILL)


def _drop_capabilities():
    """Leaves root an ordinary owner of its files, in the programs that it starts too."""
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(_PR_SET_SECUREBITS, 1, 0, 0, 0)
    version_3_for_this_process = (ctypes.c_uint32 * 2)(0x20080522, 0)
    assert libc.capset(version_3_for_this_process, (ctypes.c_uint32 * 6)()) == 0, os.strerror(ctypes.get_errno())


if __name__ == "__main__":
    _serve()
