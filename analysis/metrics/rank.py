"""PageRank, as a search engine might see the site, or plain."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.metrics.blocking import blocked
from analysis.metrics.canonicals import honoured, names_another_site
from analysis.metrics.coverage import broken
from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.reach import outlinks, page_links
from analysis.metrics.redirects import final_targets, redirect_end
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.soft_404s import is_soft_404
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Floats, Graph, Objects, cached, look_up, numbers
from analysis.model.issues import LINKS
from analysis.model.link_matrix import (
    among,
    as_operator,
    link_matrix,
    merge_sources,
    row_totals,
    sum_by_group,
)
from crawlgraph.core.items import Position
from crawlgraph.core.pagerank import pagerank
from crawlgraph.store.links import Ints, Mask

_WEIGHTS = {
    10: (Position.CONTENT,),
    7: (Position.NAV, Position.HEADER, Position.ASIDE),
    4: (Position.FOOTER,),
}
"""What a link weighs in each position, in tenths."""


@dataclass(frozen=True)
class Ranking:
    """The PageRank of every URL, with the weighted links that it was computed from."""

    rank: Floats
    """NaN for a URL that is not ranked, as is `wasted`."""
    wasted: Floats
    """The rank that a page spends on links that pass none on."""
    excluded: Objects
    """The rule that leaves a page unranked."""
    ranked: Ints
    weights: csr_array
    """Of the links that pass rank on, between the `ranked` pages in their order."""
    per_weight: Floats
    """The rank that each of those pages passes on for a unit of weight."""
    stands_for: Ints
    """The ranked page that each page is, or is merged into; NONE for one that drops out."""
    out_weight: Floats
    """What each ranked page's links weigh in all."""

    def flow_into(self, places: Ints) -> csr_array:
        """Return the rank from each ranked page (rows) to those at these places in `ranked`."""
        return csr_array(self.weights[:, places].multiply(self.per_weight[:, None]))

    def flow_between(self, pages: Ints, groups: NDArray[np.integer], count: int) -> csr_array:
        """Return the rank that passes between `count` groups, given each page's group."""
        group = np.full(len(self.ranked), count, np.int32)  # One more, for the pages of none.
        group[np.searchsorted(self.ranked, pages)] = groups
        return sum_by_group(self.weights, self.per_weight, group, count + 1)[:count, :count]


@cached
def ranking(graph: Graph) -> Ranking:
    """Return the ranks under the `rank_model` option, which are all NaN without links."""
    if graph.options.rank_model == "plain":
        excluded = np.full(graph.count, None, object)
        stands_for = np.where(graph.is_page, np.arange(graph.count, dtype=np.int32), NONE)
        followed, offered = page_links(graph).copy(), outlinks(graph).astype(np.float64)
    else:
        stands_for, excluded = _representatives(graph)
        followed, offered = _search_weights(graph, stands_for)
    is_ranked = stands_for == np.arange(graph.count)
    ranked, weights = numbers(is_ranked), among(followed, is_ranked)
    damping, operator = graph.options.damping, as_operator(weights)
    rank, wasted = np.full((2, graph.count), np.nan)
    rank[ranked] = pagerank(operator, offered[ranked], damping)
    per_weight = damping * rank[ranked] / np.maximum(offered[ranked], 1)
    wasted[ranked] = per_weight * (offered[ranked] - operator @ np.ones(len(ranked)))
    if not LINKS.are_met(graph):
        rank[:] = wasted[:] = np.nan
    # Twelve digits are printed; what lies beyond them must not decide an order or a tie.
    return Ranking(
        _significant(rank), wasted, excluded, ranked, weights, per_weight, stands_for, offered
    )


def _significant(values: Floats) -> Floats:
    scale = 10.0 ** (12 - np.floor(np.log10(values)))
    return np.asarray(np.round(values * scale) / scale)


def _representatives(graph: Graph) -> tuple[Ints, Objects]:
    """The ranked page that stands for each page, or NONE; and why that is not the page itself."""
    own = np.arange(graph.count, dtype=np.int32)
    stands_for = np.where(honoured(graph) != NONE, honoured(graph), own)
    stands_for[~graph.is_page | graph.noindex | blocked(graph) | is_soft_404(graph)] = NONE
    stands_for[names_another_site(graph)] = NONE
    if not graph.options.no_collapse:
        keep = look_up(merges_into(graph), stands_for, NONE)
        stands_for = np.where(keep != NONE, keep, stands_for)
    why = why_not_indexable(graph)
    cases = [(~graph.is_page, None), (why.astype(bool), why), (stands_for != own, "duplicate")]
    return stands_for, first_of(cases, graph.count)


def _search_weights(graph: Graph, stands_for: Ints) -> tuple[csr_array, Floats]:
    """The weights of the links that pass rank on, and by page the sum of all with a share."""
    links, end = merge_sources(graph.links, stands_for), final_targets(graph)
    own = np.arange(graph.count, dtype=np.int32)
    receiver = look_up(np.where(stands_for != NONE, stands_for, own), end, NONE)
    passes = look_up(stands_for != NONE, end, False) & ~graph.nofollow
    takes_a_share = look_up(graph.is_page | (broken(graph) & graph.internal), end, False)
    followed = link_matrix(links, passes, receiver, weights=_WEIGHTS)
    wasted = link_matrix(links, takes_a_share & ~passes, receiver, weights=_WEIGHTS)
    return followed, row_totals(followed, wasted)


def rank_carried(
    graph: Graph, slots: Mask, columns: Ints, targets: Ints, sources: Mask | None = None
) -> Floats:
    """Return the rank that flows along each group of links, or that would if they worked.

    `slots` selects the links, `columns` gives each slot's group, and `targets` each group's URL.
    """
    if not slots.any():
        return np.zeros(len(targets))
    rank = ranking(graph)
    links = merge_sources(
        graph.links,
        rank.stands_for if sources is None else np.where(sources, rank.stands_for, NONE),
    )
    weights = link_matrix(links, slots, columns, len(targets), _WEIGHTS).tocoo()
    if graph.options.rank_model == "plain":
        weights.data = np.minimum(weights.data, 1)
    receiver = look_up(rank.stands_for, redirect_end(graph)[targets], NONE)
    share = weights.data / np.maximum(rank.out_weight[weights.row], weights.data)
    flow = graph.options.damping * rank.rank[weights.row] * share
    flow[weights.row == receiver[weights.col]] = 0
    return np.bincount(weights.col, flow, len(targets)).astype(float)


@cached
def new_link_gain(graph: Graph) -> Floats:
    """Return, for each URL, the rank that one more link in its content would carry."""
    rank = ranking(graph)
    weight = 1 if graph.options.rank_model == "plain" else max(_WEIGHTS)
    return (
        graph.options.damping * np.nan_to_num(rank.rank) * weight / (rank.out_weight + weight)
    ).round(12)


def scaled(values: Floats) -> Floats:
    """Return the values mapped onto 0 to 100, or 100 for each if all are equal. NaN stays NaN."""
    known = values[~np.isnan(values)]
    if not len(known) or np.ptp(known) <= 1e-9 * np.abs(known).max():
        return np.where(np.isnan(values), np.nan, 100.0)
    return np.asarray((values - known.min()) / np.ptp(known) * 100)
