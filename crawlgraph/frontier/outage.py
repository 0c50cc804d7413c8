"""Telling a site that is down, or is turning us away, from pages that are broken."""

import asyncio
import logging
import time
from collections import Counter, deque
from typing import NamedTuple

from scrapy.crawler import Crawler

from crawlgraph import limits, urls
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.challenges import is_challenge
from crawlgraph.fetching.access import Access
from crawlgraph.fetching.visit import FetchError
from crawlgraph.items import REFUSALS, PageItem, Reason, Revisit, State
from crawlgraph.store.file import PROBE_PATH, CrawlFile
from crawlgraph.store.urls import UrlTable, last_pages

logger = logging.getLogger(__name__)

_FIRST_ALARM = 24
_LAST_ALARM = 192
_TROUBLE_WEIGHS = 3
"""Against 1 for a 404 or a repeated redirect, of which sound sites have runs too."""
_MOST_OUTAGES = 3
_PATIENCE_WITH_429 = 4


class _Trouble(NamedTuple):
    words: str
    patience: float = 1
    """How many times the usual wait it deserves."""
    is_plain: bool = True
    """It cannot be explained by one page having moved or gone."""


class Watch:
    """After a run of bad answers, asks again for a page that was good. If that fails too, the
    fault is not the pages': their answers are forgotten, and the crawl waits, then stops."""

    def __init__(self, crawler: Crawler, access: Access, file: CrawlFile):
        self._access = access
        self._facts = file.facts
        self._patience = crawler.settings.getfloat("CRAWLGRAPH_PATIENCE")
        self._good_urls = deque(last_pages(file.connection), maxlen=2)
        self._outages: Counter[str] = Counter()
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
            self._weight += self._alarm if page.reason is Reason.RETRY_LATER else 0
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
                self._good_urls += [] if page.reason is Reason.COOKIE else [page.url]
                if not self.is_alarmed:
                    self._new_run()

    @property
    def is_alarmed(self) -> bool:
        return self._weight >= self._alarm

    async def check(self, table: UrlTable) -> int:
        """Call with nothing in flight. Returns how many URLs went back in the queue."""
        run, is_suspect = list(self._run), self.is_alarmed or self._has_trouble
        look_past_caches = self.is_alarmed and self._has_trouble
        self._new_run()
        if not is_suspect or (trouble := await self._trouble(look_past_caches)) is None:
            self._alarm = min(self._alarm * 2, _LAST_ALARM)
            return 0
        run = table.forget_answers(run)
        await self._wait_out(trouble, look_past_caches)
        self._outages.update(run)
        # One of these takes the site down. None is broken, and none is asked for again.
        given_up = [url for url in run if self._outages[url] >= _MOST_OUTAGES]
        for url_id in table.ids(given_up):
            detail = f"the site went down each of the {_MOST_OUTAGES} times that it was requested"
            table.mark(url_id, State.FAILED, Reason.HOST_UNAVAILABLE, detail)
        return len(run) - len(given_up)

    async def _wait_out(self, trouble: _Trouble, look_past_caches: bool) -> None:
        if patience := self._patience * trouble.patience:
            logger.warning(
                "The site is in trouble: %s. Waiting up to %.0f s.", trouble.words, patience
            )
        give_up = time.monotonic() + patience
        while time.monotonic() < give_up:
            await asyncio.sleep(patience / 5)
            if await self._trouble(look_past_caches) is None:
                return
        raise CrawlgraphError(
            f"The crawl stopped, since the site is down or is turning it away: {trouble.words}. "
            "No page is marked as broken for that. If a firewall objects, set a delay; if a "
            "session has expired, give a new one."
        )

    async def _trouble(self, look_past_caches: bool) -> _Trouble | None:
        trouble = None
        for url in reversed(list(self._good_urls)):
            trouble = await self._ask(url)
            if trouble is None or trouble.is_plain:
                break
        if trouble is None and look_past_caches and self._facts.probe_answered:
            # A CDN goes on serving the pages that we have fetched while the site behind it is down.
            trouble = await self._ask(
                f"{urls.origin(self._access.site.root)}{PROBE_PATH}-{time.time_ns()}"
            )
            if trouble is None or not trouble.is_plain:
                return None
            return trouble._replace(
                words="every URL that is not in a cache fails, even a made-up one"
            )
        return trouble

    async def _ask(self, url: str) -> _Trouble | None:
        now = f"{url} worked before and now"
        try:
            answer = await self._access.get(url, last_try=True)
        except FetchError as error:
            return _Trouble(f"{now} fails ({error})")
        if answer is None:
            return None
        if (wait := answer.retry_after) > limits.RETRY_AFTER_SECONDS:
            return _Trouble(f"{now} asks to be left alone for {wait / 60:.0f} minutes", patience=0)
        if is_challenge(answer.headers, answer.body):
            return _Trouble(f"{now} answers with a bot challenge")
        if answer.location:
            return _Trouble(f"{now} redirects to {answer.location}", is_plain=False)
        if answer.status == 200:
            return None
        patience = _PATIENCE_WITH_429 if answer.status == 429 else 1
        is_plain = answer.status in REFUSALS or answer.status >= 500
        return _Trouble(f"{now} answers {answer.status}", patience, is_plain)
