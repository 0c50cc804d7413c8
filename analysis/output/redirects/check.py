"""A check of redirects in words, as CSV and as a page."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.model.addresses import shortened
from analysis.model.wording import printable
from analysis.output.folder import Content, publish
from analysis.output.html.display import Display
from analysis.output.html.single_file import single_file
from analysis.tools.redirects.check import RedirectCheck, Result
from analysis.tools.redirects.problems import Problem
from crawlgraph.core.text import counted

_WHAT_TO_DO = {
    Problem.LOOP: "Point the old URL straight at its page, and remove the rule that leads back.",
    Problem.ERROR: "Redirect the old URL to its successor, or restore the page at the end.",
    Problem.HOME_PAGE: "Redirect to the page's successor or its listing, or else answer 410.",
    Problem.NOT_REDIRECTED: "Add the rule, or see that the server has loaded it.",
    Problem.WRONG_TARGET: "Correct the rule, or the map if the rule is right.",
    Problem.NOT_INDEXABLE: "Make the end indexable, or redirect to a page that is.",
    Problem.TEMPORARY: "Redirect with 301 or 308, so that search engines move to the new URL.",
    Problem.CHAIN: "Redirect the old URL straight to the last one.",
    Problem.UNREAD: "Nothing is known of these. Mend the cause, and check again.",
}


@dataclass(frozen=True)
class _Group:
    """Some rows, with their shares of all URLs and of all known clicks."""

    name: str
    rows: pd.DataFrame
    of_urls: str
    of_clicks: str | None


def _share(part: int, whole: int) -> str:
    """Only all of it is 100%, and only none of it is 0%."""
    tenths = min(max(round(1000 * part / whole), part > 0), 1000 - (part < whole))
    return f"{tenths / 10:g}%"


def _group(table: pd.DataFrame, name: str, chosen: "pd.Series[bool]") -> _Group:
    rows, clicks = table[chosen], int(table["clicks"].sum())
    of_clicks = _share(int(rows["clicks"].sum()), clicks) if clicks else None
    return _Group(name, rows, _share(len(rows), len(table)), of_clicks)


def _results(check: RedirectCheck) -> list[_Group]:
    result = check.table["result"]
    kinds = {
        "safe": (result == Result.PASS) & ~check.is_gone,
        "failing": result == Result.FAIL,
        "unknown": result == Result.UNKNOWN,
        "gone as planned": check.is_gone,
    }
    return [_group(check.table, name, rows) for name, rows in kinds.items()]


def _problems(check: RedirectCheck) -> list[_Group]:
    """Each row counts under its worst problem."""
    worst = check.table["problem"].fillna("").str.partition(";")[0]
    return [_group(check.table, it, worst == it) for it in Problem if (worst == it).any()]


def _headline(check: RedirectCheck) -> str:
    safe = _results(check)[0]
    clicks = f", with {safe.of_clicks} of the clicks" if safe.of_clicks else ""
    return (
        f"Safe: {len(safe.rows):,} of {counted(len(check.table), 'URL')} ({safe.of_urls}){clicks}."
    )


def in_words(check: RedirectCheck) -> list[str]:
    """Return lines with the share that is safe, and each problem with its most clicked example."""

    def size(group: _Group) -> str:
        clicks = f", {group.of_clicks} of the clicks" if group.of_clicks else ""
        return f"{group.name.capitalize()}: {counted(len(group.rows), 'URL')}{clicks}"

    lines = [_headline(check)]
    for problem in _problems(check):
        first = problem.rows.iloc[0]
        url = shortened(f"{check.origin}/", first["old_url"])
        lines.append(f"{size(problem)}. For {url}, {first['detail']}.")
    lines += [f"{size(it)}." for it in _results(check)[-1:] if len(it.rows)]
    return list(map(printable, lines + check.notes))


def write_check(folder: Path, check: RedirectCheck) -> None:
    """Write redirect_check.csv and redirect_check.html into the folder."""
    page = single_file(
        "redirect_check.html",
        Display(check.origin),
        check=check,
        headline=_headline(check),
        results=_results(check),
        problems=_problems(check),
        what_to_do=_WHAT_TO_DO,
    )
    files: dict[str, Content] = {"redirect_check.csv": check.table, "redirect_check.html": page}
    publish(folder, "redirects check", None, files)
