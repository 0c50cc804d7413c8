"""What pages call themselves in their titles and headings."""

import re
from collections import Counter
from dataclasses import dataclass

from analysis.model.graph import Graph
from crawlgraph.core import text
from crawlgraph.store.links import Ints

_PARTS = re.compile(r" [|–—·»-] |: |[()¶｜：]")
_NUMBERING = re.compile(r"^\W*(?:\w+\s)?(?:[A-Z]|\d+)(?:\.\d+)*\.\s+")
_NAMESPACE = re.compile(r"^\w+:(?=\w)")
_NUMBER = re.compile(r"\b(?!(?:19|20)\d\d\b)\d+(?:\.\d+)*\b")
_ON_SEVERAL_PAGES = 3

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Heading:
    """A page's title and H1 as they are spelled, less the site's name and labels such as "Tag"."""

    wholes: tuple[str, ...]
    parts: tuple[str, ...]
    """Of a whole that has several, as "Remote diagnosis: nmap" does."""
    main: str
    """That of the H1, unless more pages share it than the title, as they do the site's name."""


def phrase_of(words: str) -> Phrase:
    """Return the words of a text, in lower case."""
    return tuple(text.words(words))


def differ_in_a_number(graph: Graph, one: int, other: int) -> bool:
    """Return whether two pages are headed as parts or releases are. A year is no such number."""
    for texts in (graph.column("h1"), graph.title):
        first, second = (_NUMBERING.sub("", texts[it] or "") for it in (one, other))
        if first != second and _NUMBER.sub("", first) == _NUMBER.sub("", second):
            return True
    return False


def headings(graph: Graph, pages: Ints) -> dict[int, Heading]:
    """Return the heading of each of these pages."""
    spelled = zip(graph.title[pages], graph.column("h1")[pages], strict=True)
    split = [[_parts(it) for it in both if it] for both in spelled]
    holders = Counter(part for both in split for part in {it for one in both for it in one})
    found = {}
    for page, both in zip(pages.tolist(), split, strict=True):
        own = [[it for it in one if holders[it] < _ON_SEVERAL_PAGES] or one for one in both]
        wholes = {" ".join(one) for one in own}
        parts = {it for one in own for it in one} - wholes
        main = min(
            own[::-1], key=lambda one: min(map(holders.__getitem__, one), default=0), default=[]
        )
        found[page] = Heading(tuple(sorted(wholes)), tuple(sorted(parts)), " ".join(main))
    return found


def _parts(whole: str) -> list[str]:
    spaced = _NAMESPACE.sub(r"\g<0> ", _NUMBERING.sub("", text.collapse(whole)))
    return list(filter(None, map(str.strip, _PARTS.split(spaced))))
