"""Links spelled out as rows, in an order that does not depend on how they were stored."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.model.chunks import ranges, runs
from analysis.model.graph import Graph
from crawlgraph.store.links import POSITIONS, Ints, Links, Mask

_CHUNK = 50_000
POSITION_NAMES = np.array([position.value for position in POSITIONS], object)


def _sorted(links: Links, sources: Ints, slots: Ints) -> tuple[Ints, Ints]:
    order = np.lexsort((links.anchor[slots], links.position[slots], links.target[slots], sources))
    return sources[order], slots[order]


def distinct_links(graph: Graph, chosen: Mask) -> tuple[Ints, Ints]:
    """Return the source and slot of each chosen link. A page's repeats of one link count once."""
    links = graph.links
    sources, slots = _sorted(links, *links.occurrences(chosen))
    key = np.stack([sources, links.target[slots], links.position[slots], links.anchor[slots]])
    is_first = np.diff(key, prepend=-1).any(axis=0)
    return sources[is_first], slots[is_first]


def every_link(graph: Graph, pages: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield the sources and slots of all links on these pages, a bounded number at a time."""
    links = graph.links
    sizes = links.block_sizes()
    firsts = np.cumsum(sizes) - sizes
    for run in runs(np.cumsum((links.page_blocks @ sizes)[pages]), _CHUNK):
        held = links.page_blocks[pages[run]].tocoo()
        rows, blocks = np.repeat(held.row, held.data), np.repeat(held.col, held.data)
        slots = ranges(firsts[blocks], sizes[blocks]).astype(np.int32)
        yield _sorted(links, np.repeat(pages[run][rows], sizes[blocks]), slots)


def link_table(graph: Graph, sources: Ints, slots: Ints) -> pd.DataFrame:
    """Return these links as rows of `source`, `target`, `anchor` and `position`."""
    links = graph.links
    return pd.DataFrame(
        {
            "source": graph.url[sources],
            "target": graph.url[links.target[slots]],
            "anchor": graph.anchor_words[links.anchor[slots]],
            "position": POSITION_NAMES[links.position[slots]],
        },
        dtype=object,
    )
