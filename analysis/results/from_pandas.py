"""A DataFrame of pandas as a `Table`, converted only where it is read."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from analysis.model.columns import plain_values
from analysis.results.table import Column, Kind, Table

_TYPES: dict[str, pl.DataType] = {
    "integer": pl.Int64(),
    "floating": pl.Float64(),
    "mixed-integer-float": pl.Float64(),
    "boolean": pl.Boolean(),
}


def as_table(frame: pd.DataFrame) -> Table:
    """Return the table. A column that mixes texts with numbers becomes text."""
    return Table({str(name): _column(cells) for name, cells in frame.items()}, len(frame))


def _column(cells: "pd.Series[Any]") -> Column:
    inferred = pd.api.types.infer_dtype(cells)
    dtype = _TYPES.get(inferred, pl.String())

    def read(rows: Any) -> pl.Series:
        chosen = cells if rows is None else cells.iloc[rows]
        if dtype == pl.String:
            values = plain_values(chosen)
            return pl.Series(values if inferred == "string" else map(_spelled, values), dtype=dtype)
        plain = chosen.to_numpy(dtype.to_python(), na_value=0)
        return pl.Series(plain).scatter(np.flatnonzero(chosen.isna()), None)

    return Column(Kind.of(dtype), read)


def _spelled(value: object) -> str | None:
    return None if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
