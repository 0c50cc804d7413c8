"""Putting an export where the user asked for it."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from analysis.metrics.coverage import in_words, unread, why_incomplete
from analysis.model.graph import Graph
from analysis.model.issues import LINKS
from analysis.output.exports import formats, mermaid, sitemap
from analysis.output.folder import drafts_for
from analysis.results.audit import Audit
from crawlgraph.core.files import file_errors
from crawlgraph.errors import OptionError

logger = logging.getLogger(__name__)

_WRITERS = {
    "csv": formats.write_link_csv,
    "graphml": formats.write_graphml,
    "dot": formats.write_dot,
}


def export(audit: Audit, format_name: str, path: Path) -> None:
    """Write the graph in this format. The file is replaced only once it is whole."""
    graph = audit.graph
    if format_name != "sitemap":
        LINKS.require(graph, "an export of its graph")
    with file_errors("write to", path):
        if path.exists() and path.samefile(graph.reader.path):
            raise OptionError(f"{path} is the crawl file itself. Choose another --out.")
        if format_name == "sitemap":
            _write_sitemap(graph, path)
        elif format_name == "json":
            _write_file(path, lambda file: formats.write_json(graph, audit.summary, file))
        elif format_name != "mermaid":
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


def _write_sitemap(graph: Graph, path: Path) -> None:
    files = sitemap.sitemap_files(graph, path.name)
    if len(files) == 1:
        _write_file(path, lambda file: file.write_bytes(files[path.name].encode()))
    else:
        for file in map(path.with_name, files):
            if file.is_dir() or (file != path and file.exists() and not sitemap.is_ours(file)):
                raise OptionError(f"The sitemap needs the name {file}. Choose another --out.")
        with drafts_for(path.parent) as drafts:
            for name, text in files.items():
                (drafts / name).write_bytes(text.encode())
        logger.warning(
            "%s is an index of %d sitemaps beside it. Put them all at the top of the site.",
            path,
            len(files) - 1,
        )
    if why_incomplete(graph) or unread(graph).any():
        logger.warning("The sitemap may lack pages: %s.", in_words(graph))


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
