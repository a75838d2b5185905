"""The resident process, which keeps one vault's index and embedder warm, and the watching of files."""
