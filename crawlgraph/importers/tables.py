"""A table as people save one: text with any usual separator, a spreadsheet, or a zip of them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO

from python_calamine import CalamineWorkbook

from crawlgraph.errors import OptionError
from crawlgraph.importers.containers import LONGEST_LINE, is_workbook, lines_of, members, readable

Row = tuple[int, list[str]]
"""The number of the line on which a row begins, and its cells."""
Columns = Mapping[str, Sequence[str]]
"""Our name for each column, with the other names that it may have, the best first."""

_SEPARATORS = "\t;,|"
_TOP_ROWS = 200
"""Where the header and the separator are looked for."""
_LARGEST = 200 * 2**20
"""Of what is held in memory as a whole."""

csv.field_size_limit(LONGEST_LINE)  # An image may be given as a data: URL.


def read_sheets(path: Path) -> list[list[list[str]]]:
    """Return the rows of each sheet, with trimmed cells. A text file is one sheet."""
    return [[cells for _, cells in sheet] for sheet in read_numbered_sheets(path)]


def read_numbered_sheets(
    path: Path, stream: Callable[[Path], Iterator[Iterator[Row]]] | None = None
) -> list[list[Row]]:
    """Return what `read_sheets` does, with each row's line. `stream` replaces `stream_sheets`."""
    sheets: list[list[Row]] = []
    size = 0
    with readable(path):
        for rows in (stream or stream_sheets)(path):
            sheets.append([])
            for line, cells in rows:
                # An empty row costs memory too.
                if (size := size + sum(map(len, cells)) + len(cells) + 32) > _LARGEST:
                    raise _too_large(path)
                sheets[-1].append((line, list(map(trimmed, cells))))
    return sheets


def stream_sheets(path: Path) -> Iterator[Iterator[Row]]:
    """Yield the rows of each sheet as they are read, untrimmed. Use it within `readable`."""
    return _sheets(path, _separator)


def read_table(
    path: Path, columns: Columns, required: Collection[str], every_sheet: bool = False
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row below the header, with its line. A column that the file lacks has empty cells.

    The table is on the first sheet that has the required columns, or with `every_sheet` on all.
    """
    header, empty = _Header(columns, required), dict.fromkeys(columns, "")
    is_found = False
    with readable(path):
        for rows in _sheets(path, header.separator):
            if (found := header.find(rows)) is None:
                continue
            is_found, titles = True, found
            places = header.places(titles).items()
            for line, cells in rows:
                if cells != titles:
                    cells += [""] * (len(titles) - len(cells))
                    row = {name: trimmed(cells[place]) for name, place in places}
                    if any(row.values()):
                        yield line, empty | row
            if not every_sheet:
                break
    if not is_found:
        raise OptionError(f"{path} {header.lack()}")


def find_columns(path: Path, columns: Columns, required: Collection[str]) -> set[str]:
    """Return the columns that `read_table` would find, which are none if it would find no table."""
    header = _Header(columns, required)
    with readable(path):
        for rows in _sheets(path, header.separator):
            if titles := header.find(rows):
                return set(header.places(titles))
    return set()


def heading(cell: str) -> str:
    """Return a column's name in the form in which names are compared."""
    return re.sub(r"[\s_-]+", " ", trimmed(cell).casefold()).strip(" :")


class _Header:
    def __init__(self, columns: Columns, required: Collection[str]):
        self._names = {name: list(map(heading, [name, *columns[name]])) for name in columns}
        self._required = required
        self._nearest: list[str] = []

    def places(self, cells: list[str]) -> dict[str, int]:
        headings = list(map(heading, cells))
        return {
            ours: headings.index(found[0])
            for ours, names in self._names.items()
            if (found := [name for name in names if name in headings])
        }

    def separator(self, lines: list[str]) -> str:
        def columns_found(candidate: str) -> int:
            return max(map(len, map(self.places, _split(lines, candidate))), default=0)

        return max(_SEPARATORS, key=columns_found)

    def find(self, rows: Iterator[Row]) -> list[str] | None:
        """Takes the rows down to the header, and returns that."""
        for _, cells in islice(rows, _TOP_ROWS):
            places = self.places(cells)
            if places and places.keys() >= set(self._required):
                return cells
            if len(places) > len(self.places(self._nearest)):
                self._nearest = cells
        return None

    def lack(self) -> str:
        found = self.places(self._nearest)
        missing = ", ".join(repr(name) for name in self._required if name not in found)
        if not found:
            return f"has no header row. It needs one with the columns {missing}."
        names = ", ".join(filter(None, map(trimmed, self._nearest)))
        return f"lacks the column {missing}. Its header has: {names[:300]}."


def trimmed(cell: str) -> str:
    """Return the cell without the spaces and invisible marks around it."""
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFC", cell).strip("\u200b\u200e\u200f\ufeff").strip()


def _too_large(path: Path) -> OptionError:
    return OptionError(f"{path} holds over {_LARGEST >> 20} MB, the most that is read at once.")


def _sheets(path: Path, separator: Callable[[list[str]], str]) -> Iterator[Iterator[Row]]:
    for file in members(path):
        if not is_workbook(file):
            yield _separated(file, separator)
            continue
        if len(data := file.read(_LARGEST + 1)) > _LARGEST:
            raise _too_large(path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            yield enumerate((list(map(_as_text, row)) for row in rows), 1)


def _as_text(cell: object) -> str:
    """A spreadsheet keeps every number as a float."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _separated(file: IO[bytes], separator: Callable[[list[str]], str]) -> Iterator[Row]:
    lines = lines_of(file)
    top = list(islice(lines, _TOP_ROWS))
    rows = csv.reader(chain(top, lines), delimiter=separator(top), skipinitialspace=True)
    line = 1
    for cells in rows:
        # A table that was pasted from a chat comes in a Markdown fence.
        yield line, [] if len(cells) == 1 and cells[0].startswith("```") else cells
        line = rows.line_num + 1


def _split(lines: list[str], separator: str) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _separator(lines: list[str]) -> str:
    """The character that splits the header and most lines with a URL, if one does.

    A URL may hold a comma or a semicolon, so one that splits only some lines is no separator.
    """
    filled = [line for line in lines if line.strip() and not line.startswith("# ")]
    if not any("/" in line for line in filled):
        return max(_SEPARATORS, key=lambda candidate: _regularity(_split(filled, candidate)))
    fits = {}
    for candidate in _SEPARATORS:
        rows = _split(filled, candidate)
        body = [row for row in rows if any("/" in cell for cell in row)]
        split = [row for row in body if len(row) > 1]
        widths = Counter(map(len, split))
        has_header = any(len(row) in widths for row in rows if row not in body)
        if len(split) > len(body) / 2 and (has_header or len(widths) == 1 < len(split)):
            if not has_header and candidate != "\t" and _may_be_whole_urls(filled, split):
                raise csv.Error(
                    f"each {candidate!r} could be a separator or part of a URL; add a header row "
                    "if it is a table, or else put the URLs in quotes"
                )
            fits[candidate] = has_header, max(widths.values())
    return max(fits, key=fits.__getitem__, default="\t")


def _regularity(rows: list[list[str]]) -> int:
    """How many rows are split into the same number of cells, if that is most of them."""
    alike = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    return alike if alike > len(rows) / 2 else 0


def _may_be_whole_urls(lines: list[str], rows: list[list[str]]) -> bool:
    is_unbroken = all(len(line.split()) == 1 and '"' not in line for line in lines)
    return is_unbroken and any("?" in row[0] or "@" in row[0] for row in rows)
