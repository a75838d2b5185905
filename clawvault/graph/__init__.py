"""The notes as a graph: its shape, its paths, and the people and projects in it."""
