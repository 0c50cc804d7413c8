"""The report of topics: their pages, rank and clicks, and how well they link to each other."""

import numpy as np
import pandas as pd

from analysis.metrics.content.articles import articles_by_worth
from analysis.metrics.content.topics import topics
from analysis.metrics.rank import ranking
from analysis.metrics.structure.navigation import content_links
from analysis.metrics.traffic import credited_count
from analysis.model.columns import nullable_int
from analysis.model.graph import NONE, Graph
from analysis.model.issues import TEXT, Report

REPORT = Report("topics", 57, needs=TEXT, about=("main_page",))


@REPORT.rows
def topic_table(graph: Graph) -> pd.DataFrame:
    """Return a row for each topic, the one with most clicks first, and then with most rank."""
    found, best_first = topics(graph), articles_by_worth(graph)
    pages = best_first[found.number[best_first] != NONE]
    pages = pages[np.argsort(~found.is_typical[pages], kind="stable")]
    topic, count = found.number[pages], len(found.names)
    links = content_links(graph)[pages][:, pages].tocoo()
    linked = links.col[topic[links.row] == topic[links.col]]
    clicks = credited_count(graph, "clicks")[pages]
    size, rank = np.bincount(topic, minlength=count), np.nan_to_num(ranking(graph).rank[pages])
    table = pd.DataFrame(
        {
            "topic": np.array(found.names, object),
            "pages": size,
            "rank_share": np.bincount(topic, rank, count).astype(float).round(12),
            "clicks": nullable_int(
                np.bincount(topic, np.nan_to_num(clicks), count),
                np.bincount(topic, ~np.isnan(clicks), count) > 0,
            ),
            "links_within": np.bincount(topic[linked], minlength=count),
            "linked_share": (np.bincount(topic[np.unique(linked)], minlength=count) / size).round(
                3
            ),
            "main_page": graph.url[pages[np.unique(topic, return_index=True)[1]]],
        }
    )
    return table.sort_values(["clicks", "rank_share", "topic"], ascending=[False, False, True])
