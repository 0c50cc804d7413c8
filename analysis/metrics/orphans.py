"""Pages that are hard or impossible to reach by following links."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import dijkstra

from analysis.metrics.coverage import unread
from analysis.metrics.indexability import indexable
from analysis.metrics.reach import click_depth, inlinks, page_links, reached
from analysis.model.graph import NONE, Graph, Objects, cached, numbers
from analysis.model.issues import LINKS
from analysis.model.link_matrix import column_counts
from crawlgraph.core.items import FoundBy
from crawlgraph.store.links import Ints, Mask


class OrphanKinds(NamedTuple):
    """A mask of URLs for each `kind` of orphans.csv."""

    orphan: Mask
    unreachable: Mask
    nofollow_orphan: Mask
    near_orphan: Mask
    deep: Mask


@cached
def orphan_kinds(graph: Graph) -> OrphanKinds:
    """Return the URLs that no link, no path, one link or only a long path leads to."""
    if not LINKS.are_met(graph):
        return OrphanKinds(*np.zeros((len(OrphanKinds._fields), graph.count), bool))
    depth, linked = click_depth(graph), inlinks(graph)
    may_be_a_page = graph.is_page | (unread(graph) & graph.in_sitemap)
    # Such as a login page and what it links to, met while a session had expired: the answers that
    # led there have been forgotten.
    is_led_to = np.isin(np.arange(graph.count), graph.redirect_to)
    is_led_to[graph.links.target[graph.links.repeats() > 0]] = True
    may_be_a_page &= is_led_to | (
        graph.found_by & ~(FoundBy.REDIRECT.value | FoundBy.LINK.value) != 0
    )
    return OrphanKinds(
        orphan=may_be_a_page & (linked == 0) & (depth != 0),
        unreachable=graph.is_page & (linked > 0) & np.isnan(depth),
        nofollow_orphan=indexable(graph) & (depth > 0) & ~_has_a_followed_link(graph),
        near_orphan=indexable(graph) & (linked == 1) & (depth >= 3),
        deep=indexable(graph) & (depth >= 4),
    )


def _has_a_followed_link(graph: Graph) -> Mask:
    if not graph.nofollow.any():
        return np.ones(graph.count, bool)
    return np.asarray(column_counts(reached(graph, ~graph.nofollow)) > 0)


def orphan_before(graph: Graph) -> Ints:
    """Return for each unreachable page the nearest indexable orphan that leads to it, or NONE."""
    kinds = orphan_kinds(graph)
    found = np.full(graph.count, NONE, np.int32)
    pages = numbers(kinds.unreachable | (kinds.orphan & indexable(graph)))
    if len(orphans := numbers(kinds.orphan[pages])):
        links = page_links(graph)[pages][:, pages]
        *_, nearest = dijkstra(
            links, indices=orphans, unweighted=True, min_only=True, return_predecessors=True
        )
        found[pages[nearest >= 0]] = pages[nearest[nearest >= 0]]
    return found


def found_by(graph: Graph, rows: Ints) -> Objects:
    """Return the `found_by` cell for each of these URLs."""
    code, distinct = pd.factorize(graph.found_by[rows])
    return np.array([",".join(FoundBy(bits).names) for bits in distinct.tolist()], object)[code]
