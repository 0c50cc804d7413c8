"""Which pages a search engine would index, and why not the others."""

from analysis.canonicals import honoured
from analysis.coverage import why_not_a_page
from analysis.findings import first_of
from analysis.graph import NONE, Graph, Objects, once
from analysis.soft404s import is_soft_404
from crawlgraph.store.links import Mask


@once
def why_not_indexable(graph: Graph) -> Objects:
    return first_of(
        [
            (~graph.is_page, why_not_a_page(graph)),
            (graph.noindex, "noindex"),
            (is_soft_404(graph), "soft_404"),
            (honoured(graph) != NONE, "canonical"),
        ],
        graph.count,
    )


@once
def indexable(graph: Graph) -> Mask:
    return ~why_not_indexable(graph).astype(bool)
