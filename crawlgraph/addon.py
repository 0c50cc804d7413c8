"""The Scrapy add-on, which installs crawlgraph's components beside the user's own.

It leaves other spiders as Scrapy has them, so `scrapy fetch` and `scrapy shell` work as usual.
"""

from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlgraph.core import platforms
from crawlgraph.fetching.spider import FORCED, FetchingSpider
from crawlgraph.spiders.site import SiteSpider

_DEFAULTS = {
    # The stock middlewares merge, drop and follow requests without a word, and an audit has to
    # record every one. Only proxies are left to Scrapy.
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750
    },
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
    "SPIDER_MIDDLEWARES_BASE": {},
    # The frontier in the crawl file decides what is new and what comes next.
    "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "CONCURRENT_ITEMS": 1,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
    "MEMUSAGE_ENABLED": platforms.can_measure_memory(),
    "LOG_FORMATTER": "crawlgraph.crawl.progress.QuietFormatter",
    # Only with the render option. The crawl makes the browser's requests, and keeps its deadlines.
    "PLAYWRIGHT_BROWSER_PROVIDER": "crawlgraph.rendering.provider.ChromiumProvider",
    "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,
    "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": 0,
    # The function that lists a crawl file's indexable pages, which a recrawl checks again.
    "CRAWLGRAPH_INDEXABLE": "analysis.metrics.indexability.indexable_urls",
    # An aiohttp resolver class, and networks that the address guard treats as the public internet.
    "CRAWLGRAPH_RESOLVER": "aiohttp.ThreadedResolver",
    "CRAWLGRAPH_PUBLIC_NETWORKS": [],
    # The path of Chromium. By default, the environment variable of this name, or else a search.
    "CRAWLGRAPH_BROWSER": None,
    # The most images, scripts and other files that one crawl checks.
    "CRAWLGRAPH_MAX_RESOURCES": 100_000,
    # Seconds before the first retry; each later one waits twice as long.
    "CRAWLGRAPH_BACKOFF": 0.2,
    # Seconds that a site which has stopped answering gets to come back before the crawl stops.
    "CRAWLGRAPH_PATIENCE": 30.0,
    # Seconds of silence after which a worker's URLs go to the others.
    "CRAWLGRAPH_LEASE": 20.0,
    # Seconds that a crawl with the redis option waits for a worker, or for Redis, before it stops.
    "CRAWLGRAPH_WORKER_PATIENCE": 300.0,
}
_FETCHING: dict[str, dict[str, Any]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "crawlgraph.fetching.ignored.IgnoredMiddleware": 0,
        "crawlgraph.fetching.retry.RetryMiddleware": 500,
        "crawlgraph.fetching.conditional.ConditionalMiddleware": 600,
        "crawlgraph.fetching.throttle_middleware.ThrottleMiddleware": 800,
    },
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(("http", "https"), "crawlgraph.fetching.handler.HttpHandler"),
        **dict.fromkeys(("data", "file", "ftp", "s3")),
    },
    "EXTENSIONS": {
        "scrapy.extensions.corestats.CoreStats": None,
        "scrapy.extensions.logstats.LogStats": None,
    },
}
_STORING: dict[str, dict[str, Any]] = {
    # A pipeline between these two sees the hashes, and has a say in what is stored.
    "ITEM_PIPELINES": {
        "crawlgraph.pipelines.fingerprint.FingerprintPipeline": 100,
        "crawlgraph.pipelines.store.StorePipeline": 1000,
    },
    "EXTENSIONS": {"crawlgraph.crawl.progress.Progress": 0, "analysis.extension.Reports": 10},
}


class Addon:
    """Enable it with `ADDONS = {"crawlgraph.addon.Addon": 0}`."""

    def __init__(self, spider: Spider | None):
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider)

    def update_settings(self, settings: BaseSettings) -> None:
        if not isinstance(self._spider, FetchingSpider):
            return
        settings.update(_DEFAULTS, "addon")
        _install(settings, _FETCHING)
        if isinstance(self._spider, SiteSpider):
            _install(settings, _STORING)
        # The options have taken these in, and our own middleware keeps the delay.
        at_once = self._spider.options.concurrency
        limits = {"CONCURRENT_REQUESTS": at_once, "CONCURRENT_REQUESTS_PER_DOMAIN": at_once}
        settings.update({**limits, "DOWNLOAD_DELAY": 0}, FORCED)


def _install(settings: BaseSettings, components: dict[str, dict[str, Any]]) -> None:
    """Add our components to the user's, who may move one of ours but not switch it off."""
    for name, ours in components.items():
        theirs = {
            key: it
            for key, it in settings.getdict(name).items()
            if it is not None or key not in ours
        }
        settings.set(name, ours | theirs, FORCED)
