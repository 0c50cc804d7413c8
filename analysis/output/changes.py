"""A comparison in words, as Markdown and as a page. The verdict comes first."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from analysis.model.wording import printable
from analysis.output import markdown
from analysis.output.folder import Content, csv_files, publish
from analysis.output.html.display import Display
from analysis.output.html.single_file import single_file
from analysis.output.shown_changes import ShownChanges, Summary
from analysis.output.words import HEADLINE_FIGURES
from analysis.tools.compare.tickets import Status
from crawlgraph.core import urls
from crawlgraph.store.metadata import CrawlMetadata


def _tickets(summary: Summary) -> list[str]:
    counts = summary["tickets"]
    if not (counts[Status.DONE] or counts[Status.PARTLY]):
        return []
    said = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    return [f"Tickets of the older crawl: {said}. See tickets.csv."]


def _counts(summary: Summary) -> list[str]:
    counts = [
        f"{change.replace('_', ' ')} {it['confirmed'] + it['candidate']:,}"
        + (f" ({it['candidate']:,} not confirmed)" if it["candidate"] else "")
        for change, it in summary["changes"].items()
    ]
    return counts + [f"links {summary['link_changes']:,}"] * bool(summary["link_changes"])


def in_words(summary: Summary) -> list[str]:
    """Return the comparison as lines for a terminal: the verdict, its reasons, and the causes."""
    shown = ShownChanges(summary)
    lines = [shown.verdict, *(f"- {it}" for it in summary["reasons"])]
    lines += [f"{it.edit}: {it.effects}." if it.effects else f"{it.edit}." for it in shown.causes]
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
