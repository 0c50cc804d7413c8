"""The stored results of one crawl, open to every question."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from analysis.model.addresses import meanings
from analysis.results.column_store import stored_tables
from analysis.results.link_queries import Links
from analysis.results.queries import Queries
from analysis.results.reports import IssueFacts, Reports
from analysis.results.table import Table
from analysis.results.tree import Tree
from crawlgraph.store.snapshot import Snapshot


class Results:
    """It owns the connection, which must have ALL_TABLES."""

    def __init__(self, crawl: Path, sql: sqlite3.Connection):
        self.close, self.queries, tables = sql.close, Queries(sql), stored_tables(sql)
        self._crawl = crawl
        summary, facts = self.queries.summary()
        self.reports = Reports(
            summary,
            {name: it for name, it in tables.items() if not name.startswith("_")},
            {name: IssueFacts(*it) for name, it in facts.items()},
        )
        self.links = Links(crawl, self.queries, tables)
        self.tree = Tree(tables)

    def warm_up(self) -> Iterator[object]:
        """Read, a little at each step, the columns that most questions need."""
        for table in (self.reports.table(it) for it in ("pages", "fix_urls")):
            yield from map(table.__getitem__, table.columns)
        yield from self.links.warm_up()
        yield self.tree.in_folder("")
        yield self.tree.in_folder(f"{self.reports.origin}/")

    def knows(self, url: str) -> bool:
        """Return whether this is a URL of the graph, or a resource."""
        return self.queries.find(url) is not None or self.queries.resource(url) is not None

    def find(self, typed: str) -> str | None:
        """Return the known URL that a user means by a URL or a path."""
        return next(filter(self.knows, meanings(self.reports.summary["root"], typed)), None)

    def page(self, url: str) -> Table:
        """Return a URL's row of pages.csv, or no row if it is not on the site."""
        pages = self.reports.table("pages")
        return pages.where(pages["url"] == url)

    def text(self, url: str) -> str:
        """Return a page's main text, which is empty if the crawl has none."""
        number = self.queries.find(url)
        if number is None or not (own := self.queries.url(number))["is_page"]:
            return ""
        with Snapshot(self._crawl) as crawl:
            return crawl.text(own["id"]) if "text" in crawl.metadata.fields else ""
