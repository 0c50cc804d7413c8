"""Tickets that an issue's own declaration words: one for a template, a setting or a few pages."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.fixes.fix import Fix, priority_of, rank_at_stake
from analysis.fixes.page_wording import page_words
from analysis.metrics.indexability import indexable
from analysis.metrics.locales import claim_to_be_original, versions
from analysis.metrics.roles.assign import applies_to, has_role
from analysis.metrics.roles.builds import share_among, size_of
from analysis.metrics.roles.templates import templates
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import visit_measure, visits, visits_at
from analysis.model.graph import NONE, Graph, look_up
from analysis.model.issues import Issue
from analysis.model.roles import Role
from analysis.model.tickets import Action, OnePer, Priority
from crawlgraph.store.links import Ints, Mask

_FEWEST_IN_A_TEMPLATE = 5
_MOST_TEMPLATES = 3
"""An issue that more templates have comes from what they all share."""
_MANY_TICKETS = 10
_MOST = 0.5
_NEARLY_ALL = 0.9
_MANY = 100
"""So many pages that should not be in the index waste crawling, and are more than untidy."""
_DISTINCT_BY = {OnePer.DETAIL: ["url", "detail"], OnePer.TARGET: ["url", "target"]}
_MOST_TARGETS = 5


def page_fixes(graph: Graph, issue: Issue, rows: pd.DataFrame) -> Iterator[Fix]:
    """Yield the fixes for the findings of one issue."""
    if issue.ticket.is_about_the_target:
        rows = rows.assign(url=rows["target"], target=rows["url"])
    if issue.extent and len(more := graph.url[issue.extent(graph) & in_scope(graph)]):
        rows = pd.concat([rows, rows.iloc[[0] * len(more)].assign(url=more)])
    number = graph.numbers_at(rows["url"])
    rows = rows.assign(number=number, stake=look_up(rank_at_stake(graph), number, 0))
    rows = rows.assign(clicks=look_up(visits(graph), number, 0), is_root=number == graph.root)
    claims = (
        look_up(claim_to_be_original(graph), it, 0)
        for it in (number, graph.numbers_at(rows["target"]))
    )
    rows = rows.assign(claim=sum(claims), is_plain=["?" not in it for it in rows["url"]])
    merits = ["is_root", "clicks", "claim", "is_plain", "stake"]
    rows = rows.sort_values(merits, ascending=False, kind="stable")
    rows = rows.drop_duplicates(_DISTINCT_BY.get(issue.ticket.one_per, ["url"]))
    for _, group in rows.groupby(_causes(graph, issue, rows), sort=False):
        yield _fix(graph, issue, group)


def _causes(graph: Graph, issue: Issue, rows: pd.DataFrame) -> NDArray[np.integer]:
    """A number for each row, which those of one ticket share."""
    pages = rows["number"].to_numpy()
    one_per, template = issue.ticket.one_per, look_up(templates(graph).number, pages, NONE)
    if one_per is OnePer.DETAIL:
        return pd.factorize(rows["detail"])[0]
    if one_per is OnePer.TARGET:
        return _causes_by_target(graph, rows)
    if (
        one_per is OnePer.PAGE
        and _count(own := look_up(versions(graph), pages, NONE)) < _MANY_TICKETS
    ):
        return own
    if one_per is OnePer.ROLE:
        return look_up(has_role(graph, Role.LISTING) & ~graph.is_root, pages, False).astype(
            np.int32
        )
    if one_per is OnePer.EACH_TEMPLATE:
        by_role = NONE - look_up(has_role(graph, Role.CONTENT), pages, False)
        causes = np.where(size_of(template) >= _FEWEST_IN_A_TEMPLATE, template, by_role)
        return causes if _count(causes) < _MANY_TICKETS else np.zeros_like(causes)
    is_everywhere = len(pages) > _NEARLY_ALL * (indexable(graph) & applies_to(graph, issue)).sum()
    if one_per in (OnePer.TEMPLATE, OnePer.PAGE) and not is_everywhere:
        causes = np.where(_is_most_of_a_template(graph, pages), template, NONE)
        return np.minimum(causes, 0) if _count(causes) > _MOST_TEMPLATES else causes
    return np.zeros_like(pages)


def _causes_by_target(graph: Graph, rows: pd.DataFrame) -> Ints:
    """Targets that the very same pages have, such as the sizes of one image, have one cause."""
    target = pd.factorize(_as_written(rows))[0]
    hashes = pd.util.hash_array(rows["number"].to_numpy())
    causes = pd.factorize(pd.Series(hashes).groupby(target).transform("sum"))[0].astype(np.int32)
    pages = pd.Series(versions(graph)[rows["number"]]).groupby(causes).nunique()
    if len(pages) <= _MOST_TARGETS:
        return causes
    widest = pages[pages >= _FEWEST_IN_A_TEMPLATE].nlargest(_MOST_TARGETS - 1).index
    return np.where(np.isin(causes, widest), causes, NONE)


def _as_written(rows: pd.DataFrame) -> "pd.Series[str]":
    """The targets. That of a link to a place on its own page is the same on every page."""
    pairs = zip(rows["url"], rows["target"], strict=True)
    return pd.Series([it[len(url) :] if it.startswith(f"{url}#") else it for url, it in pairs])


def _count(causes: Ints) -> int:
    return len(set(causes.tolist()) - {NONE})


def _is_most_of_a_template(graph: Graph, pages: Ints) -> Mask:
    has_it = np.isin(np.arange(graph.count), pages)
    template = np.where(indexable(graph) | has_it, templates(graph).number, NONE)
    is_large = size_of(template) >= _FEWEST_IN_A_TEMPLATE
    return look_up(is_large & (share_among(template, has_it) > _MOST), pages, False)


def _fix(graph: Graph, issue: Issue, rows: pd.DataFrame) -> Fix:
    ticket, severity = issue.ticket, rows["severity"].min()
    is_by_target = ticket.one_per is OnePer.TARGET
    targets = list(_as_written(rows).unique()) if is_by_target else [rows["target"].iloc[0]]
    targets = list(rows["target"].unique()) if targets[1:] else targets
    all_targets = frozenset(rows["target"] if is_by_target else ())
    rows = rows.drop_duplicates("url")
    pages = rows["number"].to_numpy()
    better = look_up(ticket.better(graph), pages, NONE) if ticket.better else pages * 0 + NONE
    is_in_templates = _is_most_of_a_template(graph, pages).all()
    if is_by_target:  # The translations of one page can be a template of their own.
        is_in_templates &= (
            not targets[1:] and _count(versions(graph)[pages]) >= _FEWEST_IN_A_TEMPLATE
        )
    names = [it for it, _ in Counter(templates(graph).name_of(pages)).most_common()]
    names = names if is_in_templates else []
    priority = priority_of(graph, issue, severity, pages)
    if priority is Priority.LOW and ticket.action is Action.ADD_NOINDEX and len(pages) > _MANY:
        priority = Priority.MEDIUM
    return Fix(
        Action.EDIT_TEMPLATE if names and ticket.action is Action.EDIT_PAGE else ticket.action,
        issue,
        priority,
        list(zip(rows["url"], graph.urls_of(better), strict=True)),
        rows["stake"].sum(),
        pages[pages != NONE],
        visits_at(graph, list(rows["url"])) if visit_measure(graph) else 0,
        partial(page_words, names, rows["detail"], targets),
        pattern=(rows["target"].iloc[0], None) if is_by_target else None,
        targets=all_targets,
    )
