"""Settings of the resident process."""

from clawvault.settings import Setting, integer

IDLE_SECONDS = Setting(
    "daemon.idleSeconds", 1800, integer(1, 604_800), "How long the resident process stays after its last call.", "user"
)
