"""Queuing what is listed for the site, and probing for its "not found" page."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from crawlgraph import urls
from crawlgraph.extraction.answer import Answer
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import answered
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.visit import FetchError, Visit
from crawlgraph.frontier.queue import Frontier
from crawlgraph.items import FoundBy
from crawlgraph.options import CrawlOptions
from crawlgraph.site import Site
from crawlgraph.store.file import PROBE_PATH, CrawlFile
from crawlgraph.store.writer import Writer
from crawlgraph.survey.sitemaps import Sitemaps

logger = logging.getLogger(__name__)


@dataclass
class Survey:
    file: CrawlFile
    frontier: Frontier
    writer: Writer
    client: Client
    robots: Robots
    site: Site
    options: CrawlOptions

    async def take(self, listed: Sequence[str] = (), start_sitemap: Answer | None = None) -> None:
        """To take it again is harmless, and is how a passing trouble is made good."""
        facts = self.file.facts
        own = [url for href in listed if (url := self.site.own(href, self.site.root))]
        if outside := len(listed) - len(own):
            logger.warning(
                "%s lists %d URLs that are not on this site.", self.options.urls, outside
            )
        self.frontier.seed(own, FoundBy.LIST)
        given = list(filter(None, [facts.start_sitemap, *self.options.sitemap]))
        sitemaps, records = Sitemaps(self.client, self.robots, self.site), []
        async for record in sitemaps.read(given, start_sitemap):
            self.frontier.seed(record.pages, FoundBy.SITEMAP)
            self.writer.save_sitemap(record)
            records.append(record.url)
        self.writer.finish_sitemaps(records)
        may_pass = await self._probe()
        facts.surveyed, facts.survey_has_gaps = True, may_pass or sitemaps.met_trouble
        self.file.save_facts()

    async def _probe(self) -> bool:
        """Learn how the site answers a made-up URL. Returns whether it met with trouble."""
        url, facts = urls.origin(self.site.root) + PROBE_PATH, self.file.facts
        try:
            rules = await self.robots.rules(url)
            answer = rules.allows(url) and await self.client.chain().get(
                url, Visit(delay=rules.delay)
            )
        except FetchError as error:
            return not error.over_limit
        if not answer:
            return False
        page, _ = answered(answer, self.site, self.options)
        facts.not_found_text = None if page.document is None else page.document.text
        facts.probe_answered = not page.in_trouble
        return answer.status == 429 or answer.status >= 500
