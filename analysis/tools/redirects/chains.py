"""Rows of a map that lead to other rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from analysis.tools.redirects.addresses import Address, address_of
from crawlgraph.errors import OptionError
from crawlgraph.importers.redirect_map import MapRow, shown

_LINES_NAMED = 10


def stays(row: MapRow) -> bool:
    """Return whether a server would take the row's two URLs for one."""
    return row.new is not None and address_of(row.new) == address_of(row.old)


def by_address(rows: Iterable[MapRow]) -> dict[Address, MapRow]:
    """Return the rows that need a rule. Raises OptionError if two of them contradict each other."""
    found: dict[Address, MapRow] = {}
    for row in (it for it in rows if (it.new or it.is_gone) and not stays(it)):
        first = found.setdefault(address_of(row.old), row)
        if first is not row and len({it.new and address_of(it.new) for it in (first, row)}) > 1:
            raise OptionError(
                f"Lines {first.line} and {row.line} of the map have different targets for "
                f"{shown(first.old)} and {shown(row.old)}, which are one URL to a server's rules. "
                "Keep one of them."
            )
    return found


def without_chains(rows: Sequence[MapRow]) -> list[MapRow]:
    """Return the rows, each with the target at the end of its chain, or raise OptionError."""
    ruled = by_address(rows)
    last: dict[MapRow, MapRow] = {}
    for start in rows:
        row = start
        passed: dict[MapRow, None] = {}
        while row not in last:
            if row in passed:
                lines = ", ".join(str(it.line) for it in list(passed)[:_LINES_NAMED])
                raise OptionError(
                    f"The map leads round in a loop from {shown(start.old)}, by lines {lines}. "
                    "Give one of those rows another target."
                )
            passed[row] = None
            if row.new and (onward := ruled.get(address_of(row.new))):
                row = onward
            else:
                last[row] = row
        last |= dict.fromkeys(passed, last[row])
    return [
        it if (end := last[it]) is it else replace(end, line=it.line, old=it.old, clicks=it.clicks)
        for it in rows
    ]
