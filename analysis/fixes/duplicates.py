"""For each page that has duplicates, what to do with them."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import partial

import numpy as np
import pandas as pd

from analysis.fixes.fix import Fix, Words
from analysis.fixes.wording import WHERE_LISTED, in_few_words, name_of
from analysis.metrics.locales import locale_folder, versions
from analysis.metrics.pagination import is_later_page
from analysis.metrics.rank import rank_carried
from analysis.metrics.redirects import final_targets
from analysis.metrics.roles.assign import roles
from analysis.metrics.similarity.texts import texts
from analysis.metrics.traffic import visits
from analysis.model.graph import NONE, Graph, look_up
from analysis.model.issues import Issue
from analysis.model.roles import Role
from analysis.model.tickets import Action, Priority
from analysis.model.url_spelling import is_for_print, meaningful_parameters, stem
from crawlgraph.core.text import counted


class Copy(StrEnum):
    """What kind of duplicate a page is, which decides the remedy."""

    EXACT = "has the same text as"
    NEAR = "has nearly the same text as"
    RETITLED = "is a copy, under another title, of"
    VIEW = "is another way to show"
    REGIONAL = "has the same text as the page for another locale,"


def duplicate_fixes(graph: Graph, issue: Issue, rows: pd.DataFrame) -> Iterator[Fix]:
    """Yield a fix for each set of these findings that one page should replace."""
    members, keeps = graph.numbers_at(rows["url"]), graph.numbers_at(rows["target"])
    place = np.full(graph.count, NONE, np.int32)
    place[members] = np.arange(len(members))
    columns = look_up(place, final_targets(graph), NONE)
    gain, clicks = np.zeros(graph.count), visits(graph)
    gain[members] = rank_carried(graph, columns != NONE, columns, members).round(12)
    groups = defaultdict(list)
    for member, keep in zip(members.tolist(), keeps.tolist(), strict=True):
        if member != keep:
            groups[keep, _kind(graph, member, keep)].append(member)
    for (keep, kind), copies in groups.items():
        pages = np.array(sorted(copies, key=lambda it: (-gain[it], it)), np.int32)
        kept = None if kind is Copy.REGIONAL else graph.url[keep]
        yield Fix(
            Action.SET_CANONICAL if is_later_page(graph)[pages].all() else Action.CONSOLIDATE,
            issue,
            Priority.MEDIUM,
            [(url, kept) for url in graph.url[pages]],
            gain[pages].sum(),
            pages,
            clicks[pages].sum(),
            partial(_words, graph.url[keep]),
            kind,
        )


def _kind(graph: Graph, copy: int, keep: int) -> Copy:
    url, kept = graph.url[copy], graph.url[keep]
    one, other = locale_folder(graph)[[copy, keep]]
    if one != other and ((one and other) or versions(graph)[copy] == versions(graph)[keep]):
        return Copy.REGIONAL
    if (
        meaningful_parameters(url)
        or is_for_print(url)
        or (roles(graph).role[copy] != Role.CONTENT and stem(url) != stem(kept))
    ):
        return Copy.VIEW
    if graph.title[copy] != graph.title[keep] and stem(url) != stem(kept):
        return Copy.RETITLED
    return Copy.EXACT if texts(graph).number[copy] == texts(graph).number[keep] else Copy.NEAR


def _words(kept: str, graph: Graph, fix: Fix) -> Words:
    copies = [url for url, _ in fix.urls]
    first, keep = name_of(graph, copies[0]), name_of(graph, kept)
    count = in_few_words(graph, copies)
    title, remedy = {
        Copy.REGIONAL: (
            f"Join {count} to the other locales by hreflang",
            "Give each version hreflang links to all the others. Do not merge them.",
        ),
        Copy.VIEW: (
            f"Point the canonical of {count} at the original",
            f"Make {keep} its canonical. Do not redirect it, since visitors may still need it.",
        ),
        Copy.RETITLED: (
            f"Rewrite or merge the copy on {count}",
            "Are both about the same thing? If so, keep the older URL, give it the better text, "
            "and redirect the other to it. If not, write each its own text.",
        ),
    }.get(
        Copy(fix.reason),
        (
            f"Merge {count} into the original",
            f"Redirect it to {keep}, or name that as its canonical.",
        ),
    )
    more = f" The same goes for {counted(len(copies) - 1, 'other page')}." if copies[1:] else ""
    listed = WHERE_LISTED if more else ""
    edit = f"{first[0].upper()}{first[1:]} {fix.reason} {keep}. {remedy}{more}{listed}"
    check = {
        Copy.REGIONAL: "Each version has hreflang links to all the others.",
        Copy.RETITLED: "One of the two redirects to the other, or their texts differ.",
    }.get(Copy(fix.reason), f"Each copy, such as {first}, redirects or names {keep} as canonical.")
    return Words(title, edit, fix.issue.why, check)
