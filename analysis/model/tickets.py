"""How an issue declares the rows of fixes.csv that its findings end in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.model.graph import Graph
    from crawlgraph.store.links import Ints, Mask


class Priority(StrEnum):
    """The `priority` column of fixes.csv, the worst first."""

    HIGH = "high"
    """It keeps wanted pages from the index or from visitors."""
    MEDIUM = "medium"
    """It wastes crawling or rank, or breaks a part of a page."""
    LOW = "low"
    """It is untidy."""


class Action(StrEnum):
    """The `action` column of fixes.csv."""

    REPLACE_LINK = "replace-link"
    REVIEW_LINK = "review-link"
    REPAIR_LINK = "repair-link"
    REMOVE_LINK = "remove-link"
    RESTORE_PAGE = "restore-page"
    ADD_REDIRECT = "add-redirect"
    SHORTEN_REDIRECT = "shorten-redirect"
    LINK_ORPHAN = "link-orphan"
    CONSOLIDATE = "consolidate"
    SET_CANONICAL = "set-canonical"
    ADD_NOINDEX = "add-noindex"
    REMOVE_NOINDEX = "remove-noindex"
    BLOCK_CRAWLING = "block-crawling"
    CORRECT_SITEMAP = "correct-sitemap"
    CHANGE_SETTING = "change-setting"
    EDIT_PAGE = "edit-page"
    EDIT_TEMPLATE = "edit-template"


class OnePer(Enum):
    """What the findings that make one ticket have in common."""

    TEMPLATE = auto()
    """A template, most of whose pages have the issue. The other pages share one more ticket."""
    EACH_TEMPLATE = auto()
    """A template, however few of its pages have the issue."""
    ROLE = auto()
    """Being a listing, whose words come from a template, or not."""
    SITE = auto()
    DETAIL = auto()
    TARGET = auto()
    """What the pages load or link to. Past a few, those that only some pages have share one."""
    PAGE = auto()
    """A page with its translations. Ten or more such tickets in one template are one."""
    LINK = auto()
    """The URL that is linked. This and those below are worded by their own modules."""
    DEAD_URL = auto()
    LACK_OF_LINKS = auto()
    COPY = auto()
    PARAMETER = auto()


@dataclass(frozen=True)
class Ticket:
    """In the texts, `{pages}` names the URLs, and `{detail}`, `{target}` and `{better}` are those
    of the first. `{details}` names those of all, and `{targets}` theirs, by the `noun`.
    What is left empty is taken from the issue's own words."""

    title: str = ""
    fact: str = ""
    """What the first URL shows now, as a clause."""
    edit: str = ""
    check: str = ""
    one_per: OnePer = OnePer.TEMPLATE
    action: Action = Action.EDIT_PAGE
    priority: Priority | None = None
    """By default the severity, but medium at most. Only a wanted URL makes a ticket high."""
    noun: str = "URL"
    better: Callable[[Graph], Ints] | None = None
    """For each URL, the one that should take its place, or NONE."""
    other: Callable[[Graph, int], int] | None = None
    """For the first URL, the page that `{other}` names."""
    is_about_the_target: bool = False
    """Whether the URL to edit is the finding's target. The two then change places."""
    mends: tuple[str, ...] = ()
    """The issues that follow from this one. At the same URL they get no ticket of their own."""
    covers: Callable[[Graph], Mask] | None = None
    """The URLs at which it mends them too, besides those of its findings."""
    follows_from: Callable[[Graph], Ints] | None = None
    """For each URL, another at which a ticket that `mends` this issue covers it too, or NONE."""
