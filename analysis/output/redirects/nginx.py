"""Rules for nginx. They are maps, so that a request costs the same however many there are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from analysis.output.redirects.regex import REST_OF_THE_PATH, literal, literal_query
from analysis.tools.redirects.addresses import Address, shortened_to
from analysis.tools.redirects.rules import HostRules, Rule

_DOLLAR = "crawlgraph_dollar"
"""nginx has no escape for a dollar sign in a value, so it is given as a variable."""
_SMALLEST_BUCKET = 512

_MAPS = """\
# Include this file in the http block, above any other map. If the two sizes below are set there
# already, keep the greater of each. Then include the server file in the old host's server block.
map_hash_bucket_size {bucket};
map_hash_max_size {size};
"""
_SERVER = """\
# Include this file in the server block of the old host, and nginx-http.conf in the http block.
if (${name} = 410) {{ return 410; }}
if (${name}) {{ return 301 ${name}; }}
"""


def _variable(host: HostRules) -> str:
    """With a number, since nginx has little room for the name of a variable."""
    return f"crawlgraph_{host.number}"


def nginx_server(host: HostRules) -> str:
    """Return the lines for the `server` block of one host."""
    return _SERVER.format(name=_variable(host))


def nginx_http(hosts: Sequence[HostRules]) -> str:
    """Return the maps of all hosts, for the `http` block."""
    rules = [rule for host in hosts for rule in host.rules]
    longest = max((len(it.url) for it in rules), default=0)
    bucket = max(_SMALLEST_BUCKET, 1 << (8 * longest).bit_length())
    parts = [_MAPS.format(bucket=bucket, size=max(2048, 4 * len(rules)))]
    if any("$" in (it.target or "") for it in rules):
        parts.append(f'geo ${_DOLLAR} {{ default "$"; }}\n')
    return "\n".join([*parts, *(it for host in hosts for it in _maps(host))])


def _maps(host: HostRules) -> Iterator[str]:
    """Each falls back on the one before it. nginx looks them up once for each request.

    There is one for the patterns, one for each number of first parameters, and one for whole URLs.
    """
    name, addresses = _variable(host), {*host.spared, *(it.address for it in host.rules)}
    folders = [
        f'"~^{literal(it.old)}{REST_OF_THE_PATH}(?<{name}_rest>.*)" "{it.new}${name}_rest";'
        for it in host.patterns
    ]
    yield _map("$request_uri", before := f"{name}_folder", '""', folders)
    for count in sorted({it.address.parameters for it in host.rules if it.takes_more}):
        rules = [it for it in host.rules if it.takes_more and it.address.parameters == count]
        query = f"{name}_first_{count}"
        if count:
            first = f'"~^(?<{query}_found>[^&]*(?:&[^&]*){{{count - 1}}})" ${query}_found;'
            yield _map("$args", query, '""', [first])
        entries = _entries(rules, {shortened_to(it, count) for it in addresses})
        yield _map(
            f'"$uri?{f"${query}" * bool(count)}"', f"{name}_by_{count}", f"${before}", entries
        )
        before = f"{name}_by_{count}"
    exact = _entries([it for it in host.rules if not it.takes_more], addresses)
    yield _map('"$uri?$args"', name, f"${before}", exact)


def _map(source: str, name: str, default: str, entries: list[str]) -> str:
    lines = "".join(f"    {it}\n" for it in [f"default {default};", *entries])
    return f"map {source} ${name} {{\n{lines}}}\n"


def _key(address: Address) -> str:
    return f"{address.path}?{address.query}"


def _entries(rules: list[Rule], known: set[Address]) -> list[str]:
    """A plain key matches in any letter case, so /About, if it leads to /about, needs a regex."""
    spellings, entries = Counter(_key(it).lower() for it in known), []
    for rule in rules:
        key, address = _key(rule.address), rule.address
        if key.isprintable() and spellings[key.lower()] == 1:
            key = re.sub(r'["\\]', r"\\\g<0>", key)
        else:
            key = rf"~^{literal(address.path)}\?{literal_query(address.query)}$"
        target = (rule.target or "410").replace("$", f"${{{_DOLLAR}}}")
        target += "$is_args$args" * (rule.passes_the_query_on and rule.target is not None)
        entries.append(f'"{key}" "{target}";')
    return entries
