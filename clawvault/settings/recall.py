"""Settings of `context` and of the embedder."""

from clawvault.settings import Setting, choice, integer, text

PROFILES = ("default", "planning", "incident", "handoff", "auto")
SMALLEST_BUDGET = 20
LARGEST_BUDGET = 1_000_000
MOST_HOPS = 10

BUDGET = Setting(
    "context.budget", 1000, integer(SMALLEST_BUDGET, LARGEST_BUDGET), "The most tokens that `context` prints."
)
PROFILE = Setting("context.defaultProfile", "default", choice(*PROFILES), "The profile that `context` uses.")
MAX_HOPS = Setting("graph.maxHops", 1, integer(0, MOST_HOPS), "How many links `context` follows from a match.")
EMBEDDER = Setting(
    "recall.embedder", "english", choice("english", "multilingual", "none"), "The model that gives vectors."
)
CUSTOM_EMBEDDER = Setting(
    "recall.customEmbedder",
    "",
    text,
    "A Hugging Face name or an absolute folder: a mean-pooled model to use instead of recall.embedder.",
    scope="user",
)
