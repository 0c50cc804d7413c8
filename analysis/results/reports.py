"""The questions that the report, the explorer and the MCP server put to an audit's tables."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import polars as pl

from analysis.model.url_patterns import ANY, ON, STAR, TO
from analysis.results.selection import Selection, select
from analysis.results.table import Table
from crawlgraph.core import urls
from crawlgraph.core.declarations import nearest
from crawlgraph.errors import OptionError

_OF_A_TARGET = ("final_url", "status", "final_status", "kind", "size")
_TICKETS_IN_MEMORY = 20
_UNDERLINKED = 2
"""A page's share of the visits must be so many times its share of the rank."""


class IssueFacts(NamedTuple):
    """What the readers need of an issue's declaration, so that they need not load the checks."""

    title: str
    detail: str | None
    report: str
    about: list[str]
    target: str | None
    """The column of the URL that is at fault, where the pages only link to it or load it."""
    lacks: str | None = None
    """What this audit would need to look for it."""

    @property
    def at_fault(self) -> str:
        """The column of the URL for which a finding is accepted."""
        return self.target if self.target and self.target in self.about else self.about[0]

    @property
    def concerns(self) -> list[str]:
        """The columns of the URLs that have the issue, and are not just named by it."""
        return self.about if self.target else self.about[:1]

    def pattern_for(self, url: str) -> str:
        """Return the pattern that accepts the findings with this URL `at_fault`, and no other."""
        end = "" if len(self.about) == 1 else ON if self.at_fault == self.about[0] else TO
        return end + url.replace(ANY, STAR)


