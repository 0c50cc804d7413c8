"""Requests whose answers are awaited: robots.txt, sitemaps, the start and other chains."""

from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from crawlgraph.core import limits, urls
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.fetching.guard import AddressGuard, refusal
from crawlgraph.fetching.request_options import META_KEY, URL_KEY, RequestOptions, fetch_result_of


class Client:
    """Builds every request of a crawl, and sends those whose answers are awaited."""

    def __init__(self, crawler: Crawler):
        self._crawler = crawler
        self._guard: AddressGuard | None = None
        self._private_hosts: dict[str, bool] = {}
        self.public = False
        """Once the site is known to be public, no request may go to a private address."""

    def request(self, url: str, options: RequestOptions, **arguments: Any) -> Request:
        """Return a Scrapy request that carries these options."""
        if self.public and not options.public_only:
            options = replace(options, public_only=True)
        meta = {META_KEY: options, URL_KEY: url, "verbatim_url": True}
        return Request(url, meta=meta, dont_filter=True, **arguments)

    async def download(
        self,
        request: Request,
        send: Callable[[Request], Coroutine[Any, Any, Response]] | None = None,
    ) -> Response:
        """Return the response, through the middlewares but not the engine, which cannot cancel."""
        downloader = self._crawler.engine.downloader
        send = send or downloader.handlers.download_request_async
        outcome: Request | Response = request
        while isinstance(outcome, Request):
            outcome = await downloader.middleware.download_async(send, outcome)
        outcome.request = outcome.request or request  # A middleware's own response has none.
        return outcome

    async def is_public(self, url: str) -> bool:
        """Return whether the URL's host counts as being on the public internet."""
        host = urls.host(url)
        if not self.public and host not in self._private_hosts:
            self._guard = self._guard or AddressGuard(self._crawler.settings)
            self._private_hosts[host] = await self._guard.is_private(host)
        return self.public or not self._private_hosts[host]

    def chain(self) -> "Chain":
        return Chain(self, self._crawler)

    async def fetch(self, url: str, options: RequestOptions) -> FetchResult:
        """Return the last answer of the redirects that start at `url`."""

        async def always(_: str) -> RequestOptions:
            return options

        return [result async for result in self.chain().follow(url, always)][-1]


class Chain:
    """Requests that lead from one to the next. Cookies last as long as the chain."""

    def __init__(self, client: Client, crawler: Crawler):
        self._client = client
        self._crawler = crawler
        self._cookies = CookieJar()
        self._sent: set[tuple[str, bytes | None]] = set()
        self._public = False

    async def enter(self, url: str) -> None:
        """Raise FetchError if this URL is private and the chain has been to a public one."""
        public = await self._client.is_public(url)
        if self._public and not public:
            raise refusal(urls.host(url))
        self._public = public

    async def get(self, url: str, options: RequestOptions) -> FetchResult | None:
        """Return the answer, or None if the chain has looped or has grown too long."""
        await self.enter(url)
        request = self._client.request(url, replace(options, public_only=self._public))
        self._cookies.add_cookie_header(request)
        asked = url, request.headers.get(b"Cookie")
        if asked in self._sent or len(self._sent) > limits.REDIRECT_HOPS:
            return None
        self._sent.add(asked)
        response = await self._crawler.engine.download_async(request)
        self._cookies.extract_cookies(response, request)
        return fetch_result_of(response)

    async def follow(
        self, url: str | None, options_for: Callable[[str], Awaitable[RequestOptions | None]]
    ) -> AsyncIterator[FetchResult]:
        """Yield each answer along the redirects, until `options_for` returns None for a URL."""
        while (
            url and (options := await options_for(url)) and (result := await self.get(url, options))
        ):
            yield result
            url = result.location
