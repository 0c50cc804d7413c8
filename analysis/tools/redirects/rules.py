"""From the rows of a map to rules that any server can be given: no chains, no loops."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from analysis.model.url_spelling import is_a_home_page
from analysis.tools.redirects.addresses import Address, address_of
from analysis.tools.redirects.folder_moves import FolderMove, folder_moves, folders_of
from analysis.tools.redirects.known_urls import KnownUrls
from crawlgraph.core import urls
from crawlgraph.core.text import counted
from crawlgraph.errors import OptionError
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
    is_for_any_query: bool
    """Otherwise the query must be that of the address, though it be empty."""

    @property
    def passes_the_query_on(self) -> bool:
        return self.is_for_any_query and not {"?", "#"} & set(self.target or "")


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

    hosts: list[HostRules] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, rows: Sequence[MapRow], what: str) -> None:
        if rows:
            such_as = f"{shown(rows[0].old)[:100]} on line {rows[0].line}"
            self.notes.append(f"{what}: {counted(len(rows), 'row')}, such as {such_as}.")


def rules_for(rows: Sequence[MapRow], known: KnownUrls | None = None) -> RuleSet:
    """Return the rules, or raise OptionError if the map loops or contradicts itself.

    Rows become patterns only with the `known` URLs of both sites.
    """
    result = RuleSet()
    stays = [it for it in rows if it.new and address_of(it.new) == address_of(it.old)]
    result.note(
        [it for it in stays if it.new and it.new.partition("#")[0] != it.old],
        "No rule for a change of scheme, www or spelling alone, which is the server's own setting",
    )
    is_too_long = [it for it in rows if max(len(it.old), len(it.new or "")) > _LONGEST_ROW]
    result.note(is_too_long, f"No rule for a URL of over {_LONGEST_ROW:,} characters")
    left_out = {*stays, *is_too_long}
    ruled = _by_address(it for it in rows if (it.new or it.is_gone) and it not in left_out)
    ends = _final_targets(ruled)
    result.note(
        [it for at, it in ruled.items() if ends[at] != it.new],
        "Sent straight to the end of a chain",
    )
    result.note(
        [
            it
            for at, it in ruled.items()
            if is_a_home_page(ends[at] or it.old) > is_a_home_page(it.old)
        ],
        "Search engines take a redirect to the home page for an error",
    )
    result.note(
        [it for it in ruled.values() if "%2F" in urls.path(it.old)],
        "Apache needs AllowEncodedSlashes On for a path with %2F",
    )
    named = [*(it.old for it in rows), *filter(None, ends.values()), *(known.new if known else ())]
    spared: dict[str, dict[Address, str]] = defaultdict(dict)
    for url in named:
        if (address := address_of(url)) not in ruled:
            spared[address.host][address] = url
    for number, host in enumerate(sorted({it.host for it in ruled}), 1):
        own = {at: (it.old, ends[at]) for at, it in ruled.items() if at.host == host}
        result.hosts.append(HostRules(host, number, spared=set(spared[host])))
        _fill(result.hosts[-1], own, spared[host], known)
    return result


def _by_address(rows: Iterable[MapRow]) -> dict[Address, MapRow]:
    found: dict[Address, MapRow] = {}
    for row in rows:
        first = found.setdefault(address_of(row.old), row)
        if first.new != row.new and not (
            first.new and row.new and address_of(first.new) == address_of(row.new)
        ):
            raise OptionError(
                f"Lines {first.line} and {row.line} of the map have different targets for "
                f"{shown(first.old)} and {shown(row.old)}, which are one URL to a server's rules. "
                "Keep one of them."
            )
    return found


def _final_targets(ruled: dict[Address, MapRow]) -> dict[Address, str | None]:
    """Where each row leads in the end, or None if that is a URL that is gone."""
    ends: dict[Address, str | None] = {}
    for start in ruled:
        at = start
        passed: dict[Address, MapRow] = {}
        while at in ruled and at not in ends:
            if at in passed:
                lines = ", ".join(str(it.line) for it in list(passed.values())[:10])
                raise OptionError(
                    f"The map leads round in a loop from {shown(ruled[start].old)}, by lines "
                    f"{lines}. Give one of those rows another target."
                )
            row = passed[at] = ruled[at]
            if row.new and address_of(row.new) in ruled:
                at = address_of(row.new)
            else:
                ends[at] = row.new
        ends |= dict.fromkeys(passed, ends[at])
    return ends


def _fill(
    result: HostRules,
    rows: dict[Address, tuple[str, str | None]],
    spared: dict[Address, str],
    known: KnownUrls | None,
) -> None:
    """Add the rules and patterns for these rows, each of which is a URL and its target."""
    folders = set()
    if known:
        targets = dict(rows.values()) | dict.fromkeys(spared.values())
        others = (
            it for it in known.old if it not in targets and address_of(it).host == result.host
        )
        origin = urls.origin(next(iter(targets)))
        for move in folder_moves(targets, others, {it.partition("?")[0] for it in known.new}):
            result.patterns.append(move._replace(new=_as_target(move.new, origin)))
            folders.add(move.old)
    has_a_spared_query = {it.path for it in spared if it.query}
    for address, (url, target) in sorted(rows.items()):
        if folders.isdisjoint(folders_of(url)):
            is_wide = not address.query and address.path not in has_a_spared_query
            result.rules.append(
                Rule(url, address, target and _as_target(target, urls.origin(url)), is_wide)
            )


def _as_target(url: str, origin: str) -> str:
    if urls.origin(url) == origin:
        path = urls.path_and_query(url)
        # Two slashes would begin a host's name.
        url = url if path.startswith("//") and origin != NO_HOST else f"/{path.lstrip('/')}"
    return quote(url, safe=_AS_THEY_ARE)
