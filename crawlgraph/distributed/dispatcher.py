"""The owner's side: the frontier's URLs go out to workers, and their items to the pipelines."""

import asyncio
import hashlib
import secrets
import socket
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from scrapy.crawler import Crawler

from crawlgraph.core.items import Reason
from crawlgraph.core.options import CrawlOptions
from crawlgraph.crawl.recrawl import Recrawl
from crawlgraph.distributed import messages
from crawlgraph.distributed.connection import Connection, RedisError
from crawlgraph.distributed.crawl_config import describe_crawl
from crawlgraph.distributed.inbox import Inbox
from crawlgraph.distributed.ledger import Task, TaskLedger
from crawlgraph.distributed.messages import TaskResult, encode
from crawlgraph.distributed.permits import PermitIssuer
from crawlgraph.distributed.registry import WorkerRegistry
from crawlgraph.distributed.result_queue import ResultQueue
from crawlgraph.distributed.streams import Entry, OwnerStreams, Updates, crawl_ids, lifetime_for
from crawlgraph.distributed.tasks import cancel_all, run_until_first_ends
from crawlgraph.fetching.outcomes import revisited, unanswered
from crawlgraph.fetching.request_options import FetchError
from crawlgraph.fetching.throttle import Throttles
from crawlgraph.frontier.queue import Job
from crawlgraph.store.file import CrawlFile

_GATHERING_SECONDS = 0.02
"""Results are left to gather for this long, since a call to Redis costs as much as a page."""
_RETRY_SECONDS = 0.25
_CLOSING_SECONDS = 5.0


