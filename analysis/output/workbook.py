"""All reports as one workbook. Each cell is written as its own type, so no text is a formula."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from analysis.model.columns import plain_values

EXCELS_ROWS = 1_048_576
_ROWS_AT_ONCE = 50_000
_WIDTHS = (9, 70)


def workbook(tables: Mapping[str, pd.DataFrame], summary: Mapping[str, Any]) -> bytes:
    """Return the bytes of report.xlsx: a sheet of figures, and then one for each table."""
    figures = {name: it for name, it in summary.items() if not isinstance(it, list | dict)}
    rows = [*figures.items(), *(("note", note) for note in summary["notes"])]
    sheets = {"summary": pd.DataFrame(rows, columns=["figure", "value"], dtype=object), **tables}
    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        heading = book.add_format({"bold": True, "bg_color": "#12283c", "font_color": "#ffffff"})
        for name, table in sheets.items():
            _fill(book.add_worksheet(name), table, heading)
    return file.getvalue()


def _fill(sheet: Worksheet, table: pd.DataFrame, heading: object) -> None:
    is_cut = len(table) >= EXCELS_ROWS
    shown = table.head(EXCELS_ROWS - 1)
    for column, name in enumerate(table.columns):
        longest = max([len(name) + 3, *(len(str(it)) for it in table[name].head(200))])
        sheet.set_column(column, column, min(max(longest + 1, _WIDTHS[0]), _WIDTHS[1]))
        sheet.write_string(0, column, name, heading)
    if is_cut:
        note = f"Excel holds {len(shown):,} of these {len(table):,} rows: see {sheet.name}.csv."
        sheet.write_string(0, len(table.columns) + 1, note)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(shown), len(table.columns) - 1)
    for start in range(0, len(shown), _ROWS_AT_ONCE):
        part = shown.iloc[start : start + _ROWS_AT_ONCE]
        for row, values in enumerate(
            zip(*(plain_values(part[it]) for it in part), strict=True), start + 1
        ):
            for column, value in enumerate(values):
                if value is not None:
                    _write(sheet, row, column, value)


def _write(sheet: Worksheet, row: int, column: int, value: object) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif not isinstance(value, str):
        sheet.write_number(row, column, value)
    elif value.startswith("<r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, "<", "r", value[2:32_000])
    else:
        sheet.write_string(row, column, value)
