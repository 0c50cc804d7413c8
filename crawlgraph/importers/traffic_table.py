"""Finding the tables in an export of Search Console or GA4, and the pages in them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice
from operator import itemgetter

from crawlgraph.importers.cells import as_href, as_number
from crawlgraph.importers.tables import Row, heading, trimmed
from crawlgraph.importers.traffic_columns import TrafficColumns, measure_named, traffic_columns

_PAGE = re.compile(r"(?:top |landing )?pages?(?: \+ query string)?|url|address")
_HOST = re.compile("host ?name|nom d.hôte|nombre de host")
_SAMPLE_ROWS = 2_000
"""What a column holds is judged from so many rows."""


@dataclass
class TrafficTable:
    """One table of an export, whose rows can be read once."""

    titles: list[str]
    sample: list[list[str]]
    columns: TrafficColumns
    page_column: int | None
    """None if the rows are about something else, such as queries or countries."""
    rows: Iterator[Row]

    def pages(self) -> Iterator[tuple[str, Row]]:
        """Yield each row that has an address, with that. Totals and `(not set)` have none."""
        hosts = [column for column, it in enumerate(self.titles) if _HOST.fullmatch(heading(it))]
        href_in = cache(lambda cell: as_href(trimmed(cell)))
        if self.page_column is not None:
            for row in self.rows:
                if href := href_in(row[1][self.page_column]):
                    host = row[1][hosts[0]].strip() if hosts and href.startswith("/") else ""
                    yield f"//{host}{href}" if host and not href.startswith("//") else href, row


def traffic_tables(sheet: Iterable[Row]) -> Iterator[TrafficTable]:
    """Yield each table of the sheet. GA4 writes several, with a comment before each."""
    for (_, titles, is_ga4), group in groupby(_below_headers(sheet), itemgetter(0)):
        rows = filter(None, map(itemgetter(1), group))
        top = list(islice(rows, _SAMPLE_ROWS))
        sample = [list(map(trimmed, cells)) for _, cells in top]
        page = _page_column(titles, sample)
        has_urls = True
        if page is not None:
            sample = [cells for cells in sample if as_href(cells[page])]
            has_urls = not any(cells[page].startswith("/") for cells in sample)
        columns = traffic_columns(titles, sample, page, is_ga4 or not has_urls, is_ga4)
        yield TrafficTable(titles, sample, columns, page, chain(top, rows))


def _below_headers(
    sheet: Iterable[Row],
) -> Iterator[tuple[tuple[int, list[str], bool], Row | None]]:
    """Each row after its header, which is a line, the titles, and whether GA4's rule is above.

    A header has words alone, and comes before the first page or after a comment. Of several in a
    row, such as a title and a line of units, it is the fullest.
    """
    header, fullest, may_begin, is_ga4 = None, (0, 0), True, False
    for line, cells in sheet:
        if not any(cells):
            continue
        if cells[0].startswith("#") and not any(cells[1:]):
            fullest, may_begin, is_ga4 = (0, 0), True, is_ga4 or cells[0].startswith("# ---")
            continue
        if may_begin:
            filled = list(filter(None, map(trimmed, cells)))
            has_number = any(as_number(cell) is not None for cell in filled)
            has_page = any(cell.startswith(("/", "http://", "https://")) for cell in filled)
            if len(filled) > 1 and not has_number and not has_page:
                if (size := (len(filled), sum(map(bool, map(measure_named, filled))))) >= fullest:
                    header, fullest = (line, list(map(trimmed, cells)), is_ga4), size
                    yield header, None
                continue
            may_begin = not (header and has_number and has_page)
        if header:
            yield header, (line, cells + [""] * (len(header[1]) - len(cells)))


def _page_column(titles: list[str], rows: list[list[str]]) -> int | None:
    """Some queries look like addresses, but not most. BigQuery's `site_url` is the property."""
    named = [column for column, title in enumerate(titles) if _PAGE.fullmatch(heading(title))]
    for column in [*named, *(it for it, title in enumerate(titles) if title != "site_url")]:
        cells = [cell for row in rows[:200] if (cell := row[column]) and cell[0] != "("]
        hrefs = sum(as_href(cell) is not None for cell in cells)
        if (column in named and (hrefs or not cells)) or (hrefs and 2 * hrefs >= len(cells)):
            return column
    return None
