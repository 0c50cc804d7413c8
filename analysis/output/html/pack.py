"""The tables of a page that is one file: a few rows as markup, and all of them packed.

A column is packed as its distinct values in their order, as they are shown, and as each row's place
among them. So the browser sorts and searches without knowing how to spell a value. All columns of
URLs share one list, which lets `lookup.js` find a URL in every table.
"""

import base64
import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
from markupsafe import escape

from analysis.output.html.display import Cell, Display, holds_urls, worth_showing
from analysis.output.html.headings import Heading, heading
from analysis.results.reports import IssueFacts
from analysis.results.table import Kind, Rows, Table

_FIRST_ROWS = 10
_BYTES_OF_MARKUP = 12_000
"""For the first rows of one table."""
_BYTES_AROUND_A_CELL = 60


class LinkLists(NamedTuple):
    """The URLs that each URL's links reach, as the rows of a sparse matrix."""

    urls: pl.Series
    starts: Rows
    targets: Rows


@dataclass(frozen=True)
class PackedTable:
    """`headings` has all columns that are packed, the `shown` ones first."""

    number: int
    table: Table
    headings: dict[str, Heading]
    shown: int
    first_rows: list[list[Cell]]
    issue: IssueFacts | None
    """The one whose findings these are."""

    @property
    def columns(self) -> list[tuple[Heading, Kind]]:
        """The heading and kind of each column that is shown."""
        pairs = [(it, self.table.columns[name].kind) for name, it in self.headings.items()]
        return pairs[: self.shown]


class Pack:
    """Gathers the tables that a template shows. None keeps more than `most_rows`."""

    def __init__(self, display: Display, most_rows: int, links: LinkLists | None = None):
        self._display, self._most_rows, self._links = display, most_rows, links
        self._tables: list[PackedTable] = []

    def add(
        self,
        table: Table,
        shown: Sequence[str] = (),
        labels: Mapping[str, Heading] = {},
        issue: IssueFacts | None = None,
    ) -> PackedTable:
        """Return what a template needs of a table. Empty columns are left out."""
        held = table.slice(0, self._most_rows).frame()
        names = [it.name for it in held.iter_columns() if it.count()]
        first = worth_showing(held.select(it for it in shown or names if it in names))
        names = list(dict.fromkeys(first + names))
        headings = {it: labels.get(it) or heading(it, frozenset(table.columns)) for it in names}
        rows = self._first_rows(held.select(first).head(_FIRST_ROWS))
        table = Table(Table.of(held).only(names).columns, table.height)
        self._tables.append(
            PackedTable(len(self._tables), table, headings, len(first), rows, issue)
        )
        return self._tables[-1]

    def _first_rows(self, head: pl.DataFrame) -> list[list[Cell]]:
        rows, room = [], _BYTES_OF_MARKUP
        for row in head.iter_rows():
            cells = list(map(self._display.cell, head.columns, row))
            room -= len(escape("".join(it.text + (it.href or "") for it in cells)).encode())
            if (room := room - _BYTES_AROUND_A_CELL * len(cells)) < 0:
                break
            rows.append(cells)
        return rows

    def packed(self, room: int) -> str:
        """Return all tables in at most so many characters. The links go first, then long tables."""
        most = min(self._most_rows, max((it.table.height for it in self._tables), default=0))
        links = self._links
        while len(text := self._encoded(most, links)) > room and (most or links):
            most, links = most if links else int(most * min(0.8, room / len(text))), None
        return text

    def _encoded(self, most: int, links: LinkLists | None) -> str:
        tables = [[it.table[name].head(most) for name in it.headings] for it in self._tables]
        names = [list(it.headings) for it in self._tables]
        of_urls = [
            cells
            for table in zip(names, tables, strict=True)
            for name, cells in zip(*table, strict=True)
            if _are_urls(name, cells)
        ]
        every = [pl.Series(dtype=pl.String), *of_urls, *([links.urls] if links else [])]
        urls = pl.Enum(pl.concat(every).drop_nulls().unique().sort())
        data = {
            "origin": self._display.origin,
            "urls": ["", *map(self._display.name, urls.categories)],
            "tables": [
                self._table(packed, columns, urls)
                for packed, columns in zip(self._tables, tables, strict=True)
            ],
            "links": links and _link_lists(links, urls),
        }
        return base64.b64encode(gzip.compress(msgspec.json.encode(data), 6, mtime=0)).decode()

    def _table(
        self, packed: PackedTable, columns: list[pl.Series], urls: pl.Enum
    ) -> dict[str, Any]:
        return {
            "total": packed.table.height,
            "shown": packed.shown,
            "issue": (issue := packed.issue) and issue.title,
            "about": issue
            and [at for at, it in enumerate(packed.headings) if it in issue.concerns],
            "columns": [
                {"label": it.label, "meaning": it.meaning, **self._column(name, cells, urls)}
                for (name, it), cells in zip(packed.headings.items(), columns, strict=True)
            ],
        }

    def _column(self, name: str, cells: pl.Series, urls: pl.Enum) -> dict[str, Any]:
        """The code 0 stands for an empty cell."""
        if _are_urls(name, cells):
            return {"style": "url", "codes": _codes(cells, urls).to_list()}
        distinct = cells.drop_nulls().unique().sort()
        if cells.dtype == pl.String:
            distinct = distinct.to_frame("it").sort(pl.col("it").str.to_lowercase(), "it")["it"]
            codes = _codes(cells, pl.Enum(distinct))
        else:
            codes = cells.rank("dense").fill_null(0)
        shown = [self._display.cell(name, it) for it in (None, *distinct)]
        return {
            "style": "number" if cells.dtype.is_numeric() else "text",
            "codes": codes.to_list(),
            "texts": [it.text for it in shown],
            "tones": [it.tone for it in shown] if any(it.tone for it in shown) else None,
        }


def _are_urls(name: str, cells: pl.Series) -> bool:
    return holds_urls(name) and cells.dtype == pl.String and cells.str.contains("^https?://").all()


def _codes(texts: pl.Series, known: pl.Enum) -> pl.Series:
    return (texts.cast(known).to_physical().cast(pl.Int64) + 1).fill_null(0)


def _link_lists(links: LinkLists, urls: pl.Enum) -> dict[int, list[int]]:
    codes = _codes(links.urls, urls).to_numpy()
    lists = np.split(codes[links.targets], links.starts[1:])[:-1]
    return {
        int(code): sorted(it.tolist()) for code, it in zip(codes, lists, strict=True) if len(it)
    }
