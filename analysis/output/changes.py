"""A comparison in words, as Markdown and as a page. Causes come first."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.model.wording import printable
from analysis.output import markdown
from analysis.output.folder import Content, csv_files, publish
from analysis.output.html import charts
from analysis.output.html.page import render
from analysis.output.words import HEADLINE_FIGURES
from crawlgraph.core import urls
from crawlgraph.core.text import counted
from crawlgraph.store.metadata import CrawlMetadata

_EFFECTS = {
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
_DEEPEST_SHOWN = 30

Summary = Mapping[str, Any]


def _causes(summary: Summary) -> list[tuple[str, str, int]]:
    """The cause, its effects in words, and its number of URLs."""
    rows = []
    for cause in summary["causes"][:_TOP_CAUSES]:
        effects = [
            f"{counted(cause[name], noun)} {how}".strip()
            for name, (noun, how) in _EFFECTS.items()
            if cause[name]
        ]
        doubt = "" if cause["certainty"] == "confirmed" else " (not confirmed)"
        rows.append((_capitalised(cause["cause"]), ", ".join(effects) + doubt, cause["urls"]))
    return rows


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
    """Return the comparison as lines for a terminal, with the widest cause first."""
    lines = [f"{cause}: {effects}." for cause, effects, _ in _causes(summary)]
    counts = _counts(summary)
    lines.append(f"Changes: {', '.join(counts)}." if counts else "Nothing changed.")
    return list(map(printable, lines + summary["notes"]))


def _markdown(summary: Summary) -> str:
    old, new = summary["old"], summary["new"]
    figures = {"root": "Root", "started": "Began", **HEADLINE_FIGURES}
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


def _depth_chart(summary: Summary) -> charts.Figure | None:
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": list(map(int, counts))[:_DEEPEST_SHOWN],
            "y": list(counts.values())[:_DEEPEST_SHOWN],
            "marker": {"color": colour},
            "hovertemplate": "%{y:,} pages at depth %{x}",
        }
        for side, name, colour in (("old", "Older", charts.GREY), ("new", "Newer", charts.BLUE))
        if (counts := summary[side]["pages_by_depth"])
    ]
    axes = {"xaxis": charts.axis("Clicks", dtick=1), "yaxis": charts.axis("Pages")}
    return charts.chart(traces, showlegend=True, **axes) if traces else None


def write_changes(
    folder: Path, new: CrawlMetadata, tables: Mapping[str, pd.DataFrame], summary: Summary
) -> None:
    """Write a comparison's tables, its summaries and changes.html into the folder."""
    by_change = [
        (change, rows.drop(columns=["change", "issue"]))
        for change, rows in tables["changes"].groupby("change", sort=False)
    ]
    page = render(
        "changes.html",
        summary=summary,
        tables=tables,
        causes=_causes(summary),
        headline=in_words(summary)[0],
        by_change=by_change,
        figures=HEADLINE_FIGURES,
        origin=urls.origin(new.root) if new.root else "",
        charts={"depth": _depth_chart(summary)},
    )
    texts: dict[str, Content] = {
        "changes.json": summary,
        "changes.md": _markdown(summary),
        "changes.html": page,
    }
    publish(folder, "compare", new, csv_files(tables) | texts)
