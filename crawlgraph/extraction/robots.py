"""robots.txt, read as RFC 9309 says."""

import re

from protego import Protego

from crawlgraph.core import limits

GOOGLEBOT = "Googlebot"

_AGENT_LINE = re.compile(r"(user-agent[ \t]*:[ \t]*)([a-z][a-z_-]*)", re.IGNORECASE)
_BYTE_ORDER_MARK = re.compile(rb"^\xef(?:\xbb\xbf?)?")


class RobotsTxt:
    """The rules, the Crawl-delay and the sitemaps that one robots.txt gives a user agent."""

    def __init__(self, body: bytes, user_agent: str):
        if len(body) >= limits.ROBOTS_BYTES:
            body = body[: limits.ROBOTS_BYTES].rpartition(b"\n")[0]
        self.body = body
        text = _BYTE_ORDER_MARK.sub(b"", body).decode(errors="replace")

        self.names_the_agent = False
        """If not, the group for `*` applies."""

        def whole_names_only(line: re.Match[str]) -> str:
            """Protego would take a group for `crawl` to be for `crawlgraph`."""
            is_whole = re.search(rf"\b{line[2]}(?![a-z])", user_agent, re.IGNORECASE)
            self.names_the_agent |= bool(is_whole)
            return line[0] if is_whole else f"{line[1]}another-{line[2]}"

        self._rules = Protego.parse(_AGENT_LINE.sub(whole_names_only, text))
        self._user_agent = user_agent
        self._has_rules = b"disallow" in body.lower()
        self.delay = self._rules.crawl_delay(user_agent) or 0.0
        self.sitemaps = list(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return not self._has_rules or self._rules.can_fetch(url, self._user_agent)
