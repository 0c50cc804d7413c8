"""The words by which each page is most often linked."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.metrics.redirects import final_targets
from analysis.model.chunks import on_all_cores
from analysis.model.graph import Graph, look_up, numbers
from analysis.model.issues import LINKS, Report
from analysis.model.link_matrix import count_sources
from crawlgraph.store.links import Ints, Links

REPORT = Report("anchors", 210, needs=LINKS)

_MOST_PER_PAGE = 5
_SLOTS_AT_ONCE = 2_000_000

Numbers = NDArray[np.intp]


@REPORT.rows
def anchors(graph: Graph) -> pd.DataFrame:
    """Return the commonest anchors of each page, with the number of pages that use each."""
    words, names = pd.factorize(graph.anchor_words, sort=True)
    end = final_targets(graph)
    to_a_page = look_up(graph.is_page, end, False)

    def of_targets(targets: range) -> tuple[Numbers, ...]:
        slots = np.flatnonzero(to_a_page & (end >= targets.start) & (end < targets.stop))
        links = replace(graph.links, block=graph.links.block[slots])
        return _commonest(links, end[slots], words[graph.links.anchor[slots]], len(names))

    step = graph.count // (len(end) // _SLOTS_AT_ONCE + 1) + 1
    parts = [range(first, first + step) for first in range(0, graph.count + 1, step)]
    page, name, pages = map(np.concatenate, zip(*on_all_cores(of_targets, parts), strict=True))
    return pd.DataFrame({"url": graph.url[page], "anchor": names[name], "pages": pages})


def _commonest(links: Links, end: Ints, words: Numbers, wordings: int) -> tuple[Numbers, ...]:
    """From each slot's page and words: the page, the words, and how many other pages use them."""
    number, pairs = pd.factorize(end.astype(np.int64) * wordings + words)
    page, name = np.divmod(pairs, max(wordings, 1))
    pages = count_sources(links, number.astype(np.int32), page)
    order = np.argsort(pairs)
    order = order[np.argsort((page * (pages.max(initial=0) + 1) - pages)[order], kind="stable")]
    place = np.arange(len(order)) - np.searchsorted(page[order], page[order])
    rows = order[numbers((place < _MOST_PER_PAGE) & (pages[order] > 0))]
    return page[rows], name[rows], pages[rows]
