"""What the traffic files show of each page, and what they cannot show."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.metrics.content.articles import article_inlinks, articles
from analysis.metrics.roles.templates import templates
from analysis.metrics.searches import page_queries, search_positions
from analysis.metrics.traffic import credited_to, credited_traffic, is_cut_off, joined_traffic
from analysis.metrics.wanted import is_in_a_menu
from analysis.model.graph import NONE, Floats, Graph, cached, numbers
from analysis.model.url_spelling import locale_and_rest
from crawlgraph.store.links import Mask

FIRST_PAGE = 10
"""The last position on the first page of results."""
_SECOND_PAGE = 20
FEW_IMPRESSIONS = 20
"""Fewer than this prove no demand."""
_WORTH_A_LINK = 50
_FEW_LINKS = 3
_SHARE_OF_IMPRESSIONS = 1 / 3


@cached
def known_count(graph: Graph, measure: str) -> Floats:
    """Return each URL's count, which is 0 if a whole export lacks it, and else NaN if unknown.

    An export covers only those parts of the site of which it has a page: it may have been filtered.
    """
    if measure not in credited_traffic(graph):
        return np.full(graph.count, np.nan)
    counts = credited_traffic(graph)[measure]
    if all(it["is_doubtful"] for it in joined_traffic(graph).files):
        return np.full(graph.count, np.nan)
    if is_cut_off(graph, measure):
        return np.where((counts == 0) & _is_known_only_by_query(graph), np.nan, counts)
    part, pages = _parts(graph), graph.pages
    is_covered = np.isin(part, part[~np.isnan(counts[pages])])
    known = counts.copy()
    known[pages[is_covered]] = np.nan_to_num(counts[pages[is_covered]])
    return known


def _is_known_only_by_query(graph: Graph) -> Mask:
    """Such a page may have clicks from the queries that Google anonymises."""
    found = np.zeros(graph.count, bool)
    for traffic, number in joined_traffic(graph).searches:
        if "query" in traffic.columns:
            own = [it for href, it in number.items() if it != NONE and href not in traffic.repeated]
            found[credited_to(graph)[own]] = True
    return found


@cached
def _parts(graph: Graph) -> NDArray[np.integer]:
    """A label for each of `graph.pages`: its template, locale and first folder."""
    places = (locale_and_rest(url) for url in graph.url[graph.pages])
    folders = [f"{locale}/{parts[0] if parts[1:] else ''}" for locale, parts in places]
    keys = pd.DataFrame({"template": templates(graph).number[graph.pages], "folder": folders})
    return keys.groupby(["template", "folder"]).ngroup().to_numpy()


def _is_just_off(position: Floats) -> Mask:
    return (position > FIRST_PAGE) & (position <= _SECOND_PAGE)


@cached
def is_within_reach(graph: Graph) -> Mask:
    """Return the mask of the articles just off the first page of results that few links lead to.

    That goes by a page's average position, or by the queries of a third of its impressions.
    """
    if "impressions" not in credited_traffic(graph):
        return np.zeros(graph.count, bool)
    shown, queries = np.nan_to_num(known_count(graph, "impressions")), page_queries(graph)
    near = queries[_is_just_off(queries["position"].to_numpy())]
    shown_near = np.bincount(near["page"], near["impressions"], graph.count)
    is_near = _is_just_off(search_positions(graph)) & (shown >= _WORTH_A_LINK)
    is_near |= shown_near >= np.maximum(_SHARE_OF_IMPRESSIONS * shown, _WORTH_A_LINK)
    has_few_links = (article_inlinks(graph) <= _FEW_LINKS) & ~is_in_a_menu(graph) & ~graph.is_root
    return np.asarray(articles(graph) & is_near & has_few_links)


@cached
def queries_to_link(graph: Graph) -> pd.DataFrame:
    """Return the `page` and `query` rows of pages within reach, the most shown first.

    A query is left out if another page is shown for it more, since a link would set them at odds.
    """
    rows = page_queries(graph).sort_values("impressions", ascending=False, kind="stable")
    rows = rows.drop_duplicates("query")
    return rows[rows["page"].isin(numbers(is_within_reach(graph)))]
