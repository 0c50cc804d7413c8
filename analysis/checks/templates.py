"""The report of templates, with the share of rank that each holds."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.metrics.googlebot import has_logs
from analysis.metrics.indexability import indexable
from analysis.metrics.rank import ranking
from analysis.metrics.roles.assign import roles
from analysis.metrics.roles.templates import templates
from analysis.metrics.traffic import joined_traffic
from analysis.model.graph import Graph
from analysis.model.issues import Report

REPORT = Report("templates", 215, about=("example",), from_links=("rank_share",))


@REPORT.rows
def template_table(graph: Graph) -> pd.DataFrame:
    """Return a row for each template, the largest first."""
    found, pages = templates(graph), graph.pages

    def total(values: NDArray[Any] | None) -> NDArray[Any]:
        return np.bincount(found.number[pages], values, len(found.names))

    table = pd.DataFrame(
        {
            "template": found.names,
            "role": roles(graph).role[found.example],
            "pages": total(None),
            "indexable": total(indexable(graph)[pages]).astype(int),
            "rank_share": total(np.nan_to_num(ranking(graph).rank[pages])).astype(float).round(12),
            "example": graph.url[found.example],
        }
    )
    if has_logs(graph):
        hits = joined_traffic(graph).landed["bot_hits"][pages]
        table["bot_hits"], table["bot_pages"] = (total(it).astype(int) for it in (hits, hits > 0))
    return table
