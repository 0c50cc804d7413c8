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
_VISITED: dict[str, str] = {
    **{role.value: name for role, name in _ROLE_NAMES.items()},
    Role.VIEW.value: "other views of pages",
    "redirect": "redirects",
    "error": "errors",
    "not_html": "files",
    "skipped": "URLs that the crawl skipped",
    "not_in_crawl": "URLs that the crawl did not find",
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
    other, twice = file["matched_by_path_from"], file["urls_counted_elsewhere"]
    return (
        f"{file['file']}: {file['matched_urls']:,} of {counted(file['urls'], 'URL')} matched "
        f"({share:.0%}), with {file['matched']:,} of {file['total']:,} "
        f"{file['measure'].replace('_', ' ')}."
        + (f" It is about {other}, so it was matched by path." if other else "")
        + (f" It may lack pages: {file['cut_off']}." if file["cut_off"] else "")
        + (f" For {counted(twice, 'URL')}, the file by page counts instead." if twice else "")
    )


def visit_noun(summary: Mapping[str, Any]) -> str:
    """Return what the audit's visits are counted in: "click", "session" or "view"."""
    measures = {it["measure"] for it in summary["traffic"]}
    return next((it for it in ("click", "session") if f"{it}s" in measures), "view")


def googlebot_in_words(summary: Mapping[str, Any]) -> str:
    """Return sentences on when Googlebot last came and where it went, or none without a log."""
    if not (bot := summary["googlebot"]):
        return ""
    if not (hits := bot["hits"]):
        return "The logs have no request by Googlebot for a page of this site."
    last = f", the last on {it[:10]} at {it[11:16]} UTC" if (it := bot["last_visit"]) else ""
    shares = [
        f"{_VISITED.get(name, f'{name} URLs')} {count / hits:.0%}"
        for name, count in bot["hits_by_role"].items()
        if count / hits >= _VISIBLE
    ]
    return (
        f"Googlebot made {counted(hits, 'request')}{last}: {', '.join(shares)}. "
        f"{bot['hits_with_parameters'] / hits:.0%} had a parameter. It did not ask for "
        f"{bot['indexable_pages_not_visited']:,} of "
        f"{counted(summary['indexable_pages'], 'indexable page')}."
    )


def rank_by_role(summary: Mapping[str, Any]) -> str:
    """Return a sentence on the share of rank that the pages of each role hold."""
    shares = sorted(summary["rank_by_role"].items(), key=lambda it: -it[1])
    named = [f"{_ROLE_NAMES[role]} {share:.0%}" for role, share in shares if share >= _VISIBLE]
    return f"Share of rank by role: {', '.join(named)}." if named else ""
