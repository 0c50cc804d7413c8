"""Findings that only one of two crawls has."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.redirects import redirect_end
from analysis.model.addresses import shortened
from analysis.model.columns import first_of
from analysis.model.findings import findings_in
from analysis.model.graph import NONE, Objects, look_up, numbers
from analysis.model.issues import SITEMAP_ENTRIES, Report, Trait
from analysis.model.tickets import OnePer
from analysis.model.wording import in_plain_words
from analysis.results.audit import Audit
from analysis.results.catalogue import ISSUES, having
from analysis.tools.compare.crawl_pair import Side
from analysis.tools.compare.edits import pages_in_words
from analysis.tools.compare.pairing import PairedCrawl
from analysis.tools.compare.tickets import Status
from analysis.tools.compare.uncertainty import (
    are_gaps,
    may_lack_a_sitemap,
    unseen,
    why_texts_differ,
)
from crawlgraph.core import urls
from crawlgraph.store.links import Ints, Mask

_KEY = ["kind", "url_key", "target_key"]
"""What makes a finding of one crawl the same as a finding of the other."""
_IN_A_TEMPLATE = 5
"""A fault on so many pages is taken to be their template's."""
_ORIGIN_AND_QUERY = re.compile(r"^https?://[^/]*|\?[^#]*")


def compared_findings(old: Side, new: Side, audits: tuple[Audit, Audit]) -> list[pd.DataFrame]:
    """Return each crawl's findings of the issues that both can show, with `is_in_both`."""
    reports = [report for report in audits[0].checks if report in audits[1].checks]
    found = [
        pd.concat([_findings(side, it, getattr(audit, it.name)) for it in reports])
        for side, audit in zip((old, new), audits, strict=True)
    ]
    keys = [pd.MultiIndex.from_frame(it[_KEY]) for it in found]
    return [
        it.assign(is_in_both=own.isin(other))
        for it, own, other in zip(found, keys, keys[::-1], strict=True)
    ]


def with_status(old: Side, found: pd.DataFrame) -> pd.DataFrame:
    """Return the older crawl's `compared_findings`, each with what has become of it."""
    is_unknown = found["in_doubt"].to_numpy(bool) | _out_of_sight(old.view, found)
    cases = [
        (found["is_in_both"].to_numpy(bool), Status.OPEN),
        (is_unknown, Status.UNKNOWN),
        (~is_unknown, Status.DONE),
    ]
    return found.assign(status=first_of(cases, len(found)))


