"""What a team knows of its visitors: Search Console, GA4 and access logs."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from sys import intern
from typing import NamedTuple

from crawlgraph.core import urls
from crawlgraph.errors import OptionError
from crawlgraph.importers.access_log import googlebot_hits, is_access_log
from crawlgraph.importers.cells import as_count, as_position, thousands_mark
from crawlgraph.importers.containers import readable
from crawlgraph.importers.json_tables import sheets_or_json
from crawlgraph.importers.tables import trimmed
from crawlgraph.importers.traffic_columns import MEASURES
from crawlgraph.importers.traffic_table import TrafficTable, traffic_tables

logger = logging.getLogger(__name__)

VISIT_MEASURES = ("clicks", "sessions", "views")
"""The measures that count people, the one that tells most about search first."""
_NO_EXPORT = (
    "is not an export of Search Console or GA4, nor an access log. A table needs a column of URLs "
    "and one named Clicks, Impressions, Sessions or Views."
)


class TrafficKind(StrEnum):
    """Where a file of traffic comes from."""

    SEARCH_CONSOLE = "search_console"
    GA4 = "ga4"
    ACCESS_LOG = "access_log"


class Search(NamedTuple):
    """A row of Search Console's. Several may have the same page and query."""

    href: str
    query: str
    """Empty if the row is of anonymised queries, or the file is by page alone."""
    clicks: int
    impressions: int
    position: float | None


@dataclass
class Traffic:
    """What one file says of visits to each page, by href: a URL or a path, still to be resolved."""

    kind: TrafficKind
    counts: dict[str, dict[str, int]]
    """Those of `MEASURES` that the file has."""
    searches: list[Search] = field(default_factory=list)
    last_visits: dict[str, float] = field(default_factory=dict)
    """Googlebot's, in seconds since 1970."""
    cut_off: str | None = field(default=None, compare=False)
    """Why the file may lack pages that have traffic, if it may."""
    columns: dict[str, str] = field(default_factory=dict, compare=False)
    """The title of the column from which each measure was read."""
    repeated: set[str] = field(default_factory=set, compare=False)
    """The hrefs whose counts another file holds too, and more fully."""


def read_traffic_files(paths: Iterable[Path], root: str) -> dict[Path, Traffic]:
    """Return what each file holds, so marked that no click is counted twice.

    A file by query lacks anonymised queries, so one by page alone speaks for the pages that it has.
    """
    files: dict[Path, Traffic] = {}
    for path in paths:
        if (traffic := read_traffic(path)) in files.values():
            logger.warning("%s holds the same counts as an earlier file, and is left out.", path)
        else:
            files[path] = traffic
    by_page = {
        urls.try_resolve(href, root)
        for it in files.values()
        if "query" not in it.columns
        for href in it.counts.get("clicks", ())
    }
    for it in (it for it in files.values() if "query" in it.columns):
        hrefs = set().union(*it.counts.values())
        it.repeated = {href for href in hrefs if urls.try_resolve(href, root) in by_page}
    return files


def read_traffic(path: Path) -> Traffic:
    """Return what a file of any `TrafficKind` holds, or raise OptionError with what it lacks."""
    if is_access_log(path):
        hits, last_visits = googlebot_hits(path)
        return Traffic(TrafficKind.ACCESS_LOG, {"bot_hits": hits}, last_visits=last_visits)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    searches: list[Search] = []
    rows = 0
    with readable(path):
        for table in _page_tables(path):
            rows += _add_up(path, table, counts, searches)
    columns = {name: table.titles[place] for name, place in table.columns.places.items()}
    is_ga4 = not counts.keys().isdisjoint(("sessions", "views"))
    return Traffic(
        TrafficKind.GA4 if is_ga4 else TrafficKind.SEARCH_CONSOLE,
        {name: dict(counts[name]) for name in MEASURES if name in counts},
        searches,
        cut_off=_why_cut_off(rows, counts, searches if "query" in columns else []),
        columns=columns,
    )


