"""Telling a site that is down, or is turning us away, from pages that are broken."""

import asyncio
import logging
import time

from scrapy.crawler import Crawler

from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.challenges import is_challenge
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.visit import FetchError, Visit
from crawlgraph.items import PageItem, Revisit
from crawlgraph.store.urls import UrlTable

logger = logging.getLogger(__name__)

_FIRST_ALARM = 8
_LAST_ALARM = 64
_PATIENCE_WITH_429 = 4


class OutageError(CrawlgraphError):
    pass


class Watch:
    """After a run of bad answers, asks again for a page that was good. If that fails too, the
    fault is not the pages': their answers are forgotten, and the crawl waits, then stops."""

    def __init__(self, crawler: Crawler, client: Client, robots: Robots, root: str):
        self._client = client
        self._robots = robots
        self._patience = crawler.settings.getfloat("CRAWLGRAPH_PATIENCE")
        self._good_url = root
        self._run: dict[str, None] = {}
        self._alarm = _FIRST_ALARM
        self.answers = 0
        self.errors = 0

    def note(self, page: PageItem) -> None:
        if page.revisit is not Revisit.LAST_TRY:
            self.answers += 1
            self.errors += page.in_trouble or (page.status or 0) >= 400
        if page.in_trouble:
            self._run[page.url] = None
        else:
            self._run.pop(page.url, None)
            if page.document is not None:
                self._good_url = page.url
                if not self.is_alarmed:
                    self._run.clear()

    @property
    def is_alarmed(self) -> bool:
        return len(self._run) >= self._alarm

    async def check(self, table: UrlTable) -> int:
        """Call with nothing in flight. Returns how many URLs went back in the queue."""
        run, self._run = self._run, {}
        if not run or (trouble := await self._trouble()) is None:
            self._alarm = min(self._alarm * 2, _LAST_ALARM)
            return 0
        table.forget_answers(run)
        patience = self._patience * (_PATIENCE_WITH_429 if trouble.endswith("429") else 1)
        logger.warning("The site is in trouble: %s. Waiting up to %.0f s.", trouble, patience)
        give_up = time.monotonic() + patience
        while time.monotonic() < give_up:
            await asyncio.sleep(self._patience / 5)
            if await self._trouble() is None:
                return len(run)
        advice = "If a firewall objects, ask for its allow list or set a delay. "
        raise OutageError(
            f"The crawl stopped, since the site is down or is turning it away: {trouble}. "
            f"{advice if 'answers' in trouble else ''}No page is marked as broken for that."
        )

    async def _trouble(self) -> str | None:
        url = self._good_url
        try:
            robots = await self._robots.rules(url)
            answer = await self._client.fetch(url, Visit(delay=robots.delay, last_try=True))
        except FetchError as error:
            return f"{url} worked before and now fails ({error})"
        if is_challenge(answer.headers, answer.body):
            return f"{url} worked before and now answers with a bot challenge"
        if answer.status in (401, 403, 429) or answer.status >= 500:
            return f"{url} worked before and now answers {answer.status}"
        return None
