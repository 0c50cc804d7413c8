"""Keeps a public site from steering the crawler to a private address."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from crawlgraph.core.items import Reason
from crawlgraph.fetching.request_options import FetchError

_NAT64 = ip_network("64:ff9b::/96")


class AddressGuard(AbstractResolver):
    """A resolver that gives public addresses only.

    The connection is made to the very addresses that were checked, so a second DNS answer
    cannot slip another in.
    """

    def __init__(self, settings: BaseSettings):
        self.resolver: AbstractResolver = load_object(settings["CRAWLGRAPH_RESOLVER"])()
        self._public = list(map(ip_network, settings.getlist("CRAWLGRAPH_PUBLIC_NETWORKS")))

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found = await self.resolver.resolve(host, port, family)
        if public := [each for each in found if self._is_public(ip_address(each["host"]))]:
            return public
        raise refusal(host)

    async def close(self) -> None:
        await self.resolver.close()

    async def is_private(self, host: str) -> bool:
        """Return whether the host has addresses, and none of them is public."""
        if address := _literal(host):
            return not self._is_public(address)
        try:
            await self.resolve(host)
        except FetchError:
            return True
        except (OSError, UnicodeError):
            pass
        return False

    async def check(self, host: str, behind_proxy: bool) -> None:
        """Refuse what `resolve` will not be asked about: an address, or a name for a proxy."""
        if (behind_proxy or _literal(host)) and await self.is_private(host):
            raise refusal(host)

    def _is_public(self, address: IPv4Address | IPv6Address) -> bool:
        if isinstance(address, IPv6Address):
            if address in _NAT64:
                address = IPv4Address(address.packed[-4:])
            elif address.is_site_local:
                return False
            else:
                address = address.ipv4_mapped or address.sixtofour or address
        if any(address in network for network in self._public):
            return True
        return address.is_global and not (address.is_multicast or address.is_reserved)


def _literal(host: str) -> IPv4Address | IPv6Address | None:
    """URLs are resolved by the WHATWG rules, which spell every address in its usual form."""
    if not host[-1].isdigit() and host[-1] != "]":
        return None
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def refusal(host: str) -> FetchError:
    """Return the error for a request that the guard turns down."""
    return FetchError(
        Reason.PRIVATE_ADDRESS, f"{host} is a private address, and a public site led to it"
    )
