"""The same as `embed`."""

from clawvault.cli.commands.embed import embed
from clawvault.cli.options import example, new_app

app = new_app()
app.command("rebuild-embeddings", help=__doc__, epilog=example("vault rebuild-embeddings --force"))(embed)
