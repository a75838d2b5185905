"""Finding the passages and notes that matter for a question."""
