"""How fast requests go to each host: as fast as allowed, until the host says it is too much."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from scrapy.crawler import Crawler

from crawlgraph.core import limits, urls
from crawlgraph.extraction.fetch_result import OVERLOADED
from crawlgraph.fetching.request_options import CrawlStopping, RequestOptions

logger = logging.getLogger(__name__)


_FIRST_INTERVAL = 0.01
_LONGEST_INTERVAL = 1.0
_EXTERNAL_INTERVAL = 0.25
_SHORT_RUN = 5


async def pause(crawler: Crawler, seconds: float) -> None:
    """Sleep, but drop the request in hand as soon as the crawl is told to stop."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if not crawler.crawling:
            raise CrawlStopping
        await asyncio.sleep(min(left, 0.2))


class HostThrottle:
    """The interval between requests: it grows by a factor on trouble, and shrinks on success."""

    def __init__(self) -> None:
        self.interval = 0.0
        self.last_sent = -float("inf")
        self.not_before = 0.0
        self._lock = asyncio.Lock()
        self._slowed_at = 0.0
        self._run = 0

    @property
    def is_free(self) -> bool:
        return not (self.interval or self._lock.locked() or self.not_before > time.monotonic())

    async def wait(self, crawler: Crawler, least: float) -> float:
        """Wait for the interval, or for `least` seconds if that is more, and return the time."""
        async with self._lock:
            while True:
                due = max(self.last_sent + max(least, self.interval), self.not_before)
                if (now := time.monotonic()) >= due:
                    self.last_sent = now
                    return now
                await pause(crawler, due - now)

    def slow_down(self, sent: float) -> None:
        # Requests that were already on their way say nothing about the new interval.
        if sent < self._slowed_at:
            return
        factor = 1.5 if self._run < _SHORT_RUN else 1.25
        self.interval = min(max(self.interval * factor, _FIRST_INTERVAL), _LONGEST_INTERVAL)
        self._slowed_at = time.monotonic()
        self._run = 0

    def speed_up(self) -> None:
        """Gently at first, so as to stay under a limit for long; then faster, to recover soon."""
        self._run += 1
        step = self._run * (0.0002 + 0.003 * self.interval)
        self.interval = self.interval * (1 - step) if self.interval > 0.001 and step < 1 else 0.0


class Outcome(NamedTuple):
    """What the throttle needs to know of how a request ended."""

    status: int = 0
    retry_after: float = 0.0
    timed_out: bool = False


ReleasePermit = Callable[[Outcome | None], None]


class Throttle(Protocol):
    """Decides when each request may go: `Throttles` in a crawl, a `PermitClient` in a worker."""

    async def permit(self, url: str, options: RequestOptions) -> ReleasePermit:
        """Wait until the request may go, and return what to call when it ends.

        Raises CrawlStopping on a stop.
        """


def server_of(url: str, options: RequestOptions) -> str:
    """Return the key of the URL's throttle. All hosts of the site share one."""
    return urls.origin(url) if options.external else ""


class Throttles:
    """The throttle of each server in one crawl, whichever machine makes the requests."""

    def __init__(self, crawler: Crawler, delay: float):
        self._crawler = crawler
        self._delay = delay
        self._throttles: dict[str, HostThrottle] = defaultdict(HostThrottle)

    def _least(self, options: RequestOptions) -> float:
        # A host that serves the site's scripts or data is no stranger to its traffic.
        is_stranger = options.external and not options.resource
        return max(self._delay, options.delay, _EXTERNAL_INTERVAL if is_stranger else 0.0)

    def interval(self, url: str, options: RequestOptions) -> float:
        return max(self._least(options), self._throttles[server_of(url, options)].interval)

    async def permit(self, url: str, options: RequestOptions) -> ReleasePermit:
        sent = await self._throttles[server_of(url, options)].wait(
            self._crawler, self._least(options)
        )
        return partial(self._learn, url, options, sent)

    def free_permit(self, url: str, options: RequestOptions) -> ReleasePermit | None:
        """Return a permit without waiting, or None unless any number of requests could go now."""
        throttle = self._throttles[server_of(url, options)]
        if self._least(options) or not throttle.is_free:
            return None
        throttle.last_sent = time.monotonic()
        return partial(self._learn, url, options, throttle.last_sent)

    def _learn(
        self, url: str, options: RequestOptions, sent: float, outcome: Outcome | None
    ) -> None:
        if outcome is None:
            return
        throttle = self._throttles[server_of(url, options)]
        status, wait, timed_out = outcome
        if not (timed_out or status in OVERLOADED):
            throttle.speed_up()
        elif options.is_first_try:
            # A page that fails again and again is broken; it is no sign of overload.
            throttle.slow_down(sent)
        # A page that is still unavailable after a pause waits alone from then on.
        is_news = status == 429 or (status == 503 and options.is_first_try)
        if is_news and 0 < wait <= limits.RETRY_AFTER_SECONDS:
            until = time.monotonic() + wait
            if until > max(throttle.not_before, time.monotonic()) + 5:
                logger.info("%s asks for a pause of %.0f s.", urls.host(url), wait)
            throttle.not_before = max(throttle.not_before, until)
