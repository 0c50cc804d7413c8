"""Wording that several reports share."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from analysis.model.roles import Role
from crawlgraph.core.text import counted

if TYPE_CHECKING:
    import pandas as pd

HEADLINE_FIGURES = {
    "health_score": "Health score",
    "pages": "Pages",
    "indexable_pages": "Indexable pages",
    "orphans": "Orphans",
    "broken_urls": "Broken URLs",
    "average_depth": "Average click depth",
}
SEVERITY_ORDER = {"high": 0, "medium": 1, "low": 2}
_ROLE_NAMES = {
    Role.CONTENT: "content",
    Role.LISTING: "listings",
    Role.CONTINUATION: "later pages",
    Role.VIEW: "views",
    Role.UTILITY: "utility pages",
}
_VISIBLE = 0.005


def mixed_sites(history: "pd.DataFrame") -> list[str]:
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


def rank_by_role(summary: Mapping[str, Any]) -> str:
    """Return a sentence on the share of rank that the pages of each role hold."""
    shares = sorted(summary["rank_by_role"].items(), key=lambda it: -it[1])
    named = [f"{_ROLE_NAMES[role]} {share:.0%}" for role, share in shares if share >= _VISIBLE]
    return f"Share of rank by role: {', '.join(named)}." if named else ""
