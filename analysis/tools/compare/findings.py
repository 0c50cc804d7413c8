"""The findings of two crawls, in terms that both share, and which of them are in doubt."""

import re

import numpy as np
import pandas as pd

from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.redirects import redirect_end
from analysis.model.columns import first_of
from analysis.model.findings import findings_in
from analysis.model.graph import NONE, look_up
from analysis.model.issues import SITEMAP_ENTRIES, Report, Trait
from analysis.model.tickets import OnePer
from analysis.results.audit import Audit
from analysis.results.catalogue import ISSUES, having
from analysis.tools.compare.crawl_pair import Side
from analysis.tools.compare.edits import is_emptied
from analysis.tools.compare.pairing import PairedCrawl
from analysis.tools.compare.tickets import Status
from analysis.tools.compare.uncertainty import (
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


def only_in_one(new: Side, found: list[pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return those of the `compared_findings` that have gone, and those that have come."""
    gone, come = (it[~it["is_in_both"]].drop_duplicates(_KEY) for it in found)
    return gone, come[~_is_inherited(new.view, come, found[0])]


def with_status(old: Side, found: pd.DataFrame) -> pd.DataFrame:
    """Return the older crawl's `compared_findings`, each with what has become of it."""
    is_unknown = found["in_doubt"].to_numpy(bool) | out_of_sight(old.view, found)
    cases = [
        (found["is_in_both"].to_numpy(bool), Status.OPEN),
        (is_unknown, Status.UNKNOWN),
        (~is_unknown, Status.DONE),
    ]
    return found.assign(status=first_of(cases, len(found)))


def _is_inherited(new: PairedCrawl, added: pd.DataFrame, before: pd.DataFrame) -> Mask:
    """The findings of new pages for a link or a file that their template had wrong already."""
    fault = ["kind", "target_key"]
    pages = before[before["target_key"] != NONE].groupby(fault, sort=False)["url"].nunique()
    is_old = pd.MultiIndex.from_frame(added[fault]).isin(pages.index[pages >= _IN_A_TEMPLATE])
    return is_old & ~look_up(new.in_both, added["url"].to_numpy(np.int32), True)


def _findings(side: Side, report: Report, table: pd.DataFrame) -> pd.DataFrame:
    """Return a report's findings with URLs as numbers, and a target only for a fault in a link."""
    view, graph = side.view, side.view.graph
    comparable = {it.name: it for it in report.issues if it.is_sought_in(graph, view.other)}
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


def out_of_sight(view: PairedCrawl, found: pd.DataFrame) -> Mask:
    """Return the findings no longer looked for, since their page is out of the index or empty."""
    url, issue = found["url"].to_numpy(), found["issue"]
    was = look_up(why_not_indexable(view.graph), url, None)
    now = look_up(view.there(why_not_indexable(view.other), None), url, None)
    has_left = look_up(view.in_both, url, False) & now.astype(bool) & (now != was)
    has_left &= was != "noindex"  # Such a page was out of sight already.
    is_mended = (now == "canonical") & having(Trait.RESOLVED_BY_CANONICAL, issue)
    has_no_text = look_up(is_emptied(view), url, False) & having(Trait.DEPENDS_ON_TEXT, issue)
    return (has_left & ~is_mended & ~having(Trait.ON_ANY_PAGE, issue)) | has_no_text
