"""Who links to whom, and how many clicks it takes to get there."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from analysis.metrics.canonicals import honoured
from analysis.metrics.redirects import final_targets, redirect_end
from analysis.model.graph import NONE, Floats, Graph, cached, look_up, numbers
from analysis.model.issues import LINKS
from analysis.model.link_matrix import column_counts, count_occurrences, link_matrix
from crawlgraph.core.items import FoundBy
from crawlgraph.core.shortest_paths import edges, fewest_clicks, shortest_paths
from crawlgraph.store.links import Ints, Mask


def _lead_to_pages(graph: Graph) -> Mask:
    return look_up(graph.is_page, final_targets(graph), False)


def links_to_pages(graph: Graph, slots: Mask | bool = True) -> csr_array:
    """Return a URL by URL matrix, true where a selected link leads to a page, after redirects."""
    return link_matrix(graph.links, _lead_to_pages(graph) & slots, final_targets(graph))


def named_targets(graph: Graph) -> csr_array:
    """Return a URL by URL matrix, true for each internal URL that a page names in a link."""
    return link_matrix(graph.links, graph.internal[graph.links.target])


@cached
def page_links(graph: Graph) -> csr_array:
    """Return a URL by URL matrix, true where one page links to another, after redirects."""
    return links_to_pages(graph)


@cached
def link_occurrences(graph: Graph) -> Ints:
    """Return the number of links to each URL from other pages, repeats included."""
    return count_occurrences(graph.links, _lead_to_pages(graph), final_targets(graph))


def reached(graph: Graph, slots: Mask | None = None) -> csr_array:
    """Return a URL by URL matrix, true for each internal URL that a page's links reach.

    Those are the links' targets, the ends of their redirects, and the honoured canonicals of those.
    """
    links, end = graph.links, redirect_end(graph)
    is_direct = graph.is_page & (honoured(graph) == NONE)
    # Nearly every link names a page outright, and those are spelled out already.
    matrix = page_links(graph) if slots is None else links_to_pages(graph, slots)
    others = (graph.internal & ~is_direct)[links.target] & (True if slots is None else slots)
    if others.any():
        few = replace(links, block=links.block[others], target=links.target[others])
        further = (np.arange(graph.count, dtype=np.int32), end, look_up(honoured(graph), end, NONE))
        first, *rest = (link_matrix(few, it[few.target] != NONE, it[few.target]) for it in further)
        matrix = matrix + sum(rest, first)
    return matrix


@cached
def _inlinks_and_depth(graph: Graph) -> tuple[Ints, Floats]:
    """Together, so that the matrix behind both need not be kept."""
    matrix = reached(graph)
    return column_counts(matrix), depth_over(graph, matrix)


def inlinks(graph: Graph) -> Ints:
    """Return the number of other pages whose links reach each URL."""
    return _inlinks_and_depth(graph)[0]


@cached
def outlinks(graph: Graph) -> Ints:
    """Return the number of other pages that each URL links to."""
    return np.diff(page_links(graph).indptr).astype(np.int32)


@cached
def free_steps(graph: Graph) -> csr_array:
    """Return a URL by URL matrix of the redirects and honoured canonicals, which cost no click."""
    step = np.where(graph.redirect_to != NONE, graph.redirect_to, honoured(graph))
    sources = numbers(step != NONE)
    return edges(sources, step[sources], graph.count)


@cached
def roots(graph: Graph) -> list[int]:
    """Return the numbers of the root and its hreflang alternates, after redirects."""
    if graph.root == NONE:
        return []
    root = (
        redirect_end(graph)[graph.root] if redirect_end(graph)[graph.root] != NONE else graph.root
    )
    alternates = graph.hreflang.loc[graph.hreflang["page"] == root, "target"].to_numpy()
    ends = redirect_end(graph)[alternates]
    return sorted({int(root), *ends[look_up(graph.is_page, ends, False)].tolist()})


def starts(graph: Graph) -> list[int]:
    """Return the numbers of the roots, and of the URLs that redirected to them."""
    return roots(graph) + numbers(graph.found_by & FoundBy.START.value != 0).tolist()


def depth_over(graph: Graph, clicks: csr_array) -> Floats:
    """Return the depth of each URL if only the links in `clicks` are followed, or NaN."""
    return fewest_clicks(clicks, free_steps(graph), starts(graph) if LINKS.are_met(graph) else [])


def click_depth(graph: Graph) -> Floats:
    """Return the fewest clicks from a root to each URL, or NaN where no path leads."""
    return _inlinks_and_depth(graph)[1]


@cached
def last_links(graph: Graph) -> tuple[Ints, Ints]:
    """Return the source and slot of a link that ends a shortest path to each URL, or NONE for both.

    A link with words is preferred, and then one in the content.
    """
    links, depth = graph.links, click_depth(graph)
    by_depth = np.argsort(depth, kind="stable").astype(np.int32)
    held = links.page_blocks[by_depth].tocoo()
    nearest = np.full(held.shape[1], graph.count, np.int32)
    np.minimum.at(nearest, held.col, held.row)
    holder = np.append(by_depth, np.int32(NONE))[nearest]
    clicks = look_up(depth, holder, np.nan).astype(np.float32) + 1
    wanted = np.where(graph.internal, depth, np.nan).astype(np.float32)
    found = numbers(clicks[links.block] == wanted[links.target])
    sources, target, anchor = holder[links.block[found]], links.target[found], links.anchor[found]
    is_empty = (graph.anchor_words == "")[anchor]
    order = np.lexsort((anchor, sources, links.position[found], is_empty, target))
    best = order[np.diff(target[order], prepend=NONE) != 0]
    source, slot = np.full((2, graph.count), NONE, np.int32)
    source[target[best]], slot[target[best]] = sources[best], found[best]
    return source, slot


@cached
def way_in(graph: Graph) -> Ints:
    """Return the URL before each URL on a shortest path from a root, or NONE."""
    source, depth = last_links(graph)[0], click_depth(graph)
    before, after = free_steps(graph).nonzero()
    on_a_path = depth[before] == depth[after]
    steps = edges(before[on_a_path], after[on_a_path], graph.count)
    linked = starts(graph) + numbers(source != NONE).tolist()
    return np.maximum(source, shortest_paths(steps, linked)[0])


@cached
def discovery_steps(graph: Graph) -> csr_array:
    """Return a URL by URL matrix of all the ways in which a crawl gets from one to another."""
    steps = named_targets(graph)
    for pointer in (graph.redirect_to, graph.canonical, graph.next):
        sources = numbers(pointer != NONE)
        steps = steps + edges(sources, pointer[sources], graph.count)
    page, target = (graph.hreflang[end].to_numpy(np.int32) for end in ("page", "target"))
    return steps + edges(page, target, graph.count)


@cached
def authority(graph: Graph) -> Floats:
    """Return the logarithm of each page's inlinks scaled from 0 to 1, and NaN for other URLs."""
    logarithm = np.where(graph.is_page, np.log1p(inlinks(graph)), np.nan)
    return np.asarray(logarithm / (logarithm[graph.pages].max(initial=0) or 1))
