"""Learning what the site's "not found" page looks like, if it sends one with status 200."""

from crawlgraph import urls
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import answered
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.visit import FetchError, Visit
from crawlgraph.options import CrawlOptions
from crawlgraph.site import Site
from crawlgraph.store.file import PROBE_PATH


async def not_found_text(
    client: Client, robots: Robots, site: Site, options: CrawlOptions
) -> str | None:
    url = urls.origin(site.root) + PROBE_PATH
    try:
        rules = await robots.rules(url)
        answer = rules.allows(url) and await client.chain().get(url, Visit(delay=rules.delay))
    except FetchError:
        return None
    document = answered(answer, site, options)[0].document if answer else None
    return None if document is None else document.text
