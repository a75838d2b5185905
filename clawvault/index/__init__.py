"""The disposable SQLite index of a vault, and all the SQL that reads it."""
