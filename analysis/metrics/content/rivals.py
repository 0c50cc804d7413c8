"""Pairs of articles that answer the same searches, by their queries, words or meaning."""

import numpy as np
import pandas as pd

from analysis.metrics.content.articles import articles
from analysis.metrics.content.audience import FEW_IMPRESSIONS
from analysis.metrics.content.meaning import heading_vectors, meanings
from analysis.metrics.content.needed import is_an_offer
from analysis.metrics.content.text_rivals import TextRivals
from analysis.metrics.content.words import compared_words
from analysis.metrics.locales import locale_folder, meant_language, versions
from analysis.metrics.roles.own_text import own_texts
from analysis.metrics.searches import page_queries
from analysis.model.graph import Graph, cached
from crawlgraph.store.links import Ints, Mask

_PAIR = ["one", "other"]
_SHARE_OF_A_QUERY = 0.1
_MOST_FOR_A_QUERY = 4
_SHARE_OF_A_PAGE = 0.25
_SHARE_OF_A_LIST = 0.1
_NAMED_QUERIES = 3
_ALIKE_IN_MEANING = 0.55
_ALIKE_IN_HEADING = 0.4
_MARGIN = 0.08
_ROWS_AT_ONCE = 1_000


@cached
def rivals(graph: Graph) -> pd.DataFrame:
    """Return a row for each pair of URL numbers, `one` below `other`.

    `queries`, `text` and `meaning` are similarities from 0 to 1, each NaN unless it is evidence.
    `query_count` is the number of queries for which both are shown, and `top_queries` lists some.
    """
    by_meaning = _by_meaning(graph)
    parts = [TextRivals(graph, words).competing(by_meaning) for words in compared_words(graph)]
    empty = _pairs(np.zeros(0, np.int32), np.zeros(0, np.int32)).assign(text=0.0, meaning=0.0)
    table = pd.concat([empty, *parts])
    # A shop's sizes and colours are alike on purpose. Only searches can show that they compete.
    table = table[~(is_an_offer(graph)[table["one"]] & is_an_offer(graph)[table["other"]])]
    table = table.merge(_by_queries(graph), "outer", _PAIR)
    one, other = (table[it].to_numpy(np.int32) for it in _PAIR)
    may_compete = versions(graph)[one] != versions(graph)[other]
    for locale in (locale_folder(graph), meant_language(graph)):
        may_compete &= locale[one] == locale[other]
    may_compete &= ~(_is_its_contents(graph, one, other) | _is_its_contents(graph, other, one))
    return table[may_compete].reset_index(drop=True)


def _is_its_contents(graph: Graph, pages: Ints, others: Ints) -> Mask:
    """Whether each page introduces a list of pages, as a chapter does, that has the other."""
    text = own_texts(graph)
    has_a_list = text.borrowed_words[pages] >= _SHARE_OF_A_LIST * graph.word_count[pages]
    if has_a_list.any():
        has_a_list[has_a_list] = text.lists[pages[has_a_list], others[has_a_list]]
    return has_a_list


def _pairs(ones: Ints, others: Ints) -> pd.DataFrame:
    return pd.DataFrame({"one": np.minimum(ones, others), "other": np.maximum(ones, others)})


def _by_queries(graph: Graph) -> pd.DataFrame:
    """Pairs for which the queries that they split make up much of what one of them is shown for.

    A search for the site itself shows its home page with several others, which do not compete.
    """
    rows = page_queries(graph)
    total = np.bincount(rows["page"], rows["impressions"], graph.count)
    of_query = rows.groupby("query")["impressions"].transform("sum")
    rows = rows[rows["impressions"] >= (_SHARE_OF_A_QUERY * of_query).clip(lower=1)]
    for_the_site = rows.loc[rows["page"] == graph.root, "query"]
    rows = rows[articles(graph)[rows["page"]] & ~rows["query"].isin(for_the_site)]
    rows = rows[rows.groupby("query")["page"].transform("size").between(2, _MOST_FOR_A_QUERY)]
    both = rows.merge(rows, on="query").rename(columns={"page_x": "one", "page_y": "other"})
    both = both[both["one"] < both["other"]]
    both["shared"] = np.minimum(both["impressions_x"], both["impressions_y"])
    by_pair = both.sort_values(["shared", "query"], ascending=[False, True]).groupby(_PAIR)
    table = by_pair.agg(shared=("shared", "sum"), query_count=("query", "size")).reset_index()
    table["queries"] = table["shared"] / np.minimum(total[table["one"]], total[table["other"]])
    table = table[(table["shared"] >= FEW_IMPRESSIONS) & (table["queries"] >= _SHARE_OF_A_PAGE)]
    named = by_pair.head(_NAMED_QUERIES).merge(table[_PAIR]).groupby(_PAIR)["query"].agg(list)
    return table.drop(columns="shared").join(named.rename("top_queries"), _PAIR)


def _by_meaning(graph: Graph) -> pd.DataFrame:
    """Articles that are much nearer to each other than to any third, and alike in heading.

    All pages on one broad subject are near each other, and so nearness alone proves little.
    """
    if not graph.options.semantic or len((found := meanings(graph)).pages) < 2:
        return _pairs(np.zeros(0, np.int32), np.zeros(0, np.int32)).assign(meaning=0.0)
    count = len(found.pages)
    nearest, top_two = np.zeros(count, int), np.zeros((count, 2))
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        alike = found.vectors[rows] @ found.vectors.T
        np.fill_diagonal(alike[:, start:], 0)
        nearest[rows], top_two[rows] = alike.argmax(axis=1), np.partition(alike, -2)[:, -2:]
    second, best = top_two.T
    stands_out = best >= np.maximum(second + _MARGIN, _ALIKE_IN_MEANING)
    kept = stands_out & stands_out[nearest] & (nearest[nearest] == np.arange(count))
    pairs = _pairs(found.pages[kept], found.pages[nearest[kept]])
    pairs = pairs.assign(meaning=best[kept]).drop_duplicates(_PAIR)
    ones, others = np.split(heading_vectors(graph, pairs[_PAIR].to_numpy().T.ravel()), 2)
    return pairs[(ones * others).sum(axis=1) >= _ALIKE_IN_HEADING]