class Reports:
    """An audit's summary and tables, whether they are stored or have just been made."""

    def __init__(
        self,
        summary: Mapping[str, Any],
        tables: Mapping[str, Table],
        facts: Mapping[str, IssueFacts],
    ):
        self.summary, self.tables, self.facts = summary, tables, facts
        self.origin = urls.origin(summary["root"]) if summary["root"] else ""
        self._findings: dict[str, Table] = {}
        self._ends = lru_cache(1)(self._urls_of_findings)
        self.ticket_findings = lru_cache(_TICKETS_IN_MEMORY)(self._ticket_findings)
        """Returns the rows of its issue that a ticket mends."""

    def table(self, name: str) -> Table:
        """Return the rows of a CSV file."""
        if name not in self.tables:
            raise OptionError(f"This audit has no table {name!r}. {nearest(name, self.tables)}")
        return self.tables[name]

    @cached_property
    def issues(self) -> dict[str, dict[str, Any]]:
        """The rows of issues.csv by name, each with its `title`."""
        rows = self.table("issues").frame().iter_rows(named=True)
        return {it["issue"]: it | {"title": self.facts[it["issue"]].title} for it in rows}

    def findings(self, issue: str) -> Table:
        """Return the rows of an issue."""
        if issue not in self.facts:
            raise OptionError(f"There is no issue {issue!r}. {nearest(issue, self.facts)}")
        if (lacks := self.facts[issue].lacks) and issue not in self.issues:
            raise OptionError(f"{self.facts[issue].title}: not checked, since that takes {lacks}.")
        if issue not in self._findings:
            report = self.table(self.facts[issue].report)
            self._findings[issue] = report.where(report["issue"] == issue).without("issue")
        return self._findings[issue]

    def targets(self, issue: str) -> Table | None:
        """Return each URL at fault with its number of `pages`, if pages only link to or load it."""
        rows, facts = self.findings(issue), self.facts[issue]
        if facts.target is None or facts.target not in rows:
            return None
        page = facts.about[0]
        ends = rows.only([facts.target, page]).frame().with_row_index()
        counted = (
            ends.group_by(facts.target)
            .agg(pl.col("index").first(), pages=pl.col(page).n_unique())
            .sort("pages", "index", descending=[True, False])
        )
        first = rows.at(counted["index"].to_numpy())
        columns = {
            facts.target: first.columns[facts.target],
            **Table.of(counted.select("pages")).columns,
            **first.only(_OF_A_TARGET).columns,
            "example": first.columns[page],
        }
        return Table(columns, first.height)

    @property
    def not_checked(self) -> dict[str, list[str]]:
        """The issues that were not looked for, by what that would take."""
        found = defaultdict(list)
        for name, it in self.facts.items():
            if it.lacks and name not in self.issues:
                found[it.lacks].append(name)
        return dict(found)

    def ticket(self, number: int) -> dict[str, Any]:
        """Return a row of fixes.csv."""
        fixes = self.table("fixes")
        if not 0 < number <= fixes.height:
            raise OptionError(f"There is no ticket {number}: this audit has {fixes.height:,}.")
        return fixes.slice(number - 1, 1).frame().row(0, named=True)

    def tickets_naming(self, url: str) -> list[dict[str, Any]]:
        """Return the rows of fixes.csv that have this URL as their target or among their URLs."""
        fixes, listed = self.table("fixes"), self.table("fix_urls")
        numbers = listed.where(listed["url"] == url)["fix"].implode()
        is_target = fixes["target"].cast(pl.String) == url
        return fixes.where(is_target | fixes["fix"].is_in(numbers)).frame().to_dicts()

    def ticket_urls(self, number: int) -> Table:
        """Return a ticket's rows of fix_urls.csv."""
        start, end = (self._ticket_of_url.search_sorted(it) for it in (number, number + 1))
        return self.table("fix_urls").slice(start, end - start).without("fix")

    @cached_property
    def _ticket_of_url(self) -> pl.Series:
        return self.table("fix_urls")["fix"]

    def _ticket_findings(self, number: int) -> Table:
        ticket = self.ticket(number)
        rows, facts = self.findings(ticket["issue"]), self.facts[ticket["issue"]]
        if not facts.target and ticket["urls"] == rows.height:
            return rows
        named = self.ticket_urls(number)["url"].implode()
        ends = self._ends(ticket["issue"])
        rows = rows.where(ends.select(pl.any_horizontal(pl.all().is_in(named))).to_series())
        if (
            facts.target
            and facts.target in rows
            and ticket["target"] in (targets := rows[facts.target])
        ):
            is_one = ticket["urls"] == 1 or ticket["target"] not in named[0]
            rows = rows.where(targets == ticket["target"]) if is_one else rows
        return rows

    def _urls_of_findings(self, issue: str) -> pl.DataFrame:
        return self.findings(issue).only([*self.facts[issue].about, "target"]).frame()

    def ticket_pages(self, number: int) -> Table | None:
        """Return the pages to edit, for a ticket whose own URLs are only what those link to."""
        facts = self.facts[self.ticket(number)["issue"]]
        if not facts.target:
            return None
        pages = self.ticket_findings(number)[facts.about[0]].unique(maintain_order=True)
        is_listed = pages.is_in(self.ticket_urls(number)["url"].implode()).all()
        return None if is_listed else Table.of(pages.to_frame("url"))

    @cached_property
    def states(self) -> list[tuple[str | None, int | None, int]]:
        """Each pair of `indexability_reason` and `status` with its URLs, the commonest first."""
        pairs = self.table("pages").only(["indexability_reason", "status"]).frame()
        counted = pairs.group_by(pairs.columns).len()
        return counted.sort(pl.col("len").cast(int).neg(), *pairs.columns).rows()

    def place_by_rank(self, rank: float) -> tuple[int, int]:
        """Return the place that this rank has, from 1, and the number of ranked pages."""
        ranks = self.table("pages")["pagerank"]
        return int((ranks > rank).sum()) + 1, ranks.count()

    def pages_by_rank(self) -> Table:
        """Return pages.csv with the most rank first."""
        pages = self.table("pages")
        return select(pages, Selection(list(pages.columns), sort="-pagerank"), self.origin)[0]

    def underlinked(self, measure: str) -> Table | None:
        """Return the pages whose share of the visits is well above their share of the rank."""
        if measure not in (pages := self.table("pages")):
            return None
        visits = pages[measure]
        found = pages.where(visits / (visits.sum() or 1) > _UNDERLINKED * pages["pagerank"])
        shown = Selection(
            ["url", measure, "pagerank", "inlinks", "click_depth"], sort=f"-{measure}"
        )
        return select(found, shown, self.origin)[0].only(shown.columns)
