"""Links to replace, repair or remove: one fix for each URL that is linked."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.checks.links import TO_HOME, TO_REDIRECT, TO_SOFT_404, TO_UNWRITTEN, TO_VARIANT
from analysis.fixes.fix import Fix, priority_of
from analysis.fixes.link_wording import OF_A_TOOL, link_words, redirect_words
from analysis.metrics.indexability import is_dead
from analysis.metrics.rank import rank_carried, ranking
from analysis.metrics.redirects import redirect_chains, redirect_end
from analysis.metrics.replaceable import better_target
from analysis.metrics.roles.assign import has_role
from analysis.metrics.soft_404s import is_soft_404
from analysis.metrics.successors.by_address import successors
from analysis.metrics.traffic import visits
from analysis.metrics.unwritten import unwritten_page
from analysis.metrics.wanted import is_in_a_menu
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import LOW, Issue
from analysis.model.link_rows import POSITION_NAMES
from analysis.model.roles import LANDING_PAGES, Role
from analysis.model.tickets import Action
from crawlgraph.core import statuses, urls
from crawlgraph.core.items import Position
from crawlgraph.store.links import Ints, Mask

_HOST_NAME = re.compile(r"(?:^|/)(www\.[\w.-]+\.[a-z]{2,}(?:/.*)?)$")


def link_fixes(graph: Graph, issue: Issue, rows: pd.DataFrame) -> Iterator[Fix]:
    """Yield a fix for each target of these findings, which are of one issue."""
    links, source, target = graph.links, *(graph.numbers_at(rows[it]) for it in ("url", "target"))
    is_mild = (rows["severity"] == LOW).to_numpy(bool) & (issue.severity is not LOW)
    targets, group = np.unique(target, return_inverse=True)
    place = np.full(graph.count, NONE, np.int32)
    place[targets] = np.arange(len(targets))
    columns, is_source = place[links.target], np.isin(np.arange(graph.count), source)
    slots = (columns != NONE) & (links.page_blocks.T @ is_source.astype(np.int32) > 0)[links.block]
    gain = rank_carried(graph, slots, columns, targets, is_source) * graph.internal[targets]
    commonest = _commonest(graph, slots, columns[slots])
    rank = np.nan_to_num(ranking(graph).rank)
    is_minor = ~has_role(graph, *LANDING_PAGES)[source]
    order = np.lexsort((source, -rank[source], is_minor, is_mild, group))
    holders = np.split(order, np.flatnonzero(np.diff(group[order])) + 1)
    # Only a redirect wins back the clicks on a dead URL.
    clicks = visits(graph, landed=True) * ~is_dead(graph)
    for at in np.argsort(-gain, kind="stable").tolist():
        url, slot, held = int(targets[at]), commonest[at], holders[at]
        anchor, is_a_tool = graph.anchor_words[links.anchor[slot]], is_mild[held].all()
        action, better = _remedy(graph, issue, url, None if is_a_tool else anchor)
        severity = LOW if is_a_tool else issue.severity
        is_serious = is_in_a_menu(graph)[targets[[at]]] & ~is_a_tool
        yield Fix(
            action,
            issue,
            priority_of(graph, issue, severity, targets[[at]][is_serious]),
            [(graph.url[url], better)],
            0.0 if is_a_tool else gain[at],
            _pages_to_edit(graph, pd.unique(source[held]), links.position[slot]),
            clicks[url],
            link_words,
            OF_A_TOOL if is_a_tool else _reason(graph, issue, url),
            POSITION_NAMES[links.position[slot]],
            anchor,
        )


def _pages_to_edit(graph: Graph, holders: Ints, position: int) -> Ints:
    """A link in a page's text is mended on its views with it."""
    own = holders[~has_role(graph, Role.VIEW)[holders]]
    return own if len(own) and POSITION_NAMES[position] == Position.CONTENT else holders


def _commonest(graph: Graph, slots: Mask, group: Ints) -> Ints:
    """For each group, a slot with its commonest words and position. Words beat an icon."""
    links = graph.links
    table = pd.DataFrame(
        {
            "group": group,
            "anchor": links.anchor[slots],
            "position": links.position[slots],
            "slot": numbers(slots),
            "uses": links.repeats()[slots] * (graph.anchor_words != "")[links.anchor[slots]],
        }
    )
    kinds = table.groupby(["group", "anchor", "position"]).agg({"uses": "sum", "slot": "first"})
    best = kinds.sort_values("uses", ascending=False, kind="stable").groupby(level=0).head(1)
    return best.sort_index()["slot"].to_numpy()


def _remedy(graph: Graph, issue: Issue, url: int, anchor: str | None) -> tuple[Action, str | None]:
    """Without an `anchor`, the link is a tool's, and no page can take the place of its target."""
    if issue in (TO_REDIRECT, TO_VARIANT):
        better = better_target(graph)[url]
        if better == NONE:
            return Action.REVIEW_LINK, None
        return Action.REPLACE_LINK, graph.url[better]
    if anchor is None or not graph.internal[redirect_end(graph)[url]]:
        return Action.REMOVE_LINK, None
    if lacks_a_scheme := _HOST_NAME.search(urls.path_and_query(graph.url[url])):
        return Action.REPAIR_LINK, f"https://{lacks_a_scheme[1]}"
    dead = unwritten_page(graph)[url] if issue is TO_UNWRITTEN else url
    better = _successor(graph, dead, anchor)
    return Action.REPAIR_LINK if better else Action.REMOVE_LINK, better


def _successor(graph: Graph, dead: int, anchor: str = "") -> str | None:
    match = successors(graph).of(graph.url[dead], anchor)
    return None if match is None else graph.url[match.successor]


def _reason(graph: Graph, issue: Issue, url: int) -> str:
    """What is wrong with a linked URL, following on from "It"."""
    end, hops = (it[url] for it in redirect_chains(graph))
    if issue is TO_REDIRECT:
        how = "permanently" if graph.status[url] in statuses.PERMANENT else "for the time being"
        return f"redirects {how}" + (f", in {hops} steps" if hops > 1 else "")
    stated = {
        TO_VARIANT: "is a second URL for the same page",
        TO_UNWRITTEN: "has never been written",
        TO_HOME: "only redirects to the home page",
        TO_SOFT_404: "says that there is no such page",
    }
    if end == NONE:
        return "redirects in a loop"
    error = "“not found”" if graph.status[end] in (404, 410) else "an error"
    how = "redirects to a URL that answers" if hops else "answers"
    return stated.get(issue, f"{how} {error} ({graph.status[end]})")


def dead_url_fixes(graph: Graph, issue: Issue, rows: pd.DataFrame) -> Iterator[Fix]:
    """Yield a redirect for each dead URL that has visitors. Mending links does nothing for them."""
    clicks = visits(graph, landed=True)
    for url, severity in zip(graph.numbers_at(rows["url"]).tolist(), rows["severity"], strict=True):
        pages = np.array([url], np.int32)
        yield Fix(
            Action.ADD_REDIRECT,
            issue,
            priority_of(graph, issue, severity, pages[clicks[pages] > 0]),
            [(graph.url[url], _successor(graph, url))],
            0.0,
            pages,
            clicks[url],
            redirect_words,
            _reason(
                graph, TO_SOFT_404 if is_soft_404(graph)[redirect_end(graph)[url]] else issue, url
            ),
        )
