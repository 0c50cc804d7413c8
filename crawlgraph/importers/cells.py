"""What a cell of a table means: an address, or a count or a flag as any locale writes it."""

import re
from collections.abc import Iterable

from crawlgraph.core import urls

_ADDRESS = re.compile(r"https?://|/", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:/|$)|[\w.-]+:\d+/", re.IGNORECASE)
_BARE_PATH = re.compile(r"(?!n/a$|text/|image/|application/)[a-z][\w.%-]*/\S*$")
_FILE_NAME = re.compile(r"[^/\s]+\.(?:html?|php|aspx?|pdf)$", re.IGNORECASE)

_COUNT = re.compile(
    r"""\+?(?:
        (?P<grouped>[1-9]\d{0,2}(?P<mark>[.,'’٬\s])(?:\d{2,3}(?P=mark)){0,4}\d{3})
        (?:(?!(?P=mark))[.,٫]0+)?
      | (?P<plain>\d{1,18})(?:[.,٫]0+)?
    )""",
    re.VERBOSE,
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])000")
_DECIMAL = re.compile(r"(?:\d+([.,])(?:\d{1,2}|\d{4,})|(?:0|\d{4,})([.,])\d+)\s?%?")
_EXPONENT = re.compile(r"(\d)[.,]?(\d*)[eE]\+?(\d{1,2})")
_NUMBER = re.compile(r"['%\s]*(\d[\d.,'’٬\s]*?)(?:[.,٫](\d+))?([eE][+-]?\d\d?)?\s?[%٪]?")
_TRUE = re.compile(
    "true|yes|1|wahr|vrai|verdadero|verdadeiro|vero|waar|prawda|sann|san[td]|tosi|истина"
)
_FALSE = re.compile("false|no|0|falsch|faux|falso|onwaar|fałsz|usann|falskt?|epätosi|ложь")
_NO_VALUE = ("", "-", "–", "—", "n/a", "na", "#n/a", "null")


def as_href(cell: str) -> str | None:
    """Return the cell as a URL, a path or `//host/path`, or None if it is no address."""
    cell = cell.strip("'\"<>\u200b\ufeff")
    if _BARE_HOST.match(cell) and not _FILE_NAME.match(cell):
        cell = f"//{cell}"
    elif not _ADDRESS.match(cell):
        if not (_FILE_NAME.match(cell) or _BARE_PATH.match(cell)):
            return None
        cell = f"/{cell}"
    return cell if urls.try_resolve(cell, "http://site/") else None


def thousands_mark(counts: Iterable[str], others: Iterable[str]) -> str | None:
    """Return the point or comma that groups digits, if the counts or other cells give it away."""
    plain = (cell for cell in counts if not _EITHER_WAY.fullmatch(cell))
    marks = {count["mark"] for count in map(_COUNT.fullmatch, plain) if count} & {".", ","}
    if not marks:
        decimals = filter(None, map(_DECIMAL.fullmatch, others))
        marks = {"," if "." in decimal.groups() else "." for decimal in decimals}
    return marks.pop() if len(marks) == 1 else None


def as_count(cell: str, thousands: str | None = None) -> int | None:
    """Return a whole number, or None for an empty cell. Raises ValueError with what is wrong.

    A count has no fraction, so 1.200 is 1200 anywhere; but 34.000 needs the `thousands` mark.
    """
    cell = cell.strip().removeprefix("'")
    if cell.lower() in _NO_VALUE:
        return None
    # A spreadsheet shows 1,234,567 as 1.23E+06, so an exponent must leave no digit out.
    if (power := _EXPONENT.fullmatch(cell)) and len(power[2]) >= (places := int(power[3])):
        cell = cell if power[2][places:].strip("0") else power[1] + power[2][:places]
    count = _COUNT.fullmatch(cell)
    if count is None:
        raise ValueError(f"{cell!r} is not a whole number written in full")
    digits = re.sub(r"\D", "", count["grouped"] or count["plain"])
    if either_way := _EITHER_WAY.fullmatch(cell):
        if thousands is None:
            raise ValueError(f"{cell!r} could be {digits[:-3]} or {digits}")
        return int(digits if either_way[1] == thousands else digits[:-3])
    return int(digits)


def whole_numbers(cells: list[str]) -> list[int] | None:
    """Return a column's counts, with 0 for an empty cell, or None if it holds anything else."""
    thousands = thousands_mark(cells, ())
    try:
        return [as_count(it, thousands or it[-4:-3]) or 0 for it in cells]
    except ValueError:
        return None


def as_number(cell: str) -> float | None:
    """Return a number or a percentage whose last point or comma begins its fraction, or None."""
    if not (number := _NUMBER.fullmatch(cell)):
        return None
    whole = number[1] if number[1].isdecimal() else re.sub(r"\D", "", number[1])
    return float(f"{whole}.{number[2] or 0}{number[3] or ''}")


def as_position(cell: str) -> float | None:
    """Return a place in search results, or None for 0 or an empty cell. Raises ValueError."""
    position = as_number(cell)
    if (position is None and cell.strip().lower() not in _NO_VALUE) or 0 < (position or 0) < 1:
        raise ValueError(f"{cell!r} is no position, which is 1 or more")
    return position or None


def is_ratio(cell: str, top: int, bottom: int) -> bool:
    """Return whether the cell is this fraction, or its percentage, as far as its digits go."""
    if not (number := _NUMBER.fullmatch(cell)):
        return False
    is_percentage = "%" in cell or "٪" in cell
    digits = max(len(number[2] or ""), 0 if is_percentage else 2)
    exact = top / bottom * (100 if is_percentage else 1)
    return abs((as_number(cell) or 0) - exact) <= 0.5 * 0.1**digits + 1e-6


def as_flag(cell: str) -> bool | None:
    """Return true or false, in any language of Excel's, or None for an empty cell.

    Raises ValueError for any other word.
    """
    word = cell.lower().removeprefix("'")
    if word in _NO_VALUE:
        return None
    if not (_TRUE.fullmatch(word) or _FALSE.fullmatch(word)):
        raise ValueError(f"{cell!r} is neither true nor false")
    return bool(_TRUE.fullmatch(word))
