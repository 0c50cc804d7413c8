"""Queuing what is listed for the site, and probing for its "not found" page."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from crawlgraph.core import urls
from crawlgraph.core.items import FoundBy
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.fetching.request_options import FetchError
from crawlgraph.fetching.site_access import SiteAccess
from crawlgraph.fetching.sitemaps import Sitemaps
from crawlgraph.frontier.queue import Frontier
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.metadata import PROBE_PATH
from crawlgraph.store.writer import Writer

logger = logging.getLogger(__name__)


@dataclass
class Preflight:
    """The stage before links are followed: the URL list, the sitemaps and the "not found" probe."""

    file: CrawlFile
    frontier: Frontier
    writer: Writer
    access: SiteAccess

    async def run(
        self, listed: Sequence[str] = (), start_sitemap: FetchResult | None = None
    ) -> None:
        """Run the stage. It may run again, to fill in what a passing trouble kept from it."""
        metadata, options = self.file.metadata, self.access.options
        if external := len(listed) - self.add(listed):
            logger.warning("%s lists %d URLs that are not on this site.", options.urls, external)
        given = list(filter(None, [metadata.start_sitemap, *options.sitemap]))
        sitemaps, records = Sitemaps(self.access, metadata.live_origin), []
        async for record in sitemaps.read(given, start_sitemap):
            self.frontier.seed(record.pages, FoundBy.SITEMAP)
            self.writer.save_sitemap(record)
            records.append(record.url)
        self.writer.finish_sitemaps(records)
        self.writer.save_robots(self.access.robots.bodies(self.access.site))
        may_pass = await self._probe()
        metadata.preflight_done = True
        metadata.preflight_has_gaps = may_pass or sitemaps.met_trouble
        self.file.save_metadata()

    def add(self, listed: Sequence[str]) -> int:
        """Queue the listed URLs that are on the site, and return their number."""
        site = self.access.site
        own = [url for href in listed if (url := site.own(href, site.root))]
        self.frontier.seed(own, FoundBy.LIST)
        return len(own)

    async def _probe(self) -> bool:
        """Learn how the site answers a made-up URL. Returns whether it met with trouble."""
        url, metadata = urls.origin(self.access.site.root) + PROBE_PATH, self.file.metadata
        try:
            result = await self.access.get(url)
        except FetchError as error:
            return not error.over_limit
        if not result:
            return False
        page, _ = await self.access.read(result)
        metadata.not_found_text = None if page.document is None else page.document.text
        metadata.probe_answered = not page.in_trouble
        return result.status == 429 or result.status >= 500
