"""redirect_check.csv: what became of each old URL of a map."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import pandas as pd

from analysis.model.url_spelling import without_tracking
from analysis.tools.redirects.chains import without_chains
from analysis.tools.redirects.problems import GONE, Judge, Problem
from crawlgraph.core import urls
from crawlgraph.core.site import host_of_site
from crawlgraph.crawl.tracing import Hop, Tracing
from crawlgraph.errors import OptionError
from crawlgraph.importers.redirect_map import NO_HOST, MapRow, read_redirect_map
from crawlgraph.importers.traffic import VISIT_MEASURES, read_traffic_files
from crawlgraph.spiders import runner


class Result(StrEnum):
    """The `result` column of redirect_check.csv, in the order of its rows."""

    FAIL = "fail"
    UNKNOWN = "unknown"
    PASS = "pass"


@dataclass(frozen=True)
class RedirectCheck:
    """The table, the origin that was asked most, and what a reader should know."""

    table: pd.DataFrame
    origin: str
    notes: list[str]

    @property
    def is_gone(self) -> "pd.Series[bool]":
        """The rows that pass because the map gives them no successor. Their clicks are lost."""
        return (self.table["result"] == Result.PASS) & self.table["final_status"].isin(GONE)


def check_redirects(
    path: Path, staging: str | None, traffic: Sequence[Path], crawl_options: Mapping[str, object]
) -> RedirectCheck:
    """Request each old URL of a map. Credentials go to `staging`, or else to the main old host."""
    rows = read_redirect_map(path, staging or NO_HOST)
    origin = staging or Counter(urls.origin(it.old) for it in rows).most_common(1)[0][0]
    if origin == NO_HOST:
        raise OptionError(f"{path} has paths without a host. Say where they are, with --site URL.")
    with suppress(OptionError):  # Where the map loops, the check shows what the server makes of it.
        rows = without_chains(rows)
    clicks = _clicks(rows, traffic)
    named = [f"{origin}/", *(url for it in rows for url in (it.old, it.new) if url)]
    tracing = Tracing([it.old for it in rows], set(map(host_of_site, named)), staging)
    runner.trace(tracing, {"start": origin, **crawl_options})

    judge, notes = Judge(tracing), []
    if judge.ignores_noindex:
        notes.append(
            f"The home page of {staging} is noindex, so noindex was not checked. "
            "Check again once it is live."
        )
    if len(tracing.chains) < len(rows):
        notes.append("The check was stopped before its end.")
    not_reached = "the check was stopped first"
    table = pd.DataFrame(
        [
            _row(judge, it, tracing.chains.get(it.old) or [Hop(it.old, why_unread=not_reached)])
            for it in rows
        ],
        dtype=object,
    ).assign(clicks=pd.array(clicks, "Int64"))
    table = table.astype({"final_status": "Int64", "hops": "Int64"})
    order = table.assign(result=table["result"].map(list(Result).index))
    order = order.sort_values(["result", "clicks"], ascending=[True, False], kind="stable")
    return RedirectCheck(table.loc[order.index].reset_index(drop=True), origin, notes)


def _row(judge: Judge, row: MapRow, chain: list[Hop]) -> dict[str, object]:
    found, end = list(judge.problems(row, chain)), chain[-1]
    kinds = list(dict.fromkeys(problem for problem, _ in found))
    result = Result.UNKNOWN if kinds == [Problem.UNREAD] else Result.FAIL if kinds else Result.PASS
    way = [*(it.url for it in chain), *filter(None, [end.redirect_to])]
    return {
        "old_url": row.old,
        "expected": row.new or ("410" if row.is_gone else None),
        "final_url": None if end.redirect_to or not (end.status or chain[1:]) else end.url,
        "final_status": None if end.redirect_to else end.status,
        "hops": len(way) - 1 if end.status or chain[1:] else None,
        "result": result.value,
        "problem": "; ".join(kinds) or None,
        "detail": "; ".join(detail for _, detail in found) or None,
        "chain": " -> ".join(way) if way[2:] else None,
    }


def _clicks(rows: Sequence[MapRow], traffic: Sequence[Path]) -> list[int | None]:
    """Those of the traffic files if there are any, and else the map's own."""
    if not traffic:
        return [it.clicks for it in rows]
    files = read_traffic_files(traffic, rows[0].old).values()
    measure = next((it for it in VISIT_MEASURES if any(it in each.counts for each in files)), None)
    if measure is None:
        raise OptionError(
            f"{traffic[0]} has no clicks or sessions. Give an export of Search Console or GA4."
        )
    places: dict[str, int] = {}
    for spelling in range(len(_spellings(rows[0].old))):
        for place, row in enumerate(rows):
            places.setdefault(_spellings(row.old)[spelling], place)
    counts: Counter[int | None] = Counter()
    for file in files:
        for href, count in file.counts.get(measure, {}).items():
            if href not in file.repeated and (url := urls.try_resolve(href, rows[0].old)):
                counts[next((places[it] for it in _spellings(url) if it in places), None)] += count
    return [counts.get(place) for place in range(len(rows))]


def _spellings(url: str) -> tuple[str, ...]:
    """From the exact to the loose. GA4 gives a path alone, and without its last slash."""
    path = urls.path_and_query(without_tracking(url))
    return url, path, f"{path.removesuffix('/')}*"
