"""Where search results show each page, and for which queries."""

import numpy as np
import pandas as pd

from analysis.metrics.traffic import credited_to, joined_traffic
from analysis.model.graph import NONE, Floats, Graph, cached
from crawlgraph.importers.traffic import Search

_SUMS = ["clicks", "impressions", "weight", "weighted_position"]


@cached
def page_queries(graph: Graph) -> pd.DataFrame:
    """Return `page`, `query`, `clicks`, `impressions` and `position`, once for each pair.

    `page` is the number of the URL that gets the credit, and `position` is NaN where it is unknown.
    The rows are sorted by page, and then by clicks and impressions, the most first. Anonymised
    queries, and URLs that the crawl does not know, are left out.
    """
    rows = _searches(graph)
    table = rows[rows["query"] != ""].groupby(["page", "query"], as_index=False)[_SUMS].sum()
    table["position"] = (table.pop("weighted_position") / table.pop("weight")).round(2)
    return table.sort_values(
        ["page", "clicks", "impressions"], ascending=[True, False, False], ignore_index=True
    )


@cached
def search_positions(graph: Graph) -> Floats:
    """Return the average position that each URL is credited with, by impressions, or NaN."""
    rows = _searches(graph)
    sums = rows[~rows["is_repeated"]].groupby("page")[["weight", "weighted_position"]].sum()
    positions = np.full(graph.count, np.nan)
    positions[sums.index] = (sums["weighted_position"] / sums["weight"]).round(2)
    return positions


def has_column(graph: Graph, *names: str) -> bool:
    """Return whether a traffic file has one of these columns, such as `query` or `position`."""
    return any(name in it["columns"] for it in joined_traffic(graph).files for name in names)


@cached
def _searches(graph: Graph) -> pd.DataFrame:
    """The rows of all files that are about a known URL. One without impressions weighs 1."""
    parts = []
    for traffic, number in joined_traffic(graph).searches:
        rows = pd.DataFrame(traffic.searches, columns=Search._fields, dtype=object)
        code, hrefs = pd.factorize(rows.pop("href"))
        rows["page"] = np.array([number.get(it, NONE) for it in hrefs], np.int32)[code]
        rows["is_repeated"] = hrefs.isin(traffic.repeated)[code] & _has_positions_by_page(graph)
        parts.append(rows[rows["page"] != NONE])
    types = {"query": object, "page": np.int32, "is_repeated": bool, "position": float}
    types |= {"clicks": int, "impressions": int}
    table = (pd.concat(parts) if parts else pd.DataFrame(columns=list(types))).astype(types)
    weight = table["impressions"].clip(lower=1) * table["position"].notna()
    return table.assign(
        page=credited_to(graph)[table["page"]],
        weight=weight,
        weighted_position=weight * table["position"].fillna(0),
    )


def _has_positions_by_page(graph: Graph) -> bool:
    return any("query" not in it.columns for it, _ in joined_traffic(graph).searches)
