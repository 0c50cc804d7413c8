"""Trying again, after a wait that doubles each time."""

from dataclasses import replace
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.settings import BaseSettings

from crawlgraph.core import limits
from crawlgraph.core.items import Reason
from crawlgraph.extraction.fetch_result import OVERLOADED
from crawlgraph.fetching.request_options import (
    META_KEY,
    FetchError,
    fetch_result_of,
    request_options_of,
)
from crawlgraph.fetching.throttle import pause

_EXTRA_WHEN_OVERLOADED = 2
_ATTEMPTS_WHEN_SLOW = 2
_LONG_WAIT = 10


def attempts_allowed(settings: BaseSettings) -> int:
    """Return how often a request may be made, by RETRY_ENABLED and RETRY_TIMES."""
    return 1 + settings.getint("RETRY_TIMES") * settings.getbool("RETRY_ENABLED")


class RetryMiddleware:
    """Settings: RETRY_ENABLED, RETRY_TIMES and CRAWLGRAPH_BACKOFF."""

    def __init__(self, crawler: Crawler):
        self._crawler = crawler
        self._attempts = attempts_allowed(crawler.settings)
        if self._attempts < 2:
            raise NotConfigured
        self._backoff = crawler.settings.getfloat("CRAWLGRAPH_BACKOFF")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if not (response.status in (408, 429) or 500 <= response.status < 600):
            return response
        options, wait = request_options_of(request), fetch_result_of(response).retry_after
        attempts = self._attempts
        if wait > limits.RETRY_AFTER_SECONDS or _may_have_acted(request, response.status):
            attempts = 1
        elif response.status in OVERLOADED and not options.external and wait < _LONG_WAIT:
            attempts += _EXTRA_WHEN_OVERLOADED
        return await self._again(request, wait) if options.attempt < attempts else response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if not isinstance(exception, FetchError) or exception.over_limit:
            return None
        if _may_have_acted(request):
            return None
        options = request_options_of(request)
        attempts = self._attempts
        if exception.reason is Reason.TIMEOUT:
            attempts = 1 if options.last_try else _ATTEMPTS_WHEN_SLOW
        return await self._again(request) if options.attempt < attempts else None

    async def _again(self, request: Request, wait: float = 0) -> Request:
        options = request_options_of(request)
        await pause(self._crawler, max(wait, self._backoff * 2 ** (options.attempt - 1)))
        again = request.replace(priority=1)
        again.meta[META_KEY] = replace(options, attempt=options.attempt + 1)
        return again


def _may_have_acted(request: Request, status: int | None = None) -> bool:
    return request.method == "POST" and status not in OVERLOADED
