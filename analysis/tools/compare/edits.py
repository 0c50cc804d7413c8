"""The edits that a person made to pages, as sentences."""

import numpy as np
import pandas as pd

from analysis.model.columns import first_of
from analysis.model.graph import NONE, Objects, numbers
from analysis.model.issues import HEAD, TEXT
from analysis.model.url_spelling import shared_start
from analysis.tools.compare.pairing import PairedCrawl
from crawlgraph.core import urls
from crawlgraph.store.links import Ints, Mask

_NOUNS = {"title": "title", "description": "description", "h1": "H1", "canonical": "canonical"}
_MARKUP = ("status", "content_hash", "robots", *_NOUNS)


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

    The elements are `title`, `description`, `h1`, `canonical` and `text`.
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
        edits[name] = _sentences(view, cases)
    if TEXT.are_met(graph, other):
        edits["text"] = _sentences(
            view, {"the text of {} was edited": np.not_equal(*_values(view, "content_hash"))}
        )
    return edits


def is_unchanged(view: PairedCrawl) -> Mask:
    """Return the mask of the URLs that give the same answer in both crawls, as far as is stored."""
    same = [np.equal(*_values(view, name)) for name in _MARKUP]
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


def _sentences(view: PairedCrawl, cases: dict[str, Mask]) -> Objects:
    said = np.full(view.graph.count, None, object)
    for sentence, mask in cases.items():
        if len(pages := numbers(mask & view.in_both)):
            said[pages] = sentence.format(pages_in_words(view, pages))
    return said
