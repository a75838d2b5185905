"""Settings of the vault as a whole, and of its sessions."""

from clawvault.settings import Setting, boolean, integer, text, words


def _zone_name(value: object) -> str:
    name = text(value)
    if name:
        from zoneinfo import ZoneInfo

        try:
            ZoneInfo(name)
        except (KeyError, OSError, ValueError):
            raise ValueError("a time zone such as Europe/Lisbon") from None
    return name


DEFAULT_CATEGORIES = (
    "rules",
    "preferences",
    "decisions",
    "people",
    "projects",
    "lessons",
    "commitments",
    "facts",
    "inbox",
    "handoffs",
    "tasks",
    "backlog",
)

NAME = Setting("name", "", text, "The vault's name; its folder's name when empty.")
CATEGORIES: Setting[tuple[str, ...]] = Setting(
    "categories", DEFAULT_CATEGORIES, words, "The folders that `init` made. Any other folder works too."
)
TIMEZONE = Setting("timezone", "", _zone_name, "The zone of dates and of 'today'; the system's when empty.")
WAKE_BUDGET = Setting("wake.budget", 1200, integer(100, 1_000_000), "The most tokens that `wake` prints.")
GIT_COMMIT = Setting("git.autoCommit", False, boolean, "Whether `sleep` commits the vault's files to git.")
