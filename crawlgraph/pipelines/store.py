"""Persists pages and their links, in batches of whole pages."""

import time
from typing import Self

from scrapy.crawler import Crawler

from crawlgraph.items import LinksItem, PageItem
from crawlgraph.spiders.site import SiteSpider

BATCH_PAGES = 100
BATCH_SECONDS = 1.0


class StorePipeline:
    """Scrapy interleaves the items of different pages, so each waits here for its partner."""

    def __init__(self, spider: SiteSpider):
        self._spider = spider
        self._pages: dict[str, PageItem] = {}
        self._links: dict[str, LinksItem] = {}
        self._uncommitted = 0
        self._committed_at = time.monotonic()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, SiteSpider)
        return cls(crawler.spider)

    def process_item(self, item: PageItem | LinksItem) -> PageItem | LinksItem:
        if isinstance(item, PageItem):
            self._pages[url := item.url] = item
        else:
            self._links[url := item.source] = item
        if url in self._pages and url in self._links and self._spider.failure is None:
            try:
                self._store(self._pages.pop(url), self._links.pop(url))
            except Exception as error:
                # At once, since the next page would commit the half of this one that is written.
                self._spider.fail(error)
        return item

    def _store(self, page: PageItem, links: LinksItem) -> None:
        spider = self._spider
        spider.frontier.discover(page, links)
        spider.writer.save(page, links)
        spider.frontier.release(page)
        self._uncommitted += 1
        now = time.monotonic()
        if self._uncommitted >= BATCH_PAGES or now - self._committed_at >= BATCH_SECONDS:
            spider.file.commit()
            self._uncommitted, self._committed_at = 0, now
