"""The WebDAV server, for Obsidian on a phone and for peers."""
