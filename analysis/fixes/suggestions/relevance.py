"""How surely a mention of a name means that name's page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from analysis.fixes.suggestions.names import Name, Origin
from analysis.fixes.suggestions.sentences import Mention
from analysis.fixes.suggestions.usage import Usage
from analysis.fixes.suggestions.wording import is_cited, is_part_of_a_longer_name
from crawlgraph.store.links import Ints

_LEAST = 0.4
"""This and the next five are relevances: the least, and what each kind of mention is given."""
_CITED = 0.7
_CATEGORY = 0.9
_TERM = 0.8
_PHRASE = 0.7
_SHORTENED = 0.55
_CLOSELY_RELATED = 0.25
_EVERYDAY_SHARE = 0.1
_EVERYDAY_PAGES = 10
_DWELLS_ON = 4
_OF_A_LISTING = (Origin.CATEGORY, Origin.SUBJECT)


@dataclass(frozen=True)
class Spread:
    """Where a name is mentioned."""

    at_home: int
    """How often on its own page, with the heading."""
    elsewhere: int
    is_everyday: bool
    """Many pages have it, and few of them link it."""


def spreads(known: Sequence[Name], mentions: csr_array, pages: Ints) -> list[Spread]:
    """Return the spread of each name. `mentions` is a matrix of these pages by the names."""
    cells = mentions.tocoo()
    is_home = pages[cells.row] == np.array([it.page for it in known])[cells.col]
    away, counts = cells.col[~is_home], cells.data[~is_home]
    at_home = np.bincount(cells.col[is_home], cells.data[is_home], len(known))
    elsewhere = np.bincount(away, counts, len(known))
    unlinked = np.bincount(away, minlength=len(known)) - [2 * it.links for it in known]
    is_everyday = unlinked > max(_EVERYDAY_SHARE * len(pages), _EVERYDAY_PAGES)
    columns = (it.astype(int).tolist() for it in (at_home, elsewhere))
    return list(map(Spread, *columns, is_everyday.tolist()))


def is_worth_seeking(name: Name, spread: Spread) -> bool:
    """Return whether any mention could mean the page. Several words may yet be cited as a title."""
    return len(name.phrase) > 1 or _is_distinctive(name, spread)


def relevance(name: Name, spread: Spread, usage: Usage, related: float, mention: Mention) -> float:
    """Return a figure up to 1, or 0 if in doubt. `related` is the two pages' cosine similarity."""
    figure = _figure(name, spread, usage, related, mention)
    return figure if figure >= _LEAST else 0


def _figure(name: Name, spread: Spread, usage: Usage, related: float, mention: Mention) -> float:
    if is_part_of_a_longer_name(mention):
        return 0
    closeness = min(related / _CLOSELY_RELATED, 1)
    if name.origin is Origin.CATEGORY and len(name.phrase) > 1:
        return _CATEGORY
    if name.origin is not Origin.TERM and is_cited(mention, usage):
        return _CITED + (1 - _CITED) * closeness
    if not _is_distinctive(name, spread) or not _reads_as_a_name(name, usage, mention):
        return 0
    if name.origin in _OF_A_LISTING:
        return _LEAST
    if name.origin is Origin.QUERY:  # Searchers mean the page by it, as the site need not.
        return _LEAST + (_CATEGORY - _LEAST) * closeness
    is_proper = name.term or not usage.proper_nouns.isdisjoint(name.phrase)
    weight = _TERM if is_proper else _SHORTENED if name.origin is Origin.PART else _PHRASE
    # "LDAP directory" means the page of that heading, however little else the two pages share.
    return max(
        weight * math.sqrt(closeness), _LEAST if is_proper and name.origin is Origin.HEADING else 0
    )


def _reads_as_a_name(name: Name, usage: Usage, mention: Mention) -> bool:
    """The program is "Evolution" and not "evolution", and "in real time" is a turn of phrase."""
    if name.term:
        return mention.anchor == name.term
    return usage.particles.isdisjoint((name.phrase[0], name.phrase[-1]))


def _is_distinctive(name: Name, spread: Spread) -> bool:
    """The less a name is its page's very own, the more the page must dwell on it."""
    if name.origin is Origin.HEADING and len(name.phrase) > 1:
        return True
    if spread.is_everyday or name.origin in _OF_A_LISTING:
        return not spread.is_everyday
    if name.origin is Origin.TERM:
        return spread.at_home >= max(_DWELLS_ON, spread.elsewhere)
    if len(name.phrase) == 1 and not name.term:
        return spread.at_home >= max(_DWELLS_ON, 2 * spread.elsewhere)
    return name.origin in (Origin.HEADING, Origin.QUERY) or spread.at_home > 1 or name.links > 1
