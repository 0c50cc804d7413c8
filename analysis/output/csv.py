"""CSV that a spreadsheet opens as it is meant: UTF-8 with a BOM, and text that stays text.

polars does the writing, since it is several times as fast as the csv module.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from analysis.model.columns import plain_values

_FORMULA = r"^[-=+@\t\r\n＝＋－＠]"
_ROWS_AT_ONCE = 25_000
_DIGITS = "{:.12g}".format


def write_csv(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    """Write tables with the same columns one below the other, under one header."""
    with path.open("wb") as file:
        is_first = True
        for table in tables:
            for start in range(0, max(len(table), 1), _ROWS_AT_ONCE):
                part = table.iloc[start : start + _ROWS_AT_ONCE]
                cells = pl.DataFrame({name: _cells(column) for name, column in part.items()})
                texts = [place for place, it in enumerate(part.dtypes) if it.kind not in "iubf"]
                cells.with_columns(_guarded(pl.nth(place)) for place in texts).write_csv(
                    file, include_bom=is_first, include_header=is_first, line_terminator="\r\n"
                )
                is_first = False


def _cells(column: "pd.Series[Any]") -> pl.Series:
    match column.dtype.kind:
        case "i" | "u":
            cells = pl.Series(column.to_numpy(np.int64, na_value=0))
        case "b":
            cells = pl.Series(column.to_numpy(bool, na_value=False))
        case "f":
            cells = pl.Series(list(map(_DIGITS, column.to_numpy(float).tolist())), dtype=pl.String)
        case _:
            return _texts(column)
    return cells.scatter(np.flatnonzero(column.isna()), None)


def _texts(column: "pd.Series[Any]") -> pl.Series:
    values = plain_values(column)
    if not all(issubclass(kind, str | None) for kind in set(map(type, values))):
        values = list(map(_spelled, values))
    return pl.Series(values, dtype=pl.String)


def _spelled(value: object) -> str | None:
    return None if value is None else _DIGITS(value) if isinstance(value, float) else str(value)


def _guarded(text: pl.Expr) -> pl.Expr:
    """No text is taken for a formula, and an empty one is an empty cell."""
    return pl.when(text != "").then(text.str.replace(_FORMULA, "'$0"))
