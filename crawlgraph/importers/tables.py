"""A table as people save one: text with any usual separator, or a spreadsheet."""

import csv
import io
import unicodedata
from collections import Counter
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook
from turbohtml.detect import detect

from crawlgraph.errors import OptionError

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LARGEST = 200 * 2**20


def read_sheets(path: Path) -> list[list[list[str]]]:
    """The rows of each sheet, with trimmed cells; a text file is one sheet."""
    try:
        if path.stat().st_size > _LARGEST:
            raise OptionError(f"{path} is over {_LARGEST >> 20} MB, the most that is read.")
        data = path.read_bytes()
        sheets = _workbook(data) if data.startswith(_WORKBOOK) else [_separated(data)]
    except OSError as error:
        raise OptionError(f"Cannot read {path}: {error.strerror}.") from None
    except (CalamineError, csv.Error, UnicodeError) as error:
        raise OptionError(f"{path} cannot be read as text, CSV or xlsx: {error}.") from None
    return [
        [[unicodedata.normalize("NFC", cell).strip() for cell in row] for row in sheet]
        for sheet in sheets
    ]


def _workbook(data: bytes) -> list[list[list[str]]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = (book.get_sheet_by_name(name).to_python(False) for name in book.sheet_names)
    return [[list(map(str, row)) for row in sheet] for sheet in sheets]


def _separated(data: bytes) -> list[list[str]]:
    text = data.decode(detect(data).codec or "utf-8").removeprefix("\ufeff")
    lines = io.StringIO(text, newline=None).readlines()
    return list(csv.reader(lines, delimiter=_separator(lines[:200]), skipinitialspace=True))


def _separator(lines: list[str]) -> str:
    """The character that splits the header and most lines with a URL, if one does.

    A URL may hold a comma or a semicolon, so one that splits only some lines is no separator.
    """
    filled = [line for line in lines if line.strip()]
    fits = {}
    for candidate in "\t;,|":
        rows = list(csv.reader(filled, delimiter=candidate, skipinitialspace=True))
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


def _may_be_whole_urls(lines: list[str], rows: list[list[str]]) -> bool:
    is_unbroken = all(len(line.split()) == 1 and '"' not in line for line in lines)
    return is_unbroken and any("?" in row[0] or "@" in row[0] for row in rows)
