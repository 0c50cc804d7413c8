"""One run of a crawl: its parts, the order of its stages, and how it ends."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterable
from typing import Protocol, cast

from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro

from crawlgraph.core.items import FoundBy, ItemPair, LinksItem, PageItem, Revisit
from crawlgraph.core.platforms import shell_command
from crawlgraph.core.site import Site
from crawlgraph.crawl.open_crawl import OpenedCrawl, now
from crawlgraph.crawl.preflight import Preflight
from crawlgraph.crawl.recrawl import Recrawl
from crawlgraph.crawl.root import RootFinder, StartResult
from crawlgraph.crawl.twins import ask_twins
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.parse_pool import ParsePool
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import revisited, unanswered
from crawlgraph.fetching.page_reader import PageReader
from crawlgraph.fetching.request_options import RequestOptions
from crawlgraph.fetching.retry import attempts_allowed
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.site_access import SiteAccess
from crawlgraph.frontier.cookies import CookieChains
from crawlgraph.frontier.external import ExternalLinkChecker
from crawlgraph.frontier.external_hosts import ExternalHosts
from crawlgraph.frontier.queue import Frontier, Job
from crawlgraph.frontier.resources import ResourceChecker
from crawlgraph.store.writer import Writer

Output = Job | PageItem | LinksItem

BATCH_PAGES = 100
BATCH_SECONDS = 1.0


class Workers(Protocol):
    """Other machines that fetch for a crawl."""

    async def run(self, jobs: AsyncIterator[Job], recrawl: Recrawl | None) -> None:
        """Return when the items of all these jobs are stored."""

    async def stop(self) -> None:
        """Store nothing more."""

    async def close(self) -> None:
        """Let the workers go."""


class CrawlSession:
    """Tells the spider what to request, and stores what comes back through the pipelines."""

    # These are made once the root is known.
    access: SiteAccess
    frontier: Frontier
    resources: ResourceChecker
    _writer: Writer

    def __init__(self, crawler: Crawler, opened: OpenedCrawl):
        self._crawler, self._listed = crawler, opened.listed
        self.file, self.options = opened.file, opened.options
        self.components = opened.components
        self.client = Client(crawler)
        self.robots = Robots(self.client, self.options)
        self.parse_pool = ParsePool()
        self._renderer = None
        if self.options.render:
            from crawlgraph.rendering.renderer import Renderer  # loads Playwright

            self._renderer = Renderer(crawler, self.client, self.robots, self.options)
        self._reader = PageReader(self.options, self.parse_pool, self._renderer)
        self.workers: Workers | None = None
        self.recrawl: Recrawl | None = None
        self.failure: BaseException | None = None
        """What ended the crawl early, other than a signal."""
        self.close_reason = ""
        """What Scrapy gave as its reason for closing the spider."""
        self._may_commit = True
        """False once an error may have left half of a page written."""
        self._preflight: Preflight | None = None
        self._twins: asyncio.Task[dict[str, tuple[int | None, str]]] | None = None
        self._added_early: list[str] = []
        self._retries = attempts_allowed(crawler.settings) > 1
        self._uncommitted, self._committed_at = 0, time.monotonic()

    async def run(self) -> AsyncIterator[Output]:
        """Yield each URL to request, and the items of those that were fetched in another way."""
        metadata = self.file.metadata
        if self._renderer:
            await self._renderer.start()
        if metadata.since:
            self.recrawl = Recrawl(metadata, self.options, self._crawler.settings)
        start = None
        if metadata.root is None:
            start = await RootFinder(self.client, self.robots, self._reader).find()
            metadata.root, metadata.public = start.root, self.client.public
            metadata.live_origin = start.live_origin
            metadata.start_sitemap = start.sitemap.url if start.sitemap else None
        self._prepare_for(metadata.root)
        if start:
            async for output in self._store_start(start):
                yield output
        self._preflight = preflight = Preflight(self.file, self.frontier, self._writer, self.access)
        preflight.add(self._added_early)
        if not metadata.preflight_done:
            await preflight.run(self._listed, start.sitemap if start else None)
        self._twins = asyncio.create_task(ask_twins(self.access))
        async for output in self._follow_links():
            yield output
        if self.recrawl:
            preflight.add(await self.recrawl.were_indexable)
        if metadata.preflight_has_gaps:
            await preflight.run()
        if self.frontier.table.count_queued():
            async for output in self._follow_links():
                yield output
        if not self._writer.count_pages():
            raise CrawlgraphError(f"No URL of {metadata.root} or of its sitemap gave a page.")
        if self.options.resources == "on":
            most = self._crawler.settings.getint("CRAWLGRAPH_MAX_RESOURCES")
            await self.resources.check(most, self.frontier.outages.site_is_up, self._retries)
        metadata.twins = await self._twins
        self._writer.save_robots(self.robots.bodies(self.access.site))
        metadata.finished = now()
        self.file.save_metadata()

    def add_url(self, url: str) -> None:
        """Queue a URL as if the `urls` file had listed it, as soon as the root is known."""
        if self._preflight:
            self._preflight.add([url])
        else:
            self._added_early.append(url)

    def _prepare_for(self, root: str) -> None:
        self.client.public = self.file.metadata.public
        site = Site(root, self.options.subdomains, self.options.drop_params)
        self.access = SiteAccess(site, self.options, self.client, self.robots, self._reader)
        self.frontier = Frontier(self._crawler, self.file, self.access)
        self._writer = Writer(self.file.connection, self.frontier.table)
        rules = self.frontier.rules
        self.resources = ResourceChecker(
            self.file, self._writer.resources, self.access, rules, ExternalHosts(rules, self.robots)
        )
        if self.recrawl:
            self.resources.earlier = self.recrawl.resource

    async def _store_start(self, start: StartResult) -> AsyncIterator[Output]:
        hops = [pair for url, pair in start.hops.items() if url in self.access.site]
        self.frontier.seed([*(page.url for page, _ in hops), start.root], FoundBy.START)
        self.file.save_metadata()
        for page, links in hops:
            self.frontier.requested += 1
            self.frontier.mark_in_flight(page.url)
            yield page
            yield links
        await self.frontier.settle()
        if start.problem:
            raise CrawlgraphError(start.problem)

    async def _follow_links(self) -> AsyncIterator[Output]:
        frontier = self.frontier
        cookie_chains = CookieChains(frontier, self.access)
        external = ExternalLinkChecker(frontier, self.access, self.resources.hosts)
        while True:
            if self.workers:
                # Last tries are made from here, which makes good what one worker could not reach.
                await self.workers.run(frontier.queued(), self.recrawl)
            for jobs in (frontier.queued(), frontier.last_tries()):
                async for job in jobs:
                    for output in self._begin(job):
                        yield output
            await frontier.check_for_outage()
            for pairs in (cookie_chains.walk(), external.check()):
                async for page, links in pairs:
                    yield page
                    yield links
            if not frontier.table.count_queued():
                return

    def _begin(self, job: Job) -> Iterable[Output]:
        if job.error:
            return revisited(unanswered(job.url, job.error), job.options.last_try)
        return [self.recrawl.conditional(job) if self.recrawl else job]

    async def read(self, result: FetchResult, options: RequestOptions) -> ItemPair:
        """Return the items for the answer to a job."""
        if self.recrawl and result.status == 304 and options.validators:
            return await self.recrawl.carry_over(result, self.parse_pool)
        return await self.access.record(result, options.last_try)

    def store(self, page: PageItem, links: LinksItem) -> None:
        """Write a page, queue the URLs that it names, and commit when a batch is full."""
        if self.failure:
            return
        if page.revisit is Revisit.LAST_TRY and not self._retries:
            page.revisit = None
        try:
            self.frontier.discover(page, links)
            self._writer.save(page, links)
            self.frontier.release(page)
            self._uncommitted += 1
            age = time.monotonic() - self._committed_at
            if self._uncommitted >= BATCH_PAGES or age >= BATCH_SECONDS:
                self.file.commit()
                self._uncommitted, self._committed_at = 0, time.monotonic()
        except Exception as error:
            self.fail(error)  # At once, or the next page would commit a half of this one.

    def resuming_command(self, command: str = "crawl") -> str:
        """Return the shell command that goes on with this crawl."""
        options, db = self.options, str(self.file.path.absolute())
        if self.components.arguments:  # Only Scrapy's own command takes settings.
            given = {"start": options.start, "db": db, "redis": options.redis}
            words = [word for name, it in given.items() if it for word in ("-a", f"{name}={it}")]
            return shell_command(["scrapy", "crawl", "site", *words, *self.components.arguments])
        workers = ["--redis", options.redis] if options.redis else []
        return shell_command(["crawlgraph", command, options.start, "--db", db, *workers])

    def fail(self, error: BaseException) -> None:
        """End the crawl now, with exit status 1."""
        self.note_failure(error)
        deferred_from_coro(self._crawler.engine.close_spider_async(reason="failed", error=True))

    def note_failure(self, error: BaseException) -> None:
        """Record why the crawl is ending, unless that is known, and store nothing more."""
        self._may_commit = self._may_commit and isinstance(error, CrawlgraphError)
        self.failure = self.failure or error
        if self._renderer:
            self._renderer.stop()

    async def close(self) -> None:
        """Commit the whole pages, close the file, and end every other process of the crawl."""
        if self._twins:
            self._twins.cancel()
        if self.workers:
            await self.workers.stop()
        try:
            if self._may_commit:
                self.file.commit()
        except sqlite3.Error as error:
            self.note_failure(error)
        self.file.close()
        for part in filter(None, [self.workers, self.parse_pool, self._renderer, self.recrawl]):
            await part.close()


def session_of(crawler: Crawler) -> CrawlSession:
    """Return the session of a crawler that runs the `site` spider."""
    return cast(CrawlSession, vars(crawler.spider)["session"])
