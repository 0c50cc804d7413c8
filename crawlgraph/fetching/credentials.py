"""The user's credentials, and the only origins that may see them."""

from base64 import b64encode

from crawlgraph.core import urls
from crawlgraph.core.options import CrawlOptions


class Credentials:
    """The headers that the auth, header and cookie options make, and the origins that get them."""

    def __init__(self, options: CrawlOptions):
        start = options.start_urls[0]
        # The origin as typed and its upgrade to https. A guess never falls back to plain text.
        self.origins = {urls.origin(start), urls.origin(start).replace("http:", "https:", 1)}
        if urls.host(start) in urls.THIS_MACHINE:
            self.origins.update(map(urls.origin, options.start_urls))
        self.headers = {name.title(): value for name, value in options.header}
        if options.auth:
            self.headers["Authorization"] = f"Basic {b64encode(options.auth.encode()).decode()}"
        if options.cookie:
            self.headers["Cookie"] = options.cookie

    def add_to(self, headers: dict[str, str], url: str) -> None:
        """Add the credentials to a request's headers, if its URL may see them."""
        if self.headers and urls.origin(url) in self.origins:
            chain_cookies = headers.get("Cookie")
            headers.update(self.headers)
            if chain_cookies and "Cookie" in self.headers:
                headers["Cookie"] += f"; {chain_cookies}"
