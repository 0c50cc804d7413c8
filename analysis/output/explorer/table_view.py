"""Any table, as its address asks: `q` searches, `f.NAME` filters, and `sort`, `c` and `page`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from analysis.output.csv import csv_parts
from analysis.output.explorer.request import Answer, Download, Page, Request
from analysis.output.html.display import Cell, Display, worth_showing
from analysis.output.html.headings import Heading, heading
from analysis.results.selection import FILTERS, Selection, select
from analysis.results.table import Kind, Table
from crawlgraph.errors import OptionError

ROWS_OF_A_PAGE = 50
_LOOKED_AT = 5_000
"""A column that says nothing in so many first rows is not shown at first."""
_OWN_PARAMETERS = ("q", "c", "page", "download")


class ShownColumn(NamedTuple):
    """A column's head. `order` is the value of aria-sort, if the table is sorted by it."""

    name: str
    heading: Heading
    kind: Kind
    order: str | None
    sort_address: str
    choices: Sequence[str]


class TableView:
    """`shown` are the columns to show at first, and `name` names the download."""

    help = FILTERS

    def __init__(
        self,
        request: Request,
        name: str,
        table: Table,
        shown: Sequence[str] = (),
        labels: Mapping[str, Heading] = {},
        display: Display | None = None,
    ):
        self._request, self.name, self.table = request, name, table
        self.display = display or request.display
        beside = frozenset(table.columns)
        self.headings = {it: labels.get(it) or heading(it, beside) for it in table.columns}
        filters = {it[2:]: value for it, value in request.query.items() if it.startswith("f.")}
        filters = {it: value for it, value in filters.items() if value.strip()}
        self.first_columns = list(table.only(shown).columns) or self._worth_showing()
        columns = [*(request.query.getall("c", None) or self.first_columns)]
        columns += [it for it in [*filters, request["sort"].removeprefix("-")] if it in table]
        self.selection = Selection(
            list(dict.fromkeys(columns)), request["q"].strip(), filters, request["sort"]
        )
        self.page, self.count = request.number("page"), 0
        self.rows: list[list[Cell]] = []
        self._shown = table.slice(0, 0)
        self.error: str | None = None

    def _worth_showing(self) -> list[str]:
        return worth_showing(self.table.slice(0, _LOOKED_AT).frame()) or list(self.table.columns)

    def on(self, page: Page) -> Answer:
        """Return the page with this table as its `view`, or the download if that is asked for."""
        origin = self.display.origin
        if self._request["download"]:
            rows = select(self.table, self.selection, origin)[0]
            return Download(f"{self.name}.csv", csv_parts([rows.only(self.selection.columns)]))
        try:
            rows, self.count = select(
                self.table, self.selection, origin, self.page * ROWS_OF_A_PAGE
            )
        except OptionError as error:
            self.error = str(error)
            return replace(page, values={**page.values, "view": self}, status=400)
        self.page = min(self.page, self.pages)
        self._shown = rows.slice(self.start, ROWS_OF_A_PAGE)
        frame = self._shown.only(self.selection.columns).frame()
        self.rows = [list(map(self.display.cell, frame.columns, it)) for it in frame.iter_rows()]
        return replace(page, values={**page.values, "view": self})

    def values_of(self, name: str) -> list[object]:
        """Return a column's values in the rows of this page, whether or not it is shown."""
        return self._shown[name].to_list() if name in self._shown else [None] * len(self.rows)

    @property
    def pages(self) -> int:
        return max(-(-self.count // ROWS_OF_A_PAGE), 1)

    @property
    def start(self) -> int:
        return (self.page - 1) * ROWS_OF_A_PAGE

    @property
    def is_narrowed(self) -> bool:
        return bool(self.selection.search or self.selection.filters)

    @property
    def cleared(self) -> str:
        """The address of this view without its search and filters."""
        names = ["q", "page", *(it for it in self._request.query if it.startswith("f."))]
        return self._request.but(**dict.fromkeys(names))

    @property
    def kept(self) -> list[tuple[str, str]]:
        """The parameters that the table's form passes on as they are."""
        query = self._request.query.items()
        return [it for it in query if it[0] not in _OWN_PARAMETERS and not it[0].startswith("f.")]

    @property
    def columns(self) -> list[ShownColumn]:
        return [self._column(it) for it in self.selection.columns if it in self.table]

    def _column(self, name: str) -> ShownColumn:
        column, sort = self.table.columns[name], self.selection.sort
        order = {name: "ascending", f"-{name}": "descending"}.get(sort)
        falls = order == "ascending" if order else column.kind is Kind.NUMBER
        address = self._request.but(sort="-" * falls + name, page=None)
        choices = ["yes", "no"] if column.kind is Kind.FLAG else [f"={it}" for it in column.choices]
        return ShownColumn(name, self.headings[name], column.kind, order, address, choices)
