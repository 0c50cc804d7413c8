"""One worker's part in one crawl: a Scrapy crawler of its own, so that crawls never mix."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, Self

from scrapy.crawler import Crawler

from crawlgraph.core.items import ItemPair
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.distributed import messages
from crawlgraph.distributed.access_check import AccessCheck
from crawlgraph.distributed.isolation import Isolation
from crawlgraph.distributed.messages import CrawlConfig, MessageError, Order, Permit
from crawlgraph.distributed.outbox import Outbox
from crawlgraph.distributed.permits import PermitClient
from crawlgraph.distributed.streams import Entry, WorkerStreams
from crawlgraph.distributed.tasks import cancel_all, run_until_first_ends
from crawlgraph.extraction.parse_pool import ParsePool
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import revisited, unanswered
from crawlgraph.fetching.page_reader import PageReader
from crawlgraph.fetching.request_options import (
    CrawlStopping,
    FetchError,
    RequestOptions,
    fetch_result_of,
)
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.site_access import SiteAccess
from crawlgraph.fetching.spider import FetchingSpider
from crawlgraph.pipelines.fingerprint import FingerprintPipeline

logger = logging.getLogger(__name__)

_ORDERS_AT_ONCE = 4
"""Few, so that the other workers get their share."""
_RENEWALS_PER_LEASE = 5
_SLOW_TO_JOIN_SECONDS = 2.0
_ORDER, _GRANT = messages.Reader[Order](Order), messages.Reader[Permit](Permit)


@dataclass(frozen=True)
class SharedByCrawls:
    """What the sessions of one worker share."""

    parse_pool: ParsePool
    isolation: Isolation
    closing: asyncio.Event


class WorkerSession(FetchingSpider):
    """Takes a crawl's orders, fetches and reads each URL, and sends back the items."""

    name = "worker_session"

    def __init__(
        self,
        crawler: Crawler,
        streams: WorkerStreams,
        config: CrawlConfig,
        options: CrawlOptions,
        shared: SharedByCrawls,
    ):
        self._streams, self._config, self._shared = streams, config, shared
        self._outbox = Outbox(streams)
        self._permits = PermitClient(crawler, self._outbox, secrets.token_hex(6))
        super().__init__(options, self._permits)
        client = Client(crawler)
        robots = Robots(client, options)
        self._renderer = None
        self._capacity = options.concurrency
        if options.render:
            from crawlgraph.rendering.renderer import Renderer  # loads Playwright

            self._renderer = Renderer(crawler, client, robots, options)
            self._capacity = self._renderer.tabs + 1
        site = Site(config.root, options.subdomains, options.drop_params)
        reader = PageReader(options, shared.parse_pool, self._renderer)
        self._access = SiteAccess(site, options, client, robots, reader)
        self._access_check = AccessCheck(self._access, config.good_pages)
        self._fingerprints = FingerprintPipeline(shared.parse_pool)
        self._in_hand: dict[str, asyncio.Task[None]] = {}
        self._one_done, self._has_failed = asyncio.Event(), asyncio.Event()
        self.has_joined = False
        self.fetched = 0
        self.failure: Exception | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *arguments: Any, **_: Any) -> Self:
        return super().from_crawler(crawler, crawler, *arguments)

    async def start(self) -> AsyncIterator[Any]:
        ends = self._shared.closing.wait(), self._has_failed.wait()
        try:
            await run_until_first_ends(self._work(), self._outbox.run(), self._listen(), *ends)
        except Exception as error:
            self.failure = self.failure or error
        self._permits.close()
        await cancel_all(self._in_hand.values())
        return
        yield

    async def closed(self, reason: str) -> None:
        if self._renderer:
            await self._renderer.close()

    async def _work(self) -> None:
        client = self._access.client
        # A config cannot lift the guard from a site that is public as seen from here.
        client.public = self._config.public or await client.is_public(self._config.root)
        if self._renderer:
            await self._renderer.start()
        await run_until_first_ends(
            self._access_check.prove(), self._keep_in_touch(is_working=False)
        )
        self.has_joined = True
        logger.info("Joined the crawl of %s", self._config.root)
        await run_until_first_ends(self._keep_in_touch(is_working=True), self._take_orders())

    async def _keep_in_touch(self, is_working: bool) -> None:
        interval = self._config.lease / _RENEWALS_PER_LEASE
        if not is_working:
            # A long Crawl-delay must not look like an absence, nor a refusal like work.
            await asyncio.sleep(_SLOW_TO_JOIN_SECONDS)
        while True:
            if await self._streams.owner_is_silent(self._config.lease):
                self._has_failed.set()  # Its orders would wait for permits, and hold up others.
            await self._outbox.send(messages.Heartbeat())
            if tickets := set(self._in_hand):
                for taken_back in tickets - await self._streams.renew(tickets):
                    if task := self._in_hand.get(taken_back):
                        task.cancel()
            await asyncio.sleep(interval)

    async def _listen(self) -> None:
        while True:
            for entry in await self._streams.grants():
                for encoded in messages.unbundle(entry.body):
                    self._permits.receive(_GRANT.read(encoded))

    async def _take_orders(self) -> None:
        while True:
            while (room := self._capacity - len(self._in_hand)) <= 0:
                self._one_done.clear()
                await self._one_done.wait()
            for entry in await self._streams.take(min(room, _ORDERS_AT_ONCE)):
                self._begin(entry)

    def _begin(self, entry: Entry) -> None:
        def done(task: asyncio.Task[None]) -> None:
            del self._in_hand[entry.id]
            self._one_done.set()
            error = None if task.cancelled() else task.exception()
            if isinstance(error, Exception) and not isinstance(error, CrawlStopping):
                self.failure = self.failure or error
                self._has_failed.set()

        order = _ORDER.read(entry.body)
        if order.url not in self._access.site:
            raise MessageError("an order names a URL that is not on the site")
        self._in_hand[entry.id] = asyncio.create_task(self._fulfil(entry.id, order))
        self._in_hand[entry.id].add_done_callback(done)

    async def _fulfil(self, ticket: str, order: Order) -> None:
        isolation = self._shared.isolation
        async with isolation.alone() if order.alone else isolation.shared():
            if order.alone:
                await self._outbox.send(messages.Alone(ticket))
            began = time.monotonic()
            page, links = await self._fetch(order)
            await self._access_check.confirm(page, began)
            await self._fingerprints.process_item(page)
            self.fetched += 1
            await self._outbox.send(messages.TaskResult(ticket, page, links))

    async def _fetch(self, order: Order) -> ItemPair:
        client = self._access.client
        request = client.request(order.url, RequestOptions(validators=order.validators))
        if order.permit:
            self._permits.in_advance[order.url] = order.permit
        try:
            response = await client.download(request)
        except FetchError as error:
            return revisited(unanswered(order.url, error), is_final=False)
        return await self._access.record(fetch_result_of(response), is_final=False)
