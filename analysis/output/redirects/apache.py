"""Rules for Apache's mod_rewrite, which work alike in a virtual host and in .htaccess."""

import re
from collections.abc import Iterator

from analysis.output.redirects.regex import REST_OF_THE_PATH, literal, literal_query
from analysis.tools.redirects.rules import HostRules, Rule

_BEGINNING = r"""# Include this in the old host's VirtualHost, or put it first in its .htaccess.
RewriteEngine On

# Pass over all {count} rules below when Apache asks itself for a URL, such as an index file.
RewriteCond %{{ENV:REDIRECT_STATUS}} . [OR]
RewriteCond %{{IS_SUBREQ}} =true [OR]
RewriteCond "%{{THE_REQUEST}} %{{REQUEST_URI}}" "^\S+ [^? ]*/[? ].*[^/]$"
RewriteRule ^ - [S={count}]
"""


def apache(host: HostRules) -> str:
    """Return the rules of one host. Those for one query come first, since the first match wins."""
    lines = [_BEGINNING.format(count=len(host.rules) + len(host.patterns))]
    for rule in sorted(host.rules, key=lambda it: it.precedence):
        lines += _lines(rule)
    for move in host.patterns:
        # The request is matched as it was sent, so that the rest of its path stays encoded.
        lines.append(
            rf"RewriteCond %{{THE_REQUEST}} ^\S+\s{literal(move.old)}{REST_OF_THE_PATH}([^?\s]*)"
        )
        lines.append(f"RewriteRule ^ {move.new}%1 [R=301,NE,L]")
    return "\n".join(lines) + "\n"


def _lines(rule: Rule) -> Iterator[str]:
    if rule.address.query or not rule.takes_more:
        end = "(&|$)" if rule.takes_more else "$"
        yield f"RewriteCond %{{QUERY_STRING}} ^{literal_query(rule.address.query)}{end}"
    pattern = f"^/?{literal(rule.address.path[1:])}$"
    if rule.target is None:
        yield f"RewriteRule {pattern} - [G]"
        return
    target = re.sub("[%$]", r"\\\g<0>", rule.target)
    drops_the_query = not rule.passes_the_query_on and "?" not in rule.target
    yield f"RewriteRule {pattern} {target} [R=301,NE,{'QSD,' * drops_the_query}L]"
