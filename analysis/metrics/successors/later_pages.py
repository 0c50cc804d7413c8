"""The successor of a later page, such as page 2 of a list, whose text shifts with each new item."""

import re
from collections.abc import Mapping

from analysis.metrics.roles.memberships import first_page
from analysis.metrics.successors.pairs import Pages
from analysis.model.graph import NONE
from crawlgraph.core import urls

_NUMBER = re.compile(r"\d+")


def match_later_pages(old: Pages, new: Pages, successor: Mapping[int, int]) -> dict[int, int]:
    """Return, for each old later page, the one of its number under its first page's successor."""
    there = _by_place(new)
    places = (
        (page, (successor.get(first, NONE), number))
        for (first, number), page in _by_place(old).items()
    )
    return {page: there[place] for page, place in places if place in there}


def _by_place(among: Pages) -> dict[tuple[int, str], int]:
    """The later pages, by their first page and the last number in their URL."""
    graph, pages = among
    first = first_page(graph)
    later = pages[(first[pages] != pages) & (first[pages] != NONE)]
    found = {}
    for page in sorted(later.tolist(), key=graph.tie_break.__getitem__, reverse=True):
        if numbers := _NUMBER.findall(urls.path_and_query(graph.url[page])):
            found[int(first[page]), numbers[-1]] = page
    return found
