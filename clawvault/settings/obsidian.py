"""Settings for what `setup` writes for Obsidian."""

from clawvault.settings import Setting, choice

THEMES = ("neural", "minimal", "none")

THEME = Setting("theme", "neural", choice(*THEMES), "The colours that `setup` gives Obsidian's graph.")
