"""Content-addressed memories, entities and their relations, conversations and daily summaries."""
