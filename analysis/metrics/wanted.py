"""The URLs that a site shows that it wants visitors to find."""

import numpy as np

from analysis.metrics.indexability import indexable
from analysis.metrics.roles.assign import has_role
from analysis.metrics.structure.navigation import is_navigation
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import visits
from analysis.model.graph import Floats, Graph, cached, numbers
from analysis.model.roles import LANDING_PAGES, Role
from crawlgraph.core.items import FoundBy, Position
from crawlgraph.store.links import Ints, Mask

_FEWEST_PAGES = 3
_SHARE_OF_SITE = 0.1
_NEARLY_ALL = 0.9


@cached
def is_in_a_menu(graph: Graph) -> Mask:
    """Return the mask of the URLs that the navigation of many pages links to, without nofollow."""
    pages = _times_linked(graph, is_navigation(graph) & ~graph.nofollow)
    many = max(min(_FEWEST_PAGES, len(graph.pages) / 2), _SHARE_OF_SITE * indexable(graph).sum())
    return np.asarray(pages >= many)


def is_listed(graph: Graph) -> Mask:
    """Return the mask of the URLs of the `urls` option.

    A recrawl without that option lists pages too, which may since have been deleted on purpose.
    """
    return (graph.found_by & FoundBy.LIST.value != 0) & bool(graph.crawl_options.urls)


@cached
def is_wanted(graph: Graph) -> Mask:
    """Return the mask of the root, and of what the sitemap, a menu, traffic or a list vouches for.

    On a site without a sitemap, every content page is taken to be wanted.
    """
    listed = graph.in_sitemap if graph.in_sitemap.any() else has_role(graph, Role.CONTENT)
    has_visits = visits(graph, landed=True) > 0
    return np.asarray(listed | graph.is_root | is_in_a_menu(graph) | has_visits | is_listed(graph))


@cached
def is_in_the_main_menu(graph: Graph) -> Mask:
    """Return the mask of the few URLs that nearly every page links to from its menu or footer."""
    pages = _times_linked(graph, graph.links.at(Position.NAV, Position.HEADER, Position.FOOTER))
    everywhere = graph.is_page & (pages >= _NEARLY_ALL * len(graph.pages))
    return np.asarray(everywhere & (everywhere.sum() <= _SHARE_OF_SITE * len(graph.pages)))


def _times_linked(graph: Graph, slots: Mask) -> Floats:
    """How often the site's pages link to each URL through these slots."""
    links = graph.links
    return np.bincount(links.target[slots], links.repeats()[slots], graph.count).astype(float)


@cached
def example_pages(graph: Graph) -> Ints:
    """Return the pages that are asked about, those that make the best example first."""
    pages = numbers(graph.is_page & in_scope(graph))
    is_minor = ~(indexable(graph) & has_role(graph, *LANDING_PAGES))
    return pages[np.lexsort((graph.tie_break[pages], is_minor[pages]))]
