"""All that is worked out about one crawl's side of a comparison."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.metrics.coverage import is_certain
from analysis.metrics.rank import ranking
from analysis.model.graph import Objects
from analysis.tools.compare.causes import why_more_rank, why_nearer
from analysis.tools.compare.links import ChangedLinks
from analysis.tools.compare.pairing import PairedCrawl
from analysis.tools.compare.transitions import transitions
from analysis.tools.compare.uncertainty import are_gaps, uncertainties, why_scopes_differ
from crawlgraph.store.links import Ints, Mask

COLUMNS = [
    "url",
    "change",
    "old",
    "new",
    "certainty",
    "cause",
    "similarity",
    "pages",
    "issue",
    "severity",
]
SOURCES = "sources"
"""A column that is not written: for a faulty link, the URLs of the pages that hold it."""


@dataclass
class Side:
    """One crawl of the pair, with the causes and uncertainties that are worked out for it."""

    links: ChangedLinks

    @property
    def view(self) -> PairedCrawl:
        return self.links.view

    @cached_property
    def uncertainties(self) -> Objects:
        return uncertainties(self.view)

    @cached_property
    def transitions(self) -> Objects:
        return transitions(self.view)

    @cached_property
    def why_nearer(self) -> Objects:
        return why_nearer(self.links, self.transitions)

    @cached_property
    def why_more_rank(self) -> Objects:
        return why_more_rank(self.links, self.transitions, self.why_nearer)

    @cached_property
    def is_graph_certain(self) -> Mask:
        """Where both crawls saw enough of the site for depths, ranks and orphans to compare."""
        view = self.view
        sure = is_certain(view.graph) & is_certain(view.other, view.graph)
        return sure & ~are_gaps(self.why_nearer) & (why_scopes_differ(view) is None)

    @cached_property
    def rank_in_doubt(self) -> float:
        """The share of this crawl's rank that is on pages which the other cannot speak for."""
        return float(np.nansum(ranking(self.view.graph).rank[self.uncertainties.astype(bool)]))

    def rows(
        self, change: str, chosen: Ints, sure: Mask | bool = True, **columns: object
    ) -> pd.DataFrame:
        """Return rows of changes.csv. The columns `here` and `there` become `old` and `new`."""
        names = dict(
            zip(("here", "there"), ("old", "new")[:: 1 if self.view.is_old else -1], strict=True)
        )
        certainty = np.where(np.broadcast_to(sure, len(chosen)), "confirmed", "candidate")
        table = {"url": self.view.url[chosen], "change": change, "certainty": certainty, **columns}
        return (
            pd.DataFrame(table, dtype=object)
            .rename(columns=names)
            .reindex(columns=[*COLUMNS, SOURCES])
            .astype(object)
        )
