"""Which URL of the crawl each row of a traffic file is about, and which page gets the credit."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from analysis.metrics.canonicals import honoured
from analysis.metrics.named_canonicals import live_origin
from analysis.metrics.redirects import redirect_end
from analysis.model.graph import NONE, Floats, Graph, cached, look_up
from analysis.model.url_spelling import without_tracking
from crawlgraph.core import urls
from crawlgraph.core.site import Site
from crawlgraph.importers.traffic import VISIT_MEASURES, Traffic, TrafficKind, read_traffic_files
from crawlgraph.importers.traffic_columns import MEASURES
from crawlgraph.store.links import Ints

_MOST_PATHS = 0.5
"""Of a file that does not name this site, so many must match for it to be about this site."""


@dataclass
class JoinedTraffic:
    """The counts of all traffic files, matched to the URLs of the crawl."""

    landed: dict[str, Floats] = field(default_factory=dict)
    """By measure, on the very URL that the file names. NaN where it names none."""
    unknown: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By URL that the crawl does not know, and then by measure."""
    files: list[dict[str, Any]] = field(default_factory=list)
    """How well each matched."""
    totals: Counter[str] = field(default_factory=Counter)
    """By measure, whether or not they match a URL."""
    searches: list[tuple[Traffic, dict[str, int]]] = field(default_factory=list)
    """Each file that has queries or positions, with the number of the URL for each href."""
    bot_visits: list[tuple[str, int, int, float | None]] = field(default_factory=list)
    """Each URL of the site as a log spells it, its number or NONE, its hits and the last one."""


@cached
def joined_traffic(graph: Graph) -> JoinedTraffic:
    """Return the counts of the files in the `traffic` option."""
    result = JoinedTraffic()
    options = graph.crawl_options
    site = Site(graph.metadata.root or "http://site/", options.subdomains, options.drop_params)
    for path, traffic in read_traffic_files(graph.options.traffic, site.root).items():
        _join(graph, site, path, traffic, result)
    result.landed = {name: result.landed[name] for name in MEASURES if name in result.landed}
    return result


def _join(graph: Graph, site: Site, path: Path, traffic: Traffic, result: JoinedTraffic) -> None:
    hrefs = {href for counts in traffic.counts.values() for href in counts}
    named = {href: url for href in hrefs if (url := urls.try_resolve(href, site.root))}
    moved = _other_origin(site, list(named.values()))
    if moved:
        named = {
            href: graph.origin + urls.path_and_query(url) if urls.origin(url) == moved else url
            for href, url in named.items()
        }
    as_asked, named = named, {href: site.clean(url) for href, url in named.items()}
    is_loose = traffic.kind is TrafficKind.GA4
    number = {href: _match(graph, site, url, is_loose) for href, url in named.items()}
    for measure, counts in traffic.counts.items():
        landed = result.landed.setdefault(measure, np.full(graph.count, np.nan))
        # A log holds every hit, while an export stops after its top rows.
        if traffic.kind is TrafficKind.ACCESS_LOG:
            landed[np.isnan(landed)] = 0
        for href in counts.keys() - traffic.repeated:
            count = counts[href]
            result.totals[measure] += count
            if (known := number.get(href, NONE)) != NONE:
                landed[known] = count if np.isnan(landed[known]) else landed[known] + count
            elif href in named and named[href] in site:
                result.unknown[named[href]][measure] += count
    if traffic.searches:
        result.searches.append((traffic, number))
    result.bot_visits += [
        (as_asked[href], number[href], hits, traffic.last_visits.get(href))
        for href, hits in traffic.counts.get("bot_hits", {}).items()
        if href in named and named[href] in site
    ]
    measure = min(traffic.counts, key=MEASURES.index)
    counts = traffic.counts[measure]
    matched = {href for href, known in number.items() if known != NONE}
    own_origins = graph.origin, live_origin(graph)
    is_of_this_site = any(it in site or urls.origin(it) in own_origins for it in _whole_urls(hrefs))
    result.files.append(
        {
            "file": path.name,
            "kind": traffic.kind.value,
            "urls": len(hrefs),
            "matched_urls": len(matched),
            "measure": measure,
            "total": sum(counts.values()),
            "matched": sum(count for href, count in counts.items() if href in matched),
            "matched_by_path_from": moved,
            "is_doubtful": not is_of_this_site and len(matched) < _MOST_PATHS * len(hrefs),
            "columns": traffic.columns,
            "cut_off": traffic.cut_off,
            "urls_counted_elsewhere": len(traffic.repeated),
        }
    )


