"""A worker in the form of a spider, which is what scrapyd can run."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.extras import require_extra
from crawlgraph.core.options import WorkerOptions, gather, without_scrapyds_own
from crawlgraph.fetching.spider import FORCED

if TYPE_CHECKING:
    from crawlgraph.distributed.worker import Worker


class WorkerSpider(Spider):
    """It requests nothing itself: each crawl that it serves gets a crawler of its own."""

    name = "worker"

    def __init__(self, worker: "Worker"):
        super().__init__()
        self._worker = worker

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """The user's pipelines run on the owner, where items are stored."""
        settings.set("ITEM_PIPELINES", {}, FORCED)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: Any) -> Self:
        typed = gather(without_scrapyds_own(arguments), WorkerOptions)
        options = parse_options(WorkerOptions, typed)
        require_extra("redis", "Crawling with workers")
        from crawlgraph.distributed.worker import Worker

        return super().from_crawler(crawler, Worker(options, crawler.settings))

    async def start(self) -> AsyncIterator[Any]:
        await self._worker.run()
        return
        yield

    async def closed(self, reason: str) -> None:
        await self._worker.close()
