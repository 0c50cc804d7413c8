"""The reports of segments, and of the rank that flows between them."""

import pandas as pd

from analysis.metrics.indexability import indexable
from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth
from analysis.metrics.structure.segments import flow_matrix, segments
from analysis.model.graph import Graph
from analysis.model.issues import LINKS, Report

REPORT = Report(
    "segments", 220, about=("segment",), from_links=("rank_share", "rank_in", "rank_out")
)
FLOW_REPORT = Report("segment_flow", 230, needs=LINKS, about=("source", "target"))


@REPORT.rows
def segment_table(graph: Graph) -> pd.DataFrame:
    """Return a row for each segment, the largest first. The audit adds the columns of issues."""
    parts, flow, pages = segments(graph), flow_matrix(graph), graph.pages
    figures = pd.DataFrame(
        {
            "indexable": indexable(graph)[pages],
            "depth": click_depth(graph)[pages],
            "rank": ranking(graph).rank[pages],
        }
    ).groupby(parts.number[pages])
    table = figures.agg(
        pages=("depth", "size"),
        indexable=("indexable", "sum"),
        average_depth=("depth", "mean"),
        max_depth=("depth", "max"),
        rank_share=("rank", "sum"),
    ).astype({"max_depth": "Int64"})
    present = table.index.to_numpy(int)
    table.insert(0, "segment", parts.names[present])
    table["rank_in"] = (flow.sum(axis=0) - flow.diagonal())[present].round(12)
    table["rank_out"] = (flow.sum(axis=1) - flow.diagonal())[present].round(12)
    return table.sort_values(["pages", "segment"], ascending=[False, True], ignore_index=True)


@FLOW_REPORT.rows
def segment_flow(graph: Graph) -> pd.DataFrame:
    """Return the rank that passes from each segment to each, the most first."""
    flow, names = flow_matrix(graph).tocoo(), segments(graph).names
    table = pd.DataFrame(
        {"source": names[flow.row], "target": names[flow.col], "rank": flow.data.round(12)}
    )
    return table.sort_values(
        ["rank", "source", "target"], ascending=[False, True, True], ignore_index=True
    )
