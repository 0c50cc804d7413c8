"""The successor of each old URL that a redirect map should have."""

from collections import Counter
from functools import cached_property

import numpy as np

from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.locales import locale_folder
from analysis.metrics.reach import roots
from analysis.metrics.redirects import redirect_end
from analysis.metrics.replaceable import has_moved
from analysis.metrics.resources import CHECKS, resources
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.memberships import first_page
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.successors.by_address import successors
from analysis.metrics.successors.by_content import match_pages
from analysis.metrics.successors.candidates import can_succeed
from analysis.metrics.successors.files import is_a_file, match_files
from analysis.metrics.successors.later_pages import match_later_pages
from analysis.metrics.successors.match import Confidence, Match
from analysis.metrics.traffic import credited_to, joined_traffic
from analysis.model.graph import NONE, Graph, cached, look_up, numbers
from analysis.model.roles import Role
from analysis.model.url_spelling import is_a_home_page
from analysis.tools.redirects.migration import Migration
from crawlgraph.core import statuses, urls
from crawlgraph.store.links import Ints, Mask

SURE, LIKELY, _ = Confidence
UNCHANGED = -2
"""As a successor: the old URL itself, though the new crawl does not know it."""
_CATCH_ALL = 5
"""A page to which so many old URLs redirect may be where the site sends all that is gone."""


@cached
def _originals(graph: Graph) -> Ints:
    """For each page, the one of which it is an exact copy in its language folder, or itself."""
    own, keep = np.arange(graph.count, dtype=np.int32), merges_into(graph)
    same = [
        it == it[keep] for it in (graph.column("content_hash"), graph.title, locale_folder(graph))
    ]
    return np.where((keep != NONE) & np.all(same, axis=0), keep, own)


def _is_an_original(graph: Graph) -> Mask:
    return _originals(graph) == np.arange(graph.count)


def _is_later(graph: Graph) -> Mask:
    return has_role(graph, Role.CONTINUATION)


