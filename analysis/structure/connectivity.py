"""How well the pages hang together: components, path lengths, and links that are returned."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from analysis.findings import Report
from analysis.graph import Graph, once
from analysis.rank import ranking
from analysis.reach import page_links
from analysis.structure.navigation import content_links
from analysis.structure.segments import chosen
from crawlgraph.store.links import Ints

_EXACT_WORK = 40_000_000
"""Sources times pages and links: about half a second."""
_FEWEST_SOURCES = 60
_SOURCES_AT_ONCE = 16
MOST_ONE_WAY_ROWS = 100_000


@once
def among_pages(graph: Graph) -> csr_array:
    """A matrix with a 1 for each link, whose rows and columns are `graph.pages`."""
    return page_links(graph)[graph.pages][:, graph.pages].astype(bool).astype(np.float64)


@once
def components(graph: Graph) -> Ints:
    """By page: its strongly connected component, numbered from 1 for the largest."""
    if not len(graph.pages):
        return np.zeros(0, np.int32)
    label = pd.factorize(connected_components(among_pages(graph), connection="strong")[1])[0]
    by_size = np.argsort(-np.bincount(label), kind="stable")
    return np.argsort(by_size).astype(np.int32)[label] + 1


@dataclass(frozen=True)
class Paths:
    """Over ordered pairs of pages. An error is half of a 95% interval, and 0 when exact."""

    average_path_length: float | None = None
    average_path_length_error: float = 0.0
    connected_pairs: float | None = None
    connected_pairs_error: float = 0.0
    path_sources: int = 0


def paths(graph: Graph) -> Paths:
    links, count = among_pages(graph), len(graph.pages)
    if count < 2:
        return Paths(path_sources=count)
    size = min(count, max(_FEWEST_SOURCES, _EXACT_WORK // (links.nnz + 10 * count)))
    sources = np.random.default_rng(0).choice(count, size, replace=False)
    found, clicks = np.zeros((2, size))
    for start in range(0, size, _SOURCES_AT_ONCE):
        part = slice(start, start + _SOURCES_AT_ONCE)
        distances = dijkstra(links, indices=sources[part])
        is_path = np.isfinite(distances)
        found[part], clicks[part] = is_path.sum(axis=1) - 1, distances.sum(axis=1, where=is_path)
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


def reciprocity(graph: Graph) -> float | None:
    """The share of links between pages that are returned."""
    links = among_pages(graph)
    return links.multiply(links.T).nnz / links.nnz if links.nnz else None


@once
def one_way(graph: Graph) -> csr_array:
    """The content links that no link of any kind returns."""
    return csr_array(content_links(graph).astype(bool) > page_links(graph).T.astype(bool))


def one_way_links(graph: Graph) -> pd.DataFrame:
    """Those to the highest-ranked pages first, since a link back from there is worth most."""
    source, target = one_way(graph).nonzero()
    source, target = source[chosen(graph)[source]], target[chosen(graph)[source]]
    rank = ranking(graph).rank
    order = np.lexsort((source, target, -np.nan_to_num(rank[target])))[:MOST_ONE_WAY_ROWS]
    return pd.DataFrame(
        {"source": graph.url[source[order]], "target": graph.url[target[order]]}, dtype=object
    )


REPORT = Report("one_way_links", one_way_links, about=("source", "target"))
