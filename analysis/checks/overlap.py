"""The report of content pages that compete for the same searches."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.metrics.content.articles import articles
from analysis.metrics.content.merges import contests, needless_copy_of
from analysis.metrics.content.rivals import rivals
from analysis.metrics.similarity.texts import texts
from analysis.metrics.traffic import credited_count
from analysis.model.columns import nullable_int
from analysis.model.graph import Graph, look_up, numbers
from analysis.model.issues import TEXT, Report

REPORT = Report("overlap", 56, needs=TEXT, about=("url", "other"))

_KINDS = ["queries", "text", "meaning"]


@REPORT.rows
def overlap(graph: Graph) -> pd.DataFrame:
    """Return a row for each pair, the best proved first. `other` is the stronger page."""
    pairs, sides = rivals(graph), contests(graph)
    table = pd.DataFrame(
        {
            "page": sides.weaker,
            "rival": sides.stronger,
            "similarity": pairs[_KINDS].max(axis=1),
            "evidence": list(map(_evidence, pairs.itertuples())),
            "proof": pairs[_KINDS].notna().to_numpy() @ (3, 1, 1),
        }
    )
    table = pd.concat([table, _copies(graph)]).astype({"similarity": float}).round(3)
    table = table.sort_values(["proof", "similarity", "page"], ascending=[False, False, True])
    page, rival = (table[it].to_numpy(np.int32) for it in ("page", "rival"))
    clicks = credited_count(graph, "clicks")
    return pd.DataFrame(
        {
            "url": graph.url[page],
            "other": graph.url[rival],
            "similarity": table["similarity"].to_numpy(),
            "evidence": table["evidence"].to_numpy(object),
            "clicks": nullable_int(clicks[page]),
            "other_clicks": nullable_int(clicks[rival]),
        }
    )


def _evidence(pair: Any) -> str:
    said = []
    if not np.isnan(pair.queries):
        count = "1 query" if pair.query_count == 1 else f"{pair.query_count:,.0f} queries"
        said.append(
            f"both are shown for {count}: {', '.join(f'“{it}”' for it in pair.top_queries)}"
        )
    said += [f"own text {pair.text:.0%} alike"] * (pair.text > 0)
    said += [f"meaning {pair.meaning:.0%} alike"] * (pair.meaning > 0)
    return "; ".join(said)


def _copies(graph: Graph) -> pd.DataFrame:
    original = needless_copy_of(graph)
    pages = numbers((graph.word_count > 0) & look_up(articles(graph), original, False))
    number = texts(graph).number
    alike = texts(graph).estimates(number[pages], number[original[pages]])
    columns = {"page": pages, "rival": original[pages], "similarity": alike}
    return pd.DataFrame(columns).assign(evidence="own text is a copy", proof=2)
