"""Kleinberg's hubs and authorities."""

import numpy as np

from analysis.metrics.reach import page_links
from analysis.model.graph import Floats, Graph, cached
from analysis.model.link_matrix import as_operator

_MOST_ROUNDS = 500
_TOLERANCE = 1e-11


@cached
def hits(graph: Graph) -> tuple[Floats, Floats]:
    """Return the hub and authority scores of `graph.pages`. Each sums to 1, if there are links."""
    links = as_operator(page_links(graph))
    hub = authority = np.zeros(links.shape[0])
    for _ in range(_MOST_ROUNDS if page_links(graph).nnz else 0):
        before, authority = authority, links.T @ (hub if hub.any() else hub + 1)
        authority /= authority.sum()
        hub = links @ authority
        hub /= hub.sum()
        if np.abs(authority - before).sum() < _TOLERANCE:
            break
    return hub[graph.pages].round(12), authority[graph.pages].round(12)
