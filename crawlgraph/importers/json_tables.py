"""Search Console's API and BigQuery export, whose JSON is read as a table like any other."""

import ast
import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from crawlgraph.importers.containers import is_workbook, lines_of, members
from crawlgraph.importers.tables import Row, heading, stream_sheets

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_TOP_ROWS = 1_000


def sheets_or_json(path: Path) -> Iterator[Iterator[Row]]:
    """Yield the rows of each sheet or JSON file, with a column for each of the API's `keys`."""
    if any(
        not is_workbook(file) and _JSON.match("".join(islice(lines_of(file, "replace"), 9)))
        for file in islice(members(path), 1)
    ):
        return (_json_rows(lines_of(file)) for file in members(path))
    return map(_with_keys_apart, stream_sheets(path))


def _json_rows(lines: Iterator[str]) -> Iterator[Row]:
    records = chain.from_iterable(map(_records, _documents(lines)))
    top = list(islice(records, _TOP_ROWS))
    names = {name: None for it in top for name in it if not isinstance(it[name], bool)}
    if any("is_anonymized_query" in it for it in top):
        names["query"] = None  # BigQuery leaves out what is null.
    names.pop("keys", None)
    yield 0, [*_key_titles(top[0].get("keys", ()) if top else ()), *names]
    for number, record in enumerate(chain(top, records), 1):
        values = *record.get("keys", ()), *map(record.get, names)
        yield number, ["" if value is None else str(value) for value in values]


def _documents(lines: Iterator[str]) -> Iterator[Any]:
    """Each line is a document if the first one is, and else the whole file is."""
    filled = filter(str.strip, lines)
    first = next(filled, "[]")
    try:
        yield msgspec.json.decode(first)
    except msgspec.DecodeError:
        yield msgspec.json.decode("".join([first, *filled]))
    yield from map(msgspec.json.decode, filled)


def _records(document: Any) -> Iterator[dict[str, Any]]:
    """The rows of an answer of the API, of a list of answers, or of a list of rows."""
    if isinstance(document, list):
        yield from chain.from_iterable(map(_records, document))
    elif not isinstance(document, dict) or not isinstance(document.get("keys", []), list):
        raise msgspec.DecodeError(f"{str(document)[:50]!r} is not a row of Search Console")
    elif "rows" in document or "responseAggregationType" in document:
        yield from _records(document.get("rows", []))
    else:
        yield document


def _key_titles(keys: Any) -> list[str]:
    return [f"key {number}" for number in range(1, len(keys) + 1)]


def _with_keys_apart(rows: Iterator[Row]) -> Iterator[Row]:
    """A script that saves the API's rows as they are writes a Python list in the column `keys`."""
    top = list(islice(rows, _TOP_ROWS))
    lists = (
        (at, place)
        for at, (_, cells) in enumerate(top)
        for place, cell in enumerate(cells)
        if cell.startswith("[")
    )
    at, place = next(lists, (0, 0))
    header = next((it for it in top[:at] if "keys" in map(heading, it[1][place : place + 1])), None)
    if header:
        header[1][place : place + 1] = _key_titles(_listed(top[at][1][place], top[at][0]))
    for line, cells in chain(top, rows):
        if header and line > header[0] and cells[place:] and cells[place].startswith("["):
            cells[place : place + 1] = _listed(cells[place], line)
        yield line, cells


def _listed(cell: str, line: int) -> list[str]:
    if cell.endswith("']") and '"' not in cell and "\\" not in cell:
        return cell[2:-2].split("', '")  # This is ten times as fast.
    try:
        return list(map(str, ast.literal_eval(cell)))
    except (ValueError, SyntaxError):
        raise csv.Error(f"the keys in line {line} are not a list") from None
