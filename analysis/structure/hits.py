"""Kleinberg's hubs and authorities."""

import numpy as np

from analysis.graph import Floats, Graph, once
from analysis.structure.connectivity import among_pages

_MOST_ROUNDS = 500
_TOLERANCE = 1e-11


@once
def hits(graph: Graph) -> tuple[Floats, Floats]:
    """By page: hub and authority scores, each summing to 1; all 0 on a site without links."""
    links = among_pages(graph)
    hub = authority = np.zeros(links.shape[0])
    for _ in range(_MOST_ROUNDS if links.nnz else 0):
        before, authority = authority, links.T @ (hub if hub.any() else hub + 1)
        authority /= authority.sum()
        hub = links @ authority
        hub /= hub.sum()
        if np.abs(authority - before).sum() < _TOLERANCE:
            break
    return hub.round(12), authority.round(12)
