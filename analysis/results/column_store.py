"""Whole tables in stored results, kept by column.

SQLite takes seconds to search or sort a million wide rows by a column without an index. So each
column is a run of compressed parts, which polars reads when they are first looked at.
"""

import io
import json
import sqlite3
from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np
import polars as pl

from analysis.results.table import Column, Kind, Rows, Table

_ROWS_OF_A_PART = 125_000
_PARTS_IN_MEMORY = 600
_MOST_CHOICES = 30


def write_tables(sql: sqlite3.Connection, tables: Iterable[tuple[str, Table]]) -> None:
    """Keep each of these tables under its name."""
    sql.execute("CREATE TABLE columns (owner, name, kind, choices, height)")
    sql.execute("CREATE TABLE parts (column, part, cells, PRIMARY KEY (column, part))")
    number = 0
    for owner, table in tables:
        for name, column in table.columns.items():
            number += 1
            choices = _write_parts(sql, number, column, table.height)
            row = owner, name, column.kind.value, json.dumps(choices), table.height
            sql.execute("INSERT INTO columns VALUES (?, ?, ?, ?, ?)", row)


def _write_parts(sql: sqlite3.Connection, number: int, column: Column, height: int) -> list[str]:
    """Return the column's texts, if they are few."""
    texts: set[str] = set()
    for part, start in enumerate(range(0, max(height, 1), _ROWS_OF_A_PART)):
        cells = column.read(np.arange(start, min(start + _ROWS_OF_A_PART, height)))
        if column.kind is Kind.TEXT and len(texts) <= _MOST_CHOICES:
            texts.update(cells.drop_nulls().unique().head(_MOST_CHOICES + 1))
        cells.to_frame("cells").write_parquet(
            packed := io.BytesIO(), compression="zstd", compression_level=1, statistics=False
        )
        sql.execute("INSERT INTO parts VALUES (?, ?, ?)", (number, part, packed.getvalue()))
    return sorted(texts) if len(texts) <= _MOST_CHOICES else []


def stored_tables(sql: sqlite3.Connection) -> dict[str, Table]:
    """Return the tables by name. They can be read while the connection is open."""

    @lru_cache(_PARTS_IN_MEMORY)
    def read_part(number: int, part: int) -> pl.Series:
        query = "SELECT cells FROM parts WHERE column = ? AND part = ?"
        return pl.read_parquet(sql.execute(query, (number, part)).fetchone()[0]).to_series()

    def read(number: int, height: int, rows: Rows | None) -> pl.Series:
        count = max(-(-height // _ROWS_OF_A_PART), 1)
        if rows is None:
            return pl.concat([read_part(number, it) for it in range(count)])
        part = rows // _ROWS_OF_A_PART
        is_needed = np.bincount(part, minlength=count) > 0
        needed = np.flatnonzero(is_needed).tolist() or [0]
        left_out = np.cumsum(~is_needed) * _ROWS_OF_A_PART
        return pl.concat([read_part(number, it) for it in needed]).gather(rows - left_out[part])

    columns: dict[tuple[str, int], dict[str, Column]] = {}
    for number, owner, name, kind, choices, height in sql.execute("SELECT rowid, * FROM columns"):
        column = Column(Kind(kind), partial(read, number, height), json.loads(choices))
        columns.setdefault((owner, height), {})[name] = column
    return {owner: Table(its, height) for (owner, height), its in columns.items()}
