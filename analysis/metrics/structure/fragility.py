"""For each page, how many others can be reached only through it."""

import networkx as nx
import numpy as np

from analysis.metrics.reach import free_steps, page_links, roots
from analysis.model.graph import NONE, Floats, Graph, cached, chain_ends
from crawlgraph.core.shortest_paths import shortest_paths

MOST_LINKS = 2_000_000


def is_computed(graph: Graph) -> bool:
    """Return whether the site is small enough for `dominated`, or the user has asked for it."""
    return graph.options.fragility or page_links(graph).nnz <= MOST_LINKS


@cached
def dominated(graph: Graph) -> Floats:
    """Return the number of pages that can be reached only through each URL.

    It is NaN where no root leads to the URL, and everywhere unless `is_computed`.
    """
    counts = np.full(graph.count, np.nan)
    starts = [root for root in roots(graph) if graph.is_page[root]]
    if not starts or not is_computed(graph):
        return counts
    steps = page_links(graph) + free_steps(graph)
    source, target = steps.nonzero()
    parent = shortest_paths(steps, starts)[0]
    is_reached = (parent != NONE) | np.isin(np.arange(graph.count), starts)
    usable = graph.is_page[source] & is_reached[source]
    source, target = source[usable], target[usable]

    # A page with ways in from two branches of the tree of shortest paths depends on no page but a
    # lone root. That settles most pages, and leaves networkx few links to look at.
    top = starts[0] if len(starts) == 1 else NONE
    branch = chain_ends(np.where(parent == top, NONE, parent))[0]
    is_settled = is_reached & ((parent == top) | (parent == NONE))
    is_settled[target[branch[source] != branch[target]]] = True
    source, target = source[~is_settled[target]], target[~is_settled[target]]
    network = nx.DiGraph((NONE, page) for page in np.unique(source[is_settled[source]]).tolist())
    network.add_node(NONE)
    network.add_edges_from(zip(source.tolist(), target.tolist(), strict=True))
    above = nx.immediate_dominators(network, NONE)

    pages = np.array(list(above), np.int32)
    parent = np.full(graph.count, NONE, np.int32)
    parent[pages] = list(above.values())
    counts[is_reached & graph.is_page] = 0
    for page in pages[np.argsort(-chain_ends(parent)[1][pages])].tolist():
        if above[page] != NONE:
            counts[above[page]] += counts[page] + 1
    if top != NONE:
        counts[top] = (is_reached & graph.is_page).sum() - 1
    return counts
