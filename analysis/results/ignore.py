"""Findings that the user has accepted."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.model.graph import Objects
from analysis.model.issues import Report
from analysis.model.url_patterns import ANY, Pattern, parse_pattern
from analysis.results.catalogue import ISSUES
from crawlgraph.core.declarations import nearest
from crawlgraph.errors import OptionError
from crawlgraph.importers.tables import read_sheets
from crawlgraph.store.links import Mask

_CELLS = re.compile(r"\s*[\s,;|]\s*")


@dataclass(frozen=True)
class Rule:
    """One row of the ignore file. The issue may be `*`."""

    issue: str
    pattern: Pattern


def read_rules(path: Path) -> list[Rule]:
    """Return the file's rows of an issue and a pattern, which a title and a header may precede."""
    rows = [
        (line, cells if len(cells) > 1 else _CELLS.split(cells[0], maxsplit=1))
        for sheet in read_sheets(path)
        for line, row in enumerate(sheet, 1)
        if (cells := list(filter(None, row))) and not cells[0].startswith("#")
    ]
    for place, (_, cells) in enumerate(rows):
        if names := {"issue", "issues"} & {cell.lower() for cell in cells}:
            is_first = cells[0].lower() in names
            rows = [(line, row if is_first else row[1::-1]) for line, row in rows[place + 1 :]]
            break
    return [_rule(f"{path}, line {line}", *cells[:2]) for line, cells in rows]


def _rule(where: str, issue: str, pattern: str = ANY) -> Rule:
    name = re.sub("[ -]", "_", issue.lower())
    pattern = re.sub(r"(^|\s+)#.*", "", pattern) or ANY
    if name != ANY and name not in ISSUES:
        raise OptionError(f"{where}: there is no issue {issue!r}. {nearest(name, ISSUES)}")
    try:
        return Rule(name, parse_pattern(pattern))
    except ValueError as error:
        raise OptionError(f"{where}: {error}.") from None


def accepted(rules: list[Rule], issue: str, urls: Objects) -> Mask:
    """Return the mask of the URLs at which a rule accepts this issue."""
    covered = np.zeros(len(urls), bool)
    for rule in rules:
        if rule.issue in (issue, ANY):
            covered |= np.fromiter(map(rule.pattern.covers, urls), bool, len(urls))
    return covered


def ignored(table: pd.DataFrame, report: Report, rules: list[Rule]) -> Mask:
    """Return the mask of the report's rows that a rule covers, by any of their URLs."""
    covered = np.zeros(len(table), bool)
    for rule in rules:
        rows = (
            table["issue"].notna() if rule.issue == ANY else table["issue"] == rule.issue
        ).to_numpy(bool)
        for column in report.about if rows.any() else ():
            covered[rows] |= [rule.pattern.covers(url) for url in table.loc[rows, column]]
    if report.together:
        left, group = table["issue"].notna() & ~covered, table[report.together]
        is_alone = left & (left.groupby(group).transform("sum") < 2)
        covered |= (is_alone & group.isin(group[covered])).to_numpy(bool)
    return covered
