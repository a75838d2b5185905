"""What makes the vault a pleasure to browse in Obsidian: views, canvases, boards and links."""
