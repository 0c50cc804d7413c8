"""The spider of `crawlgraph redirects check`. It has no name, so Scrapy does not list it."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.options import CrawlOptions, gather
from crawlgraph.crawl.scrapy_settings import with_settings
from crawlgraph.crawl.tracing import Tracer, Tracing
from crawlgraph.fetching.request_options import CrawlStopping
from crawlgraph.fetching.spider import FetchingSpider
from crawlgraph.fetching.throttle import Throttles


class TracerSpider(FetchingSpider):
    """Lends the crawl's handler, throttle and retries to a `Tracer`."""

    def __init__(self, crawler: Crawler, options: CrawlOptions, tracing: Tracing):
        self.name = "redirects"
        super().__init__(options, Throttles(crawler, options.delay))
        self._tracer = Tracer(crawler, options, tracing)
        self.failure: Exception | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: Any) -> Self:
        tracing = arguments.pop("tracing")
        options = parse_options(CrawlOptions, with_settings(gather(arguments), crawler.settings))
        return super().from_crawler(crawler, crawler, options, tracing)

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self._tracer.run()
        except CrawlStopping:
            pass
        except Exception as error:  # Scrapy would log it, and go on as if all were well.
            self.failure = error
        return
        yield

    async def closed(self, reason: str) -> None:
        await self._tracer.close()
