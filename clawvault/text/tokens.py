"""A token count that needs no tokenizer and errs on the high side."""

import math

from clawvault.text.recalled import inert

CHARS_PER_TOKEN = 4


def weigh(text: str) -> float:
    """Unrounded tokens in `text`. The weights of two texts add up to the weight of both together."""
    text = inert(text) if "<" in text else text  # As a model will be given it.
    # Tokenizers spend about a token on two digits, and half a token on each extra byte of UTF-8.
    encoded = text.encode("utf-8", "replace")
    digits, extra_bytes = len(encoded) - len(encoded.translate(None, b"0123456789")), len(encoded) - len(text)
    return (len(text) + digits + 2 * extra_bytes) / CHARS_PER_TOKEN


def estimate(text: str) -> int:
    """About how many tokens a language model needs for `text`: never fewer than one per four characters."""
    return math.ceil(weigh(text))
