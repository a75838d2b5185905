"""Input past a stated limit is refused, or reported, by a process that is given little memory."""

import io
import socket
import sys
import zipfile
from contextlib import suppress

import httpx2
import psutil
import pytest

from clawvault import limits

MB = 1 << 20
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


@pytest.fixture
def capped(forks, vault, monkeypatch):
    """Runs a command that may take 100 MB more than the loaded interpreter, unless told otherwise."""
    monkeypatch.setenv("CLAWVAULT_PATH", str(vault.root))
    assert forks.run(["config", "set", "recall.embedder", "none"]).code == 0

    def run(*arguments, code=1, memory=100 * MB, **options):
        outcome = forks.run(arguments, memory=memory, **options)
        assert outcome.code in ((0, 1) if code is None else (code,)), outcome.output[-2000:]
        return outcome.output

    return run


def huge(file, start=b""):
    """A file of 2 GB that takes no room on the disk."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with open(file, "wb") as opened:
        opened.write(start)
        opened.truncate(2048 * MB)
    return file


def test_the_cap_holds(capped, write):
    write("large.md", "a " * (4 * MB))
    assert "MemoryError" in capped("get", "large", code=70, memory=4 * MB)


def test_a_huge_note_is_reported_and_the_others_are_read(capped, vault, write, tmp_path):
    huge(vault.root / "facts/huge.md")
    write("facts/small.md", "Rye.")
    assert "facts/small" in capped("search", "rye", code=0)
    assert "10 MB" in capped("patch", "facts/huge", "--append", "More.")
    assert "10 MB" in capped("remember", "fact", "Huge", "--file", huge(tmp_path / "huge.txt"))
    assert "10 MB" in capped("remember", "fact", "Huge", "--stdin", stdin=tmp_path / "huge.txt")


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("a: " + "[" * 100 + "\n", f"limit of {limits.YAML_DEPTH}"),
        ("a:\n" + "- " * 100_000 + "x\n", f"limit of {limits.YAML_DEPTH}"),
        (ALIASES, f"{limits.YAML_VALUES:,} values"),
        ("a: &a [*a]\n", "alias refers"),
        ("a: b\n" * 100_000, f"{limits.HEADER_CHARS:,} characters"),
    ],
    ids=["brackets", "lists", "aliases", "cycle", "length"],
)
def test_properties(capped, write, header, said):
    write("tasks/odd.md", f"---\n{header}---\nRye.\n")
    assert "tasks/odd" in capped("search", "rye", code=0)
    assert said in capped("task", "done", "odd")


@pytest.mark.parametrize("command", ["context", "search", "recall", "inject", "query"])
def test_query_length(capped, command):
    assert f"{limits.QUERY_CHARS:,} characters" in capped(command, "rye " * limits.QUERY_CHARS)


def test_titles(capped):
    for command in (["remember", "fact"], ["task", "add"]):
        assert "1,000 characters" in capped(*command, "a" * 1001)


def test_cypher(capped):
    assert "nested deeper" in capped("query", "RETURN " + "(" * 20_000 + "1" + ")" * 20_000)


@pytest.mark.parametrize("path", [".clawvault.json", ".clawvaultignore"])
def test_huge_settings(capped, vault, path):
    huge(vault.root / path)
    assert "1 MB" in capped("list")


def test_deeply_nested_settings(capped, write):
    write(".clawvault.json", "[" * 100_000)
    assert ".clawvault.json" in capped("list")


def test_a_huge_skill_or_workspace_file(capped, tmp_path):
    huge(tmp_path / "skills/big/SKILL.md")
    huge(tmp_path / "agent/SOUL.md")
    assert "10 MB" in capped("skills", "import", tmp_path / "skills")
    assert "10 MB" in capped("workspace", "import", tmp_path / "agent", code=None)


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.jsonl", b'{"role": "user", "content": "Hi"}\n'), ("a.mbox", b"From a@example.com\nFrom: a@example.com\n\n")],
)
def test_an_endless_line_in_a_transcript(capped, tmp_path, name, start):
    assert "64 MB" in capped("replay", huge(tmp_path / name, start + b"a" * 70_000), memory=300 * MB)


def test_an_archive_that_expands_past_the_cap(capped, tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w") as member,
    ):
        member.writelines([b'[{"mapping": {}, "title": "', *[b"a" * MB] * 400])
    assert "64 MB" in capped("replay", tmp_path / "a.zip", memory=300 * MB)


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def test_archives_within_archives(capped, tmp_path):
    content = zipped("a.jsonl", b'{"role": "user", "content": "Hi"}\n')
    for _ in range(10):
        content = zipped("a.zip", content)
    (tmp_path / "a.zip").write_bytes(content)
    assert "too many archives" in capped("replay", tmp_path / "a.zip")


def test_a_huge_hook_event(capped, vault, tmp_path):
    event = huge(tmp_path / "event.json")
    capped("hooks", "run", "claude-code", "UserPromptSubmit", stdin=event, code=0)  # A hook never fails its host.
    assert any("16 MB" in file.read_text() for file in (vault.root / ".clawvault/local").rglob("*") if file.is_file())


def test_an_endless_upload(vault, spawn):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    password = "made-up-for-this-test"
    with spawn("serve", "--port", port, env={"CLAWVAULT_PASSWORD": password}) as server:
        try:
            folder = server.stdout.readline().split()[1]
            process = psutil.Process(server.pid)
            process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 300 * MB,) * 2)
            sent = 0
            with httpx2.Client(
                base_url=f"http://127.0.0.1:{port}/{folder}/", auth=("x", password), trust_env=False
            ) as dav:

                def endless():
                    nonlocal sent
                    while sent < 1000 * MB:
                        sent += MB
                        yield bytes(MB)

                with suppress(httpx2.TransportError):  # It may hang up before the answer is read.
                    assert dav.put("film.mov", content=endless(), timeout=120).status_code == 413
                assert 100 * MB < sent < 1000 * MB
                assert dav.put("small.md", content=b"Rye.", timeout=120).status_code == 201
        finally:
            server.terminate()
    assert not (vault.root / "film.mov").exists()
