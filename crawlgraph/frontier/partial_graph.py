"""What the graph so far says about URLs that are not fetched yet."""

import sqlite3
from collections.abc import Iterator

import numpy as np

from crawlgraph.core.items import FoundBy
from crawlgraph.core.pagerank import pagerank
from crawlgraph.core.shortest_paths import edges, fewest_clicks
from crawlgraph.store.links import read_links, read_pointers

_ROUGH = 1e-3


def ranks(connection: sqlite3.Connection) -> list[float]:
    """Return a rough, plain PageRank for each URL, indexed by its id less one."""
    links = read_links(connection).matrix().astype(bool)
    links += edges(*read_pointers(connection, FoundBy.REDIRECT), links.shape[0])
    weights = links.astype(np.float64)
    return list(pagerank(weights, weights.sum(axis=1), tolerance=_ROUGH).tolist())


def depths(connection: sqlite3.Connection, root_id: int, most: int) -> Iterator[tuple[int, int]]:
    """Return the id and the true click depth of each URL within `most` clicks of the root."""
    links = read_links(connection).matrix().astype(bool)
    redirect, canonical, following, hreflang = (
        edges(*read_pointers(connection, kind), links.shape[0])
        for kind in (FoundBy.REDIRECT, FoundBy.CANONICAL, FoundBy.NEXT, FoundBy.HREFLANG)
    )
    roots = [root_id - 1, *hreflang[[root_id - 1]].indices]
    clicks = fewest_clicks(links + following + hreflang, redirect + canonical, roots)
    return ((int(number) + 1, int(clicks[number])) for number in np.flatnonzero(clicks <= most))
