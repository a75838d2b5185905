"""Readers that turn chat exports, agent sessions and mail into `Turn`s. They never touch a vault."""
