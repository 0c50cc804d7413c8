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
    cell = cell.removeprefix("'")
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
