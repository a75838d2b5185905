"""The options that the session commands share."""

from typing import Annotated

import typer

SessionOption = Annotated[
    str | None, typer.Option("--session", "-s", metavar="KEY", help="The session's key; else OPENCLAW_SESSION_KEY.")
]
NextOption = Annotated[str | None, typer.Option("--next", "-n", help="Next steps, separated by commas.")]
BlockedOption = Annotated[str | None, typer.Option("--blocked", "-b", help="What is in the way, likewise.")]
DecisionsOption = Annotated[str | None, typer.Option("--decisions", "-d", help="What was decided, likewise.")]
QuestionsOption = Annotated[str | None, typer.Option("--questions", "-q", help="Open questions, likewise.")]
FeelingOption = Annotated[str | None, typer.Option("--feeling", "-f", help="How the session went, in a word.")]
