"""How a check declares its report and its issues. Nothing else keeps a list of either."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import Any

import pandas as pd

from analysis.model.graph import Graph, Objects
from analysis.model.roles import ALL_ROLES, Role
from analysis.model.tickets import OnePer, Ticket
from analysis.model.wording import in_plain_words
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.fields import FIELDS, SITEMAPS
from crawlgraph.store.fields import LINKS as LINKS_FIELD
from crawlgraph.store.links import Mask

Build = Callable[[Graph], pd.DataFrame]


class Severity(StrEnum):
    """How much harm an issue does, the worst first."""

    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


HIGH, MEDIUM, LOW = Severity
SEVERITIES = [severity.value for severity in Severity]


@dataclass(frozen=True)
class Needs:
    """Stored fields without which a check is not run, and their name in a sentence."""

    words: str
    fields: tuple[str, ...]

    def __post_init__(self) -> None:
        if unknown := set(self.fields) - set(FIELDS):
            raise ValueError(f"{min(unknown)!r} is not a stored field.")

    def are_met(self, *graphs: Graph) -> bool:
        """Return whether each of these crawls recorded all the fields."""
        return all(set(self.fields) <= set(graph.metadata.fields) for graph in graphs)

    def require(self, graph: Graph, purpose: str) -> None:
        """Raise CrawlgraphError, which names the `purpose`, unless the crawl has the fields."""
        if not self.are_met(graph):
            raise CrawlgraphError(f"{graph.reader.path} lacks {self.words}, which {purpose} needs.")


LINKS = Needs("the links of pages", (LINKS_FIELD,))
TEXT = Needs("the text of pages", ("text",))
WORD_COUNTS = Needs(TEXT.words, ("word_count",))
HEAD = Needs("titles, canonicals and robots directives", ("title", "canonical", "noindex"))
MARKUP = Needs("the markup of pages", ("hreflang", "structured_data"))
SITEMAP_ENTRIES = Needs("sitemaps", (SITEMAPS,))


class Trait(Flag):
    """What a comparison of two crawls, or `explain`, must know about an issue."""

    NONE = 0
    IN_LINK = auto()
    """The fault is in a link, from the finding's URL to its target."""
    ON_ANY_PAGE = auto()
    """It is looked for on pages that are not indexable too."""
    DEPENDS_ON_COVERAGE = auto()
    """An unread URL elsewhere on the site could overturn it."""
    DEPENDS_ON_TEXT = auto()
    """Crawls that choose the main text in different ways may disagree on it."""
    FOLLOWS_FROM_DEPTH = auto()
    """What moved its page further from the root is its cause too."""
    RESOLVED_BY_CANONICAL = auto()
    """It is mended, and not just hidden, when its page gets an honoured canonical."""
    FROM_TRAFFIC = auto()
    """It takes a traffic file to find, and so is left out of the health score."""
    COMPARISON_ONLY = auto()
    """It takes two crawls to find."""


@dataclass(frozen=True, eq=False)
class Issue:
    """One kind of fault. `Report.issue` makes it."""

    report: "Report"
    name: str
    severity: Severity
    """At most: a finding is milder if its row has a milder `severity`."""
    why: str
    how_to_fix: str
    needs: Needs | None = None
    """What it needs besides what its report does."""
    traits: Trait = Trait.NONE
    ticket: Ticket = field(default_factory=Ticket)
    roles: frozenset[Role] = ALL_ROLES
    """Of the pages that can have it. For a fault in a link, that is the page that holds it."""
    change: str = "issue"
    """In changes.csv it is `new_` or `resolved_` this. Issues that share another word than
    "issue" are one finding there."""
    element: str | None = None
    """The `title`, `description`, `h1` or `canonical`, if an edit of that is its cause."""
    extent: Callable[[Graph], Mask] | None = None
    """The pages that it harms, where those are more than it has findings."""
    title: str | None = None
    """Its heading for a reader, if its name will not do."""
    detail: str | None = None
    """The heading of its `detail` column, if the cells do not explain themselves."""
    option: str | None = None
    """The option without which a crawl does not look for it."""
    for_lack_of: Needs | None = None
    """It is looked for only in a file without this, with which another issue says more."""

    @property
    def heading(self) -> str:
        words = in_plain_words(self.name)
        return self.title or words[0].upper() + words[1:]

    @property
    def is_in_a_target(self) -> bool:
        """Whether the fault is in what its pages link to or load."""
        return Trait.IN_LINK in self.traits or self.ticket.one_per is OnePer.TARGET

    def is_sought_in(self, *graphs: Graph) -> bool:
        """Return whether each of these crawls is checked for it."""
        is_replaced = self.for_lack_of and any(map(self.for_lack_of.are_met, graphs))
        return not (is_replaced or self.unmet_need(*graphs))

    def unmet_need(self, *graphs: Graph) -> Needs | None:
        """Return what one of these crawls lacks for the check to run, if anything."""
        needs = filter(None, [self.report.needs, self.needs])
        return next((it for it in needs if not it.are_met(*graphs)), None)


@dataclass(eq=False)
class Report:
    """One CSV file. A row whose `issue` cell is filled is a finding."""

    name: str
    order: int = 1000
    """Its place among the sheets of the workbook, and in the manual."""
    needs: Needs | None = None
    traits: Trait = Trait.NONE
    """Those that all its issues have."""
    roles: frozenset[Role] = ALL_ROLES
    """Those of its issues that name none."""
    element: str | None = None
    option: str | None = None
    """These two are those of its issues that name none."""
    about: tuple[str, ...] = ("url",)
    """The columns that `--ignore` looks at. The first is the URL to edit, and gives the segment."""
    target: str = "target"
    """The column, if it has it, of the other URL that a finding concerns."""
    has_fragments: bool = False
    """Whether its targets end in a `#fragment`, which a pattern may then name."""
    detail: str = "detail"
    """The column, if it has it, that says most about a finding."""
    together: str | None = None
    """The column that groups rows which are findings only while there are two of them."""
    sums_up: tuple["Report", ...] = ()
    """Its `issue` column repeats the worst that these reports find with the URL in `target`."""
    unchecked: Callable[[Graph], Objects] | None = None
    """The targets that a crawl knows but could not judge, if they are no URLs of the graph."""
    from_links: tuple[str, ...] = ()
    """The columns that are left empty for a file without links."""
    is_wanted: Callable[[Graph], bool] = lambda _: True
    """Whether the options and the size of the site ask for it."""
    issues: list[Issue] = field(default_factory=list, init=False)
    build: Build = field(init=False)

    def issue(self, *words: Any, traits: Trait = Trait.NONE, **more: Any) -> Issue:
        """Declare an issue of this report, by the fields of `Issue` from `name` on."""
        more = {
            "roles": self.roles,
            "element": self.element,
            "option": self.option,
            **more,
            "traits": traits | self.traits,
        }
        self.issues.append(Issue(self, *words, **more))
        return self.issues[-1]

    def rows(self, build: Build) -> Build:
        """Decorate the function that returns the report's rows."""
        self.build = build
        return build
