"""Asking for a page only if it has changed."""

from dataclasses import replace

from scrapy import Request
from scrapy.http import Response

from crawlgraph.fetching.request_options import META_KEY, fetch_result_of, request_options_of

_CONDITIONS = ("If-None-Match", "If-Modified-Since")


class ConditionalMiddleware:
    """Sends `If-None-Match` and `If-Modified-Since` from a request's `validators`."""

    def process_request(self, request: Request) -> None:
        if validators := request_options_of(request).validators:
            for name, value in zip(_CONDITIONS, validators[:2], strict=True):
                if value and value.isascii() and value.isprintable():
                    request.headers[name] = value

    def process_response(self, request: Request, response: Response) -> Request | Response:
        """Ask for the whole page if a 304 has other robots headers than the earlier answer had."""
        options = request_options_of(request)
        if response.status != 304 or options.validators is None:
            return response
        if fetch_result_of(response).headers.directives == options.validators.header_directives:
            return response
        whole = request.replace(headers={}, priority=1)
        whole.meta[META_KEY] = replace(options, validators=None)
        return whole
