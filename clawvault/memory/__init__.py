"""Storing, changing and forgetting notes."""
