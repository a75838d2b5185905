"""Carrying a vault to other places: a mirror, a git remote, a peer."""
