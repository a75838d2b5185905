"""One request to one provider."""

import json
import os
import re
from dataclasses import dataclass

from clawvault.providers.llm.failure import Failure
from clawvault.providers.llm.vendors import VENDORS, Question
from clawvault.settings.llm import Entry

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class Provider:
    name: str
    model: str
    url: str

    @classmethod
    def from_entry(cls, entry: Entry) -> "Provider":
        vendor = VENDORS[entry.name]
        return cls(entry.name, entry.model or vendor.model, entry.url or vendor.url)

    def __str__(self) -> str:
        return f"{self.name}:{self.model}"

    def headers(self) -> dict[str, str]:
        vendor = VENDORS[self.name]
        headers = {"Content-Type": "application/json", **dict(vendor.headers)}
        for variable in vendor.key_variables:
            if key := os.environ.get(variable, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise Failure(f"{variable} holds characters that no key has")
                name, template = vendor.key_header
                return {**headers, name: template.format(key)}
        if vendor.needs_key:
            raise Failure(f"{vendor.key_variables[0]} is not set")
        return headers

    def ask(self, question: Question, headers: dict[str, str], timeout: float) -> str:
        # The HTTP client takes 60 ms to import, which nobody without a model should pay.
        from clawvault.providers.llm.transport import post

        vendor = VENDORS[self.name]
        path, body = vendor.request(self.model, question)
        content = post(self.url + path, headers, json.dumps(body).encode(), timeout)
        try:
            reply = vendor.reply(json.loads(content))
            text = _THINKING.sub("", reply.text).strip()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Failure("the server's answer held no reply", is_about_reply=True) from None
        if not reply.is_complete:
            raise Failure("the reply was cut short or refused", is_about_reply=True)
        return text
