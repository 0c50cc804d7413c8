"""Each page's own text: its main text, less its template's lines and what it borrows.

A page *lists* another where a line is nothing but its link to that page, or that page's heading.
It borrows this line, and those that follow it and stand on the listed page too.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.metrics.redirects import final_targets
from analysis.metrics.roles.lines import line_key, line_weight, lines_of, template_lines
from analysis.model.graph import NONE, Floats, Graph, Objects, cached, look_up
from analysis.model.issues import TEXT
from crawlgraph.core.items import Position
from crawlgraph.core.shortest_paths import edges
from crawlgraph.store.links import Ints

THIN_WORDS = 50
"""A page with fewer words of its own gives a search engine little to go on."""
_LONGEST_NAME = 60
"""In words. A longer line is a paragraph that merely begins with a link."""
_COLUMNS = {"page": pl.Int32, "line": pl.Int32, "key": pl.UInt64, "weight": pl.UInt32}


@dataclass(frozen=True)
class OwnText:
    """What the pages say themselves. The arrays have a value for each URL."""

    words: Ints
    borrowed_words: Ints
    lists: csr_array
    """URL by URL, true where a page lists another."""
    lines: pl.DataFrame
    """The `page`, `line` number, `key` and `weight` of each own line, in that order."""


@cached
def own_texts(graph: Graph) -> OwnText:
    """Return the own text of all pages. In a file without texts, all words are a page's own."""
    if not TEXT.are_met(graph):
        nothing = np.zeros(0, np.int32)
        lists = edges(nothing, nothing, graph.count)
        return OwnText(graph.word_count, graph.word_count * 0, lists, pl.DataFrame(schema=_COLUMNS))
    names, whole = _Names(graph), np.zeros(graph.count)
    parts = []
    for pages, lines in lines_of(graph, graph.pages):
        text = pl.col("text")
        lines = lines.with_columns(key=line_key(text), weight=line_weight(text))
        whole += _weights(graph, lines)
        is_repeated = text.hash().is_in(template_lines(graph).implode())
        # A name that a sidebar repeats all over the site still introduces its excerpt.
        marked = names.mark(pages, lines.select(*_COLUMNS, is_repeated=is_repeated))
        parts.append(marked.filter(is_repeated=False).drop("is_repeated"))
    lines = pl.concat(parts)
    is_borrowed = _is_borrowed(graph, lines)
    listing = lines.filter("is_name")
    own = lines.filter(~is_borrowed).select(*_COLUMNS)

    def words(some: pl.DataFrame) -> Ints:
        share = _weights(graph, some) / np.maximum(whole, 1)
        return np.round(graph.word_count * share).astype(np.int32)

    lists = edges(listing["page"].to_numpy(), listing["under"].to_numpy(), graph.count)
    return OwnText(words(own), words(lines.filter(is_borrowed)), lists, own)


def own_words(graph: Graph) -> Ints:
    """Return the number of words in each page's own text."""
    return own_texts(graph).words


@cached
def _own_line_numbers(graph: Graph) -> tuple[Ints, Ints]:
    lines = own_texts(graph).lines
    starts = np.searchsorted(lines["page"].to_numpy(), np.arange(graph.count + 1))
    return lines["line"].to_numpy(), starts.astype(np.int32)


def own_text(graph: Graph, page: int) -> str:
    """Return the own text of one page, with a line for each block."""
    own, starts = _own_line_numbers(graph)
    lines = graph.text(page).split("\n")
    return "\n".join(lines[it] for it in own[starts[page] : starts[page + 1]].tolist())


def words_beyond(graph: Graph, other: Ints) -> Floats:
    """Return about how many own words each page has that the page `other` gives for it lacks."""
    lines = own_texts(graph).lines
    against = lines.with_columns(other=other[lines["page"].to_numpy()]).filter(
        pl.col("other") != NONE
    )
    lines = lines.filter(pl.col("page").is_in(against["other"].unique().implode()))
    return _weights(
        graph, against.join(lines, how="anti", left_on=["other", "key"], right_on=["page", "key"])
    )


def _weights(graph: Graph, lines: pl.DataFrame) -> Floats:
    totals = np.bincount(lines["page"].to_numpy(), lines["weight"].to_numpy(), graph.count)
    return totals.astype(float)


