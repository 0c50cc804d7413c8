"""The `site` spider: it turns its session's jobs into requests, and responses into items."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.extras import require_extra
from crawlgraph.core.items import ItemPair, LinksItem, PageItem
from crawlgraph.core.options import CrawlOptions, gather, without_scrapyds_own
from crawlgraph.crawl.open_crawl import open_crawl
from crawlgraph.crawl.scrapy_settings import with_settings
from crawlgraph.crawl.session import CrawlSession
from crawlgraph.crawl.user_components import UserComponents
from crawlgraph.errors import CrawlgraphError
from crawlgraph.fetching.outcomes import revisited, unanswered
from crawlgraph.fetching.request_options import (
    URL_KEY,
    CrawlStopping,
    FetchError,
    fetch_result_of,
    request_options_of,
    url_of,
)
from crawlgraph.fetching.spider import FetchingSpider
from crawlgraph.fetching.throttle import Throttles
from crawlgraph.frontier.queue import Job
from crawlgraph.rendering.chromium import find_chromium

_GRACE_SECONDS = 1.0
"""For the answers that are on their way when the crawl is told to stop."""


class SiteSpider(FetchingSpider):
    """Callbacks yield items only. Requests come from `start`, which runs until the crawl ends."""

    name = "site"

    def __init__(self, crawler: Crawler, session: CrawlSession):
        self._throttles = Throttles(crawler, session.options.delay)
        super().__init__(session.options, self._throttles)
        self.session = session
        crawler.signals.connect(self._on_error, signals.spider_error)
        crawler.signals.connect(self._on_error, signals.item_error)
        crawler.signals.connect(self._on_scheduled, signals.request_scheduled)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: Any) -> Self:
        typed = with_settings(gather(without_scrapyds_own(arguments)), crawler.settings)
        _check_needs(parse_options(CrawlOptions, typed), crawler)
        opened = open_crawl(typed, UserComponents(crawler.settings))
        return super().from_crawler(crawler, crawler, CrawlSession(crawler, opened))

    async def start(self) -> AsyncIterator[Request | PageItem | LinksItem]:
        request = partial(self.session.client.request, errback=self._on_no_answer)
        try:
            if self.options.redis:
                from crawlgraph.distributed.dispatcher import Dispatcher  # loads an optional extra

                parts = self.crawler, self.session.file, self.options, self._throttles
                self.session.workers = Dispatcher(*parts)
            async for output in self.session.run():
                yield request(output.url, output.options) if isinstance(output, Job) else output
        except asyncio.CancelledError:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._stop_at_once)
            raise
        except CrawlStopping:
            return
        except Exception as error:
            self.session.note_failure(error)
            raise CloseSpider("failed", error=True) from None

    async def parse(self, response: Response, **_: Any) -> ItemPair | None:
        assert response.request is not None
        try:
            return await self.session.read(
                fetch_result_of(response), request_options_of(response.request)
            )
        except CrawlStopping:
            return None  # The URL stays queued.
        except CrawlgraphError as error:
            self.session.fail(error)
            return None

    def _on_scheduled(self, request: Request) -> None:
        """Queue the URL of a request that a middleware has added, so that the rules apply to it."""
        if URL_KEY not in request.meta and request.callback in (None, self.parse):
            self.session.add_url(request.url)
            raise IgnoreRequest

    def _on_no_answer(self, failure: Failure) -> ItemPair | None:
        request: Request = failure.request  # type: ignore[attr-defined]
        if isinstance(failure.value, FetchError):
            pair = unanswered(url_of(request), failure.value)
            return revisited(pair, request_options_of(request).last_try)
        if self.crawler.crawling and self.session.failure is None:
            self._on_error(failure)
        return None

    def _on_error(self, failure: Failure) -> None:
        assert failure.value is not None
        self.session.fail(failure.value)

    def _stop_at_once(self) -> None:
        """What is still in flight stays queued in the file."""
        deferred_from_coro(self.crawler.stop_async(mode="fast"))

    async def closed(self, reason: str) -> None:
        self.session.close_reason = reason
        await self.session.close()


def _check_needs(options: CrawlOptions, crawler: Crawler) -> None:
    """Before a crawl file is made for nothing."""
    if options.render:
        find_chromium(crawler.settings)
    if options.redis:
        require_extra("redis", "Crawling with workers")
        from crawlgraph.distributed.connection import Connection

        Connection(options.redis, options.redis_password).check()
