"""Hooks for the programs that run agents. Each has a module here, named after it, with its `Host` record."""

NAMES = ("openclaw", "claude-code", "codex", "gemini", "opencode", "cursor")
# Marks the command of a hook that stands in a project's settings.
OF_PROJECT = "--of-project"
