"""Why a page is nearer the root, or has more rank, in one crawl than in the other."""

import numpy as np
from scipy.sparse import csr_array

from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth, free_steps, named_targets, way_in
from analysis.metrics.redirects import redirect_end
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Graph, Objects, chain_ends, look_up, numbers
from analysis.tools.compare.links import ChangedLinks
from analysis.tools.compare.pairing import PairedCrawl
from crawlgraph.store.links import Ints, Mask

_MOVED = 1.1
_MOST_OF_THE_LOSS = 0.5


def is_nearer(view: PairedCrawl) -> Mask:
    """Return the mask of the URLs that are nearer the root here than in the other crawl."""
    there = np.nan_to_num(view.there(click_depth(view.other), np.nan), nan=np.inf)
    return click_depth(view.graph) < there


def why_nearer(own: ChangedLinks, transitions: Objects, moved: Objects) -> Objects:
    """Return a sentence for each URL that is nearer the root in this crawl, and None for others.

    It names the last step of the URL's shortest path that the other crawl lacks. What lies behind
    that step shares the cause.
    """
    view = own.view
    graph, other, parent = view.graph, view.other, way_in(view.graph)
    rows = numbers(is_nearer(view) & (parent != NONE))
    from_there, to_there = view.twin[parent[rows]], view.twin[rows]
    steps = named_targets(other) + free_steps(other)
    if moved.astype(bool).any():  # A link may still name the URL that a page has left.
        steps = steps + steps @ free_steps(other)
    still_leads = np.zeros(len(rows), bool)
    if (known := (from_there != NONE) & (to_there != NONE)).any():
        still_leads[known] = steps[from_there[known], to_there[known]]
    inherits = rows[still_leads | (from_there == NONE)]
    step = np.full(graph.count, NONE, np.int32)
    step[inherits] = parent[inherits]

    said = np.full(graph.count, None, object)
    sentences: dict[int, str] = {}
    for number in np.setdiff1d(rows, inherits).tolist():
        if (link := own.on_the_way_in[number]) == NONE:
            said[number] = (
                transitions[parent[number]]
                or moved[number]
                or f"{view.name(parent[number])} now leads elsewhere"
            )
        else:
            said[number] = sentences[link] = sentences.get(link) or own.sentence(link)
    return look_up(said, chain_ends(step)[0], None)


def has_more_rank(view: PairedCrawl) -> Mask:
    """Return the mask of the pages with a tenth more rank here than in the other crawl.

    That must hold against the average too, since a site that grows thins every share.
    """
    here, there = ranking(view.graph), ranking(view.other)
    ratio = here.rank / view.there(there.rank, np.nan)
    return np.minimum(ratio, ratio * len(here.ranked) / max(len(there.ranked), 1)) >= _MOVED


def why_more_rank(own: ChangedLinks, transitions: Objects, nearer: Objects) -> Objects:
    """Return a sentence for each page with more rank in this crawl, and None for other URLs.

    It names the links that the other crawl lacks, if they carry most of the difference. Otherwise
    it names what brought the page nearer, or what raised the page that gives it most extra.
    """
    view, graph = own.view, own.view.graph
    rank, rank_there = ranking(graph).rank, np.nan_to_num(view.there(ranking(view.other).rank, 0))
    rows = numbers(rank > rank_there * _MOVED)
    here = _inflow(graph, np.arange(graph.count, dtype=np.int32), rows, graph.count)
    back = np.full(view.other.count, NONE, np.int32)
    back[view.twin[view.twin != NONE]] = numbers(view.twin != NONE)
    there = _inflow(view.other, back, rows, graph.count)
    only_here = (here - here.multiply(there.astype(bool))) @ view.in_both.astype(float)

    link = np.full(graph.count, NONE, np.int32)
    changed = numbers((own.widest != NONE) & (redirect_end(graph) != NONE))
    changed = changed[np.argsort(own.pages[own.widest[changed]], kind="stable")]
    link[redirect_end(graph)[changed]] = own.widest[changed]
    is_direct = (only_here >= _MOST_OF_THE_LOSS * (rank - rank_there)[rows]) & (link[rows] != NONE)
    said = np.full(graph.count, None, object)
    said[rows[is_direct]] = [own.sentence(it) for it in link[rows[is_direct]]]
    is_dropped = (view.twin != NONE) & (rank_there == 0) & ~np.isnan(rank)
    is_dropped &= transitions.astype(bool)
    said[is_dropped] = transitions[is_dropped]
    said = first_of([(said.astype(bool), said), (nearer.astype(bool), nearer)], graph.count)

    step = np.full(graph.count, NONE, np.int32)
    if len(rows):
        extra = here - there
        inherits = ~said[rows].astype(bool) & (extra.max(axis=1).toarray() > 0)
        step[rows[inherits]] = extra.argmax(axis=1)[inherits]
    return look_up(said, chain_ends(step)[0], None)


def _inflow(graph: Graph, renumbered: Ints, targets: Ints, count: int) -> csr_array:
    """The rank that reaches each of the targets from each URL, in another crawl's numbers."""
    rank = ranking(graph)
    number = renumbered[rank.ranked]
    kept = numbers(number != NONE)
    place = csr_array((np.ones(len(kept)), (number[kept], kept)), (count, len(number)))
    wanted = place[targets]
    columns = np.unique(wanted.indices)
    return csr_array(wanted[:, columns] @ (place @ rank.flow_into(columns)).T)
