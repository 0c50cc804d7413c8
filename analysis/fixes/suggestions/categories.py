"""The listings that deserve links: their name says what their entries are, or are about.

The posts of a month or of an author are about other things.
"""

from collections.abc import Container, Sequence

from analysis.metrics.content.headings import Heading, Phrase, phrase_of
from analysis.metrics.roles.memberships import listing_members
from analysis.metrics.roles.own_text import own_text
from analysis.model.graph import Graph
from analysis.model.link_matrix import entries_at

_FEWEST_ENTRIES = 3
_SHARE_OF_ENTRIES = 0.5
_MOST_ENTRIES = 100
_MOST_TEXTS = 6
_ENDING = 2
"""Letters by which a plural may differ from its singular."""
_SHORTEST_STEM = 3


def entries_of(graph: Graph, listing: int, among: Container[int]) -> list[int]:
    """Return the first of the pages in a listing that are `among` the given ones."""
    linked = entries_at(listing_members(graph), listing)
    return [it for it in sorted(linked.tolist()) if it in among][:_MOST_ENTRIES]


def is_their_kind(name: Phrase, entries: Sequence[Heading]) -> bool:
    """Return whether the headings have the name, as those of "Sleeping bags" do."""
    if not name or any(map(str.isdigit, name)):  # The entries of a diary repeat its date.
        return False
    stems = [it[: max(len(it) - _ENDING, _SHORTEST_STEM)] for it in name]
    said = [" ".join(it.wholes).lower() for it in entries]
    return _are_enough([all(stem in words for stem in stems) for words in said])


def is_their_subject(graph: Graph, name: str, entries: Sequence[int]) -> bool:
    """Return whether the texts use a name of several words, in lower case as no byline would."""
    lower, phrase = name.lower(), phrase_of(name)
    if len(phrase) < 2 or not lower.islower() or any(map(str.isdigit, phrase)):
        return False
    return _are_enough([lower[:-1] in own_text(graph, it) for it in entries[:_MOST_TEXTS]])


def _are_enough(have_it: list[bool]) -> bool:
    return sum(have_it) >= max(_FEWEST_ENTRIES, _SHARE_OF_ENTRIES * len(have_it))
