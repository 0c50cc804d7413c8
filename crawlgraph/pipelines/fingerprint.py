"""Hashes each page's main text."""

from typing import Self

from scrapy.crawler import Crawler

from crawlgraph.core.items import PageItem
from crawlgraph.crawl.session import session_of
from crawlgraph.extraction.fingerprint import fingerprint
from crawlgraph.extraction.parse_pool import ParsePool


class FingerprintPipeline:
    """Sets the `fingerprint` of each `PageItem` that has a document."""

    def __init__(self, parse_pool: ParsePool):
        self._parse_pool = parse_pool

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(session_of(crawler).parse_pool)

    async def process_item(self, item: object) -> object:
        if isinstance(item, PageItem) and item.document and not item.fingerprint:
            text = item.document.text
            item.fingerprint = await self._parse_pool.call(len(text), fingerprint, text)
        return item
