"""The owner's throttle, kept across machines: a worker makes no request without a permit."""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Container
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from scrapy.crawler import Crawler

from crawlgraph.core import urls
from crawlgraph.distributed.messages import Permit, PermitRequest, PermitReturn
from crawlgraph.distributed.outbox import Outbox
from crawlgraph.extraction.fetch_result import OVERLOADED
from crawlgraph.fetching.request_options import CrawlStopping, RequestOptions
from crawlgraph.fetching.throttle import HostThrottle, Outcome, ReleasePermit, Throttles, server_of


@dataclass
class _Asked:
    worker: str
    task: asyncio.Task[None]
    granted: float | None = None


class PermitIssuer:
    """The owner's end. Its own requests get their permits from the same `Throttles`."""

    def __init__(self, throttles: Throttles, concurrency: int, send: Callable[[Permit], None]):
        self._throttles = throttles
        self._send = send
        self._crawl_delay = 0.0
        self._asked: dict[str, _Asked] = {}
        self._granted: dict[str, ReleasePermit] = {}
        self._resource_slots: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(concurrency)
        )

    def note(self, options: RequestOptions) -> None:
        """Remember the Crawl-delay of a job, so that workers need not read robots.txt."""
        self._crawl_delay = max(self._crawl_delay, options.delay)

    def give_in_advance(self, permit: str, url: str, options: RequestOptions) -> bool:
        """Grant a permit with an order if the host is not throttled, and return whether it was."""
        if release := self._throttles.free_permit(url, options):
            self._granted[permit] = release
        return release is not None

    def ask(self, worker: str, ask: PermitRequest) -> None:
        if ask.permit not in self._asked:
            self._asked[ask.permit] = _Asked(worker, asyncio.create_task(self._grant(ask)))

    async def _grant(self, ask: PermitRequest) -> None:
        options = (
            ask.options if ask.options.external else replace(ask.options, delay=self._crawl_delay)
        )
        # Pages need no slot, since no more of them than `concurrency` are with workers.
        slot = (
            self._resource_slots[server_of(ask.url, options)] if options.resource else nullcontext()
        )
        with suppress(CrawlStopping):
            async with slot:
                self._granted[ask.permit] = await self._throttles.permit(ask.url, options)
                self._asked[ask.permit].granted = time.monotonic()
                self._send(Permit(ask.permit, self._throttles.interval(ask.url, options)))
                await asyncio.Future()

    def end(self, permit: str, outcome: Outcome | None = None) -> None:
        if release := self._granted.pop(permit, None):
            release(outcome)
        if asked := self._asked.pop(permit, None):
            asked.task.cancel()

    def end_overdue(self, present: Container[str], longest: float) -> None:
        since = time.monotonic() - longest
        for permit, asked in list(self._asked.items()):
            if asked.granted and (asked.granted < since or asked.worker not in present):
                self.end(permit)

    def end_all(self, of_worker: str | None = None) -> None:
        for permit, asked in list(self._asked.items()):
            if of_worker in (None, asked.worker):
                self.end(permit)


class PermitClient:
    """A worker's end, which stands where a local crawl has its `Throttles`."""

    def __init__(self, crawler: Crawler, outbox: Outbox, prefix: str):
        self._crawler = crawler
        self._outbox = outbox
        self._names = (f"{prefix}-{number}" for number in itertools.count())
        self._waiting: dict[str, asyncio.Future[Permit | None]] = {}
        self._own_throttles: dict[str, HostThrottle] = defaultdict(HostThrottle)
        self._is_closed = False
        self.in_advance: dict[str, str] = {}
        """The permits that came with orders, by URL."""

    async def permit(self, url: str, options: RequestOptions) -> ReleasePermit:
        in_advance = self.in_advance.pop(url, None)
        permit, task = in_advance or next(self._names), asyncio.current_task()
        assert task is not None

        def release(outcome: Outcome | None) -> None:
            task.remove_done_callback(drop)
            is_routine = outcome and not outcome.timed_out and outcome.status not in OVERLOADED
            self._outbox.post(
                PermitReturn(permit, outcome), can_wait=bool(in_advance and is_routine)
            )

        def drop(_: object) -> None:
            release(None)

        task.add_done_callback(drop)  # A request that is cancelled never comes back.
        if in_advance is None:
            grant = await self._ask(PermitRequest(permit, f"{urls.origin(url)}/", options))
            # Permits that were held up on their way must not be used in a burst.
            await self._own_throttles[server_of(url, options)].wait(self._crawler, grant.interval)
        return release

    async def _ask(self, ask: PermitRequest) -> Permit:
        if self._is_closed:
            raise CrawlStopping
        self._waiting[ask.permit] = asyncio.get_running_loop().create_future()
        self._outbox.post(ask)
        try:
            grant = await self._waiting[ask.permit]
        finally:
            del self._waiting[ask.permit]
        if grant is None:
            raise CrawlStopping
        return grant

    def receive(self, grant: Permit) -> None:
        if (waiting := self._waiting.get(grant.permit)) and not waiting.done():
            waiting.set_result(grant)

    def close(self) -> None:
        self._is_closed = True
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(None)