def _keys_of(texts: Objects) -> NDArray[np.uint64]:
    """Return the `line_key` of each text, and 0 for None."""
    table = pl.DataFrame({"text": pl.Series(texts.tolist(), dtype=pl.String)})
    text = pl.col("text")
    return (
        table.select(pl.when(text != "").then(line_key(text)).otherwise(0)).to_series().to_numpy()
    )


@cached
def heading_keys(graph: Graph) -> NDArray[np.uint64]:
    """Return the `line_key` of each URL's H1, and 0 where it has none."""
    return _keys_of(graph.column("h1"))


@cached
def anchor_keys(graph: Graph) -> NDArray[np.uint64]:
    """Return the `line_key` of each of `graph.anchor_words`."""
    return _keys_of(graph.anchor_words)


class _Names:
    """Finds the lines that name a page to which the content links."""

    def __init__(self, graph: Graph):
        links, self._graph = graph.links, graph
        self._target = final_targets(graph)
        slots = links.at(Position.CONTENT) & look_up(graph.is_page, self._target, False)
        self._slots = links.by_block(slots, np.arange(len(slots), dtype=np.int32), len(slots))
        self._anchor = anchor_keys(graph)
        self._heading = heading_keys(graph)

    def mark(self, pages: Ints, lines: pl.DataFrame) -> pl.DataFrame:
        """Add `is_name`, and `under`: the page that was last named, at or before each line."""
        links = self._graph.links
        held = (links.page_blocks[pages] @ self._slots).tocoo()
        page, target = pages[held.row], self._target[held.col]
        keys = self._heading[target], self._anchor[links.anchor[held.col]]
        named = pl.concat(
            [
                pl.DataFrame({"page": pages, "key": self._heading[pages], "under": pages}),
                *(pl.DataFrame({"page": page, "key": key, "under": target}) for key in keys),
            ]
        )
        named = named.filter(pl.col("key").is_in(lines["key"].implode()))
        named = named.unique(["page", "key"], keep="first", maintain_order=True)
        page_of_line, under = pl.col("page"), pl.col("under")
        is_first = page_of_line != page_of_line.shift(fill_value=NONE)
        lines = lines.join(named, ["page", "key"], "left", maintain_order="left")
        lines = lines.with_columns(under=pl.when(pl.col("weight") <= _LONGEST_NAME).then(under))
        return lines.with_columns(
            is_name=(under != page_of_line).fill_null(False),
            under=under.fill_null(pl.when(is_first).then(page_of_line)).forward_fill(),
        )


def _is_borrowed(graph: Graph, lines: pl.DataFrame) -> pl.Series:
    """A post names its category, which quotes the post. The one that quotes more pages borrows."""
    page, under = pl.col("page"), pl.col("under")
    descriptions = pl.DataFrame(
        {"page": graph.pages, "key": _keys_of(graph.column("description")[graph.pages])}
    )
    quoted = (
        lines.with_row_index()
        .filter(page != under, ~pl.col("is_name"))
        .join(
            pl.concat([lines.select("page", "key"), descriptions]),
            how="semi",
            left_on=["under", "key"],
            right_on=["page", "key"],
        )
        .with_columns(quotes=under.n_unique().over("page"))
    )
    back = quoted.select(under=page, page=under, quotes_back="quotes").unique()
    quoted = quoted.join(back, ["page", "under"], "left").filter(
        pl.col("quotes") > pl.col("quotes_back").fill_null(0)
    )
    quoted = quoted.join(_options(graph, quoted), ["page", "under"], "anti")
    return lines["is_name"].clone().scatter(quoted["index"], True)


def _options(graph: Graph, quoted: pl.DataFrame) -> pl.DataFrame:
    """A product lists its sizes above its description, and it is they that repeat that.

    So it seems to quote just one of the pages whose heading begins with its own.
    """
    pairs = quoted.select("page", "under").unique()
    h1 = pl.Series(graph.column("h1").tolist(), dtype=pl.String)
    own, other = (pl.lit(h1[pairs[it]]) for it in ("page", "under"))
    pairs = pairs.filter(other.str.starts_with(own))
    return pairs.filter(pl.col("page").is_unique())
