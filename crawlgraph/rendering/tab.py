"""One browser tab, in a context of its own, which renders page after page.

A new context takes three times the work of a page, so a tab is wiped and used again.
"""

import asyncio
import time
from base64 import b64encode
from contextlib import suppress
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession, Error, Page
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from crawlgraph.core import urls
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.rendering import analytics
from crawlgraph.rendering.chromium import SCREEN
from crawlgraph.rendering.requests import PageRequests, Paused, Refusal

_SCRIPT = files(__package__).joinpath("page.js").read_text("utf-8")
_STORAGE = "cookies,local_storage,indexeddb,cache_storage,file_systems,service_workers"
# The body is relayed decoded, and the rest would turn the page into a download or a navigation.
_NOT_RELAYED = frozenset(
    {b"content-encoding", b"content-length", b"transfer-encoding", b"content-disposition"}
    | {b"refresh", b"www-authenticate"}
)
_IN_TRANSIT_SECONDS = 1.0
"""How long a request that the page has announced may take to reach us, or its answer the page."""


class Tab:
    """A Playwright page whose every request is handed to the `PageRequests` of the page in it."""

    def __init__(
        self,
        handler: ScrapyPlaywrightDownloadHandler,
        name: str,
        user_agent: str,
        sends_analytics: bool,
    ):
        self._handler = handler
        self._name = name
        self._user_agent = user_agent
        self._script = _SCRIPT if sends_analytics else analytics.SCRIPT + _SCRIPT
        self._page: Page | None = None
        self._session: CDPSession | None = None
        self._main_frame = ""
        self._is_taken_over = False
        self._ignored: set[str] = set()
        self._requests: PageRequests | None = None
        self._in_transit: dict[BrowserRequest, float] = {}
        self._origins: set[str] = set()
        self.pages = 0
        self.fault: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        """Done once the tab is of no more use: with None if it crashed, else with our own error."""

    @property
    def is_loading(self) -> bool:
        assert self._requests is not None
        now = time.monotonic()
        return self._requests.is_fetching or any(
            due > now and request.url not in self._ignored
            for request, due in self._in_transit.items()
        )

    async def open(self) -> None:
        await self._go_to("about:blank")
        if not self._is_taken_over:  # scrapy-playwright only logs an error in the callback.
            raise Error("the page closed as it opened")

    async def load(self, url: str, requests: PageRequests) -> None:
        """Go to the URL, and return as soon as the document has begun."""
        self._requests = requests
        self.pages += 1
        await self._go_to(url)

    async def _go_to(self, url: str) -> None:
        meta = {
            "verbatim_url": True,
            "playwright": True,
            "playwright_include_page": True,
            "playwright_page": self._page,
            "playwright_context": self._name,
            "playwright_context_kwargs": {
                "user_agent": self._user_agent,
                "viewport": SCREEN,
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": self._take_over,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
        }
        await self._handler.download_request(Request(url, meta=meta))

    async def _take_over(self, page: Page, _: Request) -> None:
        if page is self._page:
            return
        self._page = page
        # Playwright's routes never see the later hops of a redirect, and they waive CORS. Setting
        # one, as scrapy-playwright does for each page, also drops the scripts that are compiled.
        await page.unroute("**")
        page.route = page.unroute = _do_nothing  # type: ignore[method-assign,assignment]
        page.on("crash", lambda _: self._end(None))
        page.on("close", lambda _: self._end(None))
        page.on("request", self._announce)
        page.on("requestfinished", self._finish)
        page.on("requestfailed", self._finish)
        await page.add_init_script(self._script)
        self._session = await page.context.new_cdp_session(page)
        self._session.on("Fetch.requestPaused", self._answer)
        self._main_frame = (await self._send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        await self._send("Fetch.enable")
        self._is_taken_over = True

    def _end(self, error: Exception | None) -> None:
        if not self.fault.done():
            self.fault.set_result(error)

    def _announce(self, request: BrowserRequest) -> None:
        if request.resource_type in ("script", "stylesheet", "xhr", "fetch", "document"):
            self._in_transit[request] = time.monotonic() + _IN_TRANSIT_SECONDS

    def _finish(self, request: BrowserRequest) -> None:
        self._in_transit.pop(request, None)

    async def _send(self, method: str, **parameters: object) -> dict[str, Any]:
        assert self._session is not None
        return await self._session.send(method, parameters)

    async def _answer(self, paused: Paused) -> None:
        requests, request_id = self._requests, paused["requestId"]
        result: FetchResult | Refusal = Refusal.FAIL
        try:
            if requests is not None:
                result = await requests.respond(paused, paused["frameId"] == self._main_frame)
        except Exception as error:
            if requests is self._requests:
                self._end(error)
        if result is Refusal.IGNORE:
            self._ignored.add(paused["request"]["url"])
            return
        is_document = paused["resourceType"] == "Document"
        with suppress(Error):  # The page may have given the request up.
            if isinstance(result, FetchResult) and requests is self._requests:
                if is_document:
                    self._origins.add(urls.origin(result.url))
                self._renew(paused["request"]["url"])
                with suppress(Error):  # An answer that Chromium will not take must still end.
                    await self._send("Fetch.fulfillRequest", requestId=request_id, **_reply(result))
                    return
            # An aborted navigation leaves the document as it is, where others show an error page.
            reason = "Aborted" if is_document else "Failed"
            await self._send("Fetch.failRequest", requestId=request_id, errorReason=reason)

    def _renew(self, url: str) -> None:
        for request in self._in_transit:
            if request.url == url:
                self._in_transit[request] = time.monotonic() + _IN_TRANSIT_SECONDS

    async def call(self, expression: str) -> Any:
        """Return the result of a call to page.js, or None if the document has been replaced.

        Raises Error if the browser is lost.
        """
        try:
            reply = await self._send(
                "Runtime.evaluate",
                expression=f"__crawlgraph.{expression}",
                awaitPromise=True,
                returnByValue=True,
            )
        except Error:
            # No event tells of the loss of Playwright's driver, and the page must not be blamed.
            await self._send("Browser.getVersion")
            return None
        return None if "exceptionDetails" in reply else reply["result"].get("value")

    async def wipe(self) -> None:
        """Stop the page and forget all that it stored, so that no page depends on another."""
        assert self._page is not None
        self._requests = None
        await self._page.goto("about:blank", wait_until="commit")
        await asyncio.gather(
            self._send("Network.clearBrowserCookies"),
            self._send("Page.resetNavigationHistory"),
            *(
                self._send("Storage.clearDataForOrigin", origin=origin, storageTypes=_STORAGE)
                for origin in self._origins
            ),
        )
        self._origins.clear()
        self._in_transit.clear()
        self._ignored.clear()

    async def close(self) -> None:
        self._requests = None
        if wrapper := self._handler.context_wrappers.get(self._name):
            with suppress(Error):
                await wrapper.context.close()


async def _do_nothing(*_: object) -> None:
    pass


def _reply(result: FetchResult) -> dict[str, object]:
    lines = (name + b": " + value for name, value in result.headers if name not in _NOT_RELAYED)
    return {
        "responseCode": result.status,
        "responsePhrase": "Relayed",
        "binaryResponseHeaders": b64encode(b"\0".join(lines)).decode(),
        "body": b64encode(result.body).decode(),
    }
