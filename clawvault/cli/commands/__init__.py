"""One module for each top-level command, loaded by name. Each has an `app`, and its docstring is the summary."""
