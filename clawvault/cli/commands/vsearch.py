"""Find notes by meaning alone."""

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, comma_list, example, new_app, open_vault
from clawvault.cli.search_options import (
    AsOfOption,
    CategoryOption,
    FullOption,
    LimitOption,
    QueryArgument,
    RecentOption,
    TagsOption,
)

app = new_app()


@app.command(epilog=example('vault vsearch "why the database was slow"'))
def vsearch(
    query: QueryArgument,
    limit: LimitOption = 10,
    category: CategoryOption = None,
    tags: TagsOption = None,
    as_of: AsOfOption = None,
    recent: RecentOption = False,
    full: FullOption = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Find notes by meaning alone."""
    found = open_vault(vault).search(
        query, limit=limit, category=category, tags=comma_list(tags), recent=recent, vectors_only=True, as_of=as_of
    )
    if json:
        output.as_json(found)
    else:
        output.markdown(found.render(full=full))
