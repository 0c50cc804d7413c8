"""The pages that an old URL may be sent to."""

from analysis.metrics.indexability import indexable, why_not_indexable
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.soft_404s import is_soft_404
from analysis.model.graph import NONE, Graph
from crawlgraph.store.links import Mask


def can_succeed(graph: Graph) -> Mask:
    """Return the mask of the indexable pages, and of those that only staging's noindex hides."""
    if not graph.root_is_noindex:
        return indexable(graph)
    is_hidden = (why_not_indexable(graph) == "noindex") & ~is_soft_404(graph)
    return indexable(graph) | (is_hidden & (canonical_step(graph) == NONE))
