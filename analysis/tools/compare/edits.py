"""The edits that a person made to pages, as sentences."""

import numpy as np
import pandas as pd

from analysis.metrics.roles.own_text import THIN_WORDS
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Objects, numbers
from analysis.model.issues import HEAD, MARKUP, TEXT
from analysis.model.url_spelling import shared_start
from analysis.tools.compare.pairing import PairedCrawl
from analysis.tools.compare.uncertainty import why_texts_differ
from crawlgraph.core import urls
from crawlgraph.store.links import Ints, Mask

_NOUNS = {"title": "title", "description": "description", "h1": "H1", "canonical": "canonical"}
_LITTLE_LEFT = 0.25
_ANSWER = ("status", "content_hash", "robots", *_NOUNS)


def pages_in_words(view: PairedCrawl, pages: Ints) -> str:
    """Return the one page's name, or a phrase such as "40 pages under /blog/"."""
    if len(pages) == 1:
        return view.name(pages[0])
    paths = list(map(urls.path, view.url[pages]))
    first, last = min(paths, default=""), max(paths, default="")
    shared = first[: shared_start(first, last)].rpartition("/")[0]
    return f"{len(pages):,} pages" + f" under {shared}/" * bool(shared)


def element_edits(view: PairedCrawl) -> dict[str, Objects]:
    """Return, by element, a sentence for each page on which it differs, and None for other URLs.

    The elements are `title`, `description`, `h1`, `canonical`, `structured_data` and `text`.
    """
    graph, other, edits = view.graph, view.other, {}
    for name, noun in _NOUNS.items() if HEAD.are_met(graph, other) else ():
        here, there = _values(view, name)
        has, had = (pd.notna(it) for it in ((there, here) if view.is_old else (here, there)))
        cases = {
            f"the {noun} was removed from {{}}": had & ~has,
            f"{'an' if name == 'h1' else 'a'} {noun} was added to {{}}": has & ~had,
            f"the {noun} of {{}} was changed": has & had & (here != there),
        }
        edits[name] = sentences(view, cases)
    if MARKUP.are_met(graph, other):
        before, now = structured_data(view)[:: 1 if view.is_old else -1]
        is_removed = before.astype(bool) & ~now.astype(bool)
        cases = {
            "the structured data was removed from {}": is_removed,
            "the structured data of {} was changed": (before != now) & ~is_removed,
        }
        edits["structured_data"] = sentences(view, cases)
    if TEXT.are_met(graph, other):
        differs = np.not_equal(*_values(view, "content_hash"))
        cases = {
            "most of the text was removed from {}": is_emptied(view),
            "the text of {} was edited": differs & ~is_emptied(view),
        }
        edits["text"] = sentences(view, cases)
    return edits


def structured_data(view: PairedCrawl) -> tuple[Objects, Objects]:
    """Return the types that each URL has here and in the other crawl, as text, or None."""
    here, there = (
        np.array([" ".join(it or ()) or None for it in graph.column("structured_data")], object)
        for graph in (view.graph, view.other)
    )
    return here, view.there(there, None)


def is_emptied(view: PairedCrawl) -> Mask:
    """Return the mask of the pages that were not thin, and have lost most of their text."""
    words = view.graph.word_count, view.there(view.other.word_count, 0)
    before, now = words if view.is_old else words[::-1]
    is_comparable = TEXT.are_met(view.graph, view.other) and not why_texts_differ(view)
    return view.in_both & (before >= THIN_WORDS) & (now < _LITTLE_LEFT * before) & is_comparable


def is_unchanged(view: PairedCrawl) -> Mask:
    """Return the mask of the URLs that give the same answer in both crawls, as far as is stored."""
    same = [np.equal(*_values(view, name)) for name in _ANSWER]
    size, size_there = (np.nan_to_num(it.astype(float)) for it in _values(view, "size"))
    is_listed_alike = view.graph.in_sitemap == view.there(view.other.in_sitemap, False)
    return (view.twin != NONE) & np.all(same, axis=0) & (size == size_there) & is_listed_alike


def _values(view: PairedCrawl, name: str) -> tuple[Objects, Objects]:
    """A column of both crawls, in the order of this one's URLs. A canonical is given by its key."""
    if name != "canonical":
        return view.graph.column(name), view.there(view.other.column(name).astype(object), None)
    here, there = (
        view.keys_of(view.graph.canonical),
        view.other_keys_of(view.there(view.other.canonical, NONE)),
    )
    return first_of([(here != NONE, here)], len(here)), first_of(
        [(there != NONE, there)], len(here)
    )


def sentences(view: PairedCrawl, cases: dict[str, Mask]) -> Objects:
    """Return, for the pages of each mask, its sentence with those pages in place of `{}`."""
    said = np.full(view.graph.count, None, object)
    for sentence, mask in cases.items():
        if len(pages := numbers(mask & view.in_both)):
            said[pages] = sentence.format(pages_in_words(view, pages))
    return said
