"""A list of URLs, from whichever column of whichever sheet holds them."""

import re
from collections import Counter
from pathlib import Path

from crawlgraph import urls
from crawlgraph.errors import OptionError
from crawlgraph.importers.tables import read_sheets

_ADDRESS = re.compile(r"https?://|/", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:/|$)|[\w.-]+:\d+/", re.IGNORECASE)
_BARE_PATH = re.compile(r"(?!n/a$|text/|image/|application/)[a-z][\w.%-]*/\S*$")
_FILE_NAME = re.compile(r"[^/\s]+\.(?:html?|php|aspx?|pdf)$", re.IGNORECASE)
_URL_HEADINGS = ("url", "urls", "address", "page", "pages", "top pages", "loc", "landing page")


def read_url_list(path: Path) -> list[str]:
    """Absolute URLs, paths and `//host/path` forms, to be resolved against the site's root."""
    hrefs = [href for sheet in read_sheets(path) for href in _url_column(sheet)]
    if not hrefs:
        raise OptionError(f"{path} lists no URL. Give full URLs, or paths that start with a slash.")
    return hrefs


def _url_column(rows: list[list[str]]) -> list[str]:
    hrefs = [[_href(cell) for cell in row] for row in rows]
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


def _href(cell: str) -> str | None:
    cell = cell.strip("'\"<>\u200b\ufeff")
    if _BARE_HOST.match(cell) and not _FILE_NAME.match(cell):
        cell = f"//{cell}"
    elif not _ADDRESS.match(cell):
        if not (_FILE_NAME.match(cell) or _BARE_PATH.match(cell)):
            return None
        cell = f"/{cell}"
    return cell if urls.try_resolve(cell, "http://site/") else None
