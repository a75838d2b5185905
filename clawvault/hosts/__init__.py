"""Hooks for the programs that run agents: OpenClaw and Claude Code."""
