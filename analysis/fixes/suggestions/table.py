"""Which pages should link to the valuable pages that have too few links."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from analysis.fixes.suggestions.candidates import Candidate, candidates
from analysis.metrics.content.articles import locales
from analysis.metrics.content.audience import is_within_reach
from analysis.metrics.content.words import reads_all_texts
from analysis.metrics.rank import new_link_gain
from analysis.metrics.structure.navigation import content_inlinks
from analysis.metrics.traffic import all_visits, visits
from analysis.model.graph import Graph
from analysis.model.issues import TEXT, Report
from crawlgraph.core.items import Position

REPORT = Report(
    "suggestions",
    160,
    needs=TEXT,
    about=("source", "target"),
    is_wanted=reads_all_texts,
)

_MOST_FROM_A_PAGE = 5
_MOST_TO_A_PAGE = 10
_MOST_ROWS = 5_000
_COLUMNS = [
    "action",
    "source",
    "target",
    "position",
    "anchor",
    "sentence",
    "gain",
    "relevance",
    "content_inlinks",
]


def _chosen(best_first: Iterable[Candidate]) -> Iterator[Candidate]:
    """The best candidates, within each page's allowance."""
    pairs: set[tuple[int, int]] = set()
    given: Counter[int] = Counter()
    got: Counter[int] = Counter()
    for it in best_first:
        has_room = given[it.source] < _MOST_FROM_A_PAGE and got[it.target] < _MOST_TO_A_PAGE
        if has_room and (it.source, it.target) not in pairs:
            pairs.add((it.source, it.target))
            given[it.source] += 1
            got[it.target] += 1
            yield it


def _by_worth(graph: Graph, table: pd.DataFrame) -> pd.DataFrame:
    """Being right counts for more than rank, and each further link to a page for less.

    Pages within reach of the first page of results come before all others.
    """
    target = graph.numbers_at(table["target"])
    share = visits(graph)[target] / (all_visits(graph) or 1)
    worth = (np.sqrt(table["gain"].to_numpy(float) + share) * table["relevance"] ** 2).astype(float)
    worth /= worth.groupby(table["target"]).rank(method="first", ascending=False)
    return table.iloc[np.lexsort((-worth.to_numpy().round(12), ~is_within_reach(graph)[target]))]


@REPORT.rows
def suggestions(graph: Graph) -> pd.DataFrame:
    """Return a row for each link to add, the most worthwhile first."""
    gain, inlinks = new_link_gain(graph), content_inlinks(graph)
    rows = [
        (
            "add-link",
            graph.url[it.source],
            graph.url[it.target],
            Position.CONTENT.value,
            it.mention.anchor,
            it.mention.sentence,
            gain[it.source],
            round(it.relevance, 3),
            inlinks[it.target],
        )
        for locale in range(len(locales(graph)))
        for it in _chosen(candidates(graph, locale))
    ]
    return _by_worth(graph, pd.DataFrame(rows, columns=_COLUMNS)).head(_MOST_ROWS)
