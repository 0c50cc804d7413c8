"""Whether the newer site is safe to ship, and why."""

from collections.abc import Iterator
from enum import StrEnum

import numpy as np
import pandas as pd

from analysis.metrics.coverage import why_uncertain
from analysis.metrics.indexability import indexable, why_not_indexable
from analysis.metrics.reach import roots
from analysis.metrics.redirects import redirect_end
from analysis.metrics.structure.segments import in_scope
from analysis.model.graph import NONE, numbers
from analysis.model.issues import HIGH, MEDIUM
from analysis.model.wording import in_plain_words
from analysis.tools.compare.crawl_pair import Side
from analysis.tools.compare.edits import is_emptied
from analysis.tools.compare.moves import OldUrl
from crawlgraph.core.items import Position
from crawlgraph.core.text import counted
from crawlgraph.store.links import Ints

_MANY_LOST = 0.2
"""Of the indexable pages."""
_FEWEST_LOST = 5
_MOST_MEDIUM_ISSUES = 3
_MENUS = (Position.NAV, Position.HEADER)


class Verdict(StrEnum):
    """The `verdict` of changes.json, the worst first."""

    UNSAFE = "unsafe"
    REVIEW = "review"
    SAFE = "safe"


Reason = tuple[Verdict, str]


def verdict(
    old: Side, changes: pd.DataFrame, link_changes: pd.DataFrame
) -> tuple[Verdict, list[str]]:
    """Return the verdict, and a sentence for each reason that it is not `safe`, the worst first."""
    reasons = [
        *_new_issues(old, changes),
        *_lost_pages(old),
        *_moves(old),
        *_lost_markup(old, changes),
    ]
    reasons += [*_lost_menu_links(old, link_changes), *_gaps(old, changes)]
    reasons.sort(key=lambda it: list(Verdict).index(it[0]))
    return reasons[0][0] if reasons else Verdict.SAFE, [why for _, why in reasons]


def _new_issues(old: Side, changes: pd.DataFrame) -> Iterator[Reason]:
    new = changes[changes["change"].str.startswith("new_") & (changes["certainty"] == "confirmed")]
    for severity, its_verdict in ((HIGH, Verdict.UNSAFE), (MEDIUM, Verdict.REVIEW)):
        by_issue = new[new["severity"] == severity].groupby("issue")["url"].unique()
        found = sorted(by_issue.items(), key=lambda it: -len(it[1]))
        most = len(found) if severity is HIGH else _MOST_MEDIUM_ISSUES
        for issue, at in found[:most]:
            where = _some(list(map(old.view.other.short, at[:2])), len(at), "URL")
            is_everywhere = len(at) >= max(_FEWEST_LOST, indexable(old.view.other).sum() / 2)
            yield (
                Verdict.UNSAFE if is_everywhere else its_verdict,
                f"New {severity} issue: {in_plain_words(str(issue))}, at {where}.",
            )
        if found[most:]:
            yield its_verdict, f"Other new {severity} issues: {len(found) - most}."


def _some(names: list[str], count: int, noun: str) -> str:
    return " and ".join(names) if count <= 2 else f"{counted(count, noun)}, such as {names[0]}"


def _pages(old: Side, pages: Ints) -> str:
    graph = old.view.graph
    return _some(list(map(graph.short, graph.url[pages[:2]])), len(pages), "page")


def _lost_pages(old: Side) -> Iterator[Reason]:
    """A page that redirects to another has been merged, unless that is the home page."""
    view, new = old.view, old.view.other
    end = view.there(redirect_end(new), NONE)
    is_merged = np.isin(end, np.setdiff1d(numbers(indexable(new)), roots(new)))
    # A noindex and a block are issues of their own.
    has_left = np.isin(view.there(why_not_indexable(new), None), ("canonical", "soft_404"))
    were_wanted = indexable(view.graph) & in_scope(view.graph)
    were_seen = were_wanted & ~old.uncertainties.astype(bool)
    losses = {
        "Gone from the site, and not seen to redirect to a successor": ~view.in_both & ~is_merged,
        "No longer indexable, by a canonical or as a soft 404": view.in_both
        & has_left
        & ~old.is_in_doubt,
        "Most of the text is gone": is_emptied(view),
    }
    for what, is_lost in losses.items():
        if len(pages := numbers(were_seen & is_lost)):
            is_much = len(pages) >= max(_FEWEST_LOST, _MANY_LOST * were_wanted.sum())
            yield Verdict.UNSAFE if is_much else Verdict.REVIEW, f"{what}: {_pages(old, pages)}."


def _lost_markup(old: Side, changes: pd.DataFrame) -> Iterator[Reason]:
    lost = changes.loc[(changes["change"] == "structured_data") & changes["new"].isna(), "url"]
    if names := list(map(old.view.other.short, lost[:2])):
        yield Verdict.REVIEW, f"The structured data is gone: {_some(names, len(lost), 'page')}."


def _moves(old: Side) -> Iterator[Reason]:
    moves, graph = old.moves, old.view.graph
    is_wanted = (indexable(graph) & in_scope(graph))[moves.old]
    for how, sentence in (
        (OldUrl.REDIRECTS_TEMPORARILY, "Moved with a temporary redirect: {}. Use 301 or 308."),
        (
            OldUrl.NOT_REQUESTED,
            "Moved, and the crawl did not request the old URL: {}. Prove the redirects with "
            "“crawlgraph redirects check”, or crawl with the old URLs as --urls.",
        ),
    ):
        if len(pages := moves.old[is_wanted & (moves.old_url == how)]):
            yield Verdict.REVIEW, sentence.format(_pages(old, pages))


def _lost_menu_links(old: Side, link_changes: pd.DataFrame) -> Iterator[Reason]:
    view = old.view
    most = max(3, view.in_both.sum() / 2)
    wide = link_changes[link_changes["position"].isin(_MENUS) & (link_changes["pages"] >= most)]
    lost = set(wide["target"]) - set(wide.loc[wide["change"] == "added", "target"])
    lost &= set(view.url[view.in_both & indexable(view.graph) & in_scope(view.graph)])
    if names := sorted(map(view.other.short, lost)):
        yield Verdict.REVIEW, f"Taken out of the menu: {_some(names, len(names), 'page')}."


def _gaps(old: Side, changes: pd.DataFrame) -> Iterator[Reason]:
    for when, graph in (("older", old.view.graph), ("newer", old.view.other)):
        if why_uncertain(graph):
            yield (
                Verdict.REVIEW,
                f"The {when} crawl is not whole, so a change may have been missed.",
            )
    candidates = changes[changes["certainty"] == "candidate"]
    if high := sorted(
        set(candidates.query("change == 'new_issue' and severity == 'high'")["issue"])
    ):
        yield (
            Verdict.REVIEW,
            f"Perhaps new, but not confirmed: {', '.join(map(in_plain_words, high))}.",
        )
    is_missing = indexable(old.view.graph) & in_scope(old.view.graph) & ~old.view.in_both
    if len(pages := numbers(is_missing & old.uncertainties.astype(bool))):
        yield Verdict.REVIEW, f"Not read again, and so perhaps gone: {_pages(old, pages)}."