def _page_tables(path: Path) -> Iterator[TrafficTable]:
    """The first table by page, and those of other sheets that go on with it, as shards do."""
    titles: set[str] = set()
    problems: list[str] = []
    for sheet in sheets_or_json(path):
        for table in traffic_tables(sheet):
            is_by_page, has_counts = table.page_column is not None, table.columns.has_counts
            if is_by_page and table.columns.unplaced:
                if has_counts and not titles:
                    raise OptionError(f"{path} {_unplaced_in_words(table)}")
                problems.insert(0, _unplaced_in_words(table))
            elif is_by_page and has_counts:
                if (titles := titles or set(table.titles)) == set(table.titles):
                    yield table
                break
            elif has_counts:
                problems.append(_not_by_page(table))
    if not titles:
        raise OptionError(f"{path} {next(iter(problems), _NO_EXPORT)}")


def _unplaced_in_words(table: TrafficTable) -> str:
    unplaced = table.columns.unplaced
    named = ", ".join(repr(table.titles[column]) for column in list(unplaced)[:8])
    return (
        f"has a column that cannot be placed by its values or its name: {named}. Rename what is "
        f"{' or '.join(dict.fromkeys(unplaced.values()))} to that, and remove what is not."
    )


def _not_by_page(table: TrafficTable) -> str:
    if not table.sample:
        return "has no rows below its header."
    return (
        f"has counts by {next(filter(None, table.titles))!r}, not by page. From Search Console "
        "give the Pages file or the whole export; from GA4, Landing page, or Pages and screens by "
        "page path rather than by title."
    )


def _add_up(
    path: Path, table: TrafficTable, counts: dict[str, Counter[str]], searches: list[Search]
) -> int:
    """Add the table's rows to `counts` and `searches`, and return how many they are."""
    places, width, rows = table.columns.places, len(table.titles), 0
    measures = [(name, places[name], counts[name]) for name in MEASURES if name in places]
    thousands = thousands_mark(
        (cells[column] for cells in table.sample for _, column, _ in measures),
        (cell for cells in table.sample for cell in cells),
    )
    count_in = cache(partial(as_count, thousands=thousands))
    query, search_type, position, total = map(
        places.get, ("query", "search_type", "position", "sum_position")
    )
    has_searches = (query, position, total) != (None, None, None)
    for href, (line, cells) in table.pages():
        if any(cells[width:]):
            raise OptionError(
                f"{path}, line {line}: there are more cells than the header has. Put quotes "
                "around each URL or number that holds the separator."
            )
        rows, found, place = rows + 1, {"clicks": 0, "impressions": 0}, None
        try:
            for name, column, by_href in measures:
                if (count := count_in(cells[column])) is not None:
                    by_href[href] += count
                    found[name] = count
            if position is not None:
                place = as_position(cells[column := position])
            elif total is not None and (above := count_in(cells[column := total])) is not None:
                place = above / found["impressions"] + 1 if found["impressions"] else None
        except ValueError as error:
            raise OptionError(
                f"{path}, line {line}, column {table.titles[column]!r}: {error}. Write it as "
                "plain digits, or give the export as it was downloaded."
            ) from None
        # Discover has no positions, and those among images are not the page's.
        if has_searches and (search_type is None or cells[search_type].strip().lower() == "web"):
            words = "" if query is None else intern(trimmed(cells[query]))
            searches.append(Search(href, words, found["clicks"], found["impressions"], place))
    return rows


def _why_cut_off(rows: int, counts: dict[str, Counter[str]], by_query: list[Search]) -> str | None:
    """Exports stop at a round number of rows, the busiest first; Search Console's at 999 too."""
    if not rows:
        return "it has no row for a page"
    if rows in (10, 25) or rows % 50 == 0 or rows % 1000 == 999:
        return f"it has {rows:,} rows, which looks like the limit of an export"
    if by_query and all(it.query for it in by_query):
        return "counts by query leave out the queries that Google anonymises"
    if "clicks" in counts and all(counts["clicks"].values()):
        return "all its pages have clicks, so it seems to end before those that have none"
    return None
