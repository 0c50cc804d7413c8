"""Which listings each page is in, on their first page or a later one."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from analysis.metrics.locales import locale_folder
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.builds import FEWEST_ALIKE
from analysis.metrics.roles.templates import templates
from analysis.metrics.roles.views import page_above
from analysis.metrics.structure.navigation import content_links
from analysis.model.graph import NONE, Graph, cached, chain_ends, numbers
from analysis.model.link_matrix import column_counts
from analysis.model.roles import Role
from crawlgraph.core.shortest_paths import as_boolean, edges
from crawlgraph.store.links import Ints, Mask


@cached
def first_page(graph: Graph) -> Ints:
    """Return the page that each later page continues, and for any other URL the URL itself."""
    is_later = has_role(graph, Role.CONTINUATION)
    above = np.where(is_later, page_above(graph), NONE)
    for page in numbers(is_later).tolist():
        path, _, query = graph.url[page].partition("?")
        parts = query.split("&")
        # The list itself may be named by a parameter, as in /list.php?kind=tea&page=2.
        for at in reversed(range(len(parts))) if parts[1:] else ():
            plain = graph.number(f"{path}?{'&'.join(parts[:at] + parts[at + 1 :])}")
            if parts[at].partition("=")[2].isdigit() and plain != NONE and graph.is_page[plain]:
                above[page] = plain
                break
    return chain_ends(above)[0]


@cached
def listing_members(graph: Graph) -> csr_array:
    """Return a URL by URL matrix, true where any page of a listing links to a page."""
    first = first_page(graph)
    pages = numbers(has_role(graph, Role.LISTING)[first] & ~graph.noindex)
    if not len(pages):
        return edges(pages, pages, graph.count)
    return as_boolean(edges(first[pages], pages, graph.count) @ content_links(graph))


@cached
def is_a_category(graph: Graph) -> Mask:
    """Return the mask of the listings of which one locale has several that are built alike."""
    locale = pd.factorize(locale_folder(graph))[0]
    alike = pd.factorize(
        templates(graph).number.astype(np.int64) * (locale.max(initial=0) + 1) + locale
    )[0]
    return has_role(graph, Role.LISTING) & (np.bincount(alike)[alike] >= FEWEST_ALIKE)


def is_in_no_category(graph: Graph) -> Mask:
    """Return the mask of the URLs that are listed, but only by a page such as "All products"."""
    members = listing_members(graph)
    in_a_category = column_counts(members[numbers(is_a_category(graph))]) > 0
    return (column_counts(members) > 0) & ~in_a_category
