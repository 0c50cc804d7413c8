"""The part of a DataFrame that a page shows."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from markupsafe import escape

from analysis.model.columns import plain_values
from analysis.model.wording import figure

MOST_ROWS = 100
_MOST_BYTES = 40_000
"""Of markup for one table."""
_BYTES_FOR_ISSUES = 3_600_000
"""Of markup for all the issues' tables, so that the report stays under 10 MB."""
_BYTES_AROUND_A_CELL = 45
_LONGEST_CELL = 240
_LONGEST_LINK = 1_000
_SHARES = ("gain", "share", "rank_share", "pagerank", "wasted_rank")
_HOLD_URLS = (
    *("url", "source", "target", "final_url", "keep", "closest", "replacement", "alternate"),
    *("example", "link", "old_url", "expected"),
)


@dataclass(frozen=True)
class Cell:
    """One cell as it is shown, with the number that it sorts by and the URL that it opens."""

    text: str
    number: float | None = None
    href: str | None = None


@dataclass(frozen=True)
class Table:
    """The rows that a page shows, of the `total` that the CSV `file` has."""

    columns: list[str]
    is_numeric: list[bool]
    rows: list[list[Cell]]
    total: int
    file: str | None


def table(
    frame: pd.DataFrame, file: str | None = None, origin: str = "", most: int = MOST_ROWS
) -> Table:
    """Return the frame's first rows, without empty columns. URLs on `origin` show as paths."""
    head = frame.head(most).dropna(axis="columns", how="all")
    columns = [[_cell(name, value, origin) for value in plain_values(head[name])] for name in head]
    rows: list[list[Cell]] = []
    room = _MOST_BYTES * most // MOST_ROWS
    for row in zip(*columns, strict=True):
        room -= sum(len(escape(it.text + (it.href or "")).encode()) for it in row)
        room -= _BYTES_AROUND_A_CELL * len(row)
        if room < 0 and rows:
            break
        rows.append(list(row))
    is_numeric = [all(it.number is not None or not it.text for it in cells) for cells in columns]
    return Table(list(head.columns), is_numeric, rows, len(frame), file)


def rows_for_each(issues: int) -> int:
    """Return the most rows that each table may have, in a report with so many issues."""
    return min(MOST_ROWS, MOST_ROWS * _BYTES_FOR_ISSUES // (_MOST_BYTES * max(issues, 1)))


def _cell(column: Any, value: Any, origin: str) -> Cell:
    if value is None:
        return Cell("")
    if isinstance(value, bool):
        return Cell("yes" if value else "no")
    if not isinstance(value, str):
        is_code = column in ("status", "final_status")
        return Cell(figure(value, "%" if column in _SHARES else "d" if is_code else ""), value)
    is_url = column in _HOLD_URLS and value.startswith(("http://", "https://"))
    text = (
        value.replace(f"{origin}/", "/")
        if origin and (is_url or column in ("chain", "detail"))
        else value
    )
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]}…"
    can_open = is_url and len(value) <= _LONGEST_LINK and "*" not in value
    return Cell(text, href=value if can_open else None)
