"""Renders pages through scrapy-playwright, each within a deadline, in a few tabs."""

import asyncio
import itertools
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Error
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from crawlgraph.core import platforms
from crawlgraph.core.items import Reason
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.rendered import Dom, Rendering
from crawlgraph.extraction.tree import encoding_of
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.request_options import CrawlStopping, FetchError
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.throttle import pause
from crawlgraph.rendering import analytics
from crawlgraph.rendering.chromium import find_chromium
from crawlgraph.rendering.requests import PageRequests
from crawlgraph.rendering.resource_loader import ResourceLoader
from crawlgraph.rendering.settling import settled_dom
from crawlgraph.rendering.tab import Tab

_TABS_PER_CORE = 2
_PAGES_PER_TAB = 100
"""A context grows with use, in the browser and in Playwright, and gives it all back on closing."""
_PATIENCE = 1 / 3
"""The share of `timeout` for which a page may go on loading."""
_OPENING_WAITS = (0.0, 0.2, 1.0)
_OPENING_SECONDS = 60.0
_TIDYING_SECONDS = 5.0
_CHECK_SECONDS = 0.2
_CLOSED_SHADOW = re.compile(rb"""(<template\s[^<>]*\bshadowrootmode=["']?)closed""", re.IGNORECASE)


class Renderer:
    """The crawl's browser. Settings: CRAWLGRAPH_BROWSER, CRAWLGRAPH_SEND_ANALYTICS."""

    def __init__(self, crawler: Crawler, client: Client, robots: Robots, options: CrawlOptions):
        """Raises CrawlgraphError if there is no browser. Call before the engine starts."""
        self._crawler = crawler
        self._options = options
        self._program = find_chromium(crawler.settings)
        self._sends_analytics = analytics.is_wanted(crawler.settings)
        self._loader = ResourceLoader(crawler, client, robots, options)
        self.tabs = min(options.concurrency, _TABS_PER_CORE * platforms.cores())
        self._free_tabs = asyncio.Semaphore(self.tabs)
        self._idle: list[Tab] = []
        self._names = map(str, itertools.count())
        self._is_stopped = False
        crawler.signals.connect(self._open, signals.spider_opened)

    def _open(self) -> None:
        # Not one of the engine's handlers, where a page would hold a slot that its scripts need.
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(self._crawler)
        self._handler.config.launch_options = {"executable_path": self._program}
        # A tab's requests are the crawl's own, so both must be in one event loop.
        self._handler.config.use_threaded_loop = False

    async def start(self) -> None:
        """Prove that the browser works, before the site is asked for anything."""
        self._idle.append(await self._new_tab())

    async def render(self, result: FetchResult, site: Site, is_final: bool) -> Rendering:
        """Return what the page's scripts make of it. Raises FetchError, or CrawlStopping on a stop.

        Unless this try `is_final`, it also fails when the site is too busy to give a resource.
        """
        async with self._free_tabs:
            try:
                return await self._try(result, site, is_final)
            except FetchError as error:
                if error.reason is not Reason.BROWSER_CRASH:
                    raise
            # When the whole browser goes, it takes pages with it that did no harm.
            return await self._try(result, site, is_final)

    async def _try(self, result: FetchResult, site: Site, is_final: bool) -> Rendering:
        self._check_running()
        tab = await self._take_tab()
        requests = PageRequests(_as_we_read_it(result), site, self._loader, self._sends_analytics)
        is_sound = False
        try:
            outcome = await self._await_outcome(tab, result.url, requests)
            is_sound = True
        finally:
            unsettled, unloaded = requests.unsettled, requests.unloaded
            requests.cut_off()
            await self._put_back(tab, is_sound)
        if requests.unavailable and not is_final:
            raise FetchError(Reason.RESOURCE_UNAVAILABLE, f"it needs {requests.unavailable}")
        return Rendering(outcome, unloaded, unsettled)

    async def _await_outcome(self, tab: Tab, url: str, requests: PageRequests) -> Dom | str:
        deadline = self._options.timeout
        work = asyncio.create_task(settled_dom(tab, url, requests, deadline * _PATIENCE))
        ends: list[asyncio.Future[Any]] = [work, requests.moved_to, tab.fault]
        try:
            while not any(end.done() for end in ends):
                self._check_running()
                if requests.stopwatch.seconds > deadline:
                    raise FetchError(Reason.RENDER_TIMEOUT, f"its scripts ran for {deadline:g} s")
                await asyncio.wait(ends, timeout=_CHECK_SECONDS, return_when="FIRST_COMPLETED")
            if requests.moved_to.done():
                return requests.moved_to.result()
            if tab.fault.done():
                raise tab.fault.result() or _crash()
            return work.result()
        except Error:
            raise _crash() from None
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _take_tab(self) -> Tab:
        while self._idle:
            if not (tab := self._idle.pop()).fault.done():
                return tab
            await self._put_back(tab, is_sound=False)
        return await self._new_tab()

    async def _new_tab(self) -> Tab:
        """A browser that has just died takes a moment to be noticed, and is then replaced."""
        for wait in _OPENING_WAITS:
            await pause(self._crawler, wait)
            tab = Tab(
                self._handler, next(self._names), self._options.user_agent, self._sends_analytics
            )
            try:
                await asyncio.wait_for(tab.open(), _OPENING_SECONDS)
            except CrawlgraphError:
                raise
            except Exception as error:  # Playwright has no class for the loss of its driver.
                cause = str(error).partition("\n")[0] or "it does not answer"
                await self._put_back(tab, is_sound=False)
            else:
                return tab
        raise CrawlgraphError(f"{self._program} cannot open a page: {cause.rstrip('.')}.")

    async def _put_back(self, tab: Tab, is_sound: bool) -> None:
        if is_sound and tab.pages < _PAGES_PER_TAB:
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(tab.wipe(), _TIDYING_SECONDS)
                self._idle.append(tab)
                return
        with suppress(TimeoutError):
            await asyncio.wait_for(tab.close(), _TIDYING_SECONDS)

    def _check_running(self) -> None:
        if self._is_stopped or not self._crawler.crawling:
            raise CrawlStopping

    def stop(self) -> None:
        """Drop the pages in hand, and those that wait."""
        self._is_stopped = True

    async def close(self) -> None:
        self.stop()
        # Failing that, the browser ends with its pipe when this process does.
        with suppress(Exception):
            await asyncio.wait_for(self._handler.close(), 2 * _TIDYING_SECONDS)


def _crash() -> FetchError:
    return FetchError(Reason.BROWSER_CRASH, "the browser crashed")


def _as_we_read_it(result: FetchResult) -> FetchResult:
    """Left to guess a type or an encoding, Chromium could see other text than the raw page has.

    And page.js could not see into a shadow tree that the HTML declares closed.
    """
    result = replace(result, body=_CLOSED_SHADOW.sub(rb"\1open", result.body))
    if result.headers.charset or result.headers.media_type not in ("text/html", None):
        return result
    content_type = f"text/html; charset={encoding_of(result.body)}".encode()
    return replace(result, headers=result.headers.replacing(b"content-type", content_type))
