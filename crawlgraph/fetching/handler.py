"""The download handler.

It stands in for Scrapy's own because it must check an address at the moment of connecting, and
decide from the headers whether to read a body at all. Credentials are added here, after every
component that logs or stores a request has seen it.
"""

import asyncio
import ssl
import time
from functools import cached_property
from typing import cast

import aiohttp
from aiohttp.abc import AbstractResolver
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.responsetypes import responsetypes
from yarl import URL

from crawlgraph.core import urls
from crawlgraph.core.items import Reason
from crawlgraph.core.platforms import network_error
from crawlgraph.fetching import certificates
from crawlgraph.fetching.body import read_body
from crawlgraph.fetching.credentials import Credentials
from crawlgraph.fetching.guard import AddressGuard
from crawlgraph.fetching.request_options import FetchError, request_options_of
from crawlgraph.fetching.response_filter import HEAD_BYTES, FilteredRequest, FilteredResponse
from crawlgraph.fetching.spider import FetchingSpider

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_FOR_A_PROBE = {
    "Accept": "image/avif,image/webp,*/*",  # As a browser, which a server may send a lighter image.
    "Accept-Encoding": "identity",
    "Range": "bytes=0-511",
}


class HttpHandler(BaseDownloadHandler):
    """Downloads over aiohttp, and raises FetchError for every failure."""

    lazy = True

    def __init__(self, crawler: Crawler):
        super().__init__(crawler)
        self._options = cast(FetchingSpider, crawler.spider).options
        self._credentials = Credentials(self._options)
        self._guard = AddressGuard(crawler.settings)
        self._guarded = self._session(self._guard)
        self._unguarded = self._session(self._guard.resolver)
        self._own_host = urls.host(self._options.start_urls[0]).removeprefix("www.")

    def _session(self, resolver: AbstractResolver) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=resolver, limit=0, ttl_dns_cache=300),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            request_class=FilteredRequest,
            response_class=FilteredResponse,
            auto_decompress=False,
            max_field_size=HEAD_BYTES,
            max_line_size=HEAD_BYTES,
            max_headers=HEAD_BYTES // len(b"a:\n"),
        )

    @cached_property
    def _trusted(self) -> ssl.SSLContext:
        return certificates.trusting(self._options.ca_file)

    def _verification(self, url: str) -> ssl.SSLContext | bool:
        if url.startswith("http:"):
            return True
        if self._options.insecure and urls.host(url).removeprefix("www.") == self._own_host:
            return False
        return self._trusted

    async def download_request(self, request: Request) -> Response:
        try:
            async with asyncio.timeout(self._options.timeout):
                return await self._download(request)
        except TimeoutError:
            raise FetchError(Reason.TIMEOUT, f"no answer in {self._options.timeout:g} s") from None
        except (
            aiohttp.ClientError,
            aiohttp.http.HttpProcessingError,
            OSError,
            ValueError,
        ) as error:
            raise _explain(error) from None

    async def _download(self, request: Request) -> Response:
        options = request_options_of(request)
        url = request.url
        proxy = request.meta.get("proxy")
        headers = {"User-Agent": self._options.user_agent, "Accept": _ACCEPT}
        if request.headers:
            headers.update(request.headers.to_tuple_list())
        if options.probe:
            headers.update(_FOR_A_PROBE)
        for_proxy = None
        if proxy and url.startswith("https:") and "Proxy-Authorization" in headers:
            for_proxy = {"Proxy-Authorization": headers.pop("Proxy-Authorization")}
        self._credentials.add_to(headers, url)
        if options.public_only:
            await self._guard.check(urls.host(url), behind_proxy=bool(proxy))
        session = self._guarded if options.public_only and not proxy else self._unguarded
        began = time.perf_counter()
        async with session.request(
            request.method,
            _verbatim(url),
            data=request.body or None,
            headers=headers,
            allow_redirects=False,
            ssl=self._verification(url),
            proxy=proxy,
            proxy_headers=for_proxy,
        ) as response:
            request.meta["download_latency"] = time.perf_counter() - began
            body = await read_body(cast(FilteredResponse, response), options)
        # As Scrapy's own handlers do, so that a middleware can call `response.css`.
        kind = responsetypes.from_mimetype(
            response.content_type if "Content-Type" in response.headers else "text/html"
        )
        return kind(url, response.status, response.raw_headers, body, request=request)

    async def close(self) -> None:
        await self._guarded.close()
        await self._unguarded.close()


def _verbatim(url: str) -> URL:
    """With its query given as part of the path, yarl does not even drop an empty one."""
    scheme, _, authority = urls.origin(url).partition("://")
    return URL.build(
        scheme=scheme, authority=authority, path=urls.path_and_query(url), encoded=True
    )


def _explain(error: Exception) -> FetchError:
    """In our own words: aiohttp's messages may quote a request's headers or a proxy's URL."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = certificates.why_refused(error.certificate_error)
        return FetchError(Reason.CERTIFICATE, f"bad certificate: {cause}")
    if isinstance(error, aiohttp.ClientSSLError):
        return FetchError(Reason.CONNECTION, "the TLS handshake failed")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return FetchError(Reason.CONNECTION, f"the proxy answered {error.status}")
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return FetchError(Reason.CONNECTION, "the proxy cannot be reached")
    if isinstance(error, aiohttp.ClientConnectorDNSError | ValueError):
        return FetchError(Reason.DNS, "the host name does not resolve")
    if isinstance(error, OSError):
        cause = network_error(error.errno) if error.errno else "connection failed"
        return FetchError(Reason.CONNECTION, cause)
    if isinstance(error, aiohttp.ClientConnectionError):
        return FetchError(Reason.CONNECTION, "the server closed the connection")
    if isinstance(error, aiohttp.ClientPayloadError):
        return FetchError(Reason.BAD_RESPONSE, "the body is cut short")
    return FetchError(Reason.BAD_RESPONSE, "the answer is not valid HTTP")
