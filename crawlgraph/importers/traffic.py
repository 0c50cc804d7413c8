"""What a team knows of its visitors: Search Console, GA4 and access logs."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path

from crawlgraph.errors import OptionError
from crawlgraph.importers.access_log import googlebot_hits, is_access_log
from crawlgraph.importers.cells import as_count, thousands_mark
from crawlgraph.importers.tables import read_numbered_sheets
from crawlgraph.importers.traffic_table import TrafficTable, traffic_tables


class TrafficKind(StrEnum):
    """Where a file of traffic comes from."""

    SEARCH_CONSOLE = "search_console"
    GA4 = "ga4"
    ACCESS_LOG = "access_log"


@dataclass(frozen=True)
class Traffic:
    """What one file says of visits to each page."""

    kind: TrafficKind
    counts: dict[str, dict[str, int]]
    """Those of `clicks`, `impressions`, `sessions` and `bot_hits` that the file has, each by
    href: a URL or a path, still to be resolved against the site's root."""


def read_traffic(path: Path) -> Traffic:
    """Return the counts in a file of any `TrafficKind`, or raise OptionError with what it lacks."""
    if is_access_log(path):
        return Traffic(TrafficKind.ACCESS_LOG, {"bot_hits": googlebot_hits(path)})
    other = None
    for table in chain.from_iterable(map(traffic_tables, read_numbered_sheets(path))):
        if table.page_column is not None:
            kind = TrafficKind.GA4 if "sessions" in table.measures else TrafficKind.SEARCH_CONSOLE
            return Traffic(kind, _counts(path, table))
        other = other or table
    if other and not other.rows:
        raise OptionError(f"{path} has no rows below its header.")
    if other:
        raise OptionError(
            f"{path} has counts by {next(filter(None, other.titles))!r}, not by page. From Search "
            "Console give the Pages file or the whole export; from GA4, the Landing page report."
        )
    raise OptionError(
        f"{path} is not an export of Search Console or GA4, nor an access log in the combined "
        "format. A table needs a column of URLs and one named Clicks, Impressions or Sessions."
    )


def _counts(path: Path, table: TrafficTable) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = {measure: Counter() for measure in table.measures}
    thousands = thousands_mark(
        (cells[column] for _, cells in table.rows for column in table.measures.values()),
        (cell for _, cells in table.rows for cell in cells),
    )
    for href, (line, cells) in table.pages():
        if any(cells[len(table.titles) :]):
            raise OptionError(
                f"{path}, line {line}: there are more cells than the header has. Put quotes "
                "around each URL or number that holds the separator."
            )
        for measure, column in table.measures.items():
            try:
                count = as_count(cells[column], thousands)
            except ValueError as error:
                raise OptionError(
                    f"{path}, line {line}, column {table.titles[column]!r}: {error}. Write it as "
                    "plain digits, or give the export as it was downloaded."
                ) from None
            if count is not None:
                counts[measure][href] += count
    return {measure: dict(by_href) for measure, by_href in counts.items()}
