"""Following the redirects of a list of URLs, on any hosts, with each URL requested once."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scrapy.crawler import Crawler

from crawlgraph.core import limits, urls
from crawlgraph.core.items import REFUSALS, PageItem, Reason
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site, host_of_site
from crawlgraph.core.text import count_words
from crawlgraph.extraction import directives
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.robots import GOOGLEBOT, RobotsTxt
from crawlgraph.fetching.client import Chain, Client
from crawlgraph.fetching.page_reader import PageReader
from crawlgraph.fetching.request_options import FetchError, RequestOptions
from crawlgraph.fetching.robots import Robots
from crawlgraph.frontier.actions import acting
from crawlgraph.store.metadata import PROBE_PATH

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 15


@dataclass(slots=True)
class Hop:
    """What one URL answered. Without a `status` it was not read, and `why_unread` says why."""

    url: str
    status: int | None = None
    why_unread: str | None = None
    redirect_to: str | None = None
    is_blocked: bool = False
    """robots.txt forbids it to Googlebot."""
    noindex: bool = False
    canonical: str | None = None
    names: tuple[str, ...] = ()
    """A page's title and H1."""
    word_count: int = 0
    text_hash: int | None = None


@dataclass
class Tracing:
    """The URLs to follow, and what has been found so far."""

    starts: Sequence[str]
    hosts: set[str]
    """Those that the user has named, as `host_of_site` gives them."""
    staging: str | None = None
    """The origin that is asked in place of the hosts of `starts`."""
    chains: dict[str, list[Hop]] = field(default_factory=dict)
    """By start. In a loop, the last hop still redirects."""
    not_found: dict[str, Hop] = field(default_factory=dict)
    """By origin, the answer for a made-up URL."""
    staging_home: Hop | None = None


class Tracer:
    """Makes the requests of a `Tracing`. It keeps no cookies, as a search engine keeps none."""

    def __init__(self, crawler: Crawler, options: CrawlOptions, tracing: Tracing):
        self._options, self._tracing = options, tracing
        self._client, self._reader = Client(crawler), PageReader(options)
        self._robots = Robots(self._client, options)
        self._old_hosts = set(map(host_of_site, tracing.starts))
        self._acts = acting(options.actions)
        self._hops: dict[str, asyncio.Task[Hop]] = {}
        self._for_google: dict[str, RobotsTxt] = {}
        self._last_line = time.monotonic()

    async def run(self) -> None:
        """Return when every start has its chain."""
        tracing, starts = self._tracing, iter(self._tracing.starts)
        if tracing.staging:
            tracing.staging_home = (await self._follow(f"{tracing.staging}/"))[-1]
        await asyncio.gather(*(self._work(starts) for _ in range(self._options.concurrency)))

    async def close(self) -> None:
        for request in self._hops.values():
            request.cancel()
        await self._reader.parse_pool.close()

    async def _work(self, starts: Iterator[str]) -> None:
        tracing = self._tracing
        for start in starts:
            chain = await self._follow(start)
            if chain[-1].text_hash is not None:
                origin = urls.origin(chain[-1].url)
                tracing.not_found[origin] = await self._hop(
                    origin + PROBE_PATH, self._client.chain()
                )
            tracing.chains[start] = chain
            if time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
                self._last_line = time.monotonic()
                logger.info(
                    "Checked %s of %s URLs.",
                    *map("{:,}".format, map(len, (tracing.chains, tracing.starts))),
                )

    async def _follow(self, start: str) -> list[Hop]:
        hops: list[Hop] = []
        guarded, url = self._client.chain(), self._to_ask(start)
        while len(hops) <= limits.REDIRECT_HOPS and all(it.url != url for it in hops):
            hops.append(await self._hop(url, guarded))
            if hops[-1].redirect_to is None:
                break
            url = self._to_ask(hops[-1].redirect_to)
        return hops

    def _to_ask(self, url: str) -> str:
        staging = self._tracing.staging
        is_replaced = staging and host_of_site(url) in self._old_hosts
        return f"{staging}{urls.path_and_query(url)}" if is_replaced else url

    async def _hop(self, url: str, guarded: Chain) -> Hop:
        try:
            await guarded.enter(url)
        except FetchError as error:
            return Hop(url, why_unread=str(error))
        if url not in self._hops:
            self._hops[url] = asyncio.create_task(self._ask(url))
        return await self._hops[url]

    async def _ask(self, url: str) -> Hop:
        if self._acts.search(urls.path_and_query(url)):
            return Hop(url, why_unread="it looks as if it acts; give --actions none to request it")
        try:
            rules = await self._robots.rules(url, host_of_site(url) not in self._tracing.hosts)
            if rules.allows(url):
                result = await self._client.chain().get(url, RequestOptions(delay=rules.delay))
                assert result is not None
                hop = _as_hop(result, (await self._reader.read(result, Site(url)))[0])
            else:
                hop = Hop(
                    url, why_unread="robots.txt forbids it; on your own site, give --robots ignore"
                )
        except FetchError as error:
            return Hop(url, why_unread=str(error))
        if (origin := urls.origin(url)) not in self._for_google:
            self._for_google[origin] = RobotsTxt(rules.body, GOOGLEBOT)
        hop.is_blocked = not self._for_google[origin].allows(url)
        return hop


def _as_hop(result: FetchResult, page: PageItem) -> Hop:
    if result.status in (*REFUSALS, 407, 408) or page.reason in (
        Reason.CHALLENGE,
        Reason.RETRY_LATER,
    ):
        return Hop(result.url, why_unread=f"the server turns crawlers away ({result.status})")
    if page.reason not in (None, Reason.BAD_LOCATION):
        return Hop(result.url, why_unread=page.detail or page.reason)
    hop = Hop(result.url, result.status, redirect_to=page.redirect_to)
    if document := page.document:
        hop.noindex, hop.canonical = document.noindex, document.canonical
        hop.names = tuple(filter(None, [document.title, document.h1]))
        hop.word_count, hop.text_hash = count_words(document.text), hash((hop.names, document.text))
    else:
        hop.noindex = directives.forbid_index(
            directives.from_headers(result.headers.all(b"x-robots-tag"))
        )
    return hop
