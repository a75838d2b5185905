"""Tasks, the backlog and projects."""
