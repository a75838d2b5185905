"""The vault's nodes and edges, as `.clawvault/graph-index.json` holds them and as networkx needs them."""

from __future__ import annotations

from collections import Counter
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from clawvault.clock import timestamp
from clawvault.index.live import Index
from clawvault.model import GRAPH_SCHEMA_VERSION, note_id
from clawvault.text.slugs import fold

if TYPE_CHECKING:
    import networkx


def node_of(path: str) -> str:
    return f"note:{note_id(path)}"


class Network:
    """Nodes are `note:ID`, `tag:NAME` and `unresolved:NAME`. Nodes and edges are kept under their ids."""

    def __init__(self, index: Index) -> None:
        self.generation = index.generation
        self._nodes: dict[str, dict[str, Any]] = {}
        self._edges: dict[str, dict[str, str]] = {}
        nodes: dict[str, str] = {}
        for path, title, kind, tags, modified in index.notes.outline():
            node = nodes[path] = node_of(path)
            self._nodes[node] = {"title": title, "type": kind, "path": path, "tags": tags, "at": modified}
            for tag in tags:
                self._nodes[f"tag:{tag}"] = {"title": f"#{tag}", "type": "tag"}
                self._connect(node, f"tag:{tag}", "tag")
        for link in index.links.all():
            target = nodes.get(link.target) if link.target else f"unresolved:{fold(link.written)}"
            if target and link.target is None:
                self._nodes[target] = {"title": link.written, "type": "unresolved"}
            if target and link.source in nodes and link.target != link.source:
                kind = "frontmatter_relation" if link.relation else "wiki_link"
                self._connect(nodes[link.source], target, kind, link.relation)

    @cached_property
    def between_notes(self) -> networkx.Graph[str]:
        """Only the notes, joined where either links to the other."""
        import networkx  # Slow to load, and the export does without it.

        notes: networkx.Graph[str] = networkx.Graph()
        notes.add_nodes_from((node, data) for node, data in self._nodes.items() if "path" in data)
        notes.add_edges_from(
            (edge["source"], edge["target"]) for edge in self._edges.values() if edge["target"] in notes
        )
        return notes

    def type_counts(self) -> tuple[dict[str, int], dict[str, int]]:
        """How many nodes, and how many edges, there are of each type."""
        nodes = Counter(data["type"] for data in self._nodes.values())
        edges = Counter(data["type"] for data in self._edges.values())
        return dict(nodes.most_common()), dict(edges.most_common())

    def exported(self, generated_at: str) -> dict[str, Any]:
        node_types, edge_types = self.type_counts()
        degrees = Counter(edge[end] for edge in self._edges.values() for end in ("source", "target"))
        nodes = [
            {
                "id": node,
                "title": data["title"],
                "type": data["type"],
                "category": data["type"],
                "path": data.get("path"),
                "tags": list(data.get("tags", ())),
                "missing": node.startswith("unresolved:"),
                "degree": degrees[node],
                "modifiedAt": timestamp(datetime.fromtimestamp(max(data["at"], 0), UTC)) if "path" in data else None,
            }
            for node, data in self._nodes.items()
        ]
        edges = [{"id": key, **edge} for key, edge in self._edges.items()]
        stats = {
            "generatedAt": generated_at,
            "nodeCount": len(nodes),
            "edgeCount": len(edges),
            "nodeTypeCounts": node_types,
            "edgeTypeCounts": edge_types,
        }
        body = {"schemaVersion": GRAPH_SCHEMA_VERSION, "nodes": nodes, "edges": edges, "stats": stats}
        return {"schemaVersion": GRAPH_SCHEMA_VERSION, "generatedAt": generated_at, "graph": body}

    def _connect(self, source: str, target: str, kind: str, label: str | None = None) -> None:
        key = f"{kind}:{source}->{target}" + (f":{label}" if label else "")
        self._edges[key] = {"source": source, "target": target, "type": kind, **({"label": label} if label else {})}
