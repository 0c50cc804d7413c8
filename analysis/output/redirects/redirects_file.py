"""Rules as a `_redirects` file, which Netlify and Cloudflare Pages read."""

import re
from urllib.parse import quote

from analysis.tools.redirects.addresses import address_of
from analysis.tools.redirects.rules import HostRules, Rule
from crawlgraph.core import urls

_BEGINNING = """\
# Put this file, as _redirects, in the folder that the old host publishes.
# Only Netlify reads the lines that have a query or the status 410."""
_PLACEHOLDER = re.compile(r"(?<=[/=]):|:(?=splat)")


def redirects_file(host: HostRules) -> str:
    """Return the rules of one host. Those for one query come first, since the first match wins."""
    in_use = {it.path.rstrip("/") for it in host.spared}
    lines = [_BEGINNING]
    for rule in sorted(host.rules, key=lambda it: not it.address.query):
        # These hosts take /a and /a/ for one URL, and match a bare path whatever its query.
        if not rule.address.query and rule.address.path.rstrip("/") in in_use:
            lines.append(f"# Left out, since it could catch a URL in use: {_line(rule)}")
        else:
            lines.append(_line(rule))
    lines += [f"{it.old}* {it.new}:splat 301" for it in host.patterns]
    return "\n".join(lines) + "\n"


def _text(part: str) -> str:
    """A star or a colon would match anything."""
    return quote(part, safe="/%=+,;@!$&'()")


def _line(rule: Rule) -> str:
    parameters = [
        it if "=" in it else f"{it}=" for it in address_of(rule.url).query.split("&") if it
    ]
    source = " ".join(map(_text, [urls.path(rule.url), *parameters]))
    # A rule for a query has to win over the file at its path.
    force = "!" * bool(parameters)
    if rule.target is None:
        return f"{source} /404.html 410{force}"
    return f"{source} {_PLACEHOLDER.sub('%3A', rule.target)} 301{force}"
