"""The dashboard: a read-only page that shows what the agent knows."""
