"""Fetching what pages load, by the crawl's own rules and through its own middlewares."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlgraph.core import urls
from crawlgraph.core.items import Reason
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.robots import RobotsTxt
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.guard import refusal
from crawlgraph.fetching.request_options import FetchError, RequestOptions, fetch_result_of
from crawlgraph.fetching.robots import Robots
from crawlgraph.frontier.actions import acting
from crawlgraph.rendering.cache import Cache
from crawlgraph.rendering.resource import Kind, Resource
from crawlgraph.rendering.stopwatch import Stopwatch


class ResourceLoader:
    """Fetches scripts, styles and data for all tabs, with one cache."""

    def __init__(self, crawler: Crawler, client: Client, robots: Robots, options: CrawlOptions):
        self._crawler = crawler
        self._client = client
        self._robots = robots
        self._options = options
        self._acting = acting(options.actions)
        self._slots: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(options.concurrency)
        )
        self._cache = Cache()

    async def get(self, resource: Resource, site: Site, stopwatch: Stopwatch) -> FetchResult:
        """Return one answer, with no redirect followed, or raise FetchError."""
        external = resource.url not in site
        options = await self._request_options(resource, external)
        # An outside host could hold a page for ever by asking for pauses.
        hold = stopwatch.held if not external or self._options.delay else nullcontext
        if (result := self._cache.recall(resource)) is not None:
            return result
        slot = self._slots[urls.origin(resource.url) if external else ""]
        with hold():
            await slot.acquire()
        try:
            if (result := self._cache.recall(resource)) is None:
                result = await self._download(resource, options, hold)
                self._cache.keep(resource, result)
            return result
        finally:
            slot.release()

    async def is_public(self, url: str) -> bool:
        return await self._client.is_public(url)

    async def _request_options(self, resource: Resource, external: bool) -> RequestOptions:
        url, is_code = resource.url, resource.kind is Kind.CODE
        # Cloudflare serves scripts that pages depend on from among its helper paths.
        is_cdn_script = is_code and urls.path(url).startswith("/cdn-cgi/scripts/")
        if self._acting.search(urls.path_and_query(url)) and not is_cdn_script:
            raise FetchError(Reason.ACTION, "it acts")
        # A pattern that is meant for pages, such as one for any query, must not break them all.
        if not is_code and any(pattern.search(url) for pattern in self._options.exclude):
            raise FetchError(Reason.EXCLUDE, "it is excluded")
        if resource.public_only and not await self.is_public(url):
            raise refusal(urls.host(url))
        delay = 0.0
        if self._options.robots == "obey":
            rules = await self._rules(url, external)
            if not rules.allows(url):
                raise FetchError(Reason.ROBOTS, "robots.txt forbids it")
            delay = 0.0 if external else rules.delay
        return RequestOptions(
            resource=True, external=external, delay=delay, public_only=resource.public_only
        )

    async def _rules(self, url: str, external: bool) -> RobotsTxt:
        """The file is for all pages, so its request outlives the page that needs it first."""
        reading = asyncio.gather(self._robots.rules(url, external), return_exceptions=True)
        (rules,) = await asyncio.shield(reading)
        if isinstance(rules, BaseException):
            raise rules
        return rules

    async def _download(
        self,
        resource: Resource,
        options: RequestOptions,
        hold: Callable[[], AbstractContextManager[None]],
    ) -> FetchResult:
        downloader = self._crawler.engine.downloader
        first = self._client.request(
            resource.url,
            options,
            method=resource.method,
            headers=resource.headers,
            body=resource.body,
        )
        with ExitStack() as waiting:

            async def send(request: Request) -> Response:
                waiting.close()
                try:
                    return await downloader.handlers.download_request_async(request)
                finally:
                    waiting.enter_context(hold())

            waiting.enter_context(hold())
            return fetch_result_of(await self._client.download(first, send))
