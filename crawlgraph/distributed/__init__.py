"""Crawling from several machines. One owner keeps the crawl file, and workers fetch for it."""

from importlib.util import find_spec

from crawlgraph.errors import OptionError


def require_extra() -> None:
    """Raise OptionError unless the packages that workers need are installed."""
    if not (find_spec("redis") and find_spec("msgspec")):
        raise OptionError(
            "Workers need two more packages. Run: pip install 'msgspec>=0.19,<1' 'redis>=8,<9'"
        )
