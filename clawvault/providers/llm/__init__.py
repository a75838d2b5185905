"""Opt-in language models, tried in the order that the user set. `chain.Chain` is the way in."""
