"""A resolver that knows only made-up names, all of them on loopback."""

import socket
from collections import Counter

from aiohttp.abc import AbstractResolver

PUBLIC = "127.0.0.2"
PRIVATE = "127.0.0.1"
SETTINGS = {
    "CRAWLGRAPH_RESOLVER": "tests.rig.resolver.StubResolver",
    "CRAWLGRAPH_PUBLIC_NETWORKS": f"{PUBLIC}/32",
}

_asked = Counter()


class StubResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        _asked[host] += 1
        if not host.endswith(".test") or host.startswith("missing."):
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        addresses = [PUBLIC]
        if host.startswith("internal.") or (host.startswith("rebinding.") and _asked[host] > 1):
            addresses = [PRIVATE]
        elif host.startswith("both."):
            addresses = [PRIVATE, PUBLIC]
        return [
            {
                "hostname": host,
                "host": address,
                "port": port,
                "family": socket.AF_INET,
                "proto": 0,
                "flags": socket.AI_NUMERICHOST,
            }
            for address in addresses
        ]

    async def close(self):
        pass