class Dispatcher:
    """Sends a crawl's jobs to workers. After any trouble with Redis, it opens new streams."""

    def __init__(
        self, crawler: Crawler, file: CrawlFile, options: CrawlOptions, throttles: Throttles
    ):
        assert options.redis is not None
        self._file, self._options = file, options
        self._connection = Connection(options.redis, options.redis_password)
        self._lease = max(0.1, crawler.settings.getfloat("CRAWLGRAPH_LEASE"))
        self._lifetime = lifetime_for(self._lease)
        patience = crawler.settings.getfloat("CRAWLGRAPH_WORKER_PATIENCE")
        self._registry = WorkerRegistry(options.redis, self._lease, patience)
        self._ledger = TaskLedger(options.concurrency)
        self._permits = PermitIssuer(throttles, options.concurrency, self._grant)
        self._inbox = Inbox(self._registry)
        self._results = ResultQueue(crawler, file)
        # A resumed crawl knows the streams that it left by this, and a copy of its file does not.
        whose = f"{socket.gethostname()} {file.path.resolve()} {file.metadata.started}"
        self._family = hashlib.sha256(whose.encode(errors="replace")).hexdigest()[:16]
        self._recrawl: Recrawl | None = None
        self._salvaged: dict[str, TaskResult] = {}
        self._updates = Updates()
        self._has_updates = asyncio.Event()
        self._running: asyncio.Task[None] | None = None

    async def run(self, jobs: AsyncIterator[Job], recrawl: Recrawl | None) -> None:
        """Returns when the items of all these are stored, and leaves no key in Redis."""
        self._recrawl = recrawl
        self._has_updates.clear()
        loops = self._feed(jobs), self._results.run(), self._serve()
        self._running = asyncio.create_task(run_until_first_ends(*loops))
        await self._running
        self._file.commit()
        await self._clear_up()

    async def stop(self) -> None:
        """Nothing is stored after this."""
        await cancel_all([self._running] if self._running else [])

    async def close(self) -> None:
        if self._running:
            await self._clear_up()
        await self._connection.close()

    async def _feed(self, jobs: AsyncIterator[Job]) -> None:
        async for job in jobs:
            if job.error:
                self._results.put(revisited(unanswered(job.url, job.error), is_final=False))
                continue
            options = (self._recrawl.conditional(job) if self._recrawl else job).options
            self._permits.note(options)
            self._ledger.waiting.append(Task(job.url, options))
            if self._ledger.has_room:
                self._has_updates.set()
        await self._results.join()

    async def _serve(self) -> None:
        await self._has_updates.wait()
        self._registry.check(has_work=False)  # Patience starts now, not before the preflight.
        while True:
            streams = OwnerStreams(self._connection, f"{self._family}-{secrets.token_hex(4)}")
            try:
                await self._salvage()
                config = describe_crawl(self._file, self._options, self._lease)
                await streams.open(encode(config), self._lifetime)
                self._has_updates.set()
                await run_until_first_ends(self._send(streams), self._receive(streams))
            except RedisError as error:
                self._registry.lose_redis(str(error))
            finally:
                self._permits.end_all()
                for ticket in list(self._ledger.out):
                    self._take_back(ticket)
                self._updates = Updates()
            self._registry.check(has_work=bool(self._ledger))
            await asyncio.sleep(_RETRY_SECONDS)

    async def _earlier_streams(self) -> list[OwnerStreams]:
        ids = await crawl_ids(self._connection)
        return [OwnerStreams(self._connection, it) for it in ids if it.startswith(self._family)]

    async def _salvage(self) -> None:
        """Pages that were fetched but never committed need not be fetched again."""
        for streams in await self._earlier_streams():
            for entry in await streams.unacknowledged():
                self._salvaged |= self._inbox.salvage(entry)
            await streams.remove()

    async def _clear_up(self) -> None:
        with suppress(RedisError, TimeoutError):  # Failing that, the keys expire.
            async with asyncio.timeout(_CLOSING_SECONDS):
                for streams in await self._earlier_streams():
                    await streams.remove()
        self._running = None

    def _grant(self, grant: messages.Permit) -> None:
        self._updates.grants.append(encode(grant))
        self._has_updates.set()

    async def _send(self, streams: OwnerStreams) -> None:
        while True:
            await self._has_updates.wait()
            self._has_updates.clear()
            updates, self._updates = self._updates, Updates()
            updates.orders += self._orders()
            updates.done_results += self._results.take_committed(streams)
            await streams.send(updates)

    def _orders(self) -> list[tuple[str, bytes]]:
        orders = []
        for ticket, task in self._ledger.hand_out():
            url, options = task.url, task.options
            if salvaged := self._salvaged.pop(url, None):
                del self._ledger.out[ticket]
                self._results.put((salvaged.page, salvaged.links))
                continue
            # An order that may wait long for a tab, or for isolation, asks when it is ready.
            may_wait = self._options.render or task.is_suspect
            has_permit = not may_wait and self._permits.give_in_advance(ticket, url, options)
            permit = ticket if has_permit else None
            order = messages.Order(url, options.validators, permit, task.is_suspect)
            orders.append((ticket, encode(order)))
        return orders

    async def _receive(self, streams: OwnerStreams) -> None:
        interval = min(self._lease / 4, 1.0)
        next_round = 0.0
        while True:
            lapsed = None
            if time.monotonic() >= next_round:
                next_round = time.monotonic() + interval
                await streams.prolong(self._lifetime)
                # Before reading: a result may be waiting, if it is the owner that was slow.
                lapsed = await streams.reclaim(self._lease)
            entries = await streams.receive(next_round - time.monotonic())
            is_awaited = [await self._take_in(streams, entry) for entry in entries]
            if lapsed is not None:
                for ticket in lapsed:
                    self._lose(ticket)
                self._registry.check(has_work=bool(self._ledger))
                self._permits.end_overdue(self._registry, self._options.timeout + self._lease)
            if entries:
                self._has_updates.set()
            if entries and not any(is_awaited):
                await asyncio.sleep(_GATHERING_SECONDS)

    async def _take_in(self, streams: OwnerStreams, entry: Entry) -> bool:
        """Returns whether the worker waits for an answer."""
        worker, is_awaited, has_items = entry.sender, False, False
        for message in self._inbox.read(entry):
            match message:
                case TaskResult():
                    has_items |= self._accept(entry, message)
                case messages.PermitReturn():
                    self._permits.end(message.permit, message.outcome)
                case messages.PermitRequest():
                    self._permits.ask(worker, message)
                    is_awaited = True
                case messages.Heartbeat():
                    self._registry.hear(worker)
                case messages.Alone() if message.ticket in self._ledger.out:
                    self._ledger.out[message.ticket].was_alone = True
                case messages.Leaving():
                    self._registry.remove(worker, message.problem)
                    self._permits.end_all(worker)
                    for ticket in await streams.dismiss(worker):
                        self._take_back(ticket)
        if has_items:
            self._results.end_entry(streams, entry.id)
        else:
            self._updates.done_results.append(entry.id)
        return is_awaited

    def _accept(self, entry: Entry, result: TaskResult) -> bool:
        if (task := self._ledger.out.get(result.ticket)) is None:
            return False
        if not self._inbox.is_sound(entry, result, task.url):
            return False  # The order's lease runs out, as if nothing had come.
        self._close(result.ticket)
        page, pair = result.page, (result.page, result.links)
        if self._recrawl and page.status == 304 and task.options.validators:
            pair = self._recrawl.carry_over_reported(page)
        self._results.put(pair)
        return True

    def _close(self, ticket: str) -> Task | None:
        self._updates.done_orders.append(ticket)
        self._permits.end(ticket)
        self._has_updates.set()
        return self._ledger.out.pop(ticket, None)

    def _take_back(self, ticket: str) -> None:
        if task := self._close(ticket):
            self._ledger.waiting.appendleft(task)

    def _lose(self, ticket: str) -> None:
        task = self._ledger.out.get(ticket)
        if task:
            task.losses += 1
        if task and task.was_alone:
            self._close(ticket)
            detail = f"{task.losses} workers were lost while they had it, the last to it alone"
            self._results.put(unanswered(task.url, FetchError(Reason.WORKER_LOST, detail)))
        else:
            self._take_back(ticket)
