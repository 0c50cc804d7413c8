"""What is printed when an analysis ends: one screen on a terminal, a few lines off one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.table import Table
from rich.text import Text

from analysis.model.columns import as_dicts, plain_values
from analysis.model.wording import figure, printable
from analysis.output.markdown import shown
from analysis.output.tickets import FIRST, shown_fix
from analysis.output.words import match_rate, mixed_sites
from analysis.tools.depth.tables import DepthAnalysis
from crawlgraph.core import urls
from crawlgraph.core.text import counted

_TOP_PAGES = 3
_TOP_ISSUES = 5
_COLOURS = {"high": "red", "medium": "yellow", "low": "dim"}


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_rows(frame: pd.DataFrame) -> None:
    """Print aligned columns that are never cut, so that a URL can be copied whole."""
    table = Table(box=None, pad_edge=False)
    for name in frame:
        is_numeric = frame[name].dtype.kind in "if"
        table.add_column(
            str(name).replace("_", " ").capitalize(), justify="right" if is_numeric else "left"
        )
    for row in zip(*(plain_values(frame[name]) for name in frame), strict=True):
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(width=100_000).print(table)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else printable(value) if isinstance(value, str) else figure(value)


def print_history(history: pd.DataFrame) -> None:
    """Print a row for each crawl."""
    dates = [date and date[:16].replace("T", " ") for date in history["date"]]
    names = {"health_score": "health", "broken_urls": "broken", "why": "health_moved_by"}
    columns = ["date", "label", "complete", "health", "pages", "orphans", "broken", "file"]
    columns += ["health_moved_by"] * bool(history["why"].notna().any())
    if notes := mixed_sites(history):
        columns.insert(1, "root")
    print_rows(history.assign(date=dates).rename(columns=names)[columns])
    for note in notes:
        _console().print(note, style="yellow")


def print_depth(result: DepthAnalysis) -> None:
    """Print a row for each source, and the difference between the two sides."""
    by_source = result.tables["depth"].groupby(
        ["source", "date", "label"], sort=False, dropna=False
    )
    print_rows(by_source.agg(records=("records", "sum"), deepest=("depth", "max")).reset_index())
    if result.sides:
        only_in = result.tables["depth_urls"]["only_in"]
        _console().print(
            "A is {}, and B is {}.".format(*result.sides),
            f"Net difference in records: {result.tables['depth_delta']['delta'].sum():+,}.",
            f"URLs only in A: {(only_in == 'a').sum():,}; only in B: {(only_in == 'b').sum():,}.",
        )
    for note in result.notes + result.filters:
        _console().print(note, style="yellow")


def in_brief(summary: Mapping[str, Any], issues: pd.DataFrame) -> list[str]:
    """Return lines with the score, the site's size, each note, and the worst issues."""
    state = "complete" if summary["complete"] else "incomplete"
    state += f", {counted(summary['unread'], 'URL')} unread" if summary["unread"] else ""
    score, links = summary["health_score"], "links unknown"
    if summary["links"] is not None:
        links = f"{summary['links']:,} links, depth up to {shown(summary['max_depth'])}"
    worst = [f"{it.issue} ({it.urls:,})" for it in issues.head(_TOP_ISSUES).itertuples()]
    return [
        f"{summary['root'] or 'No root yet'}: "
        + ("no health score" if score is None else f"health {score} of 100"),
        f"{summary['pages']:,} pages ({summary['indexable_pages']:,} indexable), "
        f"{links}; crawl {state}",
        *map(match_rate, summary["traffic"]),
        *summary["notes"],
        f"Issues: {len(issues)}" + (f"; the worst: {', '.join(worst)}" if worst else ""),
    ]


def print_summary(
    summary: Mapping[str, Any], issues: pd.DataFrame, fixes: pd.DataFrame, folder: Path
) -> None:
    """Print an audit's figures, its worst issues and its first fixes."""
    console = _console()
    headline, size, *notes, worst = in_brief(summary, issues)
    console.print(headline, style="bold")
    console.print(size)
    for note in notes:
        console.print(note, style="yellow")
    if console.is_terminal:
        console.print("", _pages(summary), "", _issues(issues), "", sep="\n", soft_wrap=False)
    else:
        console.print(worst)
    console.print(f"Reports are in {folder}; begin with report.html")
    if len(fixes):
        console.print(f"Fix first, of {len(fixes):,} in fixes.csv:", style="bold")
    for fix in (shown_fix(summary, it) for it in as_dicts(fixes.head(FIRST))):
        priority = f"[{fix.priority}] ", _COLOURS[fix.priority]
        stake = f" ({fix.stake})" if fix.stake else "", "dim"
        console.print(Text.assemble(f"{fix.number}. ", priority, printable(fix.title), stake))


def _pages(summary: Mapping[str, Any]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Rank", justify="right", min_width=6)
    table.add_column("Top pages", no_wrap=True, overflow="ellipsis", max_width=70)
    for page in summary["top_by_rank"][:_TOP_PAGES]:
        table.add_row(f"{page['pagerank']:.1%}", Text(urls.path_and_query(page["url"])))
    return table


def _issues(issues: pd.DataFrame) -> Table | str:
    if issues.empty:
        return "No issue was found."
    table = Table(box=None, pad_edge=False)
    table.add_column("URLs", justify="right", min_width=6)
    for name in (f"Top issues, of {len(issues)}", "Severity", "Rows in"):
        table.add_column(name)
    for it in issues.head(_TOP_ISSUES).to_dict("records"):
        severity = Text(it["severity"], _COLOURS[it["severity"]])
        table.add_row(f"{it['urls']:,}", it["issue"], severity, it["file"])
    return table
