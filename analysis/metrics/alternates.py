"""Pages that are each other's versions in another language or region."""

from collections import defaultdict

from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from analysis.metrics.redirects import redirect_end
from analysis.model.graph import NONE, Graph, cached
from crawlgraph.core.shortest_paths import edges
from crawlgraph.store.links import Ints


@cached
def names_as_alternate(graph: Graph) -> csr_array:
    """True where one page names another in hreflang, looking through redirects."""
    page = graph.hreflang["page"].to_numpy()
    target = redirect_end(graph)[graph.hreflang["target"].to_numpy()]
    kept = (target != NONE) & (target != page)
    return edges(page[kept], target[kept], graph.count)


@cached
def mutual_alternates(graph: Graph) -> dict[int, set[int]]:
    named = names_as_alternate(graph)
    found = defaultdict(set)
    for page, other in zip(
        *(side.tolist() for side in named.multiply(named.T).nonzero()), strict=True
    ):
        found[page].add(other)
    return dict(found)


@cached
def hreflang_family(graph: Graph) -> Ints:
    """One label for all the pages that name each other, directly or by way of a third."""
    return connected_components(names_as_alternate(graph), connection="strong")[1]
