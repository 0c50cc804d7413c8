"""Every known internal URL, with all that is known of it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.metrics.canonicals import honoured
from analysis.metrics.coverage import left_out, unread
from analysis.metrics.googlebot import has_logs, last_bot_visits
from analysis.metrics.indexability import indexable, why_not_indexable
from analysis.metrics.orphans import found_by
from analysis.metrics.rank import ranking, scaled
from analysis.metrics.reach import authority, click_depth, inlinks, outlinks
from analysis.metrics.roles.assign import roles
from analysis.metrics.roles.own_text import own_words
from analysis.metrics.roles.templates import templates
from analysis.metrics.searches import has_column, search_positions
from analysis.metrics.structure.segments import segments
from analysis.metrics.traffic import credited_traffic
from analysis.model.columns import nullable_bool, nullable_int
from analysis.model.graph import Graph, Objects, numbers
from analysis.model.issues import TEXT, WORD_COUNTS, Report
from crawlgraph.core import urls

REPORT = Report("pages", 10, from_links=("inlinks", "outlinks", "authority"))


@REPORT.rows
def pages(graph: Graph) -> pd.DataFrame:
    """Return a row for each internal URL, with a last column for each `extract` option."""
    rows = numbers(graph.internal)
    is_page, rank, status = graph.is_page[rows], ranking(graph), graph.status[rows]

    def stored(*names: str) -> dict[str, Objects]:
        return {name: graph.column(name)[rows] for name in names}

    def spelled(name: str, spell: Callable[[Any], str | None]) -> Objects:
        return np.array([value and spell(value) for value in graph.column(name)[rows]], object)

    not_read = (unread(graph) | left_out(graph))[rows]
    table = pd.DataFrame(
        {
            **stored("url", "state"),
            "status": nullable_int(status, status != 0),
            **stored("title"),
            "indexable": nullable_bool(indexable(graph)[rows], ~not_read),
            "indexability_reason": why_not_indexable(graph)[rows],
            "canonical": graph.urls_of(graph.canonical[rows]),
            "click_depth": nullable_int(click_depth(graph)[rows]),
            "path_depth": np.array([len(urls.segments(url)) for url in graph.url[rows]], int),
            "inlinks": inlinks(graph)[rows],
            "outlinks": nullable_int(outlinks(graph)[rows], is_page),
            "pagerank": rank.rank[rows],
            "pagerank_score": scaled(rank.rank)[rows],
            "link_score": scaled(np.log(rank.rank))[rows],
            "authority": authority(graph)[rows],
            "rank_excluded": rank.excluded[rows],
            "wasted_rank": rank.wasted[rows],
            **{
                measure: nullable_int(values[rows])
                for measure, values in credited_traffic(graph).items()
            },
            "honoured_canonical": graph.urls_of(honoured(graph)[rows]),
            "redirect_to": graph.urls_of(graph.redirect_to[rows]),
            "segment": segments(graph).name_of(rows),
            "in_sitemap": graph.in_sitemap[rows],
            "found_by": found_by(graph, rows),
            **stored("reason", "detail", "description", "h1", "language", "robots"),
            "word_count": nullable_int(
                graph.word_count[rows], is_page & WORD_COUNTS.are_met(graph)
            ),
            "structured_data": spelled("structured_data", ",".join),
            **stored("content_type"),
            "size": nullable_int(graph.column("size")[rows]),
            "response_time": graph.column("response_time")[rows].astype(float).round(3),
            "content_hash": spelled("content_hash", bytes.hex),
            "role": roles(graph).role[rows],
            "template": templates(graph).name_of(rows),
            "own_words": nullable_int(own_words(graph)[rows], is_page & TEXT.are_met(graph)),
            **{name: values[rows] for name, values in traffic_details(graph).items()},
        },
        copy=False,
    )
    extracted = graph.column("extracted")[rows]
    for name in dict.fromkeys(name for values in filter(None, extracted) for name in values):
        column = f"extract_{name}" if name in table or name == "issue" else name
        table[column] = [(values or {}).get(name) or None for values in extracted]
    return table


def traffic_details(graph: Graph) -> dict[str, NDArray[Any]]:
    """Return `position` and `last_bot_visit` for every URL, each if a traffic file tells of it."""
    details: dict[str, NDArray[Any]] = {}
    if has_column(graph, "position", "sum_position"):
        details["position"] = search_positions(graph)
    if has_logs(graph):
        details["last_bot_visit"] = last_bot_visits(graph)
    return details
