"""How well the pages hang together: components and path lengths."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from analysis.metrics.reach import page_links
from analysis.model.graph import NONE, Graph, cached, chain_ends
from crawlgraph.core.shortest_paths import with_values
from crawlgraph.store.links import Ints

_EXACT_WORK = 40_000_000
"""Sources times pages and links: about half a second."""
_FEWEST_SOURCES = 60
_FEWEST_SOURCES_OF_A_HUGE_SITE = 10
_MOST_WORK = 200_000_000


def _for_searching(graph: Graph) -> csr_array:
    """The links as scipy's searches take them: with floats that they never read."""
    links = page_links(graph)
    return with_values(links, np.broadcast_to(1.0, links.nnz))


@cached
def components(graph: Graph) -> Ints:
    """Return the strongly connected component of each of `graph.pages`, from 1 for the largest."""
    if not len(graph.pages):
        return np.zeros(0, np.int32)
    label = pd.factorize(
        connected_components(_for_searching(graph), connection="strong")[1][graph.pages]
    )[0]
    by_size = np.argsort(-np.bincount(label), kind="stable")
    return np.argsort(by_size).astype(np.int32)[label] + 1


@dataclass(frozen=True)
class Paths:
    """Figures over ordered pairs of pages. An error is half a 95% interval, and 0 when exact."""

    average_path_length: float | None = None
    average_path_length_error: float = 0.0
    connected_pairs: float | None = None
    connected_pairs_error: float = 0.0
    path_sources: int = 0


def paths(graph: Graph) -> Paths:
    """Return the figures of shortest paths, from every page or, on a large site, from a sample."""
    links, count = _for_searching(graph), len(graph.pages)
    if count < 2:
        return Paths(path_sources=count)
    work = links.nnz + 10 * count
    fewest = int(np.clip(_MOST_WORK // work, _FEWEST_SOURCES_OF_A_HUGE_SITE, _FEWEST_SOURCES))
    size = min(count, max(fewest, _EXACT_WORK // work))
    sources = np.random.default_rng(0).choice(graph.pages, size, replace=False)
    found, clicks = np.zeros((2, size))
    for place, source in enumerate(sources):
        order, before = breadth_first_order(links, source)
        found[place], clicks[place] = len(order) - 1, chain_ends(np.maximum(before, NONE))[1].sum()
    margin = 2 * np.sqrt((1 - size / count) / size)
    average = clicks.sum() / found.sum() if found.any() else None
    return Paths(
        average,
        margin * (clicks - average * found).std(ddof=1) / found.mean() if average else 0.0,
        found.mean() / (count - 1),
        # A sample that misses the rare page that leads nowhere would claim no error at all.
        max(margin * found.std(ddof=1) / (count - 1), 3 / size if size < count else 0.0),
        size,
    )
