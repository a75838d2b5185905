"""Ask the graph of notes a question in Cypher."""

import json as json_format
from typing import Annotated, Any, Literal

import typer

from clawvault.cli import output
from clawvault.cli.graph_jobs import EngineOption
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault, read_content
from clawvault.errors import InvalidInput
from clawvault.graph.cypher.rows import Rows, cell_text, titled
from clawvault.graph.cypher.sandbox import SECONDS
from clawvault.text.slugs import one_line

app = new_app()


@app.command(
    epilog=example(
        'vault query "MATCH (n) RETURN labels(n)[0] AS label, count(n) AS notes ORDER BY notes DESC"',
        "vault query 'MATCH (t:Task)-[:OWNER]->(p:Person {name: $who}) RETURN t.title, t.status' -p who=Noor",
    )
)
def query(
    cypher: Annotated[str, typer.Argument(help="One read-only query, or - for standard input.")],
    param: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="NAME=VALUE", help="A value for $NAME: JSON if it is, otherwise text."),
    ] = None,
    format: Annotated[Literal["table", "markdown", "json"], typer.Option(help="How to print the rows.")] = "table",
    engine: EngineOption = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="When to stop the query.")] = SECONDS,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Ask the graph of notes a question in Cypher.

    A note is a node labelled by its type (Decision, Person, Task), with its properties and id, path, title, name,
    tags and content. Edges are LINKS_TO, TAGGED, and one for each property that links a note (OWNER, DEPENDS_ON).
    Each has a weight. A Session has CHANGED a File and DECIDED a Statement. Dates are text: t.due < toString(date()).
    """
    text = read_content(None, None, stdin=True) if cypher == "-" else cypher
    rows = open_vault(vault).cypher.query(text, dict(map(_parameter, param or [])), engine=engine, timeout=timeout)
    if json or format == "json":
        output.as_json(rows)
    elif format == "markdown":
        output.markdown(_markdown(rows))
    else:
        output.table(rows.columns, ([_short(value) for value in row.values()] for row in rows))


def _parameter(typed: str) -> tuple[str, Any]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise InvalidInput(f"The parameter {typed!r} has no value.", "Write it like --param who=Noor.")
    try:
        return name.strip().removeprefix("$"), json_format.loads(value, parse_constant=str)
    except (ValueError, RecursionError):
        return name.strip().removeprefix("$"), value


def _markdown(rows: Rows) -> str:
    if titled(rows):
        return rows.markdown()
    lines = [rows.columns, ["---"] * len(rows.columns), *([_short(value) for value in row.values()] for row in rows)]
    return "\n".join("| " + " | ".join(one_line(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def _short(value: Any) -> str:
    """A node or an edge as Cypher would draw it. JSON has all their properties."""
    match value:
        case {"labels": list(labels), "properties": dict(properties)}:
            return f"(:{':'.join(map(str, labels))} {properties.get('id') or properties.get('name') or ''})"
        case {"type": str(kind), "properties": dict()}:
            return f"[:{kind}]"
        case {"nodes": [first, *others], "relationships": list(edges)}:
            steps = (f"-{_short(edge)}-{_short(node)}" for edge, node in zip(edges, others, strict=False))
            return _short(first) + "".join(steps)
        case [dict(), *_]:
            return f"[{', '.join(map(_short, value))}]"
    return cell_text(value)
