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
    """Return a URL by URL matrix, true where a page names another in hreflang, after redirects."""
    page = graph.hreflang["page"].to_numpy()
    target = redirect_end(graph)[graph.hreflang["target"].to_numpy()]
    kept = (target != NONE) & (target != page)
    return edges(page[kept], target[kept], graph.count)


@cached
def mutual_alternates(graph: Graph) -> dict[int, set[int]]:
    """Return, for each page that has any, the alternates that name it in turn."""
    named = names_as_alternate(graph)
    found = defaultdict(set)
    for page, other in zip(
        *(side.tolist() for side in named.multiply(named.T).nonzero()), strict=True
    ):
        found[page].add(other)
    return dict(found)


@cached
def hreflang_family(graph: Graph) -> Ints:
    """Return a label for each URL. Pages share one if their hreflang leads to each other."""
    return connected_components(names_as_alternate(graph), connection="strong")[1]
