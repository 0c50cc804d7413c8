"""Putting an export where the user asked for it."""

import os
from collections.abc import Callable
from pathlib import Path

from analysis.model.graph import Graph
from analysis.output.exports import formats, mermaid
from analysis.output.folder import drafts_for
from crawlgraph.core.files import file_errors
from crawlgraph.errors import OptionError

_WRITERS = {
    "json": formats.write_json,
    "csv": formats.write_link_csv,
    "graphml": formats.write_graphml,
    "dot": formats.write_dot,
}


def export(graph: Graph, format_name: str, path: Path) -> None:
    """Write the graph in this format. The file is replaced only once it is whole."""
    with file_errors("write to", path):
        if path.exists() and path.samefile(graph.reader.path):
            raise OptionError(f"{path} is the crawl file itself. Choose another --out.")
        if format_name != "mermaid":
            _write_file(path, lambda file: _WRITERS[format_name](graph, file))
        elif len(diagrams := mermaid.diagrams(graph)) == 1 and not path.is_dir():
            _write_file(path, lambda file: file.write_text(diagrams["site.mmd"], encoding="utf-8"))
        else:
            _write_diagrams(path, diagrams)


def _write_file(path: Path, write: Callable[[Path], object]) -> None:
    if path.is_dir():
        raise OptionError(f"{path} is a folder. Give --out the name of a file.")
    if path.exists() and not path.is_file():  # A device or a pipe, which must not be replaced.
        write(path)
    else:
        real = Path(os.path.realpath(path))
        with drafts_for(real.parent) as drafts:
            write(drafts / real.name)


def _write_diagrams(folder: Path, diagrams: dict[str, str]) -> None:
    if mermaid.is_ours(folder):
        folder.unlink()
    elif folder.exists() and not folder.is_dir():
        raise OptionError(f"Over {mermaid.MOST_NODES} pages need a folder, and {folder} is a file.")
    with drafts_for(folder) as drafts:
        for name, diagram in diagrams.items():
            (drafts / name).write_text(diagram, encoding="utf-8")
    for file in folder.glob("*.mmd"):
        if file.name not in diagrams and mermaid.is_ours(file):
            file.unlink()
