"""The chain against llama.cpp's server, which speaks both OpenAI's and Anthropic's protocols."""

import socket
import subprocess
import time
from contextlib import suppress

import httpx2
import pytest

from clawvault.config import Config
from clawvault.providers.llm.chain import Chain

pytestmark = pytest.mark.external
KEY = "made-up-key"


@pytest.fixture(scope="module")
def server(parts):
    part = parts / "llama"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --temp 0 -c 4096 -np 1 -t 1 --offline"
    command = [part / "env/bin/llama-server", "-m", part / "model.gguf", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_ready(url):
                assert process.poll() is None, "llama-server did not start"
                time.sleep(0.2)
            yield url
        finally:
            process.terminate()


def is_ready(url):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"{url}/health", trust_env=False).is_success
    return False


@pytest.fixture
def use(server, monkeypatch):
    def use(name, key=KEY):
        monkeypatch.setenv("CLAWVAULT_LLM", f"{name}:smol@{server}{'' if name == 'anthropic' else '/v1'}")
        for variable in ("CLAWVAULT_LLM_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
            monkeypatch.setenv(variable, key)
        return Chain.from_config(Config({}, {}))

    return use


@pytest.mark.parametrize("name", ["compatible", "openai", "anthropic"])
def test_a_real_model_answers(use, name):
    done = use(name).complete("What is the capital of France?", str, system="Answer in one short sentence.")
    assert str(done) == f"Answered by {name}:smol."
    assert "Paris" in done.value


def test_a_real_refusal_and_a_real_cut_reply_are_reported(use):
    assert "HTTP 401" in str(use("compatible", "wrong").complete("Hello", str))
    assert "cut short" in str(use("compatible").complete("Tell a long story.", str, max_tokens=3))


def test_a_real_model_observes_when_held_to_the_schema(use, vault, tmp_path):
    use("compatible")
    (tmp_path / "chat.txt").write_text("User: We decided to store the kiln records in SQLite.\n")
    vault.settings.set("llm.timeout", "300")
    result = vault.ledger.observe(tmp_path / "chat.txt")
    assert result.observers == ["Answered by compatible:smol."]
    assert (result.entries[0].type, "SQLite" in result.entries[0].content) == ("decision", True)
