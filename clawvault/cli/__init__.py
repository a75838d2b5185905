"""The command line. It parses, calls `Vault` and formats; the rules are elsewhere."""
