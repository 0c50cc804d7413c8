"""The tables from which `link_queries` finds what leads to a URL. Their names begin with `_`.

A *run* is the rows of another table from `first` on, `count` of them.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from analysis.metrics.canonicals import honoured
from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.rank import ranking
from analysis.metrics.redirects import redirect_end
from analysis.metrics.resources import USES, resources
from analysis.model.columns import nullable_int
from analysis.model.graph import NONE, Graph, look_up
from crawlgraph.core.items import Position, ResourceKind


def link_tables(graph: Graph) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each table with its name. Blocks stay as they are, so that a menu is kept once."""
    links, end = graph.links, redirect_end(graph)
    by_block = links.by_block()
    wording = links.anchor * np.int32(len(Position)) + links.position
    slots = csr_array((wording, by_block.indices, by_block.indptr), by_block.shape).tocsc()
    del wording, by_block
    known = {
        "url": graph.url,
        "status": nullable_int(graph.status, graph.status != 0),
        "indexability_reason": why_not_indexable(graph),
        "pagerank": ranking(graph).rank,
        "redirect_end": end,
        "credited_to": look_up(honoured(graph), end, NONE),
    }
    yield "_urls", pd.DataFrame(known | _runs(slots), copy=False)
    yield "_slots", pd.DataFrame({"block": slots.indices, "wording": slots.data}, copy=False)
    del slots
    holders = links.page_blocks.tocsc()
    yield "_blocks", pd.DataFrame(_runs(holders))
    yield "_holders", pd.DataFrame({"page": holders.indices})
    yield "_anchors", graph.anchors
    if USES.are_met(graph):
        found = resources(graph)
        users = found.by_page(~found.of_kind(ResourceKind.STRUCTURED_LINK)).tocsc()
        yield "_resources", pd.DataFrame({"url": found.answers["url"]} | _runs(users))
        yield "_users", pd.DataFrame({"page": users.indices})


def _runs(matrix: csc_array) -> dict[str, np.ndarray]:
    return {"first": matrix.indptr[:-1], "count": np.diff(matrix.indptr)}
