"""The options that `search` and `vsearch` share."""

from typing import Annotated

import typer

QueryArgument = Annotated[str, typer.Argument(help="Any text.")]
LimitOption = Annotated[int, typer.Option("--limit", "-n", metavar="N", help="The most notes.")]
CategoryOption = Annotated[
    str | None, typer.Option("--category", "-c", metavar="NAME", help="Only this folder or type.")
]
TagsOption = Annotated[str | None, typer.Option(metavar="LIST", help="Only notes with one of these tags.")]
AsOfOption = Annotated[str | None, typer.Option(metavar="DATE", help="Only what held on that day.")]
RecentOption = Annotated[bool, typer.Option("--recent", help="Prefer newer notes.")]
FullOption = Annotated[bool, typer.Option("--full", help="Print whole notes.")]
