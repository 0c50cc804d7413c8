"""Searching, filtering and sorting any table, as the explorer and the MCP server offer it."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from typing import Any
from urllib.parse import quote

import numpy as np
import polars as pl

from analysis.results.table import Kind, Rows, Table
from crawlgraph.core import urls
from crawlgraph.core.declarations import flag, nearest
from crawlgraph.errors import OptionError

FILTERS = (
    "In text, a filter finds that text anywhere; =text must be the whole cell, and ^text its "
    "beginning. In numbers, write 404, 404|410, >3, <=0.5% or 2..5. In other columns, write yes or "
    "no. = alone finds empty cells, and ! in front turns any filter round."
)
_LONGEST = 2_500
_NUMBER = r"\s*([-+]?(?:\d{1,3}(?:,\d{3})+|\d*)\.?\d*(?:e[-+]?\d+)?)\s*(%?)\s*"
_COMPARISONS: dict[str, Callable[[Any, float], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


@dataclass(frozen=True)
class Selection:
    """A view of a table. Each word of `search` must be in one of the `columns` of a row."""

    columns: Sequence[str]
    search: str = ""
    filters: Mapping[str, str] = field(default_factory=dict)
    """By column, written as FILTERS says."""
    sort: str = ""
    """A column, with `-` in front for the greatest first."""

    @property
    def sorted_by(self) -> str:
        return self.sort.removeprefix("-")


def select(
    table: Table, selection: Selection, origin: str, most: int | None = None
) -> tuple[Table, int]:
    """Return the view's `most` first rows, with all columns, and its number of rows.

    A path in a filter is taken to be on `origin`.
    """
    for name in filter(None, [*selection.columns, *selection.filters, selection.sorted_by]):
        if name not in table:
            raise OptionError(f"There is no column {name!r}. {nearest(name, table.columns)}")
    if max(map(len, [selection.search, *selection.filters.values()])) > _LONGEST:
        raise OptionError(f"A search or a filter may have at most {_LONGEST:,} characters.")
    for name, typed in selection.filters.items():
        table = table.where(_passes(name, table[name], typed.strip(), origin))
    for word in dict.fromkeys(selection.search.split()):
        table = table.where(_has_word(table.only(selection.columns), word))
    count = table.height
    most = count if most is None else min(most, count)
    return table.at(_order(table, selection, most)), count


def _order(table: Table, selection: Selection, most: int) -> Rows:
    if not selection.sort:
        return np.arange(most)
    rows = table[selection.sorted_by].to_frame("key").with_row_index().lazy()
    descending = [selection.sort.startswith("-"), False]
    ordered = rows.sort("key", "index", descending=descending, nulls_last=True)
    return ordered.head(most).collect()["index"].to_numpy()


def _has_word(table: Table, word: str) -> pl.Series:
    found = [pl.repeat(False, table.height, eager=True)]
    for name, column in table.columns.items():
        if column.kind is Kind.TEXT:
            if not column.choices or _contains(pl.Series(column.choices), word).any():
                found.append(_contains(table[name], word))
        elif column.kind is Kind.NUMBER and word.isdecimal():
            found.append(table[name] == float(word))
    return reduce(operator.or_, found)


def _contains(texts: pl.Series, words: str) -> pl.Series:
    """In any letter case, and also where a URL spells them in percent codes."""

    def spellings(letter: str) -> str:
        if letter.isascii() and letter != " ":
            return pl.escape_regex(letter)
        return f"(?:{letter}|{quote(letter.lower())}|{quote(letter.upper())})"

    return texts.str.contains("(?i)" + "".join(map(spellings, words)))


def _passes(name: str, cells: pl.Series, typed: str, origin: str) -> pl.Series:
    if typed.startswith("!"):
        return ~_passes(name, cells, typed.lstrip("! "), origin).fill_null(False)
    kind = Kind.of(cells.dtype)
    if typed in ("=", ""):
        return cells.fill_null("") == "" if kind is Kind.TEXT else cells.is_null()
    if kind is Kind.TEXT:
        return _text_passes(cells, typed, origin)
    try:
        return cells == flag(typed.lstrip("=")) if kind is Kind.FLAG else _compared(cells, typed)
    except (ValueError, ArithmeticError):
        wanted = "yes or no" if kind is Kind.FLAG else "a number, as in 404, >3 or 2..5"
        raise OptionError(f"The filter on {name} must be {wanted}, not {typed!r}.") from None


def _text_passes(texts: pl.Series, typed: str, origin: str) -> pl.Series:
    if typed[0] not in "=^":
        return _contains(texts, typed)
    forms = {text := typed[1:]}
    if origin and text.startswith(("/", "http://", "https://")):
        forms.add(urls.try_resolve(text, origin) or text)
    found = (texts == it if typed[0] == "=" else texts.str.starts_with(it) for it in forms)
    return reduce(operator.or_, found)


def _compared(numbers: pl.Series, typed: str) -> pl.Series:
    # Where no number has thousands, a comma can only stand between whole numbers, as in 404,410.
    is_a_list = numbers.dtype.is_integer() and not (numbers.abs() >= 1000).any()
    if (several := re.split("[|,]" if is_a_list and typed[0] not in "<>" else "[|]", typed))[1:]:
        return reduce(operator.or_, (_compared(numbers, it.strip() or "=") for it in several))
    low, is_a_range, high = typed.partition("..")
    if is_a_range:
        return numbers.is_between(float(_number(low)), float(_number(high)))
    if sign := next((it for it in _COMPARISONS if typed.startswith(it)), None):
        return _COMPARISONS[sign](numbers, float(_number(typed.removeprefix(sign))))
    wanted = _number(typed.removeprefix("="))
    # A fraction is equal to as many digits as were typed, since it is shown rounded.
    slack = 10.0 ** int(wanted.as_tuple().exponent) / 2 if wanted % 1 else 0
    return (numbers - float(wanted)).abs() <= slack


def _number(text: str) -> Decimal:
    if not (parts := re.fullmatch(_NUMBER, text)):
        raise ValueError(text)
    return Decimal(parts[1].replace(",", "")).scaleb(-2 if parts[2] else 0)
