"""Which links are returned, and the content links that are not."""

from dataclasses import dataclass

import numpy as np

from analysis.metrics.rank import ranking
from analysis.metrics.reach import page_links
from analysis.metrics.structure.navigation import content_links
from analysis.metrics.structure.segments import in_scope
from analysis.model.graph import Graph, cached
from analysis.model.link_matrix import column_counts, unreturned
from crawlgraph.store.links import Ints

_MOST_ROWS = 100_000


@dataclass(frozen=True)
class Reciprocity:
    """How many links are returned, and the most important of those that are not."""

    reciprocity: float | None
    """The share of links between pages that are returned."""
    one_way: int
    """The content links that no link of any kind returns."""
    top: tuple[Ints, Ints]
    """The sources and targets of the first of those, by the target's rank."""


@cached
def reciprocity(graph: Graph) -> Reciprocity:
    """Return the site's `Reciprocity`."""
    returned, one_way = unreturned(page_links(graph), content_links(graph))
    count = one_way.nnz
    one_way.data[np.repeat(~in_scope(graph), np.diff(one_way.indptr))] = False
    one_way.eliminate_zeros()
    by_rank = np.argsort(-np.nan_to_num(ranking(graph).rank), kind="stable").astype(np.int32)
    enough = np.searchsorted(np.cumsum(column_counts(one_way)[by_rank]), _MOST_ROWS) + 1
    place, source = (it[:_MOST_ROWS] for it in one_way[:, by_rank[:enough]].T.tocsr().nonzero())
    links = page_links(graph).nnz
    return Reciprocity(returned / links if links else None, count, (source, by_rank[place]))
