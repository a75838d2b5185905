"""The vault as a networkx graph, and that graph as `.clawvault/graph-index.json`."""

from __future__ import annotations

from collections import Counter
from datetime import UTC, datetime
from typing import Any

import networkx

from clawvault.clock import timestamp
from clawvault.index.live import Index
from clawvault.model import GRAPH_SCHEMA_VERSION, note_id
from clawvault.text.slugs import fold


def node_of(path: str) -> str:
    return f"note:{note_id(path)}"


def build(index: Index) -> networkx.MultiDiGraph[str]:
    """Nodes are `note:ID`, `tag:NAME` and `unresolved:NAME`. An edge's key is its id in the export."""
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for path, title, kind, tags, modified in index.notes.outline():
        graph.add_node(node_of(path), title=title, type=kind, path=path, tags=tags, modified=modified)
        for tag in tags:
            graph.add_node(f"tag:{tag}", title=f"#{tag}", type="tag")
            _connect(graph, node_of(path), f"tag:{tag}", "tag")
    for link in index.links.all():
        target = node_of(link.target) if link.target else f"unresolved:{fold(link.written)}"
        if link.target is None:
            graph.add_node(target, title=link.written, type="unresolved")
        if target in graph and node_of(link.source) in graph and link.target != link.source:
            kind = "frontmatter_relation" if link.relation else "wiki_link"
            _connect(graph, node_of(link.source), target, kind, link.relation)
    return graph


def between_notes(graph: networkx.MultiDiGraph[str]) -> networkx.Graph[str]:
    """Only the notes, joined where either links to the other."""
    notes: networkx.Graph[str] = networkx.Graph()
    notes.add_nodes_from((node, data) for node, data in graph.nodes(data=True) if node.startswith("note:"))
    notes.add_edges_from((source, target) for source, target in graph.edges() if target in notes)
    return notes


def type_counts(graph: networkx.MultiDiGraph[str]) -> tuple[dict[str, int], dict[str, int]]:
    """How many nodes, and how many edges, there are of each type."""
    nodes = Counter(data["type"] for _, data in graph.nodes(data=True))
    edges = Counter(data["type"] for _, _, data in graph.edges(data=True))
    return dict(nodes.most_common()), dict(edges.most_common())


def exported(graph: networkx.MultiDiGraph[str], generated_at: str) -> dict[str, Any]:
    node_types, edge_types = type_counts(graph)
    nodes = [
        {
            "id": node,
            "title": data["title"],
            "type": data["type"],
            "category": data["type"],
            "path": data.get("path"),
            "tags": data.get("tags", []),
            "missing": node.startswith("unresolved:"),
            "degree": graph.degree[node],
            "modifiedAt": timestamp(datetime.fromtimestamp(data["modified"], UTC)) if "path" in data else None,
        }
        for node, data in graph.nodes(data=True)
    ]
    edges = [
        {"id": key, "source": source, "target": target, **data}
        for source, target, key, data in graph.edges(keys=True, data=True)
    ]
    stats = {
        "generatedAt": generated_at,
        "nodeCount": len(nodes),
        "edgeCount": len(edges),
        "nodeTypeCounts": node_types,
        "edgeTypeCounts": edge_types,
    }
    body = {"schemaVersion": GRAPH_SCHEMA_VERSION, "nodes": nodes, "edges": edges, "stats": stats}
    return {"schemaVersion": GRAPH_SCHEMA_VERSION, "generatedAt": generated_at, "graph": body}


def _connect(graph: networkx.MultiDiGraph[str], source: str, target: str, kind: str, label: str | None = None) -> None:
    key = f"{kind}:{source}->{target}" + (f":{label}" if label else "")
    graph.add_edge(source, target, key, type=kind, **({"label": label} if label else {}))
