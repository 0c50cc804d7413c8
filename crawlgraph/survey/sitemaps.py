"""Finding and reading a site's sitemaps."""

import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress

from crawlgraph import limits, urls
from crawlgraph.extraction.answer import Answer
from crawlgraph.extraction.sitemap import Sitemap, SitemapError, read_sitemap
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.visit import FetchError, Visit
from crawlgraph.site import Site, same_domain
from crawlgraph.store.writer import SitemapRecord

logger = logging.getLogger(__name__)


class Sitemaps:
    def __init__(self, client: Client, robots: Robots, site: Site):
        self._client = client
        self._robots = robots
        self._site = site

    async def read(self, given: list[str], fetched: Answer | None) -> AsyncIterator[SitemapRecord]:
        """Each sitemap that is given, named in robots.txt or at /sitemap.xml, with its URLs."""
        root = self._site.root
        given = [url for href in given if (url := urls.try_resolve(href, root))]
        named = list(given)
        with suppress(FetchError):
            declared = (await self._robots.file(root)).sitemaps
            named += [url for href in declared if (url := urls.try_resolve(href, root))]
        guess = f"{urls.origin(root)}/sitemap.xml"
        seen = dict.fromkeys([*named, guess])
        ahead = deque((url, 1) for url in seen)
        while ahead:
            url, nesting = ahead.popleft()
            try:
                answer = fetched if fetched and fetched.url == url else await self._get(url, given)
                if answer.url != url and answer.url in seen:
                    continue
                seen[answer.url] = None
                sitemap = read_sitemap(answer.body)
            except (SitemapError, FetchError) as error:
                # That a guess finds nothing is no fault of the site's.
                if url in named or url != guess or str(error).startswith(("too large", "over")):
                    logger.warning("Sitemap %s: %s.", url, error)
                    yield SitemapRecord(url, problem=str(error))
                continue
            problem = None if sitemap.pages or sitemap.sitemaps else "empty"
            for child in filter(
                None, (urls.try_resolve(it, answer.url) for it in sitemap.sitemaps)
            ):
                if child in (url, answer.url):
                    problem = "lists itself"
                elif nesting >= limits.SITEMAP_NESTING or len(seen) >= limits.SITEMAP_FILES:
                    problem = "lists sitemaps that are too deeply nested, or too many"
                elif child not in seen:
                    seen[child] = None
                    ahead.append((child, nesting + 1))
            yield self._entries(url, answer.url, sitemap, problem)

    def _entries(self, url: str, base: str, sitemap: Sitemap, problem: str | None) -> SitemapRecord:
        on_site = {href: self._site.own(href, base) for href in sitemap.pages}
        pages = list(filter(None, on_site.values()))
        if outside := len(on_site) - len(pages):
            logger.warning("Sitemap %s lists %d URLs that are not on this site.", url, outside)
        alternates = [
            (page, code, alternate)
            for href, code, other in sitemap.alternates
            if (page := on_site[href]) and (alternate := self._site.own(other, base))
        ]
        return SitemapRecord(url, pages, alternates, outside, problem)

    async def _get(self, url: str, given: list[str]) -> Answer:
        async def visit_for(hop: str) -> Visit:
            outside = hop not in self._site
            # A staging copy often names the sitemap of the live site, which is not this crawl's.
            trusted = any(same_domain(hop, known) for known in [self._site.root, *given])
            if not (trusted or self._client.public):
                raise SitemapError("on another domain; give it as the sitemap option to read it")
            delay = 0.0
            if not outside:
                robots = await self._robots.rules(hop)
                if not robots.allows(hop) and url not in given:
                    raise SitemapError("blocked by robots.txt")
                delay = robots.delay
            return Visit(limit=limits.SITEMAP_BYTES, any_type=True, outside=outside, delay=delay)

        answer = [hop async for hop in self._client.chain().follow(url, visit_for)][-1]
        if answer.status != 200:
            raise SitemapError(f"answers {answer.status}")
        return answer
