"""Sessions: waking, checkpoints, handoffs and sleep."""
