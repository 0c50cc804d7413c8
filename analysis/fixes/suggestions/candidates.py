"""The links that the pages of one locale could have, and how surely each is right."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from analysis.fixes.suggestions.mentions import mentions_in
from analysis.fixes.suggestions.names import names
from analysis.fixes.suggestions.pages import may_link, needs_links
from analysis.fixes.suggestions.relevance import is_worth_seeking, relevance, spreads
from analysis.fixes.suggestions.sentences import Mention, Sentences
from analysis.fixes.suggestions.usage import usage
from analysis.metrics.content.articles import articles, locales
from analysis.metrics.content.audience import is_within_reach
from analysis.metrics.content.words import ArticleWords, article_words
from analysis.metrics.cosines import cosines
from analysis.metrics.locales import versions
from analysis.metrics.reach import reached
from analysis.metrics.roles.own_text import own_text
from analysis.model.graph import NONE, Graph, cached, look_up
from analysis.model.link_matrix import entries_at
from crawlgraph.core.items import Position
from crawlgraph.store.links import Ints

_MOST_TRIED_FOR_A_NAME = 30
_MOST_TRIED = 10_000
_RELATED_TO_A_LISTING = 0.2
"""A listing has next to no text to compare, and takes its turn among well related pages."""
_BOILERPLATE = 5
"""Words that so many pages have around a name are none of their own."""
_CONTEXT_CHARACTERS = 25


@dataclass(frozen=True)
class Candidate:
    """A link that could stand on the words of a mention."""

    source: int
    target: int
    mention: Mention
    relevance: float


def candidates(graph: Graph, locale: int) -> list[Candidate]:
    """Return the links that could join the pages of one of the `locales`.

    Those to pages within reach of the first page of results come first, and then the best.
    """
    pages = locales(graph)[locale]
    if not needs_links(graph)[pages].any() or not (texts := article_words(graph, locale, True)):
        return []
    found, is_first = list(_placed(graph, pages, texts)), is_within_reach(graph)
    holders = Counter(_in_context(it.mention) for it in found)
    own = [it for it in found if holders[_in_context(it.mention)] < _BOILERPLATE]
    return sorted(
        own, key=lambda it: (not is_first[it.target], -it.relevance, it.source, it.target)
    )


def _in_context(mention: Mention) -> str:
    """The anchor and the words that lead up to it, or else those that follow."""
    first = max(mention.start - _CONTEXT_CHARACTERS, 0)
    return mention.sentence[first : first + _CONTEXT_CHARACTERS + len(mention.anchor)]


def _placed(graph: Graph, pages: Ints, texts: ArticleWords) -> Iterator[Candidate]:
    words = usage(graph, read := texts.pages)
    if not (known := names(graph, pages, words)):
        return
    mentions = mentions_in(texts, [it.phrase for it in known])
    spread = spreads(known, mentions, read)
    meant = [
        it.page if is_worth_seeking(it, at) else NONE for it, at in zip(known, spread, strict=True)
    ]
    unlinked = _unlinked(graph, texts, np.array(meant, np.int32), mentions)
    with_the_word: dict[str, set[int]] = defaultdict(set)
    for number, name in enumerate(known):
        for word in name.phrase:
            with_the_word[word].add(number)
    for source, rows in groupby(unlinked, itemgetter(0)):
        mentioned = set(entries_at(mentions, int(read.searchsorted(source))).tolist())
        sentences = _sentences(graph, source)
        for _, number, related in rows:
            name = known[number]
            judge = partial(relevance, name, spread[number], words, related)
            rivals = (known[it] for it in sorted(mentioned & with_the_word[name.phrase[0]]))
            others = (it.phrase for it in rivals if it.page != name.page)
            if mention := sentences.find(name.phrase, judge, others):
                yield Candidate(source, name.page, mention, judge(mention))


def _unlinked(
    graph: Graph, texts: ArticleWords, meant: Ints, mentions: csr_array
) -> Iterable[tuple[int, int, float]]:
    """Each page that mentions a name and lacks the link, the name, and the pages' relatedness."""
    row, name = mentions.nonzero()
    source, target = texts.pages[row], meant[name]
    kept = may_link(graph)[source] & look_up(needs_links(graph), target, False)
    kept &= versions(graph)[source] != versions(graph)[target]
    if kept.any():
        kept[kept] = ~_reached(graph)[source[kept], target[kept]]
    related, is_read = np.full(len(row), _RELATED_TO_A_LISTING), kept & articles(graph)[target]
    target_row = texts.pages.searchsorted(target[is_read])
    related[is_read] = cosines(texts.subjects, row[is_read], texts.subjects, target_row)
    table = pd.DataFrame({"source": source, "name": name, "related": related.round(6)})[kept]
    table = table.sort_values("related", ascending=False, kind="stable")
    table = table.groupby("name").head(_MOST_TRIED_FOR_A_NAME).head(_MOST_TRIED)
    return table.sort_values(["source", "name"]).itertuples(index=False)


@cached
def _reached(graph: Graph) -> csr_array:
    return reached(graph)


@cached
def _anchors_held(graph: Graph) -> csr_array:
    """A URL by anchor matrix of the links in each page's content."""
    links = graph.links
    return links.matrix(links.at(Position.CONTENT), links.anchor, len(graph.anchor_words))


def _sentences(graph: Graph, page: int) -> Sentences:
    anchors = graph.anchor_words[entries_at(_anchors_held(graph), page)]
    heading = filter(None, (graph.title[page], graph.column("h1")[page]))
    return Sentences(own_text(graph, page), [*anchors, *heading])
