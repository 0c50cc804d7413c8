"""What the articles mean, as vectors of the `model` option."""

from dataclasses import dataclass

import numpy as np

from analysis.metrics.content.articles import articles_by_rank
from analysis.metrics.content.embedder import Vectors, embedder
from analysis.metrics.content.headings import headings
from analysis.metrics.locales import meant_language
from analysis.metrics.roles.own_text import own_text
from analysis.model.graph import Graph, cached
from analysis.model.issues import TEXT
from crawlgraph.core import text
from crawlgraph.store.links import Ints

_CHARACTERS = 2_000
"""More than the model reads."""
_ENGLISH = frozenset(("the", "of", "and", "to", "is", "that", "for", "with", "it", "are", "you"))
_SHARE_IN_ENGLISH = 0.05


@dataclass(frozen=True)
class Meanings:
    """`vectors` has a row for each of `pages`. The two counts are of articles left out."""

    pages: Ints
    vectors: Vectors
    in_other_languages: int
    over_budget: int


@cached
def meanings(graph: Graph) -> Meanings:
    """Return the vectors of the highest-ranked articles in the model's languages."""
    ranked = articles_by_rank(graph)
    texts: dict[int, str] = {}
    tried = 0
    for page in ranked.tolist():
        if len(texts) == graph.options.model_budget:
            break
        tried += 1
        if words := _text_to_embed(graph, page):
            texts[page] = words
    pages = np.array(list(texts), np.int32)
    vectors = embedder(graph.options.model).embed(list(texts.values()))
    return Meanings(pages, vectors, tried - len(pages), len(ranked) - tried)


def vectors_by_url(graph: Graph, urls: list[str]) -> dict[str, list[float]]:
    """Return the vector of each of these pages whose language the model knows."""
    TEXT.require(graph, "embedding")
    texts = {url: it for url in urls if (it := _text_to_embed(graph, graph.number(url)))}
    vectors = embedder(graph.options.model).embed(list(texts.values()))
    return dict(zip(texts, vectors.astype(float).round(6).tolist(), strict=True))


def heading_vectors(graph: Graph, pages: Ints) -> Vectors:
    """Return a vector of the heading of each of these pages."""
    called = headings(graph, meanings(graph).pages)
    texts = [called[it].main for it in pages.tolist()]
    return embedder(graph.options.model).embed(texts)


def _text_to_embed(graph: Graph, page: int) -> str | None:
    """Return a page's heading and the start of its own text, if the model knows its language.

    A page that names no language is taken to be in English if it reads so.
    """
    known = text.words(graph.options.model_languages)
    language = meant_language(graph)[page]
    if language and not {language, "all"}.intersection(known):
        return None
    own = own_text(graph, page)[:_CHARACTERS]
    if not language and known == ["en"]:
        words = text.words(own)
        if sum(map(_ENGLISH.__contains__, words)) < _SHARE_IN_ENGLISH * len(words):
            return None
    heading = graph.column("h1")[page] or graph.title[page] or ""
    return (own if heading in own else f"{heading}\n{own}").strip() or None
