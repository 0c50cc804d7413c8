"""A table whose columns are read only where they are looked at."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

Rows = NDArray[np.integer]
"""Places in a table, from 0."""


class Kind(StrEnum):
    """What the cells of a column are."""

    TEXT = "text"
    NUMBER = "number"
    FLAG = "flag"

    @classmethod
    def of(cls, dtype: pl.DataType) -> "Kind":
        return cls.NUMBER if dtype.is_numeric() else cls.FLAG if dtype == pl.Boolean else cls.TEXT


@dataclass(frozen=True)
class Column:
    """`read` returns the cells in some rows, or in all for None."""

    kind: Kind
    read: Callable[[Rows | None], pl.Series]
    choices: Sequence[str] = ()
    """All its texts, if they are known to be few."""

    @classmethod
    def of(cls, cells: pl.Series) -> Self:
        return cls(Kind.of(cells.dtype), lambda rows: cells if rows is None else cells.gather(rows))

    def at(self, chosen: Rows) -> Self:
        """Return the column of the cells in these rows, which may repeat."""
        return replace(self, read=lambda rows: self.read(chosen if rows is None else chosen[rows]))


@dataclass(frozen=True)
class Table:
    """Named columns of one height, wherever they are kept."""

    columns: Mapping[str, Column]
    height: int

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        return cls({it.name: Column.of(it) for it in frame.iter_columns()}, frame.height)

    def __getitem__(self, name: str) -> pl.Series:
        return self.columns[name].read(None)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def at(self, rows: Rows) -> Self:
        """Return the table of these rows, in this order."""
        return type(self)({name: it.at(rows) for name, it in self.columns.items()}, len(rows))

    def where(self, mask: pl.Series) -> Self:
        """Return the table of the rows at which the mask is true."""
        return self.at(mask.arg_true().to_numpy())

    def slice(self, start: int, count: int) -> Self:
        """Return the table of at most `count` rows from `start` on."""
        return self.at(np.arange(min(start, self.height), min(start + count, self.height)))

    def only(self, names: Iterable[str]) -> Self:
        """Return the table of those of these columns that it has."""
        return type(self)({it: self.columns[it] for it in names if it in self}, self.height)

    def without(self, *names: str) -> Self:
        """Return the table of the other columns."""
        return self.only(it for it in self.columns if it not in names)

    def frame(self) -> pl.DataFrame:
        """Read all of it."""
        return pl.DataFrame({name: self[name] for name in self.columns})
