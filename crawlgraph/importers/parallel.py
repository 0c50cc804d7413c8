"""Reading answers on every core, while this process feeds them and stores what they find."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from crawlgraph.core.items import ItemPair
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.parse_pool import ParsePool
from crawlgraph.importers.builder import read_and_hash

T = TypeVar("T")

_MOST_CORES = 4
"""One process can store no faster than these read."""
_JOBS_PER_CORE = 12


class Core:
    """One child process that reads the answers of an import."""

    def __init__(self, site: Site, options: CrawlOptions):
        self._site, self._options = site, options
        self._child = ParsePool()

    async def read(self, result: FetchResult) -> ItemPair:
        # Whatever its size: while this process parsed a large page, every child would run dry.
        return await self._child.call(0, read_and_hash, result, self._site, self._options)

    async def close(self) -> None:
        await self._child.close()


class Cores:
    """A `Core` for each processor, up to as many as one process can store for."""

    def __init__(self, site: Site, options: CrawlOptions):
        self._cores = [Core(site, options) for _ in range(min(os.cpu_count() or 1, _MOST_CORES))]

    async def share(self, jobs: Iterator[T], do: Callable[[Core, T], Awaitable[None]]) -> None:
        """Run `do` on every job, with several jobs in hand for each core."""

        async def work(core: Core) -> None:
            for job in jobs:
                await do(core, job)
                await asyncio.sleep(0)  # A child is started, and heard, only while this waits.

        workers = [asyncio.create_task(work(core)) for core in self._cores * _JOBS_PER_CORE]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()

    async def close(self) -> None:
        for core in self._cores:
            await core.close()
