"""Choosing the site and the root among the URLs that an import holds."""

import heapq
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from crawlgraph.core import limits, urls
from crawlgraph.core.declarations import parse_options
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site, same_domain
from crawlgraph.errors import CrawlgraphError

logger = logging.getLogger(__name__)

_INDEX_FILE = re.compile(r"(?:index|default)\.\w+", re.IGNORECASE)
_CANDIDATES = 10
_SITES_NAMED = 5


class Step(NamedTuple):
    """What is known of one URL."""

    is_page: bool
    redirect_to: str | None = None


def options_from(start: str, typed: Mapping[str, str]) -> CrawlOptions:
    """Return an import's options, with this start unless the user gave one."""
    return parse_options(CrawlOptions, {"start": start, **typed})


def site_of(chain: list[str], options: CrawlOptions) -> Site:
    """Return the site whose root is the last URL of the chain."""
    root = Site(chain[-1], drop_params=options.drop_params).clean(chain[-1])
    return Site(root, options.subdomains, options.drop_params)


def find_root(
    origins: Mapping[str, int],
    pages_of: Callable[[list[str]], Iterable[str]],
    step: Callable[[str], Step],
    typed: Mapping[str, str],
) -> list[str]:
    """Return the redirects that lead to the root, and then the root.

    `origins` has the number of pages of each origin, and `pages_of` lists the pages of some.
    """
    sites = _sites(origins)
    if not sites:
        raise CrawlgraphError("There is no HTML page to import: no URL answered a GET with one.")
    largest = dict(sites.most_common(_SITES_NAMED))
    held = ", ".join(f"{home} ({count:,})" for home, count in largest.items())
    subdomains = options_from(next(iter(largest)), typed).subdomains

    def left_out(home: str) -> int:
        site = Site(home, subdomains)
        return sum(count for other, count in sites.items() if other not in site)

    starts = options_from(min(largest, key=left_out), typed).start_urls
    if "start" in typed:
        for start in starts:
            if chain := follow(start, step):
                return chain
    elif left_out(starts[0]):
        logger.warning(
            "There are pages of several sites: %s. To choose, give --start or --subdomains.", held
        )
    # A bare host asks for that site, even if its home page was not kept.
    for start in [start for start in starts if urls.path_and_query(start) == "/"]:
        site = Site(start)
        own = [origin for origin, _ in Counter(origins).most_common() if f"{origin}/" in site]
        tops = heapq.nsmallest(_CANDIDATES, pages_of(own), key=_distance_from_home)
        for candidate in [*(f"{origin}/" for origin in own), *tops]:
            if (chain := follow(candidate, step)) and chain[-1] in site:
                return chain
    raise CrawlgraphError(
        f"{starts[0]} does not lead to a page in these files. Give --start a page of one of "
        f"their sites: {held}."
    )


def _sites(origins: Mapping[str, int]) -> Counter[str]:
    """The pages of each site, by the home of its largest origin."""
    homes: dict[tuple[str, str], str] = {}
    sites: Counter[str] = Counter()
    for origin, count in Counter(origins).most_common():
        host, port = urls.host_and_port(f"{origin}/")
        sites[homes.setdefault((host.removeprefix("www."), port), f"{origin}/")] += count
    return +sites


def _distance_from_home(url: str) -> tuple[int, bool, bool]:
    segments = urls.segments(url)
    is_index = bool(segments and _INDEX_FILE.fullmatch(segments[-1]))
    return len(segments) - is_index, "?" in url, is_index


def follow(url: str, step: Callable[[str], Step]) -> list[str] | None:
    """Return the URL and those that it redirects to, if they end at a page of the same domain."""
    chain = [url]
    while len(chain) <= limits.REDIRECT_HOPS:
        is_page, target = step(chain[-1])
        if is_page:
            return chain
        if target is None or target in chain or not same_domain(url, target):
            break
        chain.append(target)
    return None
