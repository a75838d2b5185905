"""Each provider's address, and the shape of its requests and replies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

# Hosted models count their hidden reasoning against the limit on the reply.
_REASONING_TOKENS = 4096
# Ollama's default context is small, and it cuts a longer prompt without saying so.
_OLLAMA_CONTEXT_TOKENS = 16384


class Question(NamedTuple):
    prompt: str
    system: str
    max_tokens: int
    schema: dict[str, Any] | None = None
    """The JSON Schema of the reply. Small local models need it; hosted ones keep to the prompt."""


class Reply(NamedTuple):
    text: str
    is_complete: bool


Request = tuple[str, dict[str, Any]]  # the path below the base address, and the JSON body


@dataclass(frozen=True)
class Vendor:
    url: str
    model: str
    request: Callable[[str, Question], Request]
    reply: Callable[[Any], Reply]
    """May raise LookupError, TypeError or AttributeError on a body of another shape."""
    key_variables: tuple[str, ...]
    needs_key: bool = True
    key_header: tuple[str, str] = ("Authorization", "Bearer {}")
    headers: tuple[tuple[str, str], ...] = ()


def _messages(question: Question) -> list[dict[str, str]]:
    system = [{"role": "system", "content": question.system}] if question.system else []
    return [*system, {"role": "user", "content": question.prompt}]


def _chat_request(model: str, question: Question, *, limit: str, spare: int = _REASONING_TOKENS) -> Request:
    return "/chat/completions", {
        "model": model,
        "messages": _messages(question),
        limit: question.max_tokens + spare,
    }


def _compatible_request(model: str, question: Question) -> Request:
    path, body = _chat_request(model, question, limit="max_tokens", spare=0)
    form = {"type": "json_schema", "json_schema": {"name": "reply", "schema": question.schema}}
    return path, {**body, **({"response_format": form} if question.schema else {})}


def _chat_reply(body: Any) -> Reply:
    choice = body["choices"][0]
    stopped_early = choice.get("finish_reason") in ("length", "content_filter", "sensitive")
    return Reply(choice["message"]["content"] or "", not stopped_early)


def _anthropic_request(model: str, question: Question) -> Request:
    return "/v1/messages", {
        "model": model,
        "max_tokens": question.max_tokens + _REASONING_TOKENS,
        "messages": [{"role": "user", "content": question.prompt}],
        **({"system": question.system} if question.system else {}),
    }


def _anthropic_reply(body: Any) -> Reply:
    text = "".join(block["text"] for block in body["content"] if block["type"] == "text")
    return Reply(text, body.get("stop_reason") in ("end_turn", "stop_sequence"))


def _gemini_request(model: str, question: Question) -> Request:
    return f"/v1beta/models/{quote(model.removeprefix('models/'), safe='')}:generateContent", {
        "contents": [{"role": "user", "parts": [{"text": question.prompt}]}],
        "generationConfig": {"maxOutputTokens": question.max_tokens + _REASONING_TOKENS},
        **({"systemInstruction": {"parts": [{"text": question.system}]}} if question.system else {}),
    }


def _gemini_reply(body: Any) -> Reply:
    candidate = body["candidates"][0]
    parts = candidate.get("content", {}).get("parts", [])
    text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
    return Reply(text, candidate.get("finishReason") == "STOP")


def _ollama_request(model: str, question: Question) -> Request:
    return "/api/chat", {
        "model": model,
        "messages": _messages(question),
        "stream": False,
        "think": False,
        **({"format": question.schema} if question.schema else {}),
        "options": {"num_predict": question.max_tokens, "num_ctx": _OLLAMA_CONTEXT_TOKENS},
    }


def _ollama_reply(body: Any) -> Reply:
    return Reply(body["message"]["content"], body.get("done_reason") != "length")


VENDORS = {
    "anthropic": Vendor(
        "https://api.anthropic.com",
        "claude-haiku-5-5",
        _anthropic_request,
        _anthropic_reply,
        ("ANTHROPIC_API_KEY",),
        headers=(("anthropic-version", "2026-10-21"),),
    ),
    "openai": Vendor(
        "https://api.openai.com/v1",
        "gpt-5.4-mini",
        partial(_chat_request, limit="max_completion_tokens"),
        _chat_reply,
        ("OPENAI_API_KEY",),
    ),
    "gemini": Vendor(
        "https://generativelanguage.googleapis.com",
        "gemini-flash-latest",
        _gemini_request,
        _gemini_reply,
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        key_header=("x-goog-api-key", "{}"),
    ),
    "ollama": Vendor(
        "http://127.0.0.1:11434", "", _ollama_request, _ollama_reply, ("OLLAMA_API_KEY",), needs_key=False
    ),
    "minimax": Vendor(
        "https://api.minimax.io/v1",
        "MiniMax-M3",
        partial(_chat_request, limit="max_completion_tokens"),
        _chat_reply,
        ("MINIMAX_API_KEY",),
    ),
    "glm": Vendor(
        "https://api.z.ai/api/paas/v4",
        "glm-5.2",
        partial(_chat_request, limit="max_tokens"),
        _chat_reply,
        ("ZAI_API_KEY",),
    ),
    # It has a key of its own, so that OpenAI's is never sent to some other server.
    "compatible": Vendor(
        "",
        "default",
        _compatible_request,
        _chat_reply,
        ("CLAWVAULT_LLM_API_KEY",),
        needs_key=False,
    ),
}
