"""Who may use the explorer: whoever knows its secret, from its own pages."""

import secrets

from aiohttp import web

from analysis.output.html.page import policy
from crawlgraph.core.urls import THIS_MACHINE

SCRIPTS = ("explorer.js",)
_OWN_PAGES = ("form-action 'self'", "connect-src 'self'", "frame-ancestors 'none'")


class Guard:
    """Other users of the machine lack the secret, and other sites have another Host or Origin."""

    def __init__(self, port: int):
        self._hosts = {f"{it}:{port}".removesuffix(":80") for it in THIS_MACHINE}
        self._origin = f"http://127.0.0.1:{port}"
        self.secret = secrets.token_urlsafe(18)
        self._one_use_secret: str | None = secrets.token_urlsafe(18)
        self.address = f"{self._origin}/{self.secret}/"
        self.address_for_one_use = f"{self._origin}/{self._one_use_secret}/"
        """For starting a browser, whose command line other users can read."""

    def check(self, request: web.Request) -> None:
        """Raise the answer to a request that is not let in."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        may_lack_one = request.method in ("GET", "HEAD") and origin is None
        if host not in self._hosts or not (may_lack_one or origin == f"http://{host}"):
            raise web.HTTPForbidden(
                text="The explorer answers only its own pages, on this machine."
            )
        given = request.raw_path[1:].partition("/")[0].encode(errors="replace")
        if self._one_use_secret and secrets.compare_digest(given, self._one_use_secret.encode()):
            self._one_use_secret = None
            raise web.HTTPSeeOther(self.address)
        if not secrets.compare_digest(given, self.secret.encode()):
            raise web.HTTPForbidden(
                text="Open the address that crawlgraph explore printed. It is new at each start."
            )


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    """Keep each answer from running, loading or being framed by anything, and the secret in."""
    response.headers.update(
        {
            "Content-Security-Policy": policy(SCRIPTS, *_OWN_PAGES),
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cache-Control": "no-store",
        }
    )
