"""What a plan is, whether it was written by hand or comes from fixes.csv."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from crawlgraph.core.items import Position
from crawlgraph.errors import OptionError

if TYPE_CHECKING:
    from crawlgraph.store.links import Ints


class Action(Enum):
    """What a step does to its sources."""

    ADD_LINK = auto()
    """Each links to the one target."""
    REMOVE_LINK = auto()
    """None links to any of the targets."""
    UNLINK = auto()
    """No page links to any of them."""
    REPLACE_LINK = auto()
    """The links to each lead to its target instead."""
    REDIRECT = auto()
    """Each redirects to its target."""
    MOVE = auto()
    """Each redirects to its target, which answers as the source did."""
    CANONICAL = auto()
    """Each names its target as canonical."""
    ADD_PAGE = auto()
    REMOVE_PAGE = auto()
    NOINDEX = auto()
    REMOVE_NOINDEX = auto()
    BLOCK = auto()


EFFECTS = {
    "replace-link": Action.REPLACE_LINK,
    "repair-link": Action.REPLACE_LINK,
    "remove-link": Action.UNLINK,
    "link-orphan": Action.ADD_LINK,
    "add-redirect": Action.REDIRECT,
    "shorten-redirect": Action.REDIRECT,
    "consolidate": Action.REDIRECT,
    "set-canonical": Action.CANONICAL,
    "add-noindex": Action.NOINDEX,
    "remove-noindex": Action.REMOVE_NOINDEX,
    "block-crawling": Action.BLOCK,
}
"""By the `action` of fixes.csv. Any other is passed over."""


@dataclass(frozen=True)
class Step:
    """One edit, with its patterns resolved to URL numbers."""

    where: str
    """The file and the line, for a message."""
    action: Action
    sources: "Ints"
    targets: "Ints"
    position: Position | None = None
    may_be_done: bool = False
    """It is no error if there is nothing left to do, since tickets overlap."""


@contextmanager
def errors_at(where: str) -> Iterator[None]:
    """Turn a ValueError into an OptionError that names the file and the line."""
    try:
        yield
    except ValueError as error:
        problem = str(error)
        sentence = problem if problem.endswith("?") else f"{problem.rstrip('.')}."
        raise OptionError(f"{where}: {sentence}") from None
