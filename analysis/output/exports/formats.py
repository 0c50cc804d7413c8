"""JSON, CSV, GraphML and DOT. All but GraphML stream."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import networkx as nx

from analysis.model.columns import as_dicts
from analysis.model.graph import Graph
from analysis.output.csv import write_csv
from analysis.output.exports import records
from analysis.output.exports.records import visible
from analysis.results.from_pandas import as_table
from crawlgraph.core import urls

_DOT_STYLES = {
    "links-to": "solid",
    "nav-of": "dotted",
    "redirects-to": "dashed",
    "canonical": "bold",
}
_LONGEST_DOT_TEXT = 300


def write_json(graph: Graph, summary: Mapping[str, Any], path: Path) -> None:
    """Write the summary, the top pages, the nodes and all edges as one JSON object."""
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"root":{json.dumps(graph.metadata.root)},"directed":true,"multigraph":true')
        for name, value in (("summary", summary), ("top_pages", records.top_pages(graph))):
            file.write(f',\n"{name}":{json.dumps(value, ensure_ascii=False)}')
        for name, tables in (("nodes", records.nodes(graph)), ("edges", records.edges(graph))):
            file.write(f',\n"{name}":[')
            comma = ""
            for table in filter(len, tables):
                rows = json.dumps(list(as_dicts(table)), ensure_ascii=False, separators=(",", ":"))
                file.write(comma + rows[1:-1])
                comma = ",\n"
            file.write("]")
        file.write("}\n")


def write_link_csv(graph: Graph, path: Path) -> None:
    """Write a row for each occurrence of a link."""
    write_csv(path, map(as_table, records.links(graph)))


def write_graphml(graph: Graph, path: Path) -> None:
    """Write the nodes and the distinct edges as GraphML, which Gephi opens."""

    def attributes(row: dict[str, object]) -> dict[str, object]:
        known = {name: value for name, value in row.items() if value not in (None, "")}
        return {name: visible(it) if isinstance(it, str) else it for name, it in known.items()}

    network: nx.MultiDiGraph[object] = nx.MultiDiGraph()
    for table in records.nodes(graph):
        for node in as_dicts(table):
            network.add_node(
                node.pop("id"), **attributes(node | {"label": node["title"] or node["url"]})
            )
    # Gephi wants edge ids that are unique in the whole file.
    edges = (edge for table in records.distinct_edges(graph) for edge in as_dicts(table))
    for key, edge in enumerate(edges):
        network.add_edge(edge.pop("source"), edge.pop("target"), f"e{key}", **attributes(edge))
    nx.write_graphml(network, path)


def write_dot(graph: Graph, path: Path) -> None:
    """Write the nodes and the distinct edges in Graphviz's language."""
    names: dict[object, str] = {}
    with path.open("w", encoding="utf-8") as file:
        file.write("digraph site {\n  rankdir=LR; overlap=false; node [shape=box];\n")
        for table in records.nodes(graph):
            for node in as_dicts(table):
                url = str(node["url"])
                names[url] = f"n{len(names)}"
                label = node["title"] or (url if node["external"] else urls.path_and_query(url))
                style = ", color=gray" if node["external"] else ""
                file.write(
                    f"  {names[url]} [label={_quoted(label)}, URL={_quoted(url, 5000)}{style}];\n"
                )
        for table in records.distinct_edges(graph):
            for edge in as_dicts(table):
                file.write(
                    f'  {names[edge["source"]]} -> {names[edge["target"]]} [kind="{edge["kind"]}", '
                    f"style={_DOT_STYLES[str(edge['kind'])]}, tooltip={_quoted(edge['anchor'])}];\n"
                )
        file.write("}\n")


def _quoted(text: object, longest: int = _LONGEST_DOT_TEXT) -> str:
    """Graphviz reads backslash escapes and HTML entities inside a quoted string."""
    shown = visible(str(text)[:longest])
    return '"{}"'.format(shown.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"'))
