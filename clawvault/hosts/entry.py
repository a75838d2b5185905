"""Runs a hook. Whatever happens, it raises nothing, keeps its deadline, and leaves a record for `doctor`."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from typing import Any

from clawvault import wire
from clawvault.capture.privacy import SessionPrivacy
from clawvault.errors import InvalidInput, LimitExceeded, VaultError
from clawvault.files.cursors import CursorStore
from clawvault.health import hooks as journal
from clawvault.hosts import NAMES, coding_agent
from clawvault.hosts.hook_file import HookFile
from clawvault.hosts.host import Call, load
from clawvault.projects.exclusions import is_excluded
from clawvault.recall import told
from clawvault.recall.told import Told
from clawvault.session import records, upkeep
from clawvault.text import tokens
from clawvault.text.redact import redact
from clawvault.text.slugs import one_line
from clawvault.transcripts.privacy import last_prompt
from clawvault.transcripts.turn import Turn
from clawvault.vault import Vault

_INPUT_BYTES = 16 << 20
_ERROR_CHARS = 500
_READ_PROMPT_CHARS = 20_000
_LOGGED_PROMPT_CHARS = 200


def run(
    host: str, event: str, open_as: Callable[[str | None], Vault], *, may_exit: bool, of_project: bool = False
) -> str:
    """Return what to print.

    With `may_exit`, the process ends at the deadline; otherwise its caller stops waiting. A hook `of_project` stands
    in a project's settings.
    """
    if os.environ.get(wire.NESTED_VARIABLE):
        return ""
    started, deadline = time.monotonic(), wire.hook_seconds(event)

    @cache
    def open_here(agent: str | None) -> Vault:
        vault = open_as(agent)
        vault.work_in(call.folder, as_hook=True)
        return vault

    call: Call = Call({}, open_here, host)
    answer = ""
    too_late = f"It passed its deadline of {deadline:g} s."
    names = (host, event)

    def give_up() -> None:
        try:
            call.errors.append(too_late)
            _report(call, names, deadline)
        finally:
            os._exit(0)  # Safe for the vault, whose every write survives a kill.

    watchdog = threading.Timer(deadline, copy_context().run, [give_up])
    if may_exit:
        watchdog.start()
    os.environ[wire.NESTED_VARIABLE] = "1"
    try:
        with call.step():
            handler = {**load(host).events, upkeep.EVENT: _upkeep}.get(event) if host in NAMES else None
            if handler is None:
                names = ("unknown", "hook")
                raise InvalidInput(f"There is no hook {host!r} {event!r}.", "Run `vault hooks install` again.")
            call.payload = {} if event == upkeep.EVENT else _payload()
            if _stays_out(call, event, of_project):
                return ""
            result = handler(call)
            if isinstance(result, str):
                call.told, result = result, load(host).reply(event, result) if result else None
            answer = json.dumps(result) if result else ""
            if call.briefed:
                wire.after_reply(partial(_log, call, "briefing", "", call.briefed))
            if call.told is not None:
                wire.after_reply(partial(_log, call, event, call.prompt, call.told))
            if event != upkeep.EVENT and not call.sessions.has_kept_up:
                wire.after_reply(partial(call.sessions.keep_up, reflect=False))
    finally:
        watchdog.cancel()
        del os.environ[wire.NESTED_VARIABLE]
    seconds = time.monotonic() - started
    call.errors += [too_late] * (seconds > deadline)
    _report(call, names, seconds)
    return answer


def _stays_out(call: Call, event: str, of_project: bool) -> bool:
    # The host runs the user's hook too, and the agent would be told everything twice.
    installer = load(call.host).installer
    if of_project and isinstance(installer, HookFile) and installer.vault_of_user() == str(call.store.root):
        return True
    if not any(is_excluded(call.store, folder) for folder in call.folders):
        return False
    if event.lower() != "sessionend":
        return True
    # A session that has only moved there still has to end, in the folder where it was last seen.
    call.payload |= {"cwd": None, "workspace_roots": None}
    return records.stored(call.store.files, coding_agent.session(call)) is None


def _upkeep(call: Call) -> None:
    call.errors += upkeep.work(call.store)


def _log(call: Call, event: str, prompt: str, text: str) -> None:
    store = call.store
    # A mark of privacy may stand anywhere in a paste that is too long to search.
    said = [Turn("", "user", prompt, None, "", call.host)]
    session = call.text("conversation_id") or call.text("session_id") or call.text("sessionKey")
    privacy = SessionPrivacy(CursorStore(store.files)).resumed(session)
    entry = Told(
        time=store.clock.stamp(),
        host=call.host,
        event=event,
        session=session,
        folder=call.folder,
        prompt=one_line(last_prompt(said, privacy))[:_LOGGED_PROMPT_CHARS]
        if 0 < len(prompt) < _READ_PROMPT_CHARS
        else "",
        text=text,
        tokens=tokens.estimate(text),
        silent_because=None if text else call.silent_because or "It has been told all this before.",
    )
    with suppress(OSError, VaultError):  # A vault that cannot be written to still recalls.
        told.add(store, entry)


def _payload() -> dict[str, Any]:
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(_INPUT_BYTES + 1)
    if len(data) > _INPUT_BYTES:
        raise LimitExceeded(f"The event is over the limit of {_INPUT_BYTES >> 20} MB.")
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise InvalidInput("Standard input holds no JSON object.", "A host sends the event there.")
    return payload


def _report(call: Call, names: tuple[str, str], seconds: float) -> None:
    def error() -> str:
        return redact(one_line(" ".join(dict.fromkeys(call.errors))))[:_ERROR_CHARS] if call.errors else ""

    if call.errors:
        print(f"ClawVault hook {names[1]}: {error()}", file=sys.stderr, flush=True)
    with suppress(VaultError, OSError):  # Without a vault there is nowhere to write.
        files = call.store.files
        # The work that is left for after the reply can fail too.
        wire.after_reply(lambda: journal.record(files, *names, seconds, error() or None))
