"""Workers' items on their way to the crawl file. Redis keeps each until it is committed."""

import asyncio
from collections import deque
from dataclasses import dataclass

from scrapy.crawler import Crawler

from crawlgraph.core.items import ItemPair
from crawlgraph.distributed.streams import OwnerStreams
from crawlgraph.store.file import CrawlFile


@dataclass(frozen=True, slots=True)
class _Receipt:
    streams: OwnerStreams
    entry_id: str


class ResultQueue:
    """Passes workers' items to the pipelines, and knows which stream entries are committed."""

    def __init__(self, crawler: Crawler, file: CrawlFile):
        self._crawler, self._file = crawler, file
        self._queue: asyncio.Queue[ItemPair | _Receipt] = asyncio.Queue()
        self._uncommitted: deque[tuple[int, _Receipt]] = deque()
        """Each with the number of commits that the file had when its items were stored."""

    def put(self, pair: ItemPair) -> None:
        self._queue.put_nowait(pair)

    def end_entry(self, streams: OwnerStreams, entry_id: str) -> None:
        """Mark that all items of this entry have been put."""
        self._queue.put_nowait(_Receipt(streams, entry_id))

    def take_committed(self, streams: OwnerStreams) -> list[str]:
        """Return the ids of the entries of these streams that Redis may now forget."""
        entry_ids = []
        while self._uncommitted and self._uncommitted[0][0] < self._file.commits:
            _, receipt = self._uncommitted.popleft()
            if receipt.streams is streams:
                entry_ids.append(receipt.entry_id)
        return entry_ids

    async def run(self) -> None:
        # Not by way of the spider's output, where each item costs several turns of the reactor.
        process = self._crawler.engine.scraper.start_itemproc_async
        while True:
            match await self._queue.get():
                case _Receipt() as receipt:
                    self._uncommitted.append((self._file.commits, receipt))
                case page, links:
                    await process(page, response=None)
                    await process(links, response=None)
            self._queue.task_done()

    async def join(self) -> None:
        """Wait until all that was put is stored."""
        await self._queue.join()
