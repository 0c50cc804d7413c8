"""Rows of a map that one pattern can stand for: a folder that has moved whole."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from crawlgraph.core import urls

_FEWEST_ROWS = 5
_PLAIN = re.compile(r"(?:/[\w~-][\w.~-]*)*/", re.ASCII)
"""A folder that has one spelling, so that a pattern can match the URL as it was sent."""


class FolderMove(NamedTuple):
    """All under the path `old` goes to the same place under the URL `new`. Both end in a slash."""

    old: str
    new: str


def folders_of(url: str) -> Iterator[str]:
    """Yield the folders that hold a URL, from / down."""
    path = urls.path(url)
    return (path[: slash.end()] for slash in re.finditer("/", path))


def folder_moves(
    targets: Mapping[str, str | None], others: Iterable[str], existing: set[str]
) -> list[FolderMove]:
    """Return the widest folders for which a pattern is right for every URL.

    `targets` has where each of one host's URLs must lead, or None if it must not redirect. Each of
    `others` has no row, and may only be sent to a URL in `existing`, which has no queries.
    """
    leads_to: dict[str, str | None] = {}
    rows: Counter[str] = Counter()
    for url, target in targets.items():
        for folder in folders_of(url):
            rest = urls.path_and_query(url)[len(folder) - 1 :]
            new = (
                target[: len(target) - len(rest) + 1] if target and target.endswith(rest) else None
            )
            leads_to[folder] = new if leads_to.get(folder, new) == new else None
            rows[folder] += 1
    for url in others:
        for folder in folders_of(url):
            if (new := leads_to.get(folder)) and new + urls.path(url)[
                len(folder) :
            ] not in existing:
                leads_to[folder] = None
    moves: list[FolderMove] = []
    for folder, new in sorted(leads_to.items()):
        is_fit = new and rows[folder] >= _FEWEST_ROWS and _PLAIN.fullmatch(folder)
        if new and is_fit and not (moves and folder.startswith(moves[-1].old)):
            moves += [FolderMove(folder, new)] * bool(_PLAIN.fullmatch(urls.path_and_query(new)))
    return moves
