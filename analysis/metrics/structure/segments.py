"""The parts of a site, and the rank that flows between them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from analysis.metrics.rank import ranking
from analysis.model.graph import NONE, Graph, Objects, cached, look_up
from crawlgraph.core import urls
from crawlgraph.core.declarations import nearest
from crawlgraph.errors import OptionError
from crawlgraph.store.links import Ints, Mask

_UNMATCHED = "other"


@dataclass(frozen=True)
class Segments:
    """The names of the segments, and the one that each URL is in."""

    names: Objects
    number: Ints
    """Each internal URL's place in `names`; NONE for outside URLs."""

    def name_of(self, rows: Ints) -> Objects:
        return look_up(self.names, look_up(self.number, rows, NONE), None)


@cached
def segments(graph: Graph) -> Segments:
    """Return the segments that the `segment` option names, or else those of the first folders."""
    internal = graph.url[graph.internal]
    named = (
        [_by_pattern(graph, url) for url in internal]
        if graph.options.segment
        else _by_folder(internal)
    )
    codes, names = pd.factorize(np.array(named, object), sort=True)
    number = np.full(graph.count, NONE, np.int32)
    number[graph.internal] = codes
    return Segments(np.asarray(names, object), number)


def _by_pattern(graph: Graph, url: str) -> str:
    path = urls.path_and_query(url)
    matching = (
        name for name, regex in graph.options.segment if regex.search(path) or regex.search(url)
    )
    return next(matching, _UNMATCHED)


def _by_folder(internal: Objects) -> list[str]:
    """`/blog` goes with `/blog/post`. `/about/`, with nothing below it, is no segment."""
    heads, names = [], {}
    for url in internal:
        first, *below = urls.segments(url) or [""]
        heads.append(first)
        if below:
            names[first] = f"/{first}/"
    return [names.get(head, "/") for head in heads]


@cached
def in_scope(graph: Graph) -> Mask:
    """Return the mask of the URLs that reports are about: all internal ones, or those of `only`."""
    only = graph.options.only
    if only is None:
        return graph.internal
    names = list(segments(graph).names)
    for name in (only, f"/{only.strip('/')}/"):
        if name in names:
            return np.asarray(segments(graph).number == names.index(name))
    raise OptionError(f"No URL is in a segment named {only!r}. {nearest(only, names)}")


@cached
def flow_matrix(graph: Graph) -> csr_array:
    """Return a segment by segment matrix of the rank that passes from one to another."""
    rank, parts = ranking(graph), segments(graph)
    return rank.flow_between(rank.ranked, parts.number[rank.ranked], len(parts.names))
