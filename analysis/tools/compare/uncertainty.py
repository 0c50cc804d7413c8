"""Where a difference may come from how a crawl went, and not from the site."""

from collections.abc import Iterable

import numpy as np

from analysis.metrics.coverage import is_certain, refused, unread, why_uncertain
from analysis.metrics.reach import discovery_steps
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Graph, Objects, cached, look_up, numbers
from analysis.tools.compare.pairing import PairedCrawl
from crawlgraph.core import urls
from crawlgraph.core.items import FoundBy, Reason, State
from crawlgraph.core.shortest_paths import edges, nearest_roots
from crawlgraph.store.links import Ints, Mask

_CHANGE_WHAT_IS_FOUND = (
    "include",
    "exclude",
    "actions",
    "subdomains",
    "drop_params",
    "robots",
    "user_agent",
    "render",
)
_CHANGE_THE_TEXT = ("content", "render")


class Gap(str):
    """A cause that lies in how a crawl went."""


def are_gaps(causes: Iterable[object]) -> Mask:
    """Return the mask of the causes that lie in how a crawl went."""
    return np.array([isinstance(cause, Gap) for cause in causes], bool)


def _differing(one: Graph, other: Graph, names: Iterable[str]) -> list[str]:
    first, second = one.crawl_options, other.crawl_options
    return [name for name in names if getattr(first, name) != getattr(second, name)]


def why_scopes_differ(view: PairedCrawl) -> str | None:
    """Return why the two crawls may have found different URLs on the same site, if they may."""
    graph, other = view.graph, view.other
    if graph.metadata.source != other.metadata.source:
        return "the two files were not made in the same way"
    if names := _differing(graph, other, _CHANGE_WHAT_IS_FOUND):
        return f"the crawls differ in the option {', '.join(names)}"
    if graph.metadata.had_credentials != other.metadata.had_credentials:
        return "only one of the crawls had credentials"
    if look_up(view.twin, np.array([graph.root]), NONE)[0] != other.root:
        return "the crawls began at different pages"
    return None


def why_texts_differ(view: PairedCrawl) -> str | None:
    """Return why the two crawls may have read different texts from the same page, if they may."""
    names = _differing(view.graph, view.other, _CHANGE_THE_TEXT)
    return Gap(f"the crawls differ in the option {', '.join(names)}") if names else None


def obey_alike(view: PairedCrawl) -> bool:
    """Return whether both crawls obeyed robots.txt, or neither did."""
    return not _differing(view.graph, view.other, ["robots"])


@cached
def unseen(graph: Graph) -> Mask:
    """Return the mask of the URLs that are known, but have no answer that tells what they are."""
    return unread(graph) | refused(graph) | (graph.state != State.FETCHED)


def why_unseen(graph: Graph, number: int) -> str:
    """Return a phrase that says why this URL is unseen."""
    reason, status = graph.reason[number], graph.status[number]
    if graph.state[number] == State.BLOCKED:
        return "blocked by robots.txt"
    if reason == Reason.OUTSIDE:
        return "outside the crawl"
    return f"not read ({reason or status or graph.state[number]})"


def uncertainties(view: PairedCrawl) -> Objects:
    """Return, for each URL, why the other crawl cannot speak for it, or None where it can."""
    graph, other = view.graph, view.other
    when = "newer" if view.is_old else "older"
    is_known, is_unseen = view.twin != NONE, view.there(unseen(other), False)
    behind = _reached_from(view, is_unseen & graph.internal)
    said = np.full(graph.count, None, object)
    for number in numbers(is_unseen & graph.internal).tolist():
        said[number] = f"{why_unseen(other, view.twin[number])} in the {when} crawl"
    for number in numbers((behind != NONE) & ~is_known).tolist():
        said[number] = f"behind {view.name(behind[number])}, which was {said[behind[number]]}"
    everywhere = why_scopes_differ(view)
    if not everywhere and why_uncertain(other):
        everywhere = f"the {when} crawl is not whole: {'; '.join(why_uncertain(other))}"
    # Such as the new address of a hub that has moved: what it links to cannot be known.
    strangers = numbers(
        unread(other) & ~np.isin(np.arange(other.count), view.twin[graph.is_page | unread(graph)])
    )
    if not everywhere and len(strangers):
        stranger = other.short(other.url[strangers[0]])
        everywhere = f"{stranger} was {why_unseen(other, strangers[0])} in the {when} crawl"
    said = first_of(
        [
            (said.astype(bool), said),
            (is_known, None),
            (np.full(graph.count, bool(everywhere)), everywhere),
            (~is_certain(other, graph), f"a URL in its folder is unread in the {when} crawl"),
            *((behind_it, f"{why} the {when} crawl") for behind_it, why in _other_ways_in(view)),
        ],
        graph.count,
    )
    return np.array([it and Gap(it) for it in said], object)


def _reached_from(view: PairedCrawl, sources: Mask) -> Ints:
    """For each URL that the other crawl does not know, the nearest source that leads to it
    through such URLs alone."""
    source, target = discovery_steps(view.graph).nonzero()
    onward = view.twin[target] == NONE
    steps = edges(source[onward], target[onward], view.graph.count)
    return nearest_roots(steps, numbers(sources).tolist())


def may_lack_a_sitemap(view: PairedCrawl) -> bool:
    """Return whether the other crawl may have missed a sitemap, even without a record of it."""
    here, there = (it.reader.sitemaps() for it in (view.graph, view.other))
    paths = [set(map(urls.path_and_query, it["url"])) for it in (here, there)]
    return (
        bool(there["problem"].notna().any() or there["outside"].sum() > here["outside"].sum())
        or not paths[0] <= paths[1]
    )


def _other_ways_in(view: PairedCrawl) -> list[tuple[Mask, str]]:
    """What only a list or a sitemap led to, which the other crawl may not have had."""
    graph, unknown = view.graph, view.twin == NONE
    only_listed = unknown & (graph.found_by & FoundBy.LIST.value != 0)
    # A recrawl lists every page, whether or not links lead to it too.
    if graph.root != NONE:
        only_listed &= nearest_roots(discovery_steps(graph), [graph.root]) == NONE
    return [
        (_reached_from(view, only_listed) != NONE, "only a list of URLs led to it, and not in"),
        (
            _reached_from(view, unknown & graph.in_sitemap & may_lack_a_sitemap(view)) != NONE,
            "a sitemap led to it that may not have been read in",
        ),
    ]