class Matching:
    """Weighs what the pages say against what the new site does with each old URL."""

    def __init__(self, migration: Migration):
        self._migration = migration
        self._old, self._new = migration.old, migration.new
        self._is_fit = can_succeed(self._new) | is_a_file(self._new)

    @cached_property
    def matches(self) -> dict[str, Match | None]:
        """By URL: the old pages and files, the URLs that redirect to them, and all with traffic."""
        old = self._old
        is_read = can_succeed(old) | is_a_file(old)
        found = {
            old.url[it]: self._settled(old.url[it], self._by_content.get(it), is_read=True)
            for it in numbers(is_read).tolist()
        }
        traffic, stands_for = joined_traffic(old), credited_to(old)
        has_traffic = np.any([np.zeros(old.count), *map(np.nan_to_num, traffic.landed.values())], 0)
        is_a_former_url = has_moved(old) & is_read[stands_for]
        for number in numbers(~is_read & old.internal & (has_traffic | is_a_former_url)).tolist():
            url, page = old.url[number], old.url[stands_for[number]]
            is_sent_home = is_a_home_page(page) and not (is_a_home_page(url) or old.is_page[number])
            if page in found and page != url and not is_sent_home:
                match = self._like_its_page(number, page, found[page])
            else:
                match = self._by_address(url, old.column("h1")[number] or "")
            found[url] = self._settled(url, match)
        for url in (it for it, counts in sorted(traffic.unknown.items()) if counts.total()):
            found[url] = self._settled(url, self._by_address(url))
        return found

    @cached_property
    def _by_content(self) -> dict[int, Match]:
        old, new = self._old, self._new
        firsts = [
            (it, numbers(can_succeed(it) & _is_an_original(it) & ~it.is_root & ~_is_later(it)))
            for it in (old, new)
        ]
        found = match_pages(*firsts) | self._embedded_files() | match_files(old, new)
        found[old.root] = Match(new.root, SURE, "both are the home page")
        found = {page: found[it] for page, it in enumerate(_originals(old).tolist()) if it in found}
        return found | self._later_pages(found)

    def _later_pages(self, found: dict[int, Match]) -> dict[int, Match]:
        """By their numbers where they can be, since page 26 may now read as page 27 did."""
        old, new = ((it, numbers(can_succeed(it) & _is_later(it))) for it in (self._old, self._new))
        by_number = match_later_pages(old, new, {page: it.successor for page, it in found.items()})
        left = np.setdiff1d(old[1], list(by_number)), np.setdiff1d(new[1], list(by_number.values()))
        evidence = "the same later page, of the successor of its first"
        return match_pages((self._old, left[0]), (self._new, left[1])) | {
            page: Match(it, found[int(first_page(self._old)[page])].confidence, evidence)
            for page, it in by_number.items()
        }

    def _embedded_files(self) -> dict[int, Match]:
        """Those that the new site still has at their path, though it only shows them."""
        old, new = self._old, self._new
        if not CHECKS.are_met(new):
            return {}
        answers = resources(new).answers
        paths = set(
            map(
                urls.path_and_query,
                answers["url"][answers["internal"] & np.isin(answers["status"], statuses.OK)],
            )
        )
        files = numbers(is_a_file(old)).tolist()
        return {
            it: Match(UNCHANGED, SURE, "same path")
            for it in files
            if urls.path_and_query(old.url[it]) in paths
        }

    def _by_address(self, url: str, name: str = "") -> Match | None:
        if is_a_home_page(url):
            return Match(self._new.root, LIKELY, "it is spelled as a home page is")
        return successors(self._new).of(url, name)

    def _like_its_page(self, number: int, page: str, match: Match | None) -> Match | None:
        """For a URL that redirected to `page`, or named it as its canonical."""
        if match is None or match.successor == UNCHANGED:
            return None
        url, how = self._old.url[number], "showed" if self._old.is_page[number] else "led to"
        is_only_a_view = urls.path(url) == urls.path(self._new.url[match.successor])
        if is_only_a_view and self._old.is_page[number] and self._migration.keeps_its_host(url):
            return Match(
                UNCHANGED, match.confidence, f"a view of {self._old.short(page)}, which stays"
            )
        return match._replace(evidence=f"it {how} {self._old.short(page)}, whose successor this is")

    def _settled(self, url: str, match: Match | None, is_read: bool = False) -> Match | None:
        """Correct a match by what the new site answers at the old URL's path."""
        new, there = self._new, self._migration.counterpart(url)
        if there == NONE or (match and match.successor in (there, UNCHANGED)):
            return match
        if self._migration.is_in_use[there]:
            if self._migration.keeps_its_host(url):
                return self._staying(there, match, is_read)
            is_fit = self._is_fit[there] and (is_a_home_page(url) or there != new.root)
            return match or (Match(there, LIKELY, "same path") if is_fit else None)
        end = int(self._redirected_to[there])
        if end == NONE:
            return match
        if match is None:
            is_deliberate = new.status[there] in statuses.PERMANENT and end not in self._taken
            return Match(end, SURE if is_deliberate else LIKELY, "it redirects there already")
        if match.successor == end:
            return Match(end, SURE, f"it redirects there already, {match.evidence}")
        if match.confidence is SURE:
            elsewhere = f"but it now redirects to {new.short(new.url[end])}"
            return Match(match.successor, LIKELY, f"{match.evidence}, {elsewhere}")
        return Match(
            end, LIKELY, f"it redirects there already, but is more like {self._name(match)}"
        )

    def _staying(self, there: int, match: Match | None, is_read: bool) -> Match:
        """A URL that the new site uses cannot redirect, whatever it now shows."""
        if not is_read:
            return Match(there, SURE, "same path")
        if not self._is_fit[there]:
            why = why_not_indexable(self._new)[there]
            return Match(there, LIKELY, f"same path, but no longer indexable ({why})")
        if match and _is_a_copy_of(self._new, there, match.successor):
            return match._replace(successor=there)
        elsewhere = f"; the old page is more like {self._name(match)}" if match else ""
        return Match(there, LIKELY, f"same path, but another page{elsewhere}")

    def _name(self, match: Match) -> str:
        return self._new.short(self._new.url[match.successor])

    @cached_property
    def _redirected_to(self) -> Ints:
        """For each URL of the new crawl, the fit page other than a home page that it leads to."""
        new, end = self._new, redirect_end(self._new)
        leads_on = (new.redirect_to != NONE) & look_up(self._is_fit, end, False)
        return np.where(leads_on & ~np.isin(end, roots(new)), end, NONE)

    @cached_property
    def _taken(self) -> set[int]:
        """The pages that succeed an old one, or to which many old URLs redirect."""
        ends = Counter(self._redirected_to.tolist())
        many = {end for end, count in ends.items() if count >= _CATCH_ALL}
        return many | {it.successor for it in self._by_content.values()}


def _is_a_copy_of(graph: Graph, page: int, other: int) -> bool:
    return bool(merges_into(graph)[page] == other)
