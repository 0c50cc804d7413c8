"""Findings that the user has accepted."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.model.graph import Objects
from analysis.model.issues import Report
from analysis.model.url_patterns import ANY, ON, TO, Pattern, parse_pattern
from analysis.results.catalogue import ISSUES
from crawlgraph.core.declarations import nearest
from crawlgraph.errors import OptionError
from crawlgraph.importers.tables import read_numbered_sheets
from crawlgraph.store.links import Mask

_CELLS = re.compile(r"\s*[\s,;|]\s*")


@dataclass(frozen=True)
class Rule:
    """One row of the ignore file. The issue may be `*`."""

    issue: str
    pattern: Pattern
    end: str
    """`on:` for the page alone, `to:` for what it links to or loads, and empty for either."""
    typed: str = field(compare=False)
    """The pattern as the file has it, with its `end`."""
    line: int = field(compare=False)


def read_rules(path: Path) -> list[Rule]:
    """Return the file's rows of an issue and a pattern, which a title and a header may precede."""
    rows = [
        (line, cells if len(cells) > 1 else _CELLS.split(cells[0], maxsplit=1))
        for sheet in read_numbered_sheets(path)
        for line, row in sheet
        if (cells := list(filter(None, row))) and not cells[0].startswith("#")
    ]
    for place, (_, cells) in enumerate(rows):
        if names := {"issue", "issues"} & {cell.lower() for cell in cells}:
            is_first = cells[0].lower() in names
            rows = [(line, row if is_first else row[1::-1]) for line, row in rows[place + 1 :]]
            break
    return [rule(f"{path}, line {line}", *cells[:2], line=line) for line, cells in rows]


def rule(where: str, issue: str, pattern: str = ANY, *, line: int = 0) -> Rule:
    """Return the rule of one row, or raise OptionError with `where` it is."""
    name = re.sub("[ -]", "_", issue.lower())
    pattern = re.sub(r"(^|\s+)#.*", "", pattern) or ANY
    if name != ANY and name not in ISSUES:
        raise OptionError(f"{where}: there is no issue {issue!r}. {nearest(name, ISSUES)}")
    end = pattern[:3].lower() if pattern[:3].lower() in (ON, TO) else ""
    has_fragments = name != ANY and ISSUES[name].report.has_fragments
    try:
        return Rule(name, parse_pattern(pattern[len(end) :], has_fragments), end, pattern, line)
    except ValueError as error:
        raise OptionError(f"{where}: {error}.") from None


def on_both(rules: list[Rule], one: str, other: str) -> list[Rule]:
    """Return the rules, with each that names one of two origins for the other too."""
    return rules + [
        rule("A rule", it.issue, it.typed.replace(here, there, 1), line=it.line)
        for it in rules
        for here, there in ((one, other), (other, one))
        if here and there and it.typed.startswith(f"{here}/", len(it.end))
    ]


def accepted(rules: list[Rule], issue: str, urls: Objects) -> Mask:
    """Return the mask of the URLs at which a rule accepts this issue."""
    covered = np.zeros(len(urls), bool)
    for it in rules:
        if it.issue in (issue, ANY) and it.end != TO:
            covered |= np.fromiter(map(it.pattern.covers, urls), bool, len(urls))
    return covered


def ignored(table: pd.DataFrame, report: Report, rules: list[Rule]) -> Mask:
    """Return the mask of the report's rows that a rule covers, by any of their URLs."""
    covered = np.zeros(len(table), bool)
    for it in rules:
        rows = (table["issue"].notna() if it.issue == ANY else table["issue"] == it.issue).to_numpy(
            bool
        )
        ends = {ON: report.about[:1], TO: report.about[1:]}.get(it.end, report.about)
        for column in ends if rows.any() else ():
            covered[rows] |= [it.pattern.covers(url) for url in table.loc[rows, column]]
    if report.together:
        left, group = table["issue"].notna() & ~covered, table[report.together]
        is_alone = left & (left.groupby(group).transform("sum") < 2)
        covered |= (is_alone & group.isin(group[covered])).to_numpy(bool)
    return covered
