"""Requests that a downloader middleware of the user's has turned down."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from crawlgraph.core.items import Reason
from crawlgraph.fetching.request_options import CrawlStopping, FetchError


class IgnoredMiddleware:
    """It sees exceptions last, and makes an `IgnoreRequest` into an outcome that is recorded."""

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, IgnoreRequest) and not isinstance(exception, CrawlStopping):
            raise FetchError(Reason.IGNORED, str(exception)[:200] or "a middleware ignored it")
