"""For each page, how many others can be reached only through it."""

import networkx as nx
import numpy as np

from analysis.graph import Floats, Graph, chain_ends, once
from analysis.reach import free_steps, page_links, roots

MOST_LINKS = 2_000_000
_ABOVE_THE_ROOTS = -1


def is_computed(graph: Graph) -> bool:
    return graph.options.fragility or page_links(graph).nnz <= MOST_LINKS


@once
def dominated(graph: Graph) -> Floats:
    """NaN for a page that no root leads to, and for all when they are not computed."""
    counts = np.full(graph.count, np.nan)
    starts = [root for root in roots(graph) if graph.is_page[root]]
    if not starts or not is_computed(graph):
        return counts
    source, target = (page_links(graph).astype(bool) + free_steps(graph)).nonzero()
    needed = graph.is_page[source] & ~np.isin(target, starts)
    if len(starts) == 1:
        # What the root links to depends on the root alone: that disposes of the menus.
        from_root = source == starts[0]
        needed &= from_root | ~np.isin(target, target[from_root])
    network = nx.DiGraph((_ABOVE_THE_ROOTS, root) for root in starts)
    network.add_edges_from(zip(source[needed].tolist(), target[needed].tolist(), strict=True))
    above = nx.immediate_dominators(network, _ABOVE_THE_ROOTS)

    pages = np.array(list(above), np.int32)
    parent = np.full(graph.count, _ABOVE_THE_ROOTS, np.int32)
    parent[pages] = list(above.values())
    counts[pages] = 0
    for page in pages[np.argsort(-chain_ends(parent)[1][pages])].tolist():
        if above[page] != _ABOVE_THE_ROOTS:
            counts[above[page]] += counts[page] + 1
    return counts
