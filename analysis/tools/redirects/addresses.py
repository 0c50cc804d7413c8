"""A URL as a web server tells it from others."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from crawlgraph.core import urls
from crawlgraph.core.site import host_of_site

_SLASHES = re.compile("//+")


class Address(NamedTuple):
    """Servers decode a path and merge its slashes. One site's rules apply with or without `www`."""

    host: str
    path: str
    """Bytes that are not UTF-8 are kept as surrogates."""
    query: str

    @property
    def parameters(self) -> int:
        return self.query.count("&") + bool(self.query)


def address_of(url: str) -> Address:
    """Return the address of a URL, which may have a fragment."""
    path, _, query = urls.path_and_query(url).partition("#")[0].partition("?")
    decoded = unquote(path, errors="surrogateescape")
    return Address(host_of_site(url), _SLASHES.sub("/", decoded), query)


def shortened_to(address: Address, parameters: int) -> Address:
    """Return the address with only so many of the first parameters of its query."""
    return address._replace(query="&".join(address.query.split("&")[:parameters]))
