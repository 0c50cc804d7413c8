"""The report of the queries for which each page is shown."""

import pandas as pd

from analysis.metrics.searches import has_column, page_queries
from analysis.model.graph import Graph
from analysis.model.issues import Report

REPORT = Report("queries", 152, is_wanted=lambda graph: has_column(graph, "query"))

_PER_PAGE = 20


@REPORT.rows
def queries(graph: Graph) -> pd.DataFrame:
    """Return the top queries of each page, those of the page with most clicks first."""
    table = page_queries(graph)
    table = table.assign(total=table.groupby("page")["clicks"].transform("sum"))
    table = table.groupby("page").head(_PER_PAGE)
    table = table.sort_values("total", ascending=False, kind="stable").drop(columns="total")
    table.insert(0, "url", graph.url[table.pop("page")])
    return table
