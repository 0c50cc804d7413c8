"""From the start URL, along its redirects, to the root."""

from dataclasses import dataclass, field

from crawlgraph.core import limits, statuses, urls
from crawlgraph.core.items import ItemPair, LinksItem, PageItem, Reason, State
from crawlgraph.core.site import Site, same_domain
from crawlgraph.crawl import start_errors
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.sitemap import SitemapError, read_sitemap
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import unanswered
from crawlgraph.fetching.page_reader import PageReader
from crawlgraph.fetching.request_options import FetchError, RequestOptions
from crawlgraph.fetching.robots import Robots

_MAY_BE_SITEMAP = (".xml", ".gz", ".txt", ".rss", ".atom", "sitemap")
_SITEMAP_BEGINNINGS = (b"<?xml", b"<urlset", b"<sitemapindex", b"\x1f\x8b")


@dataclass
class StartResult:
    """Where the start led. With a `problem`, `root` is only how far it got."""

    root: str
    hops: dict[str, ItemPair] = field(default_factory=dict)
    sitemap: FetchResult | None = None
    problem: str | None = None
    answered: bool = False

    @property
    def live_origin(self) -> str | None:
        """The origin of another site on which the root names its own path as canonical."""
        document = self.hops[self.root][0].document if self.root in self.hops else None
        canonical = document.canonical if document else None
        if not canonical or canonical in Site(self.root):
            return None
        return urls.origin(canonical) if urls.path(canonical) == urls.path(self.root) else None


class RootFinder:
    """Follows the start URL to the page that the site is crawled from."""

    def __init__(self, client: Client, robots: Robots, reader: PageReader):
        self._client = client
        self._robots = robots
        self._reader = reader
        self._options = reader.options

    async def find(self) -> StartResult:
        """Return where the start leads. For a sitemap, that is the home page of its site."""
        tried = []
        for start in self._options.start_urls:
            start_result = await self._enter(start)
            tried.append(start_result)
            if start_result.answered:
                break
        else:
            start_result = tried[0]
        if start_result.sitemap is not None:
            home_url = f"{urls.origin(start_result.root)}/"
            home = await self._enter(home_url)
            if home.problem or home.sitemap or home.root not in Site(start_result.root):
                # The sitemap's pages can be crawled even so; the frontier will record the home.
                home = StartResult(home_url)
            home.sitemap = start_result.sitemap
            return home
        return start_result

    async def _enter(self, start: str) -> StartResult:
        start_result = StartResult(Site(start, drop_params=self._options.drop_params).clean(start))
        chain = self._client.chain()
        while True:
            url = start_result.root
            self._client.public = await self._client.is_public(url)
            try:
                robots = await self._robots.rules(url)
                if not robots.allows(url):
                    start_result.answered = True
                    blocked = PageItem(url, State.BLOCKED, Reason.ROBOTS)
                    return self._end(start_result, (blocked, LinksItem(url)))
                result = await chain.get(url, _request_options(url, robots.delay))
            except FetchError as error:
                start_result.answered |= error.reason in (
                    Reason.ROBOTS_UNAVAILABLE,
                    Reason.CHALLENGE,
                )
                return self._end(start_result, unanswered(url, error))
            start_result.answered = True
            if result is None:
                start_result.problem = (
                    f"{start} redirects in a loop, or over {limits.REDIRECT_HOPS} times."
                )
                return start_result
            if result.status in statuses.OK and _is_sitemap(result):
                start_result.sitemap = result
                return start_result
            site = Site(url, self._options.subdomains, self._options.drop_params)
            page, _ = pair = await self._reader.read(result, site)
            if page.redirect_to is None:
                if url in start_result.hops and page.document:
                    page.reason = Reason.COOKIE
                return self._end(start_result, pair, result)
            start_result.hops[url] = pair
            if not same_domain(url, page.redirect_to):
                start_result.problem = start_errors.moved(start, page.redirect_to)
                return start_result
            start_result.root = page.redirect_to

    def _end(
        self, start_result: StartResult, pair: ItemPair, result: FetchResult | None = None
    ) -> StartResult:
        start_result.problem = start_errors.why_start_fails(
            pair, result, bool(start_result.hops), self._options
        )
        # A login form or an empty shell is not the site, so it is not stored as a page of it.
        if start_result.problem is None or pair[0].document is None:
            start_result.hops[start_result.root] = pair
        return start_result


def _request_options(url: str, delay: float) -> RequestOptions:
    looks_like_sitemap = any(mark in url.lower() for mark in _MAY_BE_SITEMAP)
    limit = limits.SITEMAP_BYTES if looks_like_sitemap else limits.BODY_BYTES
    return RequestOptions(limit=limit, any_type=True, delay=delay)


def _is_sitemap(result: FetchResult) -> bool:
    beginning = result.body.lstrip(b"\xef\xbb\xbf \t\r\n")
    if result.is_html and not beginning.startswith(_SITEMAP_BEGINNINGS):
        return False
    try:
        read_sitemap(result.body)
    except SitemapError:
        return False
    return True
