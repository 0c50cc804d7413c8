"""A redirect map as people save one: old URLs, with or without where each should lead."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crawlgraph.core import urls
from crawlgraph.errors import OptionError
from crawlgraph.importers.cells import as_count, as_href, thousands_mark
from crawlgraph.importers.tables import Row, heading, read_numbered_sheets

NO_HOST = "http://no-host.invalid"
"""The origin of the rows of a map that names paths alone."""

_OLD = re.compile(
    r"\b(old|from|source|original|legacy|current|previous|request|alte?|ancienne|antigua)\b"
)
_NEW = re.compile(
    r"\b(new|to|target|destination|expected|final|neue?|ziel|nouvelle|cible|nueva|destino)\b"
    r"|^redirect( url)?$"
)
_STATUS = re.compile("^(code|status|type)$")
_ANY_URL = re.compile("url|address|page|top pages|path")
_GONE = re.compile(r"(410|404)( \D+)?|gone|removed?|deleted?", re.IGNORECASE)
_EMPTY = re.compile(r"|[-–—]|n/?a|#n/a|none", re.IGNORECASE)
_TWO_IN_A_CELL = re.compile(
    r"(\S+?)(?:[,;]\s*|\s+(?:(?:-+>|=>|→)\s+)?)((?:/|https?://)\S*)(?:\s+30[18]!?)?"
)
_TITLE_ROWS = 3
_OF_PLAIN_HTTP = re.compile(r"//[^/]*:(?!\d*443(/|$))\d+(/|$)")


@dataclass(frozen=True, slots=True)
class MapRow:
    """One old URL. `new` is None where the map names no target, and may have a fragment."""

    line: int
    old: str
    new: str | None = None
    has_none: bool = False
    """The map says that there is no successor."""
    is_gone: bool = False
    """The map also says that the URL should answer 410."""
    clicks: int | None = None


def absolute(href: str, base: str | None = None) -> str | None:
    """Return what `as_href` gave as a URL. A bare host has https, but for an odd port."""
    if href.startswith("//") and not (base and urls.host(f"{href}/") == urls.host(base)):
        href = f"{'http' if _OF_PLAIN_HTTP.match(href) else 'https'}:{href}"
    return urls.try_resolve(href, base)


def read_redirect_map(path: Path, origin: str = NO_HOST) -> list[MapRow]:
    """Return each old URL of every sheet once, or raise OptionError with the line at fault.

    A path is on the host that most old URLs name, or else on `origin`.
    """
    sheets = [_Sheet(path, rows) for rows in read_numbered_sheets(path)]
    sheets = [it for it in sheets if it.body]
    if not sheets:
        raise OptionError(f"{path} lists no URL. Give full URLs, or paths that start with a slash.")
    named = (absolute(href) for sheet in sheets for href in sheet.old_hrefs() if href)
    origins = Counter(urls.origin(url) for url in named if url)
    base = f"{max(origins, key=origins.__getitem__, default=origin)}/"
    rows: dict[str, MapRow] = {}
    for row in (row for sheet in sheets for row in sheet.rows(base)):
        first = rows.setdefault(row.old, row)
        if not (first.new or first.is_gone):
            rows[row.old] = row if row.new or row.is_gone else first
        elif (row.new or row.is_gone) and row.new != first.new:
            raise OptionError(
                f"{path}, lines {first.line} and {row.line}: {shown(row.old)} has two targets. "
                "Keep one of them."
            )
    return list(rows.values())


def shown(url: str) -> str:
    """Return a URL of a map for a message, which is a path if the map names no host."""
    return url.removeprefix(NO_HOST)


class _Sheet:
    """Finds the columns by their values, and by the header where there is one."""

    def __init__(self, path: Path, rows: list[Row]):
        self._path = path
        filled = [(line, _split(it)) for line, it in rows if any(it) and not it[0].startswith("# ")]
        header, top = _header([cells for _, cells in filled])
        self._headings = list(map(heading, header))
        self.body = [it for it in filled[top:] if it[1] != header]
        if self.body:
            self._old, self._new = self._url_columns()

    def _url_columns(self) -> tuple[int, int | None]:
        counts = Counter(at for _, cells in self.body for at, it in enumerate(cells) if as_href(it))
        with_urls = sorted(counts)
        new = self._column("new url")
        new = self._headed(_NEW, with_urls) if new is None else new
        others = [it for it in with_urls if it != new]
        old = self._column("old url")
        old = self._headed(_OLD, others) if old is None else old
        if old is None and new is not None:
            old = next((it for it in others if _ANY_URL.fullmatch(self._heading(it))), None)
        if (len(others) > (2 if new is None else 1) and None in (old, new)) or not others:
            raise OptionError(
                f"{self._path} does not show which column has the old URLs and which the new. "
                "Give it a header row that names them old_url and new_url."
            )
        old = others[0] if old is None else old
        return old, next((it for it in others if it != old), None) if new is None else new

    def _heading(self, column: int) -> str:
        return self._headings[column] if column < len(self._headings) else ""

    def _headed(self, words: re.Pattern[str], columns: Sequence[int]) -> int | None:
        return next((it for it in columns if words.search(self._heading(it))), None)

    def _column(self, name: str) -> int | None:
        return self._headings.index(name) if name in self._headings else None

    def _cells(self, column: int | None) -> list[str]:
        return [
            it[column] if column is not None and column < len(it) else "" for _, it in self.body
        ]

    def old_hrefs(self) -> list[str | None]:
        return list(map(as_href, self._cells(self._old)))

    def rows(self, base: str) -> list[MapRow]:
        columns = self._old, self._new, self._column("confidence"), self._column("clicks")
        old, new, confidence, clicks = map(self._cells, columns)
        code = self._cells(self._headed(_STATUS, range(len(self._headings))))
        new = [it or "410" * (status == "410") for it, status in zip(new, code, strict=True)]
        thousands = thousands_mark(clicks, (cell for _, cells in self.body for cell in cells))
        rows = []
        for (line, cells), *its in zip(self.body, old, new, confidence, clicks, strict=True):
            if not (any(map(as_href, cells)) or all(its[:2])):
                continue  # It is a heading or a total.
            try:
                rows.append(_row(line, base, thousands, *its))
            except ValueError as error:
                raise OptionError(f"{self._path}, line {line}: {error}.") from None
        return rows


def _header(rows: list[list[str]]) -> tuple[list[str], int]:
    """The header, which may be empty, and the place of the first row below it that has a URL."""
    top = next((at for at, cells in enumerate(rows) if any(map(as_href, cells))), len(rows))
    # A title above the header may itself be a URL, and a row of remarks may stand below it.
    for at, cells in enumerate(rows[: top + _TITLE_ROWS]):
        if _is_a_header(cells):
            return cells, max(top, at + 1)
    return rows[top - 1] if top else [], top


def _is_a_header(cells: list[str]) -> bool:
    names = [heading(it) for it in cells if it]
    return not any(map(as_href, cells)) and all(any(map(it.search, names)) for it in (_OLD, _NEW))


def _split(cells: list[str]) -> list[str]:
    """A list may have a space or an arrow between its two URLs, or one row alone a comma."""
    pair = _TWO_IN_A_CELL.fullmatch(cells[0]) if len(cells) == 1 else None
    return list(pair.groups()) if pair else cells


def _row(
    line: int, base: str, thousands: str | None, old: str, new: str, confidence: str, clicks: str
) -> MapRow:
    url = _url(old, base, "the old URL")
    count = as_count(clicks, thousands)
    if _GONE.fullmatch(new):
        return MapRow(line, url, has_none=True, is_gone=True, clicks=count)
    if _EMPTY.fullmatch(new):
        return MapRow(line, url, has_none="none" in (confidence.lower(), new.lower()), clicks=count)
    _, mark, fragment = new.partition("#")
    return MapRow(
        line, url, _url(new, url, "the new URL") + (mark + fragment) * bool(fragment), clicks=count
    )


def _url(cell: str, base: str, what: str) -> str:
    href = as_href(cell)
    if url := href and absolute(href, base):
        return url
    problem = f"{cell[:100]!r} is no URL" if cell else "is missing"
    raise ValueError(f"{what} {problem}. Write a full URL, or a path that starts with a slash")
