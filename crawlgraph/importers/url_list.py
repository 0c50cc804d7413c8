"""A list of URLs: from whichever column of whichever sheet holds them, or from traffic."""

from collections import Counter
from pathlib import Path

from crawlgraph.errors import OptionError
from crawlgraph.importers.access_log import is_access_log, requested_pages
from crawlgraph.importers.cells import as_href
from crawlgraph.importers.json_tables import sheets_or_json
from crawlgraph.importers.tables import Row, read_numbered_sheets
from crawlgraph.importers.traffic_table import traffic_tables

_URL_HEADINGS = ("url", "urls", "address", "page", "pages", "top pages", "loc", "landing page")


def read_url_list(path: Path) -> list[str]:
    """Return URLs, paths and `//host/path` forms, to be resolved against the site's root."""
    if is_access_log(path):
        hrefs = requested_pages(path)
    else:
        hrefs = [href for it in read_numbered_sheets(path, sheets_or_json) for href in _listed(it)]
    if not hrefs:
        raise OptionError(f"{path} lists no URL. Give full URLs, or paths that start with a slash.")
    return hrefs


def _listed(sheet: list[Row]) -> list[str]:
    # A sheet of search queries gives nothing, though some of them look like addresses.
    by_table = [
        [href for href, _ in table.pages()]
        for table in traffic_tables(sheet)
        if table.columns.has_counts
    ]
    if by_table:
        return [href for hrefs in by_table for href in hrefs]
    return _url_column([cells for _, cells in sheet])


def _url_column(rows: list[list[str]]) -> list[str]:
    hrefs = [[as_href(cell) for cell in row] for row in rows]
    counts = Counter(column for row in hrefs for column, href in enumerate(row) if href)
    if not counts:
        return []
    headed = [
        column
        for row in rows[:20]
        for column, cell in enumerate(row)
        if cell.lower() in _URL_HEADINGS and column in counts
    ]
    column = headed[0] if headed else max(sorted(counts), key=counts.__getitem__)
    return [href for row in hrefs if len(row) > column and (href := row[column])]
