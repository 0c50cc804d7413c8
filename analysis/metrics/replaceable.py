"""Links that can be pointed at another URL with nothing lost for a visitor."""

import re
from urllib.parse import unquote

import numpy as np

from analysis.metrics.canonicals import honoured
from analysis.metrics.indexability import indexable
from analysis.metrics.pagination import is_later_page
from analysis.metrics.reach import roots
from analysis.metrics.redirects import redirect_end
from analysis.metrics.roles.utility_names import LOGIN, has_a_utility_path
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.similarity.texts import texts
from analysis.metrics.soft_404s import is_soft_404
from analysis.model.graph import NONE, Graph, cached, chain_ends, look_up, numbers
from analysis.model.iso_codes import COUNTRIES
from analysis.model.url_spelling import HOME_PATHS, locale_and_rest, meaningful_parameters, stem
from crawlgraph.core import statuses, text, urls
from crawlgraph.core.items import Reason
from crawlgraph.store.links import Ints, Mask

_AFFILIATE = re.compile(
    "go|goto|out|r|ref|refer(ral)?|recommends?|aff(iliates?)?|invite|click|track|discount|coupon"
)
_NAMES_THE_PAGE = re.compile(
    r"(?!.*aff)(p|.*id|page_?name|slug|name|title|route|path|cat|product|article)"
)
_MARKETS = {name.lower().replace(" ", "-") for name in COUNTRIES.values()}
_VIEW = re.compile(
    "sort(by|ed)?|order(by)?|filter|view|print(able)?|amp|m|mobile|page|size|colou?r|currency|lang"
)
_MARKS_A_COPY = re.compile("old|new|copy|dup(licate)?|alt|alias|legacy")


def _dropped_parameters(url: str, other: str) -> set[str]:
    return {name.lower() for name, _ in meaningful_parameters(url) - meaningful_parameters(other)}


def _is_a_login(graph: Graph, number: int) -> bool:
    title = re.split(r" [|–—·-] ", graph.title[number] or "")[0]
    names = (*stem(graph.url[number]), title, graph.column("h1")[number] or "")
    return any(LOGIN.fullmatch(" ".join(text.words(name))) for name in names)


def _is_affiliated(parts: list[str]) -> bool:
    return len(parts) > 1 and _AFFILIATE.fullmatch(parts[0]) is not None


def _is_a_move(graph: Graph, number: int, end_number: int) -> bool:
    """Whether a redirect does nothing but lead to the page's new address."""
    url, end = graph.url[number], graph.url[end_number]
    (locale, here), (end_locale, there) = locale_and_rest(url), locale_and_rest(end)
    dropped = _dropped_parameters(url, end)
    if locale != end_locale:  # Another visitor may be sent to another language.
        return False
    if here == there:
        return not dropped
    asks_to_come_back = bool(here) and urls.path(url).rstrip("/") in unquote(end.partition("?")[2])
    if asks_to_come_back or _is_affiliated(here) or _is_a_login(graph, end_number):
        return False
    # A redirect to the home page hides that a page is gone; it names no replacement.
    return (bool(there) or here in HOME_PATHS) and all(map(_NAMES_THE_PAGE.fullmatch, dropped))


def _is_the_same_page(graph: Graph, variant: int) -> bool:
    """Whether a variant shows what its canonical shows, and not an option of it."""
    canonical = honoured(graph)[variant]
    url, other = graph.url[variant], graph.url[canonical]
    (locale, here), (other_locale, there) = locale_and_rest(url), locale_and_rest(other)
    if locale != other_locale or _dropped_parameters(url, other) or is_later_page(graph)[variant]:
        return False
    if here == there:
        return True
    if not (here and there):
        return here in HOME_PATHS
    own = [
        part
        for before, part in zip(["", *here], here, strict=False)
        if part not in there and before != "collections"
    ]
    is_a_market = here[0] not in there and here[0].lower() in _MARKETS
    if is_a_market or _is_affiliated(here) or any(map(_VIEW.fullmatch, text.words(" ".join(own)))):
        return False
    return here[-1] == there[-1] or (
        _is_another_name(here, there) and _reads_the_same(graph, variant, canonical)
    )


def _is_another_name(here: list[str], there: list[str]) -> bool:
    """Not so in /shirt/large, /shirt/red beside /shirt/blue, or /tea-500g beside /tea-100g."""
    words, other_words = set(text.words(here[-1])), set(text.words(there[-1]))
    if words & other_words:
        return all(map(_MARKS_A_COPY.fullmatch, words ^ other_words))
    return len(here) == 1 or here[:-1] not in (there, there[:-1])


def _reads_the_same(graph: Graph, one: int, other: int) -> bool:
    number = texts(graph).number
    return number[one] == number[other] != NONE and graph.title[one] == graph.title[other]


@cached
def is_needless_variant(graph: Graph) -> Mask:
    """Return the mask of the variants that show a visitor just what their canonical shows."""
    needless = honoured(graph) != NONE
    needless[needless] = [_is_the_same_page(graph, page) for page in numbers(needless).tolist()]
    return needless


@cached
def better_target(graph: Graph) -> Ints:
    """Return, for each URL, the indexable page that a link could name instead, or NONE."""
    # A hop has a detail if it leads to a place within a page, which the stored URL lacks.
    is_a_hop = (
        np.isin(graph.status, statuses.PERMANENT)
        & (graph.reason != Reason.COOKIE)
        & ~graph.column("detail").astype(bool)
    )
    end = chain_ends(np.where(is_a_hop, graph.redirect_to, NONE))[0]
    moved = has_moved(graph) & (end == redirect_end(graph))
    moved &= look_up(indexable(graph) | is_needless_variant(graph), end, False)
    better = np.where(moved, end, NONE)
    variant = np.where(moved, end, np.arange(graph.count))
    better = np.where(is_needless_variant(graph)[variant], honoured(graph)[variant], better)
    # A copy has a ticket of its own, which may merge it into another page.
    return np.where(look_up(merges_into(graph), better, NONE) == NONE, better, NONE)


@cached
def has_moved(graph: Graph) -> Mask:
    """Return the mask of the URLs that redirect, for good or not, to their page's new address."""
    end = redirect_end(graph)
    moved = graph.internal & (graph.redirect_to != NONE) & (graph.reason != Reason.COOKIE)
    moved &= look_up(graph.is_page & ~is_soft_404(graph), end, False)
    moved[moved] = [_is_a_move(graph, it, end[it]) for it in numbers(moved).tolist()]
    return moved


def is_sent_home(graph: Graph) -> Mask:
    """Return the mask of the URLs of pages that now redirect to a home page, for good."""
    end = redirect_end(graph)
    sent = graph.internal & np.isin(graph.status, statuses.PERMANENT) & np.isin(end, roots(graph))
    sent &= ~has_moved(graph)
    sent[sent] = [was_a_page(graph.url[it], graph.url[end[it]]) for it in numbers(sent).tolist()]
    return sent


def was_a_page(url: str, home: str) -> bool:
    """Return whether a URL that redirects to `home` is spelled as that of some other page."""
    parts = locale_and_rest(url)[1]
    is_a_tool = _is_affiliated(parts) or has_a_utility_path(url) or "?" in url
    return parts not in (*HOME_PATHS, locale_and_rest(home)[1]) and not is_a_tool
