"""A comparison in words, as Markdown and as a page. The verdict comes first."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from analysis.model.wording import printable
from analysis.output import markdown
from analysis.output.folder import Content, csv_files, publish
from analysis.output.html.charts import Bar
from analysis.output.html.display import Display
from analysis.output.html.single_file import single_file
from analysis.output.words import HEADLINE_FIGURES
from analysis.tools.compare.tickets import Status
from crawlgraph.core import urls
from crawlgraph.core.text import counted
from crawlgraph.store.metadata import CrawlMetadata

_EFFECTS = {
    "moved": ("page", "moved"),
    "deeper": ("page", "deeper"),
    "nearer": ("page", "nearer the root"),
    "removed": ("page", "removed"),
    "added": ("page", "added"),
    "new_orphan": ("new orphan", ""),
    "resolved_orphan": ("orphan", "resolved"),
    "less_rank": ("page", "with less rank"),
    "more_rank": ("page", "with more rank"),
    "new_issue": ("new issue", ""),
    "resolved_issue": ("issue", "resolved"),
    "linking_pages": ("linking page", "affected"),
    "indexability": ("change", "of indexability"),
    "status": ("change", "of status"),
    "content": ("page", "with other text"),
}
_TOP_CAUSES = 8
_DEEPEST_SHOWN = 12

Summary = Mapping[str, Any]


class _Cause(NamedTuple):
    edit: str
    effects: str
    urls: int
    harm: str | None


def _causes(summary: Summary) -> list[_Cause]:
    rows = []
    for cause in summary["causes"][:_TOP_CAUSES]:
        effects = [
            f"{counted(cause[name], noun)} {how}".strip()
            for name, (noun, how) in _EFFECTS.items()
            if cause[name]
        ]
        is_sure = cause["certainty"] == "confirmed"
        said = ", ".join(effects) + ("" if is_sure else " (not confirmed)")
        harm = cause["harm"] if is_sure else None
        rows.append(_Cause(_capitalised(cause["cause"]), said.strip(), cause["urls"], harm))
    return rows


def _verdict(summary: Summary) -> str:
    is_confirmed = summary["link_changes"] or any(
        it["confirmed"] for it in summary["changes"].values()
    )
    if is_confirmed:
        more = " No change does harm that a crawl can see." * (not summary["reasons"])
    else:
        more = " No change is confirmed." if summary["changes"] else " Nothing changed."
    return f"Verdict: {summary['verdict']}.{more}"


def _tickets(summary: Summary) -> list[str]:
    counts = summary["tickets"]
    if not (counts[Status.DONE] or counts[Status.PARTLY]):
        return []
    said = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    return [f"Tickets of the older crawl: {said}. See tickets.csv."]


def _capitalised(sentence: str) -> str:
    return sentence if sentence.startswith("http") else sentence[0].upper() + sentence[1:]


def _counts(summary: Summary) -> list[str]:
    counts = [
        f"{change.replace('_', ' ')} {it['confirmed'] + it['candidate']:,}"
        + (f" ({it['candidate']:,} not confirmed)" if it["candidate"] else "")
        for change, it in summary["changes"].items()
    ]
    return counts + [f"links {summary['link_changes']:,}"] * bool(summary["link_changes"])


def in_words(summary: Summary) -> list[str]:
    """Return the comparison as lines for a terminal: the verdict, its reasons, and the causes."""
    lines = [_verdict(summary), *(f"- {it}" for it in summary["reasons"])]
    lines += [
        f"{it.edit}: {it.effects}." if it.effects else f"{it.edit}." for it in _causes(summary)
    ]
    if counts := _counts(summary):
        lines.append(f"Changes: {', '.join(counts)}.")
    return list(map(printable, lines + _tickets(summary) + summary["notes"]))


def _markdown(summary: Summary) -> str:
    old, new = summary["old"], summary["new"]
    figures = {"root": "Root", "started": "Began"} | (
        HEADLINE_FIGURES if summary["figures_compare"] else {}
    )
    rows = [
        (title, markdown.shown(old[name]), markdown.shown(new[name]))
        for name, title in figures.items()
    ]
    parts = [
        f"# What changed on {markdown.shown(new['root'])}",
        *map(markdown.shown, in_words(summary)),
        markdown.table(("Figure", "Older", "Newer"), rows),
    ]
    return "\n\n".join(parts) + "\n"


class ShownChanges:
    """What comparison.html shows of a comparison's summary."""

    figures = HEADLINE_FIGURES

    def __init__(self, summary: Summary):
        self.summary, self.verdict, self.causes = summary, _verdict(summary), _causes(summary)

    @property
    def depths(self) -> list[Bar]:
        """The pages at each depth, if that has changed."""
        old, new = (self.summary[it]["pages_by_depth"] for it in ("old", "new"))
        if old == new or not self.summary["figures_compare"]:
            return []
        return [
            Bar(counted(int(it), "click"), new.get(it, 0), before=old.get(it, 0))
            for it in sorted({*old, *new}, key=int)[:_DEEPEST_SHOWN]
        ]


def write_changes(
    folder: Path, new: CrawlMetadata, tables: Mapping[str, pd.DataFrame], summary: Summary
) -> None:
    """Write a comparison's tables, its summaries and changes.html into the folder."""
    display = Display(urls.origin(new.root) if new.root else "")
    page = single_file("changes.html", display, changes=ShownChanges(summary), tables=tables)
    texts: dict[str, Content] = {
        "changes.json": summary,
        "changes.md": _markdown(summary),
        "changes.html": page,
    }
    publish(folder, "compare", new, csv_files(tables) | texts)
