"""Pure functions on text. Nothing here touches a file."""
