"""A worker: it serves every crawl that Redis lists, until it is told to stop."""

import asyncio
import logging
import os
import secrets
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from crawlgraph.core.options import WorkerOptions
from crawlgraph.distributed.connection import Connection, RedisError
from crawlgraph.distributed.crawl_config import options_for_worker
from crawlgraph.distributed.isolation import Isolation
from crawlgraph.distributed.messages import (
    VERSION,
    CrawlConfig,
    Leaving,
    MessageError,
    Reader,
    encode,
)
from crawlgraph.distributed.streams import Entry, WorkerStreams, crawl_ids
from crawlgraph.distributed.worker_session import SharedByCrawls, WorkerSession
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.parse_pool import ParsePool

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_SECONDS_BEFORE_REJOINING = 10.0
_FAREWELL_SECONDS = 2.0
_CONFIG = Reader[CrawlConfig](CrawlConfig)


class Worker:
    """Runs a `WorkerSession` for each crawl, and joins again after any trouble."""

    def __init__(self, options: WorkerOptions, settings: Settings):
        """Raises CrawlgraphError if Redis cannot be used."""
        self._connection = Connection(options.redis, options.redis_password)
        self._connection.check()
        self._settings = settings.copy()
        # Containers may share both a host name and a process id.
        self._name = f"{socket.gethostname()[:100]}-{os.getpid()}-{secrets.token_hex(2)}"
        # With all parsing in the child, no page can keep this process from renewing its leases.
        self._shared = SharedByCrawls(ParsePool(takes_all=True), Isolation(), asyncio.Event())
        self._sessions: dict[str, asyncio.Task[None]] = {}
        self._problems: dict[str, str] = {}

    async def run(self) -> None:
        logger.info("Worker %s is waiting for crawls at %s", self._name, self._connection.url)
        has_redis = True
        while True:
            try:
                listed = await crawl_ids(self._connection)
            except RedisError as error:
                if has_redis:
                    logger.warning("%s Waiting for it.", error)
                has_redis = False
            else:
                if not has_redis:
                    logger.info("Redis is back.")
                has_redis = True
                self._sessions = {key: it for key, it in self._sessions.items() if not it.done()}
                self._problems = {key: it for key, it in self._problems.items() if key in listed}
                for crawl_id in set(listed) - self._sessions.keys():
                    self._sessions[crawl_id] = asyncio.create_task(self._serve(crawl_id))
            await asyncio.sleep(_POLL_SECONDS)

    async def close(self) -> None:
        """Hand back what is in hand, so that no owner waits for a lease to run out."""
        self._shared.closing.set()
        await asyncio.gather(*self._sessions.values())
        await self._shared.parse_pool.close()
        await self._connection.close()

    async def _serve(self, crawl_id: str) -> None:
        streams = WorkerStreams(self._connection, crawl_id, self._name)
        problem = None
        try:
            if (entry := await streams.config()) is None:
                return
            await self._work(streams, entry)
        except RedisError as error:
            # A crawl that ends takes its streams away. Other trouble with Redis is worth a word.
            problem = str(error) if error.is_refusal else None
        except CrawlgraphError as error:
            problem = str(error)
        except MessageError as error:
            problem = f"The crawl sent a faulty message: {error}."
        except Exception as error:
            logger.exception("crawlgraph has a fault. Please report it with these lines:")
            problem = f"It met with an error of crawlgraph's own: {type(error).__name__}."
        with suppress(RedisError, TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await streams.send([encode(Leaving(problem))])
        if problem:
            if self._problems.get(crawl_id) != problem:
                logger.warning("This worker cannot take part in a crawl. %s", problem)
            self._problems[crawl_id] = problem
            with suppress(TimeoutError):
                await asyncio.wait_for(self._shared.closing.wait(), _SECONDS_BEFORE_REJOINING)

    async def _work(self, streams: WorkerStreams, entry: Entry) -> None:
        if entry.version != VERSION:
            raise CrawlgraphError(
                f"It runs {VERSION}, and the owner {entry.version}. Install the same on both."
            )
        config = _CONFIG.read(entry.body)
        while await streams.owner_is_silent(config.lease) and not self._shared.closing.is_set():
            await asyncio.sleep(_POLL_SECONDS)
        with tempfile.TemporaryDirectory(prefix="crawlgraph-") as scratch:
            options = await asyncio.to_thread(options_for_worker, config, Path(scratch))
            crawler = Crawler(WorkerSession, self._settings)
            await crawler.crawl_async(streams, config, options, self._shared)
        session = crawler.spider
        assert isinstance(session, WorkerSession)
        if session.has_joined:
            logger.info("Left the crawl of %s after %s URLs.", config.root, f"{session.fetched:,}")
        if session.failure:
            raise session.failure
