"""Memory that writes itself: from transcripts to observations, category notes and MEMORY.md."""
