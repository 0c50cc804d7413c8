"""Findings that the user has accepted."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.catalogue import ISSUES
from analysis.findings import Report
from crawlgraph import urls
from crawlgraph.declarations import nearest
from crawlgraph.errors import OptionError
from crawlgraph.importers.tables import read_sheets
from crawlgraph.store.links import Mask

_ANY = "*"
_CELLS = re.compile(r"\s*[\s,;|]\s*")


@dataclass(frozen=True)
class Rule:
    issue: str
    pattern: re.Pattern[str]
    """Matches the whole of a URL, or of its path and query."""

    def covers(self, url: object) -> bool:
        if not isinstance(url, str):
            return False
        return bool(self.pattern.fullmatch(url) or self.pattern.fullmatch(urls.path_and_query(url)))


def read_rules(path: Path) -> list[Rule]:
    """Rows of an issue and a pattern, under an optional title and header."""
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


def _rule(where: str, issue: str, pattern: str = _ANY) -> Rule:
    name = re.sub("[ -]", "_", issue.lower())
    pattern = re.sub(r"(^|\s+)#.*", "", pattern) or _ANY
    if name != _ANY and name not in ISSUES:
        raise OptionError(f"{where}: there is no issue {issue!r}. {nearest(name, ISSUES)}")
    if not pattern.lower().startswith(("/", _ANY, "http://", "https://")):
        raise OptionError(f"{where}: the pattern {pattern!r} must start with /, * or http.")
    # Spelled as the crawl spells URLs, so that /café matches /caf%C3%A9.
    if pattern.startswith(_ANY):
        pattern = urls.path_and_query(urls.try_resolve(f"http://site/{pattern}") or "")[1:]
    elif pattern.startswith("/"):
        pattern = urls.path_and_query(urls.try_resolve(f"http://site{pattern}") or "")
    elif not urls.host(f"{pattern}/").endswith(_ANY):
        pattern = urls.try_resolve(pattern) or pattern
    return Rule(name, re.compile(".*".join(map(re.escape, pattern.split(_ANY)))))


def ignored(table: pd.DataFrame, report: Report, rules: list[Rule]) -> Mask:
    """The rows that a rule covers, by any of their URLs."""
    covered = np.zeros(len(table), bool)
    for rule in rules:
        rows = (
            table["issue"].notna() if rule.issue == _ANY else table["issue"] == rule.issue
        ).to_numpy(bool)
        for column in report.about if rows.any() else ():
            covered[rows] |= [rule.covers(url) for url in table.loc[rows, column]]
    if report.together:
        left, group = table["issue"].notna() & ~covered, table[report.together]
        is_alone = left & (left.groupby(group).transform("sum") < 2)
        covered |= (is_alone & group.isin(group[covered])).to_numpy(bool)
    return covered
