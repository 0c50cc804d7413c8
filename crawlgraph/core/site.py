"""Which URLs belong to the site, and in which form they are kept."""

import fnmatch
import re
from collections.abc import Sequence
from functools import cache

from crawlgraph.core import urls


class Site:
    """The host and port of the root, with its `www` twin. Ports 80 and 443 are one."""

    def __init__(self, root: str, subdomains: bool = False, drop_params: Sequence[str] = ()):
        self.root = root
        self._prefix = urls.origin(root) + "/"
        self._host, self._port = _address(root)
        self._subdomains = subdomains
        patterns = "|".join(map(fnmatch.translate, drop_params))
        self._dropped = re.compile(patterns, re.IGNORECASE) if patterns else None

    def __contains__(self, url: str) -> bool:
        if url.startswith(self._prefix):
            return True
        host, port = _address(url)
        return port == self._port and (
            host == self._host or (self._subdomains and host.endswith("." + self._host))
        )

    def own(self, href: str, base: str) -> str | None:
        """Return the internal URL that `href` names, if it names one."""
        url = urls.try_resolve(href, base)
        return self.clean(url) if url and url in self else None

    def clean(self, url: str) -> str:
        """Return an internal URL without the query parameters that the user asked to drop."""
        if self._dropped is None or "?" not in url or url not in self:
            return url
        before, _, query = url.partition("?")
        kept = [part for part in query.split("&") if not self._dropped.match(part.split("=")[0])]
        return f"{before}?{'&'.join(kept)}" if kept else before

    def clean_redirect(self, source: str, target: str) -> str:
        """Return the cleaned target, unless that would make the source redirect to itself."""
        return target if self.clean(target) == source else self.clean(target)


def _address(url: str) -> tuple[str, str]:
    host, port = urls.host_and_port(url)
    return host.removeprefix("www."), "" if port in ("80", "443") else port


def host_of_site(url: str) -> str:
    """Return what the URLs of one `Site` share: the host without `www`, and an unusual port."""
    return ":".join(filter(None, _address(url)))


def twins_of(root: str) -> list[str]:
    """Return the root as people also type it: with http, and with or without `www`."""
    (host, port), scheme = urls.host_and_port(root), root.partition(":")[0]
    bare = host.removeprefix("www.")
    if "." not in bare or bare[-1].isdigit() or host.startswith("["):
        return []
    hosts = [bare, f"www.{bare}"] if bare != host or bare == _registrable(bare) else [host]
    schemes = ["https", "http"] if scheme == "https" and not port else [scheme]
    rest = (f":{port}" if port else "") + urls.path_and_query(root)
    return [url for it in schemes for name in hosts if (url := f"{it}://{name}{rest}") != root]


def same_domain(one: str, other: str) -> bool:
    """Return whether two URLs share a registrable domain, as `a.x.co.uk` and `x.co.uk` do."""
    hosts = urls.host(one), urls.host(other)
    return hosts[0] == hosts[1] or _registrable(hosts[0]) == _registrable(hosts[1])


@cache
def _registrable(host: str) -> str:
    import tldextract  # slow to load, and most crawls never leave their host

    bundled_list = tldextract.TLDExtract(
        suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
    )
    parts = bundled_list(host)
    if parts.ipv4 or parts.ipv6:
        return host
    # An unlisted ending, such as .test or .internal, counts as a top-level domain.
    return parts.top_domain_under_public_suffix or ".".join(host.split(".")[-2:])
