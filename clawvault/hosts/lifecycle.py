"""The life of a conversation, the same in every host: it begins, is compacted, and ends or dies."""

from dataclasses import replace
from datetime import timedelta

from clawvault.clock import timestamp
from clawvault.hosts import conversations, distilling
from clawvault.hosts.call import Call
from clawvault.hosts.conversations import Conversation
from clawvault.hosts.distilling import Transcript
from clawvault.session.marks import host_process
from clawvault.text import recalled

_AUTOMATIC = "Saved by a hook"
_RECENT_CHECKPOINTS = 20
# For so long, a conversation that is resumed is not given the same passages again.
_KEPT_WHEN_CLOSED = timedelta(days=7)


def begin(call: Call, named: Conversation, pid: int | None, *, ends_unannounced: bool = False) -> str:
    """Open the conversation's session, and give its briefing with any alert."""
    catch_up(call, named.host)
    with call.step():  # A vault that cannot be written to still has a briefing.
        known, process = _known(call, named), host_process(pid)
        opened = known.opened if known.is_open else call.store.clock.stamp()
        conversation = replace(known, pid=pid, pid_started=process[1] if process else 0, opened=opened, is_open=True)
        conversations.save(call.store.files, conversation)
    briefing = call.open_as(named.agent).wake(session=named.key, host_pid=pid, peek=ends_unannounced)
    return recalled.wrap(str(briefing))


def observe(call: Call, named: Conversation) -> None:
    with call.step():
        if transcript := distilling.read(named):
            distilling.distil(call, named, transcript)


def before_compaction(call: Call, named: Conversation, *, is_tracked: bool = True) -> None:
    conversation, transcript = _known(call, named), _transcript(call, named)
    with call.step():
        conversations.save(call.store.files, replace(conversation, given=[], run=None))
    with call.step():
        _checkpoint(call, conversation, transcript, "before compaction")
        # A checkpoint opens a session, and without a living host that would count as one that died.
        if not (is_tracked and conversation.is_running):
            call.open_as(named.agent).sessions.clean_exit(session=named.key)
    if transcript:
        distilling.distil(call, conversation, transcript)


def end(call: Call, named: Conversation, *, is_reset: bool) -> None:
    """After a reset the model has nothing of the conversation. After any other end it may be resumed."""
    conversation, transcript = _known(call, named), _transcript(call, named)
    with call.step():
        if transcript or is_reset:
            _checkpoint(call, conversation, transcript, "before a reset" if is_reset else "at the end of the session")
    with call.step():
        call.open_as(named.agent).sessions.clean_exit(session=named.key)
    _close(call, replace(conversation, given=[], run=None) if is_reset else conversation, transcript)


def host_is_ending(call: Call, pid: int | None) -> None:
    """End its sessions. A host that is shutting down has no time for more, so the next start observes them."""
    for conversation in conversations.every(call.store.files):
        if conversation.is_open and conversation.pid == pid:
            call.open_as(conversation.agent).sessions.clean_exit(session=conversation.key)
            conversations.save(call.store.files, replace(conversation, pid=None))


def catch_up(call: Call, host: str) -> None:
    """Do for each conversation whose host has gone what its end would have done, and reflect if that is due."""
    files, oldest = call.store.files, timestamp(call.store.clock.now() - _KEPT_WHEN_CLOSED)
    for conversation in conversations.every(files):
        with call.step():
            if not conversation.is_open and conversation.opened < oldest:
                conversations.remove(files, conversation)
            elif conversation.is_open and not conversation.is_running:
                transcript = _transcript(call, conversation)
                died = call.open_as(conversation.agent).sessions.recover()
                if transcript and any(dead.session == conversation.key for dead in died):
                    _checkpoint(call, conversation, transcript, "after the session died")
                # Another host's transcript may lie where only that host's environment says.
                if transcript or conversation.host == host:
                    _close(call, conversation, transcript)
    with call.step():
        distilling.reflect_if_quick(call.open_as(None))


def _known(call: Call, named: Conversation) -> Conversation:
    found = conversations.find(call.store.files, named)
    return replace(found, transcript=named.transcript or found.transcript) if found else named


def _transcript(call: Call, conversation: Conversation) -> Transcript | None:
    with call.step():
        return distilling.read(_known(call, conversation))
    return None


def _close(call: Call, conversation: Conversation, transcript: Transcript | None) -> None:
    # Closed first, so that a transcript that cannot be observed does not hold up every later start.
    closed = replace(conversation, is_open=False, pid=None, opened=call.store.clock.stamp())
    conversations.save(call.store.files, closed)
    if transcript:
        distilling.distil(call, conversation, transcript)


def _checkpoint(call: Call, conversation: Conversation, transcript: Transcript | None, occasion: str) -> None:
    """What the agent itself last said it was doing is kept: it says more than the last prompt does."""
    vault, focus = call.open_as(conversation.agent), f"{_AUTOMATIC} {occasion}."
    prompt = transcript.last_prompt if transcript else None
    for own in vault.sessions.checkpoints(limit=_RECENT_CHECKPOINTS):
        is_current = own.session == conversation.key and own.timestamp >= conversation.opened
        if is_current and own.working_on and not (own.focus or "").startswith(_AUTOMATIC):
            focus = " ".join(filter(None, [focus, own.focus, prompt and f"Last prompt: {prompt}"]))
            vault.checkpoint(own.working_on, focus=focus, blocked=own.blocked, urgent=own.urgent, session=own.session)
            return
    vault.checkpoint(prompt, focus=focus, session=conversation.key)
