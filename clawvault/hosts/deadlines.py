"""How long a hook may take. The per-prompt client loads this, so it imports nothing."""

# Set for whatever a hook starts. A hook that finds it set does nothing, so hooks cannot set each other off.
NESTED_VARIABLE = "CLAWVAULT_IN_HOOK"

# OpenClaw gives a prompt hook 15 s and a shutdown hook 5 s. The shim in hooks/ waits a little longer than these.
_SECONDS = {
    "before_prompt_build": 8,
    "UserPromptSubmit": 8,
    "gateway:shutdown": 4,
    "distil": 900,
}
_OTHER_SECONDS = 20


def seconds_for(event: str) -> float:
    return _SECONDS.get(event, _OTHER_SECONDS)
