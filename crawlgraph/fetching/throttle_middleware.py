"""Holding each request back until the throttle permits it."""

from typing import Self, cast
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlgraph.core.items import Reason
from crawlgraph.extraction.fetch_result import OVERLOADED
from crawlgraph.fetching.request_options import FetchError, fetch_result_of, request_options_of
from crawlgraph.fetching.spider import FetchingSpider
from crawlgraph.fetching.throttle import Outcome, ReleasePermit


class ThrottleMiddleware:
    """Takes a permit from the throttle for each request, and returns it with the outcome."""

    def __init__(self, crawler: Crawler):
        self._spider = cast(FetchingSpider, crawler.spider)
        # A request that is dropped on its way never comes back through here.
        self._permits: WeakKeyDictionary[Request, ReleasePermit] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        self._permits[request] = await self._spider.throttle.permit(
            request.url, request_options_of(request)
        )

    def process_response(self, request: Request, response: Response) -> Response:
        wait = fetch_result_of(response).retry_after if response.status in OVERLOADED else 0.0
        self._release(request, Outcome(response.status, wait))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        timed_out = isinstance(exception, FetchError) and exception.reason is Reason.TIMEOUT
        self._release(request, Outcome(timed_out=True) if timed_out else None)

    def _release(self, request: Request, outcome: Outcome | None) -> None:
        if release := self._permits.pop(request, None):
            release(outcome)
