"""Putting an export where the user asked for it."""

from pathlib import Path

from analysis.exports import formats, mermaid
from analysis.graph import Graph
from analysis.reports.folder import drafts_for
from crawlgraph.errors import OptionError

_WRITERS = {
    "json": formats.write_json,
    "csv": formats.write_link_csv,
    "graphml": formats.write_graphml,
    "dot": formats.write_dot,
}


def export(graph: Graph, format_name: str, path: Path) -> None:
    if path.exists() and path.samefile(graph.reader.path):
        raise OptionError(f"{path} is the crawl file itself. Choose another --out.")
    if format_name == "mermaid":
        return _export_mermaid(graph, path)
    if path.is_dir():
        raise OptionError(f"{path} is a folder. Give --out the name of a file.")
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe, which must not be replaced
        return _WRITERS[format_name](graph, path)
    with drafts_for(path.resolve().parent) as drafts:
        return _WRITERS[format_name](graph, drafts / path.resolve().name)


def _export_mermaid(graph: Graph, path: Path) -> None:
    diagrams = mermaid.diagrams(graph)
    if len(diagrams) == 1 and not path.is_dir():
        diagrams, path = {path.name: diagrams["site.mmd"]}, path.parent
        stale = []
    else:
        if mermaid.is_ours(path):
            path.unlink()
        elif path.exists() and not path.is_dir():
            raise OptionError(
                f"Over {mermaid.MOST_NODES} pages need a folder, and {path} is a file."
            )
        stale = [it for it in path.glob("*.mmd") if it.name not in diagrams and mermaid.is_ours(it)]
    with drafts_for(path) as drafts:
        for name, diagram in diagrams.items():
            (drafts / name).write_text(diagram, encoding="utf-8")
    for file in stale:
        file.unlink()
