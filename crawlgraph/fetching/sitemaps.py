"""Finding and reading a site's sitemaps."""

import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress

from crawlgraph.core import limits, statuses, urls
from crawlgraph.core.items import REFUSALS, Reason
from crawlgraph.core.site import same_domain
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.sitemap import Sitemap, SitemapError, SitemapTooLargeError, read_sitemap
from crawlgraph.fetching.request_options import FetchError, RequestOptions
from crawlgraph.fetching.site_access import SiteAccess
from crawlgraph.store.writer import SitemapRecord

logger = logging.getLogger(__name__)

_MOST_FOLDERS = 3


class _NotFetchedError(SitemapError):
    """Nothing is known of the sitemap itself."""


class _StatusError(SitemapError):
    def __init__(self, status: int):
        super().__init__(f"answers {status}")
        self.status = status


def _usual_places(root: str) -> list[str]:
    """At the top of the host, and in each folder down to the root, as /docs/sitemap.xml is."""
    folders = urls.segments(root)
    if "." in urls.path(root).rpartition("/")[2]:
        folders.pop()
    return [
        "/".join([urls.origin(root), *folders[:depth], "sitemap.xml"])
        for depth in range(min(len(folders), _MOST_FOLDERS) + 1)
    ]


class Sitemaps:
    """Reads a site's sitemaps and indexes. With `met_trouble`, another try may find more.

    A staging copy serves the live site's robots.txt and sitemaps, so in those `live_origin` stands
    for its own.
    """

    def __init__(self, access: SiteAccess, live_origin: str | None = None):
        self._live = live_origin and f"{live_origin}/"
        self._access = access
        self._site = access.site
        self.met_trouble = False

    async def read(
        self, given: list[str], fetched: FetchResult | None
    ) -> AsyncIterator[SitemapRecord]:
        """Yield a record for each sitemap that is given, in robots.txt or in a usual place."""
        root = self._site.root
        given = [url for href in given if (url := urls.try_resolve(href, root))]
        named = list(given)
        with suppress(FetchError):
            declared = (await self._access.robots.file(root)).sitemaps
            named += [url for href in declared if (url := urls.try_resolve(self._here(href), root))]
        seen = dict.fromkeys([*named, *_usual_places(root)])
        guesses = seen.keys() - named
        ahead = deque((url, 1) for url in seen)
        while ahead:
            url, nesting = ahead.popleft()
            try:
                result = fetched if fetched and fetched.url == url else await self._get(url, given)
                if result.url != url and result.url in seen:
                    continue
                seen[result.url] = None
                sitemap = read_sitemap(result.body)
            except (SitemapError, FetchError) as error:
                if record := self._failure(url, error, is_guess=url in guesses):
                    logger.warning("Sitemap %s: %s.", url, error)
                    yield record
                continue
            problem = sitemap.problem or (None if sitemap.pages or sitemap.sitemaps else "empty")
            if sitemap.sitemaps and nesting > 1 and url not in named:
                sitemap.faults.append("it is an index, and another index lists it")
            children = (urls.try_resolve(self._here(href), result.url) for href in sitemap.sitemaps)
            for child in filter(None, children):
                guesses.discard(child)
                if child in (url, result.url):
                    problem = "lists itself"
                elif nesting >= limits.SITEMAP_NESTING or len(seen) >= limits.SITEMAP_FILES:
                    problem = "lists sitemaps that are too deeply nested, or too many"
                elif child not in seen:
                    seen[child] = None
                    ahead.append((child, nesting + 1))
            yield self._entries(url, result.url, sitemap, problem)

    def _here(self, href: str) -> str:
        if self._live and href.startswith(self._live):
            return f"{urls.origin(self._site.root)}/{href.removeprefix(self._live)}"
        return href

    def _failure(self, url: str, error: Exception, is_guess: bool) -> SitemapRecord | None:
        status = error.status if isinstance(error, _StatusError) else 0
        reason = error.reason if isinstance(error, FetchError) else None
        is_too_large = isinstance(error, SitemapTooLargeError) or reason is Reason.TOO_LARGE
        may_pass = (
            status == 429
            or status >= 500
            or (isinstance(error, FetchError) and not error.over_limit)
        )
        self.met_trouble |= may_pass
        if is_guess and not (may_pass or is_too_large):
            return None  # That a guess finds nothing is no fault of the site's.
        unread = isinstance(error, _NotFetchedError | FetchError) or status in REFUSALS
        return SitemapRecord(
            url, problem=str(error), unread=(unread or is_guess) and not is_too_large
        )

    def _entries(self, url: str, base: str, sitemap: Sitemap, problem: str | None) -> SitemapRecord:
        on_site = {href: self._site.own(self._here(href), base) for href in sitemap.pages}
        pages = list(filter(None, on_site.values()))
        if external := len(on_site) - len(pages):
            logger.warning("Sitemap %s lists %d URLs that are not on this site.", url, external)
        alternates = [
            (page, code, alternate)
            for href, code, other in sitemap.alternates
            if (page := on_site[href]) and (alternate := self._site.own(self._here(other), base))
        ]
        dates = [(page, day) for href, day in sitemap.dates.items() if (page := on_site[href])]
        return SitemapRecord(
            url, pages, alternates, external, problem, faults=sitemap.faults, dates=dates
        )

    async def _get(self, url: str, given: list[str]) -> FetchResult:
        async def options_for(hop: str) -> RequestOptions:
            external = hop not in self._site
            # A staging copy often names the sitemap of the live site, which is not this crawl's.
            trusted = any(same_domain(hop, known) for known in [self._site.root, *given])
            if not (trusted or self._access.client.public):
                raise _NotFetchedError(
                    "on another domain; give it as the sitemap option to read it"
                )
            delay = 0.0
            if not external:
                robots = await self._access.robots.rules(hop)
                if not robots.allows(hop) and url not in given:
                    raise SitemapError("blocked by robots.txt")
                delay = robots.delay
            return RequestOptions(
                limit=limits.SITEMAP_BYTES, any_type=True, external=external, delay=delay
            )

        result = [hop async for hop in self._access.client.chain().follow(url, options_for)][-1]
        if result.status not in statuses.OK:
            raise _StatusError(result.status)
        return result
