"""From WARC files to a crawl file: what a crawl would store if the archive were the site."""

import asyncio
import logging
import math
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from crawlgraph.core import limits, statuses
from crawlgraph.core.items import FoundBy, State
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site, twins_of
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction import EXTRACTOR
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.parse_pool import MOST_CHILDREN, ParsePool
from crawlgraph.fetching.outcomes import answered, unanswered, unreadable
from crawlgraph.fetching.request_options import FetchError, RequestOptions
from crawlgraph.fetching.sitemaps import Sitemaps
from crawlgraph.frontier.external_hosts import ExternalHosts
from crawlgraph.frontier.resources import ResourceChecker
from crawlgraph.frontier.rules import BLOCKED, Rules, Verdict
from crawlgraph.importers.archive import Archive, bodiless, respelled
from crawlgraph.importers.archive_access import access_to
from crawlgraph.importers.builder import Builder, read_and_hash
from crawlgraph.importers.root import Step, find_root, options_from, site_of
from crawlgraph.store.captures import CaptureIndex, Held
from crawlgraph.store.fields import SITEMAPS, TWINS
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.metadata import Source

logger = logging.getLogger(__name__)

_PAGES_AT_ONCE = 8 * MOST_CHILDREN


def import_warcs(
    paths: Sequence[Path], file: CrawlFile, typed: Mapping[str, str], on_url: Callable[[], object]
) -> None:
    """Fill the crawl file from WARC files. `on_url` is called for each URL, to show progress."""
    with closing(CaptureIndex(file.path.with_name("captures.db"))) as index:
        archive = Archive(paths, index)
        step = partial(_step, archive, typed)
        chain = find_root(index.origins(), index.pages, step, typed)
        file.metadata.source, file.metadata.extractor = Source.WARC, EXTRACTOR
        file.metadata.options = {"start": chain[0], **typed}
        asyncio.run(_Import(archive, file, chain, options_from(chain[0], typed), on_url).run())


def _step(archive: Archive, typed: Mapping[str, str], url: str) -> Step:
    try:
        if held := archive.held(url):
            page, _ = answered(
                archive.result(held, RequestOptions()), Site(url), options_from(url, typed)
            )
            return Step(page.document is not None, page.redirect_to)
    except FetchError as error:
        logger.warning("%s cannot be the root: %s.", url, error)
    return Step(is_page=False)


