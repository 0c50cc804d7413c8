"""The phrases by which each page is known: its anchors, its heading, its title and its slug."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.metrics.redirects import final_targets
from analysis.metrics.structure.navigation import is_navigation
from analysis.metrics.traffic import credited_to
from analysis.model.graph import NONE, Graph, look_up, numbers
from analysis.model.url_spelling import stem
from crawlgraph.core import text
from crawlgraph.store.links import Mask

LONGEST = 10
"""In words."""
_PARTS = re.compile(r" [|–—·»-] |: |[()¶]")
_NUMBERING = re.compile(r"^\W*(?:\w+\s)?(?:[A-Z]|\d+)(?:\.\d+)*\.\s+")
_OWN_VOTES = 2
_AGREEING = 2
_MAJORITY = 0.5

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Name:
    """A phrase that means one page."""

    phrase: Phrase
    page: int
    confidence: float
    """How surely the phrase means this page and no other."""
    links: int
    """How many links use it."""


def _own_phrases(graph: Graph, page: int, h1: str | None) -> set[Phrase]:
    parts = [
        part
        for whole in (graph.title[page], h1)
        if whole
        for part in _PARTS.split(_NUMBERING.sub("", whole))
    ]
    return {tuple(text.words(part)) for part in [*parts, *stem(graph.url[page])[-1:]]}


def names(graph: Graph, wanted: Mask) -> list[Name]:
    """Return the phrases that mean one of the `wanted` pages more often than all others."""
    votes: dict[Phrase, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    own_words: dict[int, set[str]] = defaultdict(set)
    h1 = graph.column("h1")
    for page in numbers(graph.is_page & (credited_to(graph) == np.arange(graph.count))).tolist():
        own_words[page].update(text.words(graph.title[page] or ""))
        for phrase in _own_phrases(graph, page, h1[page]):
            votes[phrase][page] += _OWN_VOTES
            own_words[page].update(phrase)

    links, anchors = graph.links, graph.anchor_words
    slots = ~is_navigation(graph) & (links.repeats() > 0)
    target = look_up(credited_to(graph), final_targets(graph), NONE)
    uses = pd.Series(links.repeats()[slots]).groupby([links.anchor[slots], target[slots]]).sum()
    anchor, to = (uses.index.get_level_values(level).to_numpy() for level in (0, 1))
    matters = np.isin(anchor, anchor[look_up(wanted, to, False)])
    linked: Counter[tuple[Phrase, int]] = Counter()
    for words, page, count in zip(
        anchors[anchor[matters]], to[matters].tolist(), uses[matters].tolist(), strict=True
    ):
        phrase = tuple(text.words(words))
        votes[phrase][page] += count
        linked[phrase, page] += count

    found = []
    for phrase, counts in votes.items():
        page = max(counts, key=counts.__getitem__)
        confidence = counts[page] / sum(counts.values())
        is_usable = len(phrase) <= LONGEST and sum(map(str.isalpha, "".join(phrase))) >= 2
        # "Here" and "read more" say nothing of the page, however few pages they lead to.
        if (
            is_usable
            and page != NONE
            and wanted[page]
            and confidence > _MAJORITY
            and (not own_words[page].isdisjoint(phrase) or linked[phrase, page] >= _AGREEING)
        ):
            found.append(Name(phrase, page, confidence, linked[phrase, page]))
    return sorted(found, key=lambda name: name.phrase)
