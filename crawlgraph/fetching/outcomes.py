"""From the outcome of a request to the pair of items that records it."""

import logging

from crawlgraph.core.items import ItemPair, LinksItem, PageItem, Reason, Revisit, State
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.extraction.fetch_result import FetchResult, extract_items
from crawlgraph.fetching.request_options import FetchError

logger = logging.getLogger(__name__)


_NO_USE_TRYING = (Reason.RETRY_LATER, Reason.ERROR)


def answered(result: FetchResult, site: Site, options: CrawlOptions) -> ItemPair:
    """Return the items for an answer. An error in reading it marks that page alone as failed."""
    try:
        return extract_items(result, site, options)
    except Exception as error:
        return unreadable(result, error)


def unreadable(result: FetchResult, error: Exception) -> ItemPair:
    """Return the items for an answer that raised an error as it was read, and log that."""
    logger.warning("Could not read %s: %.200r", result.url, error)
    logger.debug("The error was raised here:", exc_info=error)
    page = PageItem(result.url, State.FAILED, Reason.ERROR, repr(error)[:200], status=result.status)
    return page, LinksItem(result.url)


def unanswered(url: str, error: FetchError) -> ItemPair:
    """Return the items for a URL that failed, or that we declined to fetch."""
    state = State.SKIPPED if error.over_limit else State.FAILED
    return PageItem(url, state, error.reason, str(error)), LinksItem(url)


def revisited(pair: ItemPair, is_final: bool) -> ItemPair:
    """Return the items, marked for a last try at the end of the crawl if the trouble may pass."""
    if pair[0].in_trouble and not is_final and pair[0].reason not in _NO_USE_TRYING:
        pair[0].revisit = Revisit.LAST_TRY
    return pair
