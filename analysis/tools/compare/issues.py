"""The rows of changes.csv for findings that only one of two crawls has, with their causes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.metrics.redirects import redirect_end
from analysis.model.addresses import shortened
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Objects, look_up, numbers
from analysis.model.issues import Trait
from analysis.model.wording import in_plain_words
from analysis.results.catalogue import ISSUES, having
from analysis.tools.compare.crawl_pair import Side
from analysis.tools.compare.edits import pages_in_words
from analysis.tools.compare.findings import only_in_one, out_of_sight
from analysis.tools.compare.uncertainty import (
    are_gaps,
)
from crawlgraph.store.links import Mask


def issue_changes(old: Side, new: Side, found: list[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Yield the rows for the new and the resolved ones among the `compared_findings`."""
    gone, come = only_in_one(new, found)
    yield from _rows(new, old, come, "new")
    yield from _rows(old, new, gone, "resolved")


def _rows(side: Side, opposite: Side, found: pd.DataFrame, word: str) -> Iterator[pd.DataFrame]:
    view, url = side.view, found["url"].to_numpy()
    in_doubt = found["in_doubt"].to_numpy(bool)
    found = found.assign(sure=~in_doubt)
    if view.is_old:
        # What was not looked at again is not resolved, and a page that went has its own row.
        went = (view.twin == NONE) | (view.graph.is_page & ~view.in_both)
        found = found[~in_doubt & ~look_up(went, url, False) & ~out_of_sight(view, found)]
    of_links = found["target"] != NONE
    yield _of_urls(side, opposite, found[~of_links], word)
    yield _of_links(side, found[of_links], word)


def _of_urls(side: Side, opposite: Side, found: pd.DataFrame, word: str) -> pd.DataFrame:
    url = found["url"].to_numpy()
    by_graph = having(Trait.DEPENDS_ON_COVERAGE, found["issue"])
    sure = found["sure"].to_numpy(bool) & (~by_graph | look_up(side.is_graph_certain, url, True))
    issue = found["issue"].to_numpy(object)
    cause = _causes(side, opposite, found, sure)
    sure = sure & ~are_gaps(cause)
    rows = side.rows(
        "",
        np.maximum(url, 0),
        sure,
        here=issue,
        issue=issue,
        cause=cause,
        severity=found["severity"].to_numpy(object),
    )
    rows["url"] = np.where(url == NONE, found["spelled"].to_numpy(object), rows["url"])
    rows["change"] = np.array([f"{word}_{ISSUES[name].change}" for name in issue], object)
    return rows


def _causes(side: Side, opposite: Side, found: pd.DataFrame, sure: Mask) -> Objects:
    """The edit that each finding follows from or, where none is known, a sentence on its issue."""
    view, url, issue = side.view, found["url"].to_numpy(), found["issue"]
    element = issue.map({name: it.element for name, it in ISSUES.items()}).to_numpy(object)
    concerns = found["concerns"].to_numpy(object)
    of_a_target = np.full(len(url), None, object)
    for row in numbers(pd.notna(concerns)):
        name = shortened(view.graph.metadata.root, concerns[row])
        of_a_target[row] = f"{in_plain_words(issue.iloc[row]).capitalize()} {name}"

    nothing = np.full(view.graph.count, None, object)
    lost_link = look_up(view.there(opposite.links.widest, NONE), url, NONE)
    lost_link[~(having(Trait.DEPENDS_ON_COVERAGE, issue) & sure)] = NONE
    by_link = [it != NONE and opposite.links.sentence(it) for it in lost_link.tolist()]

    def where(applies: Mask | bool, sentences: Objects) -> tuple[Mask, Objects]:
        own = look_up(sentences, url, None)
        return own.astype(bool) & applies, own

    cases = [
        (pd.notna(concerns), of_a_target),
        where(having(Trait.FOLLOWS_FROM_DEPTH, issue), view.there(opposite.why_nearer, None)),
        *(where(element == name, sentences) for name, sentences in side.edits.items()),
        where(True, side.transitions),
        where(having(Trait.DEPENDS_ON_TEXT, issue), side.edits.get("text", nothing)),
        where(True, side.why_only_here),
        (lost_link != NONE, np.array(by_link, object)),
        (~sure, side.why_partial),
        where(True, side.why_moved),
    ]
    cause = first_of(cases, len(url))
    is_left = ~cause.astype(bool) & sure & (url != NONE)
    for name in issue[is_left].unique():
        rows = is_left & (issue == name).to_numpy(bool)
        pages = pages_in_words(view, np.unique(url[rows]))
        cause[rows] = (
            f"“{in_plain_words(name)}” {'was mended on' if view.is_old else 'is new on'} {pages}"
        )
    return cause


def _of_links(side: Side, found: pd.DataFrame, word: str) -> pd.DataFrame:
    """A row is about a link's target, and counts the pages that hold the link."""
    own = side.links
    grouped = (
        found.assign(source=side.view.url[found["url"].to_numpy(np.int32)])
        .groupby(["issue", "target"], as_index=False)
        .agg(
            pages=("url", "size"),
            sources=("source", list),
            sure=("sure", "any"),
            severity=("severity", "first"),
        )
    )
    target, issue = grouped["target"].to_numpy(np.int32), grouped["issue"].to_numpy(object)
    by_answer = side.transitions[target]
    by_end = look_up(side.transitions, redirect_end(side.view.graph)[target], None)
    by_link = np.array(
        [own.sentence(it) if it != NONE else None for it in own.widest[target]], object
    )
    return side.rows(
        f"{word}_issue",
        target,
        grouped["sure"].to_numpy(bool),
        here=issue,
        issue=issue,
        cause=first_of([(it.astype(bool), it) for it in (by_answer, by_link, by_end)], len(target)),
        pages=grouped["pages"].to_numpy(),
        sources=grouped["sources"].to_numpy(object),
        severity=grouped["severity"].to_numpy(object),
    )
