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
    lines, unsafe = [_BEGINNING], set(left_out(host))
    for rule in sorted(host.rules, key=lambda it: -it.address.parameters):
        lines.append(
            "# Left out, since it could catch a URL in use: " * (rule in unsafe) + _line(rule)
        )
    lines += [f"{it.old}* {it.new}:splat 301" for it in host.patterns]
    return "\n".join(lines) + "\n"


def left_out(host: HostRules) -> list[Rule]:
    """Return the rules that would catch a URL in use.

    These hosts take /a and /a/ for one URL, and match a bare path whatever its query.
    """
    in_use = {it.path.rstrip("/") for it in host.spared}
    return [
        it for it in host.rules if not it.address.query and it.address.path.rstrip("/") in in_use
    ]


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