class _Import:
    def __init__(
        self,
        archive: Archive,
        file: CrawlFile,
        chain: list[str],
        options: CrawlOptions,
        on_url: Callable[[], object],
    ):
        self._site = site = site_of(chain, options)
        self._archive, self._options, self._on_url = archive, options, on_url
        self._origins = archive.use_site(site)
        self._access = access_to(archive, site, options)
        self._rules = Rules(options, sitemap_is_given=False)
        self._builder = Builder(file, site, chain)
        self._parse_pool = ParsePool(own_cores=0)
        self._stand_ins: set[str] = set()
        """Captured URLs that have answered for another spelling."""
        self._first, self._last = math.inf, -math.inf

    async def run(self) -> None:
        if await self._verdict(self._site.root):
            raise CrawlgraphError(
                f"The archived robots.txt blocks {self._site.root}. To import the site even so, "
                "give --robots ignore."
            )
        try:
            await self._read_sitemaps()
            await self._add_pages()
            await self._check_resources()
            self._builder.writer.save_robots(self._access.robots.bodies(self._site))
        finally:
            await self._parse_pool.close()
        if twins_of(self._site.root):
            self._builder.file.metadata.fields.remove(TWINS)
        self._builder.finish(*(datetime.fromtimestamp(it, UTC) for it in (self._first, self._last)))

    async def _read_sitemaps(self) -> None:
        builder, records = self._builder, {}
        async for record in Sitemaps(self._access).read(list(self._options.sitemap), None):
            builder.seed(record.pages, FoundBy.SITEMAP)
            builder.writer.save_sitemap(record)
            records[record.url] = record.unread
        builder.writer.finish_sitemaps(list(records))
        if all(records.values()):
            builder.file.metadata.fields.remove(SITEMAPS)

    async def _check_resources(self) -> None:
        async def always() -> bool:
            return True

        file, table = self._builder.file, self._builder.writer.resources
        hosts = ExternalHosts(self._rules, self._access.robots)
        checker = ResourceChecker(file, table, self._access, self._rules, hosts)
        await checker.check(most=sys.maxsize, site_is_up=always, retries=False)

    async def _add_pages(self) -> None:
        """Every page, linked or not. Files and errors are listed only if something names them."""
        index, table = self._archive.index, self._builder.table
        plain, escaped, blocked = [], [], 0
        for url in map(self._site.clean, index.pages(self._origins)):
            if verdict := await self._verdict(url):
                blocked += verdict is BLOCKED
            elif respelled(url) != url:
                escaped.append(url)  # A link may yet tell how the site spells it.
            elif (held := self._archive.held(url)) and _is_html(held):
                plain.append(url)
        if blocked:
            logger.warning(
                "The archived robots.txt blocks %d archived pages; --robots ignore reads them.",
                blocked,
            )
        await self._add(plain)
        await self._add_named()
        redirects = filter(
            self._leads_to_page, map(self._site.clean, index.redirects(self._origins))
        )
        for url in [*escaped, *redirects]:
            if table.state(url) is None and url not in self._stand_ins:
                self._builder.seed([url], FoundBy.LIST)
                await self._add_named()

    def _leads_to_page(self, url: str | None) -> bool:
        for _ in range(limits.REDIRECT_HOPS):
            if not (url and url in self._site and (held := self._archive.held(url))):
                break
            if _is_html(held):
                return True
            url = bodiless(held).location
        return False

    async def _add_named(self) -> None:
        for batch in self._builder.queued():
            await self._add([url async for url in self._admitted(batch)])

    async def _admitted(self, urls: list[str]) -> AsyncIterator[str]:
        for url in urls:
            if verdict := await self._verdict(url):
                self._builder.leave(url, *verdict)
            elif (held := self._archive.held(url)) is None or self._leads_back(held):
                self._builder.leave(url)
            else:
                yield url

    def _leads_back(self, held: Held) -> bool:
        """Another spelling that redirects to the URL tells nothing of the URL itself."""
        location = bodiless(held).location
        is_stand_in = held.latest.url != held.url
        return is_stand_in and location is not None and self._site.clean(location) == held.url

    async def _verdict(self, url: str) -> Verdict | None:
        if url != self._site.root and (verdict := self._rules.by_url(url)):
            return verdict
        return None if await self._access.request_options(url) else BLOCKED

    async def _add(self, urls: Iterable[str]) -> None:
        answers = self._archive.answers(urls)

        async def store_some() -> None:
            for held, outcome in answers:
                await self._store(held, outcome)
                await asyncio.sleep(0)  # A child is started, and heard, only while this waits.

        tasks = [asyncio.create_task(store_some()) for _ in range(_PAGES_AT_ONCE)]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _store(self, held: Held, outcome: FetchResult | FetchError) -> None:
        if isinstance(outcome, FetchError):
            page, links = unanswered(held.url, outcome)
        else:
            try:
                # Whatever its size: while this process parsed it, every child would run dry.
                page, links = await self._parse_pool.call(
                    0, read_and_hash, outcome, self._site, self._options
                )
            except Exception as error:
                page, links = unreadable(outcome, error)
        # An answer without a type was only taken for a page; if it is linked, it will come again.
        is_asset = page.state is State.FETCHED and not (page.document or page.redirect_to)
        if is_asset and page.reason is None and self._builder.table.state(page.url) is None:
            return
        self._builder.add(page, links)
        if held.latest.url != held.url and respelled(held.latest.url) != held.latest.url:
            self._stand_ins.add(self._site.clean(held.latest.url))
        self._first = min(self._first, held.latest.date)
        self._last = max(self._last, held.latest.date)
        self._on_url()


def _is_html(held: Held) -> bool:
    result = bodiless(held)
    return result.status in statuses.OK and result.headers.may_be_html