def issue_changes(old: Side, new: Side, found: list[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Yield the new and the resolved ones among the `compared_findings`."""
    resolved, added = (it[~it["is_in_both"]].drop_duplicates(_KEY) for it in found)
    yield from _rows(new, old, added[~_is_inherited(new.view, added, found[0])], "new")
    yield from _rows(old, new, resolved, "resolved")


def _is_inherited(new: PairedCrawl, added: pd.DataFrame, before: pd.DataFrame) -> Mask:
    """The findings of new pages for a link or a file that their template had wrong already."""
    fault = ["kind", "target_key"]
    pages = before[before["target_key"] != NONE].groupby(fault, sort=False)["url"].nunique()
    is_old = pd.MultiIndex.from_frame(added[fault]).isin(pages.index[pages >= _IN_A_TEMPLATE])
    return is_old & ~look_up(new.in_both, added["url"].to_numpy(np.int32), True)


def _findings(side: Side, report: Report, table: pd.DataFrame) -> pd.DataFrame:
    """Return a report's findings with URLs as numbers, and a target only for a fault in a link."""
    view, graph = side.view, side.view.graph
    comparable = {it.name: it for it in report.issues if not it.unmet_need(graph, view.other)}
    rows = table[table["issue"].isin(comparable)]
    found = findings_in(report, rows)
    url = graph.numbers_at(found["url"])
    target = np.where(
        having(Trait.IN_LINK, found["issue"]), graph.numbers_at(found["target"]), NONE
    )
    # What is no URL of the crawl, such as a sitemap's own, is known by its path.
    url_key = view.keys_of(url).astype(object)
    url_key[url == NONE] = [it.split("/", 3)[-1] for it in found["url"][url == NONE]]
    # So is a file or a fragment. The query is left out, since a release often changes it.
    has_one = _concern_a_target(found["issue"])
    target_key = view.keys_of(target).astype(object)
    target_key[has_one] = [_as_it_is_now(side, it) for it in found["target"][has_one]]
    kinds = {name: name if it.change == "issue" else it.change for name, it in comparable.items()}
    return found.assign(
        spelled=found["url"],
        spelled_target=found["target"],
        concerns=found["target"].where(has_one, None),
        url=url,
        target=target,
        in_doubt=_in_doubt(side, report, rows, url, target),
        kind=found["issue"].map(kinds).astype(object),
        url_key=url_key,
        target_key=target_key,
    )


def _as_it_is_now(side: Side, target: str) -> str:
    """The path of a file, or the key of a page with the fragment, in the newer crawl's terms."""
    url, mark, fragment = target.partition("#")
    number = side.view.graph.number(url) if mark else NONE
    if number != NONE and side.why_moved[number]:
        return f"{side.view.key[number]}#{fragment}"
    path = _ORIGIN_AND_QUERY.sub("", target)
    return side.moves.renamed(path) if side.view.is_old else path


def _concern_a_target(issues: "pd.Series[str]") -> Mask:
    """The issues of which a page can have one for each file or fragment that it names."""
    names = [name for name, it in ISSUES.items() if it.ticket.one_per is OnePer.TARGET]
    return issues.isin(names).to_numpy(bool) & ~having(Trait.IN_LINK, issues)


def _in_doubt(side: Side, report: Report, rows: pd.DataFrame, url: Ints, target: Ints) -> Mask:
    """The findings that the other crawl was in no position to make."""
    view, uncertainty = side.view, side.uncertainties.astype(bool)
    uncertainty &= view.graph.internal
    uncertainty |= (
        ~view.graph.internal & view.there(unseen(view.other), False) & ~unseen(view.graph)
    )
    ends = look_up(redirect_end(view.graph), target, NONE)
    in_doubt = np.any([look_up(uncertainty, it, False) for it in (url, target, ends)], axis=0)
    # With other pages unread, a page that is as it was may yet be judged otherwise.
    is_as_it_was = look_up(side.is_in_doubt, url, False) & ~_concern_a_target(rows["issue"])
    link_differs = (side.links.widest != NONE) | side.transitions.astype(bool)
    may_be_an_artefact = (
        is_as_it_was & ~look_up(link_differs, target, False) & ~look_up(link_differs, ends, False)
    )
    if report.together:
        in_doubt = (
            pd.Series(in_doubt)
            .groupby(rows[report.together].to_numpy())
            .transform("any")
            .to_numpy(bool)
        )
    in_doubt = in_doubt | may_be_an_artefact
    if report.unchecked:
        unknown = set(map(urls.path_and_query, report.unchecked(view.other)))
        targets = rows[report.target].map(urls.path_and_query, na_action="ignore")
        in_doubt = in_doubt | targets.isin(unknown).to_numpy(bool)
    if why_texts_differ(view):
        in_doubt = in_doubt | having(Trait.DEPENDS_ON_TEXT, rows["issue"])
    if report.needs is SITEMAP_ENTRIES and may_lack_a_sitemap(view):
        in_doubt = in_doubt | (url != NONE)
    return in_doubt


def _rows(side: Side, opposite: Side, found: pd.DataFrame, word: str) -> Iterator[pd.DataFrame]:
    view, url = side.view, found["url"].to_numpy()
    in_doubt = found["in_doubt"].to_numpy(bool)
    found = found.assign(sure=~in_doubt)
    if view.is_old:
        # What was not looked at again is not resolved, and a page that went has its own row.
        went = (view.twin == NONE) | (view.graph.is_page & ~view.in_both)
        found = found[~in_doubt & ~look_up(went, url, False) & ~_out_of_sight(view, found)]
    of_links = found["target"] != NONE
    yield _of_urls(side, opposite, found[~of_links], word)
    yield _of_links(side, found[of_links], word)


def _out_of_sight(view: PairedCrawl, found: pd.DataFrame) -> Mask:
    """The findings that are no longer looked for, since their page has left the index."""
    url, issue = found["url"].to_numpy(), found["issue"]
    was = look_up(why_not_indexable(view.graph), url, None)
    now = look_up(view.there(why_not_indexable(view.other), None), url, None)
    has_left = look_up(view.in_both, url, False) & now.astype(bool) & (now != was)
    has_left &= was != "noindex"  # Such a page was out of sight already.
    is_mended = (now == "canonical") & having(Trait.RESOLVED_BY_CANONICAL, issue)
    return has_left & ~is_mended & ~having(Trait.ON_ANY_PAGE, issue)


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
    element = np.where(having(Trait.DEPENDS_ON_TEXT, issue), "text", element)
    concerns = found["concerns"].to_numpy(object)
    of_a_target = np.full(len(url), None, object)
    for row in numbers(pd.notna(concerns)):
        name = shortened(view.graph.metadata.root, concerns[row])
        of_a_target[row] = f"{in_plain_words(issue.iloc[row]).capitalize()} {name}"

    def where(applies: Mask | bool, sentences: Objects) -> tuple[Mask, Objects]:
        own = look_up(sentences, url, None)
        return own.astype(bool) & applies, own

    cases = [
        (pd.notna(concerns), of_a_target),
        where(having(Trait.FOLLOWS_FROM_DEPTH, issue), view.there(opposite.why_nearer, None)),
        where(True, side.transitions),
        *(where(element == name, sentences) for name, sentences in side.edits.items()),
        where(True, side.why_only_here),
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
