"""For each group of duplicates, the page to keep."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.checks.duplicates import EXACT, NEAR
from analysis.fixes.fix import Action, Copy, Fix
from analysis.metrics.canonicals import canonical_step
from analysis.metrics.rank import rank_carried
from analysis.metrics.redirects import final_targets
from analysis.metrics.similarity.causes import is_for_print
from analysis.metrics.similarity.texts import texts
from analysis.metrics.traffic import visits
from analysis.model.graph import NONE, Graph, look_up
from analysis.model.url_spelling import locale_and_rest, meaningful_parameters, stem

_INDEX_FILE = re.compile(r"/(index|default)\.\w+$")


def duplicate_fixes(graph: Graph, rows: pd.DataFrame) -> Iterator[Fix]:
    """Yield a fix for each set of these findings that one page should replace."""
    members, keeps = graph.numbers_at(rows["url"]), graph.numbers_at(rows["target"])
    place = np.full(graph.count, NONE, np.int32)
    place[members] = np.arange(len(members))
    columns = look_up(place, final_targets(graph), NONE)
    gain, clicks = np.zeros(graph.count), visits(graph)
    gain[members] = rank_carried(graph, columns != NONE, columns, members).round(12)
    groups = defaultdict(list)
    for member, keep in zip(members.tolist(), keeps.tolist(), strict=True):
        groups[keep].append(member)
    for usual, group in groups.items():
        for keep, copies, why in _decisions(graph, usual, sorted({usual, *group})):
            pages = np.array(
                sorted(set(copies) & set(group), key=lambda it: (-gain[it], it)), np.int32
            )
            if len(pages):
                is_exact = len(set(texts(graph).number[[usual, *pages]])) == 1
                kept = None if keep == NONE else graph.url[keep]
                urls = [(url, kept) for url in graph.url[pages]]
                issue = EXACT if is_exact else NEAR
                yield Fix(
                    Action.CONSOLIDATE,
                    issue,
                    urls,
                    why,
                    gain[pages].sum(),
                    pages,
                    clicks[pages].sum(),
                )


def _decisions(graph: Graph, usual: int, group: list[int]) -> Iterator[tuple[int, list[int], Copy]]:
    """What to keep, what to do away with, and why. No page is merged into another locale's."""
    by_locale = defaultdict(list)
    for page in group:
        by_locale[locale_and_rest(graph.url[page])[0]].append(page)
    heads = {locale: _best(graph, usual, pages) for locale, pages in by_locale.items()}
    for locale, keep in heads.items():
        if copies := [page for page in by_locale[locale] if page != keep]:
            yield keep, copies, _why(graph, keep, copies)
    if len(heads) > 1:
        if len({locale[:2] for locale in heads}) == 1:
            yield NONE, list(heads.values()), Copy.REGIONAL
        else:
            # Which one is the original is known only if it is in the root's locale.
            original = heads.get(locale_and_rest(graph.url[graph.root])[0], NONE)
            yield original, [it for it in heads.values() if it != original], Copy.UNTRANSLATED


def _best(graph: Graph, usual: int, pages: list[int]) -> int:
    """The report's `keep` goes by inlinks, and a mere spelling of a page may have the most."""
    named = set(canonical_step(graph)[pages].tolist())
    slug = stem(graph.url[usual])[-1:]

    def drawbacks(page: int) -> tuple[object, ...]:
        url, parts = graph.url[page], stem(graph.url[page])
        length = len(parts) if parts[-1:] == slug else len(stem(graph.url[usual]))
        is_a_spelling = "?" in url, is_for_print(url), _INDEX_FILE.search(url) is not None
        return (
            page != graph.root,
            page not in named,
            *is_a_spelling,
            length,
            page != usual,
            graph.tie_break[page],
        )

    return min(pages, key=drawbacks)


def _why(graph: Graph, keep: int, copies: list[int]) -> Copy:
    if any(meaningful_parameters(url) or is_for_print(url) for url in graph.url[copies]):
        return Copy.VIEW
    if (graph.title[copies] != graph.title[keep]).any() and any(
        stem(it) != stem(graph.url[keep]) for it in graph.url[copies]
    ):
        return Copy.LOOK_ALIKE
    return Copy.EXACT if len(set(texts(graph).number[[keep, *copies]])) == 1 else Copy.NEAR
