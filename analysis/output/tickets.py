"""How the reports show the fixes, and what they say when there is none."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from analysis.model.tickets import Action
from analysis.output.words import visit_noun
from crawlgraph.core.text import counted

FIRST = 5
_POINTER = re.compile(r" \w+\.csv lists [\w ]+\.")
_WINS_RANK = {
    Action.REPLACE_LINK,
    Action.REPAIR_LINK,
    Action.REMOVE_LINK,
    Action.LINK_ORPHAN,
    Action.CONSOLIDATE,
}
"""For other actions, `gain` is only what the pages hold, and reads as a promise that it is not."""
_REPLACEMENTS: dict[str, str] = {
    Action.REPLACE_LINK: "Link to this instead",
    Action.REPAIR_LINK: "Link to this instead",
    Action.ADD_REDIRECT: "Redirect it to",
    Action.SHORTEN_REDIRECT: "Redirect it to",
    Action.LINK_ORPHAN: "Link to it from",
    Action.CONSOLIDATE: "Merge it into",
    Action.SET_CANONICAL: "Name as its canonical",
    Action.BLOCK_CRAWLING: "Its plain page",
    Action.CORRECT_SITEMAP: "List this instead",
}
_WORTH_SAYING = 0.01


class ShownFix(NamedTuple):
    """A row of fixes.csv. `stake` names its clicks, and its gain where that tells something."""

    number: int
    priority: str
    title: str
    edit: str
    why: str
    check: str
    stake: str
    action: str
    issue: str


def shown_fix(summary: Mapping[str, Any], row: Mapping[str, Any]) -> ShownFix:
    """Return a row of fixes.csv as the reports show it."""
    words = row["priority"], row["title"], row["edit"], row["why"], row["check"]
    return ShownFix(
        row["fix"], *words, _stake(row, visit_noun(summary)), row["action"], row["issue"]
    )


def _stake(row: Mapping[str, Any], noun: str) -> str:
    parts = [counted(row["clicks"], noun)] if row["clicks"] else []
    if row["action"] in _WINS_RANK and (row["gain"] or 0) >= _WORTH_SAYING:
        parts.append(f"{row['gain']:.0%} of rank")
    return ", ".join(parts)


def without_fixes(summary: Mapping[str, Any]) -> str:
    """Return what an empty list of fixes means, which depends on how much was read."""
    if summary["why_no_score"]:
        return "Too little of the site was read to say what needs a fix."
    if summary["complete"] and not (summary["excluded"] or summary["only"] or summary["not_run"]):
        return "Nothing needs a fix."
    return "Nothing needs a fix in the part of the site that was checked."


def beside_its_urls(fix: ShownFix) -> ShownFix:
    """Return the ticket as a page shows it, which has no need of a CSV file."""
    return fix._replace(edit=_POINTER.sub("", fix.edit))


def replacement_label(action: str) -> str:
    """Return what the `replacement` of a ticket with this action is to its URL."""
    return _REPLACEMENTS.get(action, "Related page")
