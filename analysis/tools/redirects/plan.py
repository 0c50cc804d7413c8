"""redirect_map.csv: a row for each old URL, in the order in which to review them."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from analysis.metrics.coverage import why_uncertain
from analysis.metrics.rank import ranking
from analysis.metrics.roles.memberships import listing_members
from analysis.metrics.structure.navigation import content_links
from analysis.metrics.successors.match import Confidence
from analysis.metrics.traffic import joined_traffic, visit_measure, visits
from analysis.model.columns import nullable_int
from analysis.model.graph import NONE, look_up
from analysis.model.url_spelling import is_a_home_page
from analysis.tools.redirects.matching import UNCHANGED, Matching
from analysis.tools.redirects.migration import Migration
from crawlgraph.core import urls
from crawlgraph.errors import CrawlgraphError
from crawlgraph.importers.redirect_map import MapRow

_COLUMNS = ["old_url", "new_url", "confidence", "evidence", "listing", "successor"]


class RedirectPlan:
    """The redirect map for a migration."""

    def __init__(self, migration: Migration):
        for graph in (migration.old, migration.new):
            if graph.root == NONE or not len(graph.pages):
                raise CrawlgraphError(f"{graph.reader.path} holds no page. Crawl the site again.")
        self.migration = migration
        self._matches = Matching(migration).matches

    @cached_property
    def table(self) -> pd.DataFrame:
        """redirect_map.csv, with the most clicks first, and then the most rank."""
        old, new = self.migration.old, self.migration.new
        table = pd.DataFrame(map(self._row, self._matches), columns=_COLUMNS, dtype=object)
        known, successor = (
            old.numbers_at(table["old_url"]),
            table.pop("successor").to_numpy(np.int32),
        )
        measure, unknown = visit_measure(old), joined_traffic(old).unknown
        clicks = look_up(visits(old, landed=True), known, 0)
        clicks[known == NONE] = [
            unknown[it][measure or ""] for it in table["old_url"][known == NONE]
        ]
        crawled = new.urls_of(successor)
        table = table.assign(
            clicks=nullable_int(clicks, clicks > 0),
            pagerank=look_up(ranking(old).rank, known, np.nan),
            old_title=look_up(old.title, known, None),
            new_title=look_up(new.title, successor, None),
            staging_url=pd.Series(crawled).where(crawled != table["new_url"], None),
        )
        order = ["clicks", "pagerank", "old_url"]
        return table.sort_values(order, ascending=[False, False, True], ignore_index=True)

    @property
    def rows(self) -> list[MapRow]:
        """The map as `read_redirect_map` would return it."""
        pairs = zip(self.table["old_url"], self.table["new_url"], strict=True)
        return [
            MapRow(line, old, new, has_none=not new) for line, (old, new) in enumerate(pairs, 2)
        ]

    def _row(self, url: str) -> tuple[object, ...]:
        if match := self._matches[url]:
            successor = max(match.successor, NONE)
            return url, self._new_url(url), match.confidence.value, match.evidence, None, successor
        listing = self._listing_of(url)
        advice = "redirect it to its listing if that serves the same need, or else " * bool(listing)
        evidence = f"nothing in the new crawl is like it. If it is gone, {advice}answer 410"
        return url, None, Confidence.NONE.value, evidence, listing, NONE

    def _new_url(self, url: str) -> str | None:
        if (match := self._matches.get(url)) is None:
            return None
        if match.successor == UNCHANGED:
            return self.migration.origin + urls.path_and_query(url)
        return self.migration.public(self.migration.new.url[match.successor])

    def _listing_of(self, url: str) -> str | None:
        """The successor of a listing that a page was in, or else of a page above it."""
        old, segments = self.migration.old, urls.segments(url)
        above = [
            "/".join([urls.origin(url), *segments[:depth]]) + ending
            for depth in range(len(segments), 0, -1)
            for ending in ("/", "", "/index.html")
        ]
        found = map(self._new_url, [*self._listings.get(url, ()), *above])
        home = self._new_url(old.url[old.root])
        return next((it for it in found if it and it != home and not is_a_home_page(it)), None)

    @cached_property
    def _listings(self) -> dict[str, list[str]]:
        """The listings of each page that has no successor.

        Those that it linked back to come first, and then the narrowest.
        """
        old = self.migration.old
        pages = old.numbers_at([url for url, match in self._matches.items() if not match])
        pages = pages[pages != NONE]
        members, found = listing_members(old), defaultdict(list)
        row, listing = csr_array(members.T)[pages].nonzero()
        if len(row):
            is_linked = content_links(old)[pages[row], listing]
            for at in np.lexsort((np.diff(members.indptr)[listing], ~is_linked)):
                found[old.url[pages[row[at]]]].append(old.url[listing[at]])
        return found

    @property
    def notes(self) -> list[str]:
        """What a reader of the map should know of how it was made."""
        migration, notes = self.migration, []
        if why := migration.why_staging:
            notes.append(
                f"{migration.new.origin} is taken for a staging copy, since {why}, so the map "
                f"names {migration.origin}. If the new site will be elsewhere, give --live."
            )
        for graph, when, so in (
            (migration.old, "old", "the map lacks its other URLs"),
            (migration.new, "new", "a successor may have been missed"),
        ):
            if why_not := why_uncertain(graph):
                notes.append(f"The {when} crawl is not whole ({'; '.join(why_not)}), so {so}.")
        return notes
