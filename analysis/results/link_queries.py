"""What leads to one URL and from it, as tables. `stored_links` says how that is kept."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from analysis.model.chunks import ranges
from analysis.results.queries import Queries
from analysis.results.table import Column, Rows, Table
from crawlgraph.core.items import Position
from crawlgraph.store.snapshot import Snapshot

_POSITIONS = Column.of(pl.Series([it.value for it in Position]))
_OF_A_RESOURCE = ["url", "status", "size", "content_type", "pages", "issue"]


class Links:
    """What a page holds is read from the crawl file, and all else from stored results."""

    def __init__(self, crawl: Path, queries: Queries, tables: Mapping[str, Table]):
        self._crawl, self._queries, self._tables = crawl, queries, tables
        self._urls = tables["_urls"]

    def warm_up(self) -> Iterator[object]:
        """Read, a column at each step, what the links of any URL need."""
        for table in (self._tables[it] for it in ("_urls", "_blocks", "_holders", "_anchors")):
            yield from map(table.__getitem__, table.columns)

    def inlinks(self, number: int) -> Table:
        """Return the links from other pages that reach a URL, those in content first.

        `through` is the URL that a link names, if that is a redirect or a variant.
        """
        leads_here = (self._urls["redirect_end"] == number) | (self._urls["credited_to"] == number)
        targets = np.union1d(leads_here.arg_true().to_numpy(), [number])
        slots, of_slot = self._runs(self._urls.at(targets), "_slots")
        blocks = self._tables["_blocks"].at(slots["block"].to_numpy())
        holders, of_link = self._runs(blocks, "_holders")
        anchor, position = np.divmod(slots["wording"].to_numpy()[of_link], len(Position))
        ends = {"page": holders["page"], "target": targets[of_slot[of_link]]}
        links = pl.DataFrame({"position": position, **ends, "anchor": anchor})
        links = links.filter(pl.col("page") != number).sort(links.columns)
        links = links.filter(pl.any_horizontal(pl.all().diff().ne_missing(0)))
        position, page, target, anchor = (it.to_numpy() for it in links.iter_columns())
        named = self._urls.at(targets)["url"].scatter(np.searchsorted(targets, [number]), None)
        columns = {
            "source": self._urls.columns["url"].at(page),
            "anchor": self._tables["_anchors"].columns["anchor"].at(anchor),
            "position": _POSITIONS.at(position),
            "nofollow": self._tables["_anchors"].columns["nofollow"].at(anchor),
            "through": Column.of(named).at(np.searchsorted(targets, target)),
            **self._urls.only(["indexability_reason", "pagerank"]).at(page).columns,
        }
        return Table(columns, links.height)

    def _runs(self, runs: Table, name: str) -> tuple[Table, Rows]:
        """The rows of these runs in the named table, and which run each is of."""
        first, count = runs["first"].to_numpy(), runs["count"].to_numpy()
        return self._tables[name].at(ranges(first, count)), np.repeat(np.arange(len(count)), count)

    def outlinks(self, url: str) -> Table:
        """Return a page's distinct links, those in content first, with what each target answers."""
        with Snapshot(self._crawl) as crawl:
            rows = list(dict.fromkeys(crawl.links_on(url)))
        schema = {"target": str, "anchor": str, "position": str, "nofollow": bool, "internal": bool}
        links = pl.DataFrame(rows, schema, orient="row")
        links = links.sort(pl.col("position") != Position.CONTENT.value, maintain_order=True)
        numbers = self._queries.numbers(links["target"].to_list())
        targets = self._urls.at(np.array([numbers[it] for it in links["target"]], int))
        answers = targets.only(["status", "indexability_reason", "pagerank"])
        return Table({**Table.of(links).columns, **answers.columns}, links.height)

    def resources(self, url: str) -> Table:
        """Return the images, scripts and other files of a page."""
        with Snapshot(self._crawl) as crawl:
            rows = crawl.resources_on(url)
        used = pl.DataFrame(rows, {"url": str, "kind": str, "alt": str}, orient="row")
        if (checked := self._tables.get("resources")) and checked.height:
            checked = checked.where(checked["url"].is_in(used["url"].implode()))
            answers = checked.only(_OF_A_RESOURCE).frame()
            used = used.join(answers, "url", "left", maintain_order="left")
        return Table.of(used)

    def users(self, url: str) -> Table:
        """Return the pages that load a resource."""
        pages = np.zeros(0, int)
        if known := self._tables.get("_resources"):
            pages = self._runs(known.where(known["url"] == url), "_users")[0]["page"].to_numpy()
        return self._urls.only(["url", "indexability_reason", "pagerank"]).at(pages)
