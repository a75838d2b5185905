"""The only code that changes files in a vault."""
