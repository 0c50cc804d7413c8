"""Telling a site that is down, or is turning us away, from pages that are broken."""

import asyncio
import logging
import time
from collections import Counter, deque

from scrapy.crawler import Crawler

from crawlgraph.core.items import PageItem, Reason, Revisit, State
from crawlgraph.errors import CrawlgraphError
from crawlgraph.fetching.site_access import SiteAccess
from crawlgraph.frontier.health_probe import HealthProbe, Trouble
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.urls import UrlTable

logger = logging.getLogger(__name__)

_FIRST_ALARM = 24
_LAST_ALARM = 192
_TROUBLE_WEIGHS = 3
"""Against 1 for a 404 or a repeated redirect, of which sound sites have runs too."""
_MOST_OUTAGES = 3


class OutageDetector:
    """After a run of bad answers, asks again for a page that was good.

    If that fails too, the fault is not the pages': their answers are forgotten, and the crawl
    waits, then stops. Setting: CRAWLGRAPH_PATIENCE.
    """

    def __init__(self, crawler: Crawler, access: SiteAccess, file: CrawlFile):
        self._probe = HealthProbe(access, file)
        self._patience = crawler.settings.getfloat("CRAWLGRAPH_PATIENCE")
        self._outages_by_url: Counter[str] = Counter()
        self._alarm = _FIRST_ALARM
        # A slow good answer may overtake the first bad ones, so a run reaches back a little.
        self._lately: deque[str | None] = deque(
            maxlen=2 * crawler.settings.getint("CONCURRENT_REQUESTS")
        )
        self._new_run()
        self.answers = 0
        self.errors = 0

    def _new_run(self) -> None:
        self._run = dict.fromkeys(filter(None, self._lately))
        self._destinations: set[str] = set()
        self._weight = 0
        self._has_trouble = False

    def note(self, page: PageItem) -> None:
        is_error = page.in_trouble or (page.status or 0) >= 400
        if page.revisit is not Revisit.LAST_TRY:
            self.answers += 1
            self.errors += is_error
        self._lately.append(page.url if is_error or page.redirect_to else None)
        if is_error:
            self._run[page.url] = None
            self._has_trouble |= page.in_trouble
            self._weight += _TROUBLE_WEIGHS if page.in_trouble else 1
            if page.reason is Reason.RETRY_LATER:
                self._weight += self._alarm
        elif page.redirect_to:
            # When a session expires, every URL leads to one login page.
            destination = page.redirect_to.partition("?")[0]
            self._run[page.url] = None
            self._weight += destination in self._destinations
            self._destinations.add(destination)
        else:
            self._run.pop(page.url, None)
            if page.document is not None and page.url.partition("?")[0] not in self._destinations:
                # What it took a cookie to reach would redirect if asked again.
                if page.reason is not Reason.COOKIE:
                    self._probe.add(page.url)
                if not self.is_alarmed:
                    self._new_run()

    @property
    def is_alarmed(self) -> bool:
        return self._weight >= self._alarm

    async def check(self, table: UrlTable) -> int:
        """Wait out an outage, and return how many URLs went back in the queue.

        Call it with nothing in flight.
        """
        run, is_suspect = list(self._run), self.is_alarmed or self._has_trouble
        look_past_caches = self.is_alarmed and self._has_trouble
        self._new_run()
        trouble = await self._probe.trouble(look_past_caches) if is_suspect else None
        if trouble is None:
            self._alarm = min(self._alarm * 2, _LAST_ALARM)
            return 0
        run = table.forget_answers(run)
        await self._wait_out(trouble, look_past_caches)
        self._outages_by_url.update(run)
        # One of these takes the site down. None is broken, and none is asked for again.
        given_up = [url for url in run if self._outages_by_url[url] >= _MOST_OUTAGES]
        for url_id in table.ids(given_up):
            detail = f"the site went down each of the {_MOST_OUTAGES} times that it was requested"
            table.mark(url_id, State.FAILED, Reason.HOST_UNAVAILABLE, detail)
        return len(run) - len(given_up)

    async def _wait_out(self, trouble: Trouble, look_past_caches: bool) -> None:
        if patience := self._patience * trouble.patience:
            logger.warning(
                "The site is in trouble: %s. Waiting up to %.0f s.", trouble.words, patience
            )
        give_up = time.monotonic() + patience
        while time.monotonic() < give_up:
            await asyncio.sleep(patience / 5)
            if await self._probe.trouble(look_past_caches) is None:
                return
        raise CrawlgraphError(
            f"The crawl stopped, since the site is down or is turning it away: {trouble.words}. "
            "No page is marked as broken for that. If a firewall objects, set a delay; if a "
            "session has expired, give a new one."
        )
