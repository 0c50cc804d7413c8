"""Writing what was observed."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crawlgraph.core.compression import zstd
from crawlgraph.core.items import FoundBy, LinksItem, PageItem
from crawlgraph.store.blocks import BlockWriter, as_json
from crawlgraph.store.fields import ANSWERS, DOCUMENTS, RAW_PAGES
from crawlgraph.store.resources import ResourceTable
from crawlgraph.store.urls import UrlTable


@dataclass(frozen=True)
class SitemapRecord:
    """What came of one sitemap. `external` counts its URLs that are not on the site."""

    url: str
    pages: Sequence[str] = ()
    alternates: Sequence[tuple[str, str, str]] = ()
    external: int = 0
    problem: str | None = None
    unread: bool = False
    """The problem is that we could not or would not fetch it, which may be no fault of its own."""
    faults: Sequence[str] = ()
    """What search engines reject in it, though we could read it."""
    dates: Sequence[tuple[str, str]] = ()
    """A page, and the day of its `lastmod`."""


class Writer:
    """Writes items and sitemaps. Claim every URL that they name in the table of URLs first."""

    def __init__(self, connection: sqlite3.Connection, urls: UrlTable):
        self._sql = connection
        self._urls = urls
        self._blocks = BlockWriter(connection)
        self.resources = ResourceTable(connection, urls.is_internal)
        connection.execute("CREATE TEMP TABLE alternates (page, code, target)")

    def _id(self, url: str) -> int:
        return self._urls.ids([url])[0]

    def save(self, page: PageItem, links: LinksItem) -> None:
        """Write the outcome of one URL, with its page and links if it has any."""
        sql, page_id = self._sql, self._id(page.url)
        self._urls.mark(page_id, page.state, page.reason, page.detail, page.revisit)
        ANSWERS.save(sql, self._id, page_id, page)
        if page.raw:
            RAW_PAGES.save(sql, self._id, page_id, page.raw)
        if document := page.document:
            targets = self._urls.ids([link.target for link in links.links])
            blocks = as_json(self._blocks.write(links.links, targets))
            uses = as_json(self.resources.ids(document.resources))
            DOCUMENTS.save(sql, self._id, page_id, document, page.fingerprint, blocks, uses)
            text = zstd.compress(document.text.encode())
            sql.execute("INSERT INTO texts VALUES (?, ?)", (page_id, text))
            for code, url in document.hreflang:
                sql.execute(
                    "REPLACE INTO hreflang VALUES (?, ?, ?, 1)", (page_id, code, self._id(url))
                )

    def save_robots(self, bodies: Mapping[str, bytes]) -> None:
        """Write the robots.txt of each of these origins."""
        self._sql.executemany("REPLACE INTO robots VALUES (?, ?)", bodies.items())

    def save_sitemap(self, sitemap: SitemapRecord) -> None:
        self._sql.execute(
            "REPLACE INTO sitemaps VALUES (?, ?, ?, ?, ?)",
            (sitemap.url, len(sitemap.pages), sitemap.external, sitemap.problem, sitemap.unread),
        )
        self._sql.execute("DELETE FROM sitemap_faults WHERE url = ?", (sitemap.url,))
        self._sql.executemany(
            "INSERT INTO sitemap_faults VALUES (?, ?)", [(sitemap.url, it) for it in sitemap.faults]
        )
        self._sql.executemany("INSERT INTO alternates VALUES (?, ?, ?)", sitemap.alternates)
        self._sql.executemany(
            "REPLACE INTO sitemap_dates SELECT id, ?2 FROM urls WHERE url = ?1", sitemap.dates
        )

    def finish_sitemaps(self, urls: list[str]) -> None:
        """Keep the records of these sitemaps alone, and the hreflang between their URLs."""
        self._sql.execute(
            "DELETE FROM sitemaps WHERE url NOT IN (SELECT value FROM json_each(?))",
            (json.dumps(urls),),
        )
        self._sql.execute(
            "INSERT OR IGNORE INTO hreflang SELECT p.id, code, t.id, 0 FROM alternates"
            " JOIN urls p ON p.url = page JOIN urls t ON t.url = target WHERE t.found_by & ?",
            (FoundBy.SITEMAP,),
        )
        self._sql.execute("DELETE FROM alternates")

    def count_pages(self) -> int:
        return int(self._sql.execute("SELECT count(*) FROM documents").fetchone()[0])
