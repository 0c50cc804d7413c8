"""The report of what to keep, improve, link, merge or prune."""

import numpy as np
import pandas as pd

from analysis.metrics.content.audience import known_count
from analysis.metrics.content.dates import Days, dates
from analysis.metrics.content.topics import is_off_topic, topic_fit, topics
from analysis.metrics.content.verdicts import verdicts
from analysis.metrics.rank import ranking
from analysis.metrics.reach import inlinks
from analysis.metrics.roles.own_text import own_words
from analysis.metrics.searches import search_positions
from analysis.metrics.traffic import visit_measure
from analysis.model.columns import nullable_bool, nullable_int
from analysis.model.graph import NONE, Graph, Objects, look_up
from analysis.model.issues import TEXT, Report
from analysis.model.verdicts import Verdict

REPORT = Report("content", 55, needs=TEXT)


@REPORT.rows
def content(graph: Graph) -> pd.DataFrame:
    """Return a row for each content page: by verdict, and then the most shown first."""
    found, when = verdicts(graph), dates(graph)
    shown, rank = known_count(graph, "impressions"), ranking(graph).rank
    order = np.lexsort(
        (
            -np.nan_to_num(rank[found.pages]).round(12),
            -np.nan_to_num(shown[found.pages]),
            pd.Index([it.value for it in Verdict]).get_indexer(
                pd.Index(found.verdict, dtype=object)
            ),
        )
    )
    pages, verdict, other = found.pages[order], found.verdict[order], found.other[order]
    is_merged = verdict == Verdict.MERGE.value
    counted = dict.fromkeys(filter(None, ["clicks", visit_measure(graph)]))
    columns = {
        "url": graph.url[pages],
        "verdict": verdict,
        "reason": found.reason[order],
        "merge_into": graph.urls_of(np.where(is_merged, other, NONE)),
        "competes_with": graph.urls_of(np.where(is_merged, NONE, other)),
        **{it: nullable_int(known_count(graph, it)[pages]) for it in counted},
        "impressions": nullable_int(shown[pages]),
        "position": search_positions(graph)[pages],
        "own_words": own_words(graph)[pages],
        "inlinks": inlinks(graph)[pages],
        "pagerank": rank[pages],
        "published": _written(when.published[pages]),
        "modified": _written(when.modified[pages]),
        "topic": look_up(np.array(topics(graph).names, object), topics(graph).number[pages], None),
        "off_topic": nullable_bool(is_off_topic(graph)[pages], ~np.isnan(topic_fit(graph)[pages])),
        "title": graph.title[pages],
    }
    return pd.DataFrame(columns)


def _written(days: Days) -> Objects:
    code, distinct = pd.factorize(days)
    return np.array([*np.datetime_as_string(distinct, "D").tolist(), None], object)[code]
