"""Which links are navigation: by their position, or because they repeat across pages."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from analysis.metrics.coverage import unread
from analysis.metrics.reach import (
    click_depth,
    depth_over,
    inlinks,
    links_to_pages,
    outlinks,
    reached,
)
from analysis.metrics.redirects import final_targets
from analysis.model.graph import Floats, Graph, cached, look_up, numbers
from analysis.model.link_matrix import column_counts, link_matrix
from analysis.model.link_rows import POSITION_NAMES
from crawlgraph.core import urls
from crawlgraph.core.items import Position
from crawlgraph.store.links import Ints, Mask

_FEWEST_PAGES = 5
_SHARE_OF_SITE = 0.5
_FEWEST_IN_FOLDER = 20
_SHARE_OF_FOLDER = 0.9


def same_links(graph: Graph, slots: Mask) -> tuple[Ints, Ints, csr_array]:
    """Group the selected slots by target, position and anchor.

    Returns the group of each selected slot, one slot of each group, and a URL by group matrix of
    which pages hold which.
    """
    links = graph.links
    place = links.target[slots].astype(np.int64) * len(POSITION_NAMES) + links.position[slots]
    key = place * len(graph.anchors) + links.anchor[slots]
    _, first, number = np.unique(key, return_index=True, return_inverse=True)
    columns = np.zeros(len(slots), np.int32)
    columns[slots] = number
    return columns[slots], numbers(slots)[first], link_matrix(links, slots, columns, len(first))


@cached
def by_repetition(graph: Graph) -> Mask:
    """Return the mask of the content slots that most of the site or of a large folder has."""
    links = graph.links
    folders = np.array([urls.first_folder(url) for url in graph.url[graph.pages]], object)
    folder, names = pd.factorize(folders)
    size = np.bincount(folder)
    # Most links are too rare for either rule, by their target or by their words.
    in_a_folder = _SHARE_OF_FOLDER * size[size >= _FEWEST_IN_FOLDER].min(initial=graph.count * 2)
    fewest = max(_FEWEST_PAGES, min(_SHARE_OF_SITE * len(graph.pages), in_a_folder))
    slots = links.at(Position.CONTENT)
    repeats = links.repeats() * slots
    for value, count in ((links.target, graph.count), (links.anchor, len(graph.anchors))):
        occurrences = np.zeros(count, np.int32)
        np.add.at(occurrences, value, repeats)
        slots &= (occurrences >= fewest)[value]
    number, _, held = same_links(graph, slots)
    pages = column_counts(held)
    repeated = (pages >= _FEWEST_PAGES) & (pages > _SHARE_OF_SITE * len(graph.pages))

    member = csr_array(
        (np.ones(len(folder), np.int32), (folder, graph.pages)), (len(names), graph.count)
    )
    within = (member @ held).tocoo()
    is_menu = (size[within.row] >= _FEWEST_IN_FOLDER) & (
        within.data >= _SHARE_OF_FOLDER * size[within.row]
    )
    # A term that the text of the whole site uses is no menu, however dense it is in one folder.
    in_menus = np.bincount(within.col[is_menu], within.data[is_menu], len(pages))
    repeated |= in_menus >= _SHARE_OF_FOLDER * pages
    slots[slots] = repeated[number]
    return slots


@cached
def is_navigation(graph: Graph) -> Mask:
    """Return the mask of the slots that are navigation, by position or by repetition."""
    return ~graph.links.at(Position.CONTENT) | by_repetition(graph)


def content_links(graph: Graph) -> csr_array:
    """Return a URL by URL matrix, true where one page's content links to another."""
    return links_to_pages(graph, ~is_navigation(graph))


@cached
def _inlinks_and_depth(graph: Graph) -> tuple[Ints, Floats]:
    matrix = reached(graph, ~is_navigation(graph))
    return column_counts(matrix), depth_over(graph, matrix)


def content_inlinks(graph: Graph) -> Ints:
    """Return the number of other pages whose content links reach each URL."""
    return _inlinks_and_depth(graph)[0]


def content_depth(graph: Graph) -> Floats:
    """Return the fewest clicks to each URL over content links alone, or NaN."""
    return _inlinks_and_depth(graph)[1]


@cached
def is_dead_end(graph: Graph) -> Mask:
    """Return the mask of the pages that link to no other page, nor to an unread URL."""
    to_unread = graph.links.matrix(look_up(unread(graph), final_targets(graph), False))
    return graph.is_page & (outlinks(graph) == 0) & (np.diff(to_unread.indptr) == 0)


@cached
def is_navigation_only(graph: Graph) -> Mask:
    """Return the mask of the pages, other than roots, that only navigation links to."""
    return (
        graph.is_page
        & (inlinks(graph) > 0)
        & (content_inlinks(graph) == 0)
        & (click_depth(graph) != 0)
    )
