"""A language model on loopback that says what a test tells it to, in each vendor's dialect."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An HTTP response given byte for byte. `pause` is the time before each byte of the body."""

    status: int = 200
    body: bytes = b"{}"
    headers: dict = field(default_factory=dict)
    pause: float = 0


@dataclass
class Request:
    path: str
    headers: dict
    body: dict


def envelope(path: str, text: str) -> dict:
    if path.endswith("/v1/messages"):
        blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": text}]
        return {"content": blocks, "stop_reason": "end_turn"}
    if path.endswith(":generateContent"):
        parts = [{"text": "hm", "thought": True}, {"text": text}]
        return {"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}]}
    if path.endswith("/api/chat"):
        return {"message": {"role": "assistant", "content": text}, "done": True, "done_reason": "stop"}
    return {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]}


class FakeLLM:
    """Gives `replies` in order and then repeats the last. Each is text, a `Raw`, or a function giving one.

    with FakeLLM("a reply") as llm:
        monkeypatch.setenv("CLAWVAULT_LLM", llm.entry)
    """

    def __init__(self, *replies: str | Raw | Callable[[Request], str | Raw]):
        self.replies = replies
        self.requests: list[Request] = []
        self._closing = threading.Event()
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                fake._answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.entry = f"compatible:fake@{self.url}/v1"
        self.env = {"CLAWVAULT_LLM": self.entry, "CLAWVAULT_NO_LLM": "0"}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, http):
        body = json.loads(http.rfile.read(int(http.headers["Content-Length"])))
        request = Request(http.path, {name.lower(): value for name, value in http.headers.items()}, body)
        reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
        self.requests.append(request)
        if callable(reply):
            reply = reply(request)
        if isinstance(reply, str):
            reply = Raw(body=json.dumps(envelope(http.path, reply)).encode())
        http.send_response(reply.status)
        for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
            http.send_header(name, value)
        http.end_headers()
        try:
            for piece in [bytes([byte]) for byte in reply.body] if reply.pause else [reply.body]:
                if reply.pause and self._closing.wait(reply.pause):
                    return
                http.wfile.write(piece)
        except ConnectionError:
            pass
