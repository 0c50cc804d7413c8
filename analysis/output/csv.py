"""CSV that a spreadsheet opens as it is meant: UTF-8 with a BOM, and text that stays text.

polars does the writing, since it is several times as fast as the csv module.
"""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from analysis.results.table import Table

_FORMULA = r"^[-=+@\t\r\n＝＋－＠]"
_ROWS_AT_ONCE = 25_000
_DIGITS = "{:.12g}".format


def write_csv(path: Path, tables: Iterable[Table]) -> None:
    """Write tables with the same columns one below the other, under one header."""
    with path.open("wb") as file:
        file.writelines(csv_parts(tables))


def csv_parts(tables: Iterable[Table]) -> Iterator[bytes]:
    """Yield what `write_csv` writes, a bounded number of rows at a time."""
    is_first = True
    for table in tables:
        for start in range(0, max(table.height, 1), _ROWS_AT_ONCE):
            part, written = table.slice(start, _ROWS_AT_ONCE).frame(), io.BytesIO()
            pl.DataFrame({it.name: _cells(it) for it in part.iter_columns()}).write_csv(
                written, include_bom=is_first, include_header=is_first, line_terminator="\r\n"
            )
            yield written.getvalue()
            is_first = False


def _cells(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        spelled = pl.Series(list(map(_DIGITS, column.to_numpy().tolist())), dtype=pl.String)
        return spelled.scatter(column.is_null().arg_true(), None)
    if column.dtype == pl.String:
        # No text is taken for a formula, and an empty one is an empty cell.
        return column.replace("", None).str.replace(_FORMULA, "'$0")
    return column
