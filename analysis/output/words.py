"""Wording that several reports share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.model.wording import figure
from crawlgraph.core.text import counted

HEADLINE_FIGURES = {
    "health_score": "Health score",
    "pages": "Pages",
    "indexable_pages": "Indexable pages",
    "orphans": "Orphans",
    "broken_urls": "Broken URLs",
    "average_depth": "Average click depth",
}


def mixed_sites(history: pd.DataFrame) -> list[str]:
    """Return a note if the crawls have more than one root, or else none."""
    if (count := history["root"].nunique()) < 2:
        return []
    return [f"These crawls are of {count} different sites. For one alone, name its own folder."]


def match_rate(file: Mapping[str, Any]) -> str:
    """Return a sentence on how much of one traffic file matched URLs of the crawl."""
    share = file["matched_urls"] / (file["urls"] or 1)
    other = file["matched_by_path_from"]
    return (
        f"{file['file']}: {file['matched_urls']:,} of {counted(file['urls'], 'URL')} matched "
        f"({share:.0%}), with {file['matched']:,} of {file['total']:,} "
        f"{file['measure'].replace('_', ' ')}."
        + (f" It is about {other}, so it was matched by path." if other else "")
    )


def visit_noun(summary: Mapping[str, Any]) -> str:
    """Return what the audit's visits are counted in: "click" or "session"."""
    return "click" if any(it["measure"] == "clicks" for it in summary["traffic"]) else "session"


def first_fixes(
    summary: Mapping[str, Any], fixes: pd.DataFrame, count: int = 5
) -> list[tuple[str, str]]:
    """Return the `edit` of each of the first fixes, with a phrase for what is at stake."""
    head, noun = fixes.head(count), visit_noun(summary)
    return [
        (edit, f"{figure(gain, '%')} of rank" + (f", {counted(clicks, noun)}" if clicks else ""))
        for edit, gain, clicks in zip(
            head["edit"], head["gain"], head["clicks"].fillna(0), strict=True
        )
    ]
