"""The phrases by which the pages of one locale are known."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from analysis.fixes.suggestions.categories import entries_of, is_their_kind, is_their_subject
from analysis.fixes.suggestions.usage import Usage
from analysis.metrics.content.articles import articles
from analysis.metrics.content.audience import queries_to_link
from analysis.metrics.content.headings import Heading, Phrase, headings, phrase_of
from analysis.metrics.redirects import final_targets
from analysis.metrics.structure.navigation import is_navigation
from analysis.metrics.traffic import credited_to
from analysis.model.graph import NONE, Graph, cached, look_up
from analysis.model.url_spelling import stem
from crawlgraph.store.links import Ints

LONGEST = 10
"""In words."""
_AGREEING = 2
_MAJORITY = 0.6
_TOKEN = re.compile(r"\w+(?:[-./]\w+)*")
_IDENTIFIER = re.compile(r"[a-z]\w*[-_.][a-z]\S*|\w+_\w+")


class Origin(Enum):
    """Where a name comes from. The first of these that gives a phrase decides what it means."""

    HEADING = auto()
    QUERY = auto()
    """A search for which a page is just off the first page of results."""
    PART = auto()
    """A part of a heading, its singular, or the slug."""
    CATEGORY = auto()
    """The heading of a listing that says what its entries are."""
    ANCHOR = auto()
    SUBJECT = auto()
    """The heading of a listing that says what its entries are about."""
    TERM = auto()
    """A proper noun in a heading, as in "Introduction to SELinux"."""


@dataclass(frozen=True)
class Name:
    """A phrase, and the page that it means. That is NONE if it means several."""

    phrase: Phrase
    page: int
    origin: Origin
    term: str | None = None
    """The spelling of a proper noun or an identifier, which a mention must have too."""
    links: int = 0
    """How many links in articles use it for this page."""


def names(graph: Graph, pages: Ints, usage: Usage) -> list[Name]:
    """Return the names of the original pages of one locale, in alphabetical order."""
    called = headings(graph, pages)
    content = {page: called[page] for page in pages[articles(graph)[pages]].tolist()}
    claims: dict[Phrase, list[Name]] = defaultdict(list)
    for page, heading in called.items():
        if page in content:
            own = _of_an_article(page, heading, stem(graph.url[page])[-1:], usage)
        else:
            own = _of_a_listing(graph, page, heading, content, usage)
        for name in own:
            claims[name.phrase].append(name)
    queries = queries_to_link(graph)
    for page, query in zip(queries["page"].tolist(), queries["query"], strict=True):
        if page in content and len(phrase := phrase_of(query)) > 1:
            claims[phrase].append(Name(phrase, page, Origin.QUERY))
    linked = _anchors(graph, np.array(list(content), np.int32))
    for phrase, targets in linked.items():
        page, count = targets.most_common(1)[0]
        if page in content and (count >= _AGREEING or _shares_a_word(phrase, content[page])):
            claims[phrase].append(Name(phrase, page, Origin.ANCHOR))
    return [
        _settled(claims[phrase], linked.get(phrase, Counter()))
        for phrase in sorted(claims)
        if len(phrase) <= LONGEST and sum(map(str.isalpha, "".join(phrase))) >= 2
    ]


def _of_an_article(page: int, heading: Heading, slug: list[str], usage: Usage) -> Iterator[Name]:
    for origin, spellings in ((Origin.HEADING, heading.wholes), (Origin.PART, heading.parts)):
        for spelled in spellings:
            phrase = phrase_of(spelled)
            is_a_term = _is_a_term(spelled, usage) or (spelled.islower() and " " not in spelled)
            yield Name(phrase, page, origin, spelled if is_a_term else None)
            yield from (Name(it, page, Origin.PART) for it in _shortened(phrase, usage))
    yield from (Name(it, page, Origin.PART) for it in map(phrase_of, slug) if len(it) > 1)
    for token in _TOKEN.findall(" ".join(heading.wholes)):
        if _is_a_term(token, usage):
            yield Name(phrase_of(token), page, Origin.TERM, token)


def _of_a_listing(
    graph: Graph, page: int, heading: Heading, content: Mapping[int, Heading], usage: Usage
) -> Iterator[Name]:
    entries = entries_of(graph, page, content)
    for spelled in heading.wholes:
        phrase = phrase_of(spelled)
        if is_their_kind(phrase, [content[it] for it in entries]):
            yield from (
                Name(it, page, Origin.CATEGORY) for it in (phrase, *_shortened(phrase, usage))
            )
        elif is_their_subject(graph, spelled, entries):
            yield Name(phrase, page, Origin.SUBJECT)


def _is_a_term(spelled: str, usage: Usage) -> bool:
    return spelled.lower() in usage.proper_nouns or bool(_IDENTIFIER.fullmatch(spelled))


def _shortened(phrase: Phrase, usage: Usage) -> Iterator[Phrase]:
    """Without its article, and without the last letter, which in many languages is a plural's."""
    if len(phrase) > 2 and phrase[0] in usage.particles:
        yield (phrase := phrase[1:])
    if len(phrase) > 1 and len(phrase[-1]) > 3 and phrase[-1].isalpha():
        yield (*phrase[:-1], phrase[-1][:-1])


def _shares_a_word(phrase: Phrase, heading: Heading) -> bool:
    """An anchor such as "here" says nothing of its page."""
    return not set(phrase).isdisjoint(phrase_of(" ".join(heading.wholes)))


def _settled(claims: list[Name], linked: Counter[int]) -> Name:
    """The best claim, unless another page has as good a one or the site's links say otherwise."""
    best = min(claims, key=lambda it: (it.origin.value, it.term is None))
    is_shared = any(it.origin is best.origin and it.page != best.page for it in claims)
    is_disputed = linked[best.page] + _AGREEING < _MAJORITY * (linked.total() + _AGREEING)
    page = NONE if is_shared or is_disputed else best.page
    return Name(best.phrase, page, best.origin, best.term, linked[page])


@cached
def _link_ends(graph: Graph) -> Ints:
    """The page that each slot's link counts for."""
    return look_up(credited_to(graph), final_targets(graph), NONE)


def _anchors(graph: Graph, pages: Ints) -> dict[Phrase, Counter[int]]:
    """How often the content of these pages links each phrase to each page."""
    links, target = graph.links, _link_ends(graph)
    repeats = np.bincount(links.page_blocks[pages].indices, minlength=links.page_blocks.shape[1])
    uses = repeats[links.block]
    slots = (uses > 0) & ~is_navigation(graph) & (target != NONE)
    counts = pd.Series(uses[slots]).groupby([links.anchor[slots], target[slots]]).sum()
    found: dict[Phrase, Counter[int]] = defaultdict(Counter)
    for (anchor, page), count in zip(counts.index, counts.tolist(), strict=True):
        found[phrase_of(graph.anchor_words[anchor])][page] += count
    return found