def _whole_urls(hrefs: Collection[str]) -> Iterator[str]:
    """Those that say which site they are on."""
    whole = (it for it in hrefs if it.startswith("//") or not it.startswith("/"))
    return filter(None, (urls.try_resolve(it, "https://site/") for it in whole))


def _other_origin(site: Site, named: list[str]) -> str | None:
    """A staging copy has no traffic of its own, so it is given the live site's."""
    if not named or any(url in site for url in named):
        return None
    return Counter(map(urls.origin, sorted(named))).most_common(1)[0][0]


def _match(graph: Graph, site: Site, url: str, is_loose: bool) -> int:
    """The URL itself; else without tracking; else on the root's scheme and host."""
    forms = [url, without_tracking(url)]
    if url in site and _bare_host(url) == _bare_host(site.root):
        forms += [graph.origin + urls.path_and_query(form) for form in forms]
    if is_loose:
        bare, mark, query = url.partition("?")
        twin = bare[:-1] if bare.endswith("/") else f"{bare}/"
        forms += [twin + mark + query, bare, twin]
    known = [
        it for it in map(graph.number, dict.fromkeys(forms)) if it != NONE and graph.internal[it]
    ]
    # GA4 drops trailing slashes, so there a page is a likelier match than an error.
    pages = [it for it in known if graph.is_page[it]] if is_loose else []
    return [*pages, *known, NONE][0]


def _bare_host(url: str) -> str:
    return urls.host(url).removeprefix("www.")


@cached
def credited_to(graph: Graph) -> Ints:
    """Return the URL that gets each URL's traffic: its canonical, after internal redirects."""
    own, end = np.arange(graph.count, dtype=np.int32), redirect_end(graph)
    end = np.where(look_up(graph.internal, end, False), end, own)
    return np.where(honoured(graph)[end] != NONE, honoured(graph)[end], end)


@cached
def credited_traffic(graph: Graph) -> dict[str, Floats]:
    """Return, by measure, the count that each URL is credited with, or NaN if it is unknown."""

    def gather(landed: Floats) -> Floats:
        is_known = ~np.isnan(landed)
        to = credited_to(graph)[is_known]
        has_any = np.bincount(to, minlength=graph.count) > 0
        return np.where(has_any, np.bincount(to, landed[is_known], graph.count), np.nan)

    return {measure: gather(landed) for measure, landed in joined_traffic(graph).landed.items()}


def credited_count(graph: Graph, measure: str) -> Floats:
    """Return one measure of `credited_traffic`, which is all NaN if no file has it."""
    return credited_traffic(graph).get(measure, np.full(graph.count, np.nan))


def visit_measure(graph: Graph) -> str | None:
    """Return what findings are weighed by: `clicks`, or else `sessions` or `views`, or None."""
    return next((it for it in VISIT_MEASURES if it in joined_traffic(graph).landed), None)


def is_cut_off(graph: Graph, measure: str) -> bool:
    """Return whether a URL for which no file has this measure may have some all the same.

    It is False only if a file of this site has the measure, and shows no sign of lacking rows.
    """
    return not any(
        measure in (it["measure"], *it["columns"]) and not (it["cut_off"] or it["is_doubtful"])
        for it in joined_traffic(graph).files
    )


def visits(graph: Graph, landed: bool = False) -> Floats:
    """Return the visits that are credited to each URL or, with `landed`, that arrive at it."""
    measure = visit_measure(graph)
    if measure is None:
        return np.zeros(graph.count)
    return np.nan_to_num(
        (joined_traffic(graph).landed if landed else credited_traffic(graph))[measure]
    )


def all_visits(graph: Graph) -> int:
    """Return the visits in all traffic files, whether or not they match a URL."""
    return joined_traffic(graph).totals[visit_measure(graph) or ""]


def visits_at(graph: Graph, named: Collection[str]) -> int:
    """Return the visits that land on these URLs or are credited to them, each counted once."""
    number, is_named = graph.numbers_at(named), np.zeros(graph.count, bool)
    is_named[number[number != NONE]] = True
    known = visits(graph, landed=True)[is_named | is_named[credited_to(graph)]].sum()
    unknown, measure = joined_traffic(graph).unknown, visit_measure(graph) or ""
    return int(known) + sum(unknown[url][measure] for url in named if url in unknown)
