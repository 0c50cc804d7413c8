"""From the rows of a map to rules that any server can be given: no chains, no loops."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from analysis.model.url_spelling import is_a_home_page
from analysis.tools.redirects.addresses import Address, address_of, shortened_to
from analysis.tools.redirects.chains import by_address, stays, without_chains
from analysis.tools.redirects.folder_moves import FolderMove, folder_moves, folders_of
from analysis.tools.redirects.known_urls import KnownUrls
from crawlgraph.core import urls
from crawlgraph.core.site import host_of_site
from crawlgraph.core.text import counted
from crawlgraph.importers.redirect_map import NO_HOST, MapRow, shown

_LONGEST_ROW = 2_000
"""Of either URL. nginx refuses a file with a much longer one."""
_AS_THEY_ARE = "/:?#[]@!$&'()*+,;=%|^"
"""In a target. A quote, a brace or a backslash would mean something to a server."""


@dataclass(frozen=True, slots=True)
class Rule:
    """One old URL, and where it leads. Without a `target`, it answers 410."""

    url: str
    address: Address
    target: str | None
    """A path if it is on the same origin."""
    takes_more: bool
    """Further parameters may follow those of the address, as those of an advertisement do."""

    @property
    def precedence(self) -> tuple[bool, int]:
        """Where the first match wins, rules go in the order of this."""
        return self.takes_more, -self.address.parameters

    @property
    def passes_the_query_on(self) -> bool:
        return (
            self.takes_more and not self.address.query and not {"?", "#"} & set(self.target or "")
        )


@dataclass
class HostRules:
    """The rules for one old host. No pattern covers the URL of another rule."""

    host: str
    number: int
    rules: list[Rule] = field(default_factory=list)
    patterns: list[FolderMove] = field(default_factory=list)
    spared: set[Address] = field(default_factory=set)
    """What the host must go on answering itself."""


@dataclass
class RuleSet:
    """The rules for a map, and a sentence on each thing in it that needs a second look."""

    hosts: list[HostRules]
    notes: list[str]


def rules_for(rows: Sequence[MapRow], known: KnownUrls | None = None) -> RuleSet:
    """Return the rules, or raise OptionError if the map loops or contradicts itself.

    Rows become patterns only with the `known` URLs of both sites.
    """
    final = without_chains(rows)
    ruled = by_address(it for it in final if not _is_too_long(it))
    named = [
        *(url for it in final for url in (it.old, it.new) if url),
        *(known.new if known else ()),
    ]
    spared: dict[str, dict[Address, str]] = defaultdict(dict)
    for url in named:
        if (address := address_of(url)) not in ruled:
            spared[address.host][address] = url
    own: dict[str, dict[Address, MapRow]] = defaultdict(dict)
    for address, row in sorted(ruled.items()):
        own[address.host][address] = row
    hosts = []
    for number, (host, its_rows) in enumerate(own.items(), 1):
        patterns = _patterns(host, its_rows.values(), spared[host].values(), known) if known else []
        hosts.append(
            HostRules(
                host, number, _rules(its_rows, spared[host], patterns), patterns, set(spared[host])
            )
        )
    return RuleSet(hosts, _notes(rows, final, known))


def _is_too_long(row: MapRow) -> bool:
    return max(len(row.old), len(row.new or "")) > _LONGEST_ROW


def _notes(given: Sequence[MapRow], final: Sequence[MapRow], known: KnownUrls | None) -> list[str]:
    in_use = set(map(address_of, known.new if known else ()))
    new_hosts = {it.host for it in in_use}
    moving = [it for it in final if it.new and it.new.partition("#")[0] != it.old]
    cases = {
        "A rule hides a URL that the new site uses": [
            it for it in by_address(final).values() if address_of(it.old) in in_use
        ],
        "The target is no URL that the new crawl found in use": [
            it
            for it in moving
            if (to := address_of(it.new or "")).host in new_hosts and to not in in_use
        ],
        "A star is taken as text, not as a wildcard": [it for it in moving if "*" in it.old],
        "Sent straight to the end of a chain": [
            it for it, now in zip(given, final, strict=True) if it != now
        ],
        "Sent to the home page, which search engines take for an error": [
            it for it in moving if is_a_home_page(it.new or "") and not is_a_home_page(it.old)
        ],
        "No rule for a change of scheme, www or spelling, which is the server's own setting": list(
            filter(stays, moving)
        ),
        f"No rule for a URL of over {_LONGEST_ROW:,} characters": list(
            filter(_is_too_long, moving)
        ),
        "Apache needs AllowEncodedSlashes On for %2F in a path": [
            it for it in moving if "%2F" in urls.path(it.old)
        ],
    }
    return [
        f"{what}: {counted(len(rows), 'row')}, such as "
        f"{shown(rows[0].old)[:100]} on line {rows[0].line}."
        for what, rows in cases.items()
        if rows
    ]


def _patterns(
    host: str, rows: Iterable[MapRow], spared: Iterable[str], known: KnownUrls
) -> list[FolderMove]:
    targets = {it.old: it.new for it in rows} | dict.fromkeys(spared)
    others = (it for it in known.old if it not in targets and host_of_site(it) == host)
    moves = folder_moves(targets, others, {it.partition("?")[0] for it in known.new})
    origin = urls.origin(next(iter(targets)))
    return [it._replace(new=_as_target(it.new, origin)) for it in moves]


def _rules(
    rows: dict[Address, MapRow], spared: Iterable[Address], patterns: list[FolderMove]
) -> list[Rule]:
    folders = {it.old for it in patterns}
    begin_a_spared_one = {
        shortened_to(it, count) for it in spared for count in range(it.parameters)
    }
    return [
        Rule(
            row.old,
            address,
            row.new and _as_target(row.new, urls.origin(row.old)),
            takes_more=address not in begin_a_spared_one,
        )
        for address, row in rows.items()
        if folders.isdisjoint(folders_of(row.old))
    ]


def _as_target(url: str, origin: str) -> str:
    if urls.origin(url) == origin:
        path = urls.path_and_query(url)
        # Two slashes would begin a host's name.
        url = url if path.startswith("//") and origin != NO_HOST else f"/{path.lstrip('/')}"
    before, mark, query = quote(url, safe=_AS_THEY_ARE).partition("?")
    return before + mark + query.replace("?", "%3F")  # Apache drops one that stands last.
