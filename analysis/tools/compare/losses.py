"""The issues that only a comparison can find: indexable pages that lose their place in search."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.checks import deindexed
from analysis.metrics.blocking import blocked
from analysis.metrics.indexability import indexable
from analysis.model.graph import numbers
from analysis.results.ignore import Rule, accepted
from analysis.tools.compare.crawl_pair import Side
from analysis.tools.compare.edits import pages_in_words
from analysis.tools.compare.moves import OldUrl
from analysis.tools.compare.uncertainty import obey_alike


def lost_pages(old: Side, rules: list[Rule]) -> Iterator[pd.DataFrame]:
    """Yield a new issue for each indexable page that is now hidden, or moved without redirect."""
    view, moves = old.view, old.moves
    graph, other = view.graph, view.other
    # For the root, that is the issue root_noindex.
    is_noindex = view.there(other.noindex & ~other.is_root, False)
    is_blocked = view.there(blocked(other), False) & obey_alike(view) & indexable(graph)
    by_robots = np.full(graph.count, None, object)
    by_robots[is_blocked] = f"robots.txt now blocks {pages_in_words(view, numbers(is_blocked))}"
    is_stranded = np.isin(np.arange(graph.count), moves.old[moves.old_url == OldUrl.FAILS])
    for issue, is_lost, url, cause in (
        (deindexed.NOINDEX, is_noindex, view.url, old.transitions),
        (
            deindexed.BLOCKED,
            is_blocked,
            view.url,
            np.where(view.in_both, old.transitions, by_robots),
        ),
        (deindexed.NOT_REDIRECTED, is_stranded, moves.before.url, old.why_moved),
    ):
        rows = numbers(indexable(graph) & is_lost & (not issue.unmet_need(graph, other)))
        rows = rows[~accepted(rules, issue.name, url[rows])]
        columns = {"there": issue.name, "issue": issue.name, "severity": issue.severity.value}
        yield old.rows("new_issue", rows, True, cause=cause[rows], **columns).assign(url=url[rows])
