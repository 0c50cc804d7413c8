"""The words by which each page is most often linked."""

import numpy as np
import pandas as pd

from analysis.findings import Report
from analysis.graph import Graph, look_up, numbers
from analysis.redirects import final_targets

_MOST_PER_PAGE = 5


def anchors(graph: Graph) -> pd.DataFrame:
    links, end = graph.links, final_targets(graph)
    slots = look_up(graph.is_page, end, False)
    words, names = pd.factorize(graph.anchors["anchor"].to_numpy(object), sort=True)
    pairs, number = np.unique(
        end[slots].astype(np.int64) * len(names) + words[links.anchor[slots]], return_inverse=True
    )
    page, name = np.divmod(pairs, max(len(names), 1))
    columns = np.zeros(len(slots), np.int32)
    columns[slots] = number
    source, pair = links.matrix(slots, columns, len(pairs)).nonzero()
    pages = np.bincount(pair[source != page[pair]], minlength=len(pairs))
    order = np.lexsort((name, -pages, page))
    place = np.arange(len(order)) - np.searchsorted(page[order], page[order])
    rows = order[numbers((place < _MOST_PER_PAGE) & (pages[order] > 0))]
    return pd.DataFrame(
        {"url": graph.url[page[rows]], "anchor": names[name[rows]], "pages": pages[rows]}
    )


REPORT = Report("anchors", anchors)
