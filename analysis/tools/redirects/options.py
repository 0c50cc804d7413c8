"""The options of the `redirects` commands that no other command has."""

from dataclasses import dataclass

from crawlgraph.core import urls
from crawlgraph.core.declarations import option
from crawlgraph.importers.redirect_map import absolute


def _origin(value: str) -> str:
    url = absolute(value if "//" in value else f"//{value}")
    if url is None or urls.path_and_query(url) != "/" or "@" in value:
        raise ValueError("a host without a path or a password, such as https://example.com")
    return urls.origin(url)


@dataclass(frozen=True)
class PlanOptions:
    """Those of `crawlgraph redirects plan`."""

    live: str | None = option(
        _origin,
        "URL",
        "Where the new site will be served. By default, where it was crawled, unless that is a "
        "staging copy.",
    )


@dataclass(frozen=True)
class CheckOptions:
    """Those of `crawlgraph redirects check`."""

    site: str | None = option(
        _origin, "URL", "Ask this host in place of the old one, as for a staging copy."
    )
