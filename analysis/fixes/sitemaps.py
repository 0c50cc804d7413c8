"""Corrections to the sitemap: one fix for each kind of fault."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.checks import sitemaps
from analysis.fixes.fix import Action, Fix
from analysis.metrics.canonicals import honoured
from analysis.metrics.indexability import indexable
from analysis.metrics.rank import ranking
from analysis.metrics.replaceable import better_target
from analysis.model.graph import NONE, Graph, look_up


def sitemap_fixes(graph: Graph, findings: pd.DataFrame) -> Iterator[Fix]:
    """Yield the fixes for these findings. An entry is worth the rank that a page starts with."""
    worth = (1 - graph.options.damping) / max(len(ranking(graph).ranked), 1)
    instead = np.where(honoured(graph) != NONE, honoured(graph), better_target(graph))
    unlisted = (~graph.in_sitemap & indexable(graph)).sum()
    for issue in findings["issue"].unique():
        listed = findings.loc[findings["issue"] == issue, "url"].to_numpy(object)
        pages = graph.numbers_at(listed)
        better = look_up(instead, pages, NONE)
        for part in (better != NONE, better == NONE):
            if part.any():
                # Links lead already to what the sitemap lacks.
                entries = {sitemaps.UNREADABLE: unlisted, sitemaps.LACKING: 0}.get(
                    issue, part.sum()
                )
                urls = list(zip(listed[part], graph.urls_of(better[part]), strict=True))
                yield Fix(
                    Action.CORRECT_SITEMAP,
                    issue,
                    urls,
                    issue.ticket.because,
                    worth * entries,
                    pages[part],
                    0.0,
                )
