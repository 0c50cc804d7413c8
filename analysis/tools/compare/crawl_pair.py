"""All that is worked out about one crawl's side of a comparison."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.metrics.coverage import is_certain, why_uncertain
from analysis.metrics.rank import ranking
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Objects, look_up
from analysis.tools.compare.causes import why_more_rank, why_nearer
from analysis.tools.compare.edits import element_edits, is_unchanged
from analysis.tools.compare.links import ChangedLinks
from analysis.tools.compare.moves import Moves
from analysis.tools.compare.pairing import PairedCrawl
from analysis.tools.compare.transitions import transitions
from analysis.tools.compare.uncertainty import Gap, are_gaps, uncertainties, why_scopes_differ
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
    moves: Moves

    @property
    def view(self) -> PairedCrawl:
        return self.links.view

    @cached_property
    def uncertainties(self) -> Objects:
        return uncertainties(self.view)

    @cached_property
    def transitions(self) -> Objects:
        """Also for the URL of a moved page at which this crawl has no page."""
        said, view = transitions(self.view), self.view
        is_vacated = ~view.graph.is_page & (view.twin == NONE)
        said[is_vacated] = self.why_moved[is_vacated]
        return said

    @cached_property
    def why_moved(self) -> Objects:
        """A sentence at both URLs of each moved page, and None at others."""
        view = self.view
        keys = (view.key if view.is_old else view.other_key)[self.moves.old]
        return look_up(
            self.moves.causes, pd.Index(keys).get_indexer(pd.Index(view.key)).astype(np.int32), None
        )

    @cached_property
    def edits(self) -> dict[str, Objects]:
        return element_edits(self.view)

    @cached_property
    def why_partial(self) -> Gap | None:
        """Why the two crawls may not have read the same part of the site."""
        graphs = (self.view.graph, self.view.other)[:: 1 if self.view.is_old else -1]
        whens = zip(("older", "newer"), graphs, strict=True)
        cut = [f"the {when} crawl is not whole" for when, graph in whens if why_uncertain(graph)]
        return next(map(Gap, filter(None, [why_scopes_differ(self.view), *cut])), None)

    @cached_property
    def is_in_doubt(self) -> Mask:
        """The URLs that are as they were, so that only what else was read can have told on them."""
        return (
            is_unchanged(self.view) if self.why_partial else np.zeros(self.view.graph.count, bool)
        )

    @cached_property
    def why_nearer(self) -> Objects:
        return why_nearer(self.links, self.transitions, self.why_moved)

    @cached_property
    def why_only_here(self) -> Objects:
        """A sentence for each page that is none in the other crawl, where one can be found."""
        view = self.view
        by_sitemap = (
            "pages were taken out of the sitemap"
            if view.is_old
            else "pages were added to the sitemap"
        )
        cases = [
            (~view.graph.is_page | view.in_both, None),
            (self.uncertainties.astype(bool), self.uncertainties),
            (view.twin != NONE, self.transitions),
            (self.why_nearer.astype(bool), self.why_nearer),
            (view.graph.in_sitemap, by_sitemap),
        ]
        return first_of(cases, view.graph.count)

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
