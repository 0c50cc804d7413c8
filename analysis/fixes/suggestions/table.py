"""Which pages should link to the valuable pages that have too few links."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis.fixes.suggestions.mentions import read_texts
from analysis.fixes.suggestions.names import Name, names
from analysis.fixes.suggestions.sentences import Sentences
from analysis.metrics.alternates import hreflang_family
from analysis.metrics.pagination import is_later_page
from analysis.metrics.rank import new_link_gain
from analysis.metrics.reach import click_depth, reached
from analysis.metrics.similarity.duplicates import distinct
from analysis.metrics.structure.navigation import content_inlinks
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import all_visits, visits
from analysis.model.graph import Graph, numbers
from analysis.model.issues import TEXT, Report
from analysis.model.url_spelling import locale_and_rest
from crawlgraph.core.items import Position
from crawlgraph.store.links import Mask

REPORT = Report(
    "suggestions",
    160,
    needs=TEXT,
    about=("source", "target"),
    is_wanted=lambda graph: graph.options.suggest or len(graph.pages) <= MOST_PAGES,
)

MOST_PAGES = 20_000
"""Above this, suggestions are made only on request."""
_ENOUGH_LINKS = 30
_FEWEST_WORDS = 50
_MOST_FROM_A_PAGE = 5
_MOST_TO_A_PAGE = 10
_MOST_ROWS = 5_000
_LEAST_SCORE = 0.04
_COLUMNS = [
    "action",
    "source",
    "target",
    "position",
    "anchor",
    "sentence",
    "gain",
    "relevance",
    "content_inlinks",
]


def needs_links(graph: Graph) -> Mask:
    """Return the mask of the valuable pages that have few links from content."""
    is_valuable = (graph.word_count >= _FEWEST_WORDS) | (visits(graph) > 0)
    is_valuable &= distinct(graph) & ~is_later_page(graph) & (click_depth(graph) != 0)
    return is_valuable & (content_inlinks(graph) < _ENOUGH_LINKS)


def _candidates(graph: Graph, known: list[Name]) -> pd.DataFrame:
    """Each page that mentions a name and does not link to its page; the most relevant first."""
    pages = numbers(distinct(graph))
    page_texts = read_texts(graph, pages, [name.phrase for name in known])
    row, name = page_texts.mentions.nonzero()
    page, confidence, links = (
        np.array([getattr(it, field) for it in known]) for field in ("page", "confidence", "links")
    )
    # A phrase that many pages use and few link is an everyday word, not a name.
    linked_share = np.minimum((links + 1) / (np.bincount(name, minlength=len(known)) + 1), 1)
    score = (confidence * linked_share)[name]
    source, target = pages[row], page[name]
    spoken = zip(graph.column("language")[pages], graph.url[pages], strict=True)
    languages = [f"{(code or '')[:2].lower()} {locale_and_rest(url)[0]}" for code, url in spoken]
    language = np.zeros(graph.count, np.intp)
    language[pages] = pd.factorize(np.array(languages, object))[0]
    kept = (score >= _LEAST_SCORE) & (
        hreflang_family(graph)[source] != hreflang_family(graph)[target]
    )
    kept &= (language[source] == language[target]) & (
        in_scope(graph) & ~np.isnan(click_depth(graph))
    )[source]
    if kept.any():
        kept[kept] = ~reached(graph)[source[kept], target[kept]]
    related = page_texts.relatedness(row[kept], np.searchsorted(pages, target[kept]))
    table = pd.DataFrame({"source": source[kept], "target": target[kept], "name": name[kept]})
    table["score"] = (score[kept] * np.sqrt(related)).round(6)
    return table[table["score"] >= _LEAST_SCORE].sort_values(
        "score", ascending=False, kind="stable"
    )


def _placed(graph: Graph, known: list[Name]) -> Iterator[tuple[int, int, float, str, str]]:
    """The best candidates that have a sentence to stand in, within each page's allowance."""
    links = graph.links
    anchors = graph.anchor_words
    held = links.matrix(links.at(Position.CONTENT), links.anchor, len(anchors))

    @lru_cache(2_000)
    def sentences(page: int) -> Sentences:
        return Sentences(
            graph.text(page), anchors[held.indices[held.indptr[page] : held.indptr[page + 1]]]
        )

    pairs: set[tuple[int, int]] = set()
    given: Counter[int] = Counter()
    got: Counter[int] = Counter()
    for source, target, name, score in _candidates(graph, known).itertuples(index=False):
        has_room = (
            given[source] < _MOST_FROM_A_PAGE
            and got[target] < _MOST_TO_A_PAGE
            and (source, target) not in pairs
        )
        if has_room and (found := sentences(source).find(known[name].phrase)):
            pairs.add((source, target))
            given[source] += 1
            got[target] += 1
            yield source, target, score, *found
            if len(pairs) == _MOST_ROWS:
                return


@REPORT.rows
def suggestions(graph: Graph) -> pd.DataFrame:
    """Return a row for each link to add, the most worthwhile first."""
    known = names(graph, needs_links(graph))
    gain, inlinks = new_link_gain(graph), content_inlinks(graph)
    rows = [
        (
            "add-link",
            graph.url[source],
            graph.url[target],
            Position.CONTENT.value,
            anchor,
            sentence,
            gain[source],
            round(score, 3),
            inlinks[target],
        )
        for source, target, score, anchor, sentence in (_placed(graph, known) if known else ())
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS)
    share = visits(graph)[graph.numbers_at(table["target"])] / (all_visits(graph) or 1)
    worth = (table["gain"] + share) * table["relevance"]
    return table.iloc[np.argsort(-worth.to_numpy(float).round(12), kind="stable")]
