"""Mermaid flowcharts, each small enough for Mermaid's default limits."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth, page_links
from analysis.metrics.structure.navigation import content_links
from analysis.metrics.structure.segments import in_scope, segments
from analysis.model.graph import Floats, Graph, numbers
from analysis.output.exports.records import visible
from crawlgraph.core import urls
from crawlgraph.store.links import Ints

MOST_NODES = 150
_MOST_EDGES = 450
"""Mermaid refuses over 500 edges, and over 50,000 characters."""
_LONGEST_LABEL = 250
"""Once escaped."""
_PLAIN = re.compile(r"[^\w ,./?!'()-]|_|(?<=direction) |(?<=[0-9])\.", re.IGNORECASE)
FIRST_LINE = "flowchart LR"
SIGNATURE = "  %% Written by crawlgraph"


def diagrams(graph: Graph) -> dict[str, str]:
    """Return one diagram, or an overview and one for each section, by file name."""
    pages = numbers(in_scope(graph) & graph.is_page)
    if len(pages) <= MOST_NODES:
        return {"site.mmd": _pages(graph, pages)}
    parts = segments(graph)
    section = parts.number[pages]
    present, sizes = np.unique(section, return_counts=True)
    members = np.split(pages[np.argsort(section, kind="stable")], np.cumsum(sizes)[:-1])
    files = {"overview.mmd": _overview(graph, pages, present, sizes)}
    for name, its_pages in zip(parts.names[present], members, strict=True):
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80] or "root"
        file = f"{stem}.mmd" if f"{stem}.mmd" not in files else f"{stem}_{len(files)}.mmd"
        files[file] = _pages(graph, its_pages)
    return files


def is_ours(path: Path) -> bool:
    """Return whether this is a diagram that we wrote, and so may replace."""
    start = f"{FIRST_LINE}\n{SIGNATURE}"
    return path.is_file() and path.read_text("utf-8", "replace").startswith(start)


def _pages(graph: Graph, pages: Ints) -> str:
    rank = ranking(graph).rank
    shown = np.sort(pages[np.argsort(-rank[pages], kind="stable")[:MOST_NODES]])
    source, target = page_links(graph)[shown][:, shown].nonzero()
    in_content = content_links(graph)[shown][:, shown].toarray()[source, target] > 0
    # First a way in to each page, from as near the root as can be; then the content links.
    depth = np.nan_to_num(click_depth(graph)[shown], nan=np.inf)
    by_target = np.lexsort((~in_content, depth[source], target))
    worth = np.nan_to_num(rank[shown])[source] + in_content
    worth[by_target[np.unique(target[by_target], return_index=True)[1]]] += 2
    labels = [graph.title[page] or urls.path_and_query(graph.url[page]) for page in shown]
    arrows = np.where(in_content, "-->", "-.->").tolist()
    return _chart(labels, len(pages), source, target, arrows, worth)


def _overview(graph: Graph, pages: Ints, present: Ints, sizes: np.ndarray) -> str:
    parts = segments(graph)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MOST_NODES])
    shape = graph.count, len(parts.names)
    member = csr_array((np.ones(len(pages)), (pages, parts.number[pages])), shape)[
        :, present[shown]
    ]
    between = (member.T @ page_links(graph) @ member).toarray()
    np.fill_diagonal(between, 0)
    source, target = between.nonzero()
    counts = between[source, target]
    labels = [f"{parts.names[present[it]]} ({sizes[it]:,} pages)" for it in shown]
    arrows = [f"-->|{count:.0f}|" for count in counts]
    return _chart(labels, len(present), source, target, arrows, counts)


def _chart(
    labels: Sequence[str], total: int, source: Ints, target: Ints, arrows: list[str], worth: Floats
) -> str:
    kept = np.sort(np.argsort(-worth, kind="stable")[:_MOST_EDGES])
    lines = [f'  n{node}["{_escaped(label)}"]' for node, label in enumerate(labels)]
    lines += [f"  n{source[edge]} {arrows[edge]} n{target[edge]}" for edge in kept]
    if total > len(labels) or len(source) > len(kept):
        lines.append(
            f'  note>"Showing {len(labels):,} of {total:,}, with {len(kept):,} of their '
            f'{len(source):,} links"]'
        )
    return "\n".join([FIRST_LINE, SIGNATURE, *lines, ""])


def _escaped(label: str) -> str:
    """Whatever Mermaid or its Markdown could read as syntax goes as a numbered entity."""
    label = visible(label)
    for length in range(min(len(label), 100), 0, -1):
        cut = label if length == len(label) else f"{label[:length]}…"
        escaped = _PLAIN.sub(lambda it: f"#{ord(it[0])};", cut)
        if len(escaped) <= _LONGEST_LABEL:
            return escaped
    return " "
