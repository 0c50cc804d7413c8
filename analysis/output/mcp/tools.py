"""The tools. Each one's docstring and parameters are what an assistant reads of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from analysis.output.explain import Explanation
from analysis.output.html.overview import PAGE_COLUMNS
from analysis.output.mcp.answers import answer
from analysis.results.opened import Results
from analysis.results.reports import Reports
from analysis.results.selection import FILTERS, Selection, select
from analysis.results.table import Table
from analysis.tools.workspace import work
from analysis.tools.workspace.crawl import Crawl
from analysis.tools.workspace.folder import Workspace
from crawlgraph.core import urls
from crawlgraph.core.items import Position
from crawlgraph.errors import OptionError

Name = Annotated[str, Field(description="A crawl's name, from `crawls`. By default the newest.")]
Offset = Annotated[int, Field(ge=0, description="Rows to skip: the last answer's next_offset.")]
Limit = Annotated[int, Field(ge=1, le=100, description="The most rows to return.")]
Filters = Annotated[
    dict[str, str | int | float | bool] | None,
    Field(description=f'By column, as in {{"role": "=content", "click_depth": ">3"}}. {FILTERS}'),
]

_OF_THE_SUMMARY = (
    *("root", "label", "started", "complete", "coverage", "notes", "health_score", "why_no_score"),
    *("urls", "pages", "indexable_pages", "broken_urls", "unread", "orphans", "deep_pages"),
    *("duplicate_groups", "links", "average_depth", "pages_by_depth", "rank_by_role", "traffic"),
    "googlebot",
)
_OF_AN_ISSUE = ("issue", "title", "severity", "urls", "targets")
_OF_A_TICKET = ("fix", "priority", "title", "edit", "why", "check", "issue", "urls", "clicks")
_OF_A_LISTED_CRAWL = ("complete", "health_score", "pages")
_TEXT_SHOWN = 2_000


@dataclass
class Edit:
    """One edit. A source or a target is a URL or a path, in which * matches anything."""

    action: Annotated[str, Field(json_schema_extra={"enum": list(work.ACTIONS)})]
    source: Annotated[str, Field(description="The page that is edited, added or redirected.")]
    target: Annotated[str, Field(description="For a link, a redirect or a canonical.")] = ""
    position: Annotated[Position | None, Field(description="Of a link. Else content.")] = None


def _page(
    table: Table, offset: int, limit: int, about: Mapping[str, Any] = {}, total: int | None = None
) -> str:
    rows = table.slice(offset, limit).frame().to_dicts()
    return answer({**about, "rows": rows}, offset, table.height if total is None else total)


def _only(values: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {it: values.get(it) for it in names}


def _as_typed(filters: Filters) -> dict[str, str]:
    return {name: str(it) for name, it in (filters or {}).items()}


class Tools:
    """They read the crawls of one workspace."""

    def __init__(self, workspace: Workspace):
        self._workspace = workspace

    def _crawl(self, name: str) -> Crawl:
        if not (name or (listed := self._workspace.listing())):
            raise OptionError(
                "There is no crawl yet. The user makes one with: crawlgraph audit URL"
            )
        return self._workspace.crawl(name or listed[0].crawl.name)

    def crawls(self, offset: Offset = 0, limit: Limit = 30) -> str:
        """List the crawls that can be read, the newest first, each with its site and date.

        The figures are null for a crawl that has not been analysed yet; `summary` analyses it.
        """
        listed = self._workspace.listing()
        rows = [
            {"crawl": it.crawl.name, "site": it.site, "started": it.metadata.started}
            | {"label": it.metadata.options.get("label"), "state": it.state}
            | _only(it.headline or {}, _OF_A_LISTED_CRAWL)
            for it in listed[offset : offset + limit]
        ]
        return answer({"rows": rows}, offset, len(listed))

    def summary(self, crawl: Name = "") -> str:
        """Start here: a crawl's health score and main figures, its issues, and its tables.

        Read `coverage` and `notes` first: what was not read is unknown, and neither good nor bad.
        An issue's `urls` are the pages that have it. Where they only link to or load what is at
        fault, `targets` counts those URLs. Rank is PageRank, as a fraction of the site's total.
        """
        reports = (chosen := self._crawl(crawl)).results().reports
        return answer(
            {"crawl": chosen.name, **_only(reports.summary, _OF_THE_SUMMARY)}
            | {"notes": chosen.notes + reports.summary["notes"]}
            | {"issues": [_only(it, _OF_AN_ISSUE) for it in reports.issues.values()]}
            | {"not_checked_without": reports.not_checked}
            | {"tables": {name: it.height for name, it in reports.tables.items() if it.height}}
        )

    def tickets(
        self,
        crawl: Name = "",
        priority: Literal["high", "medium", "low"] | None = None,
        offset: Offset = 0,
        limit: Limit = 10,
    ) -> str:
        """What to fix, one ticket for each cause, the most harmful first.

        Each says what to `edit`, `why`, and how to `check` it. `fix` is its number. For its
        findings, such as the pages that hold a broken link, call `rows` with the table "ticket 3".
        The table fix_urls has, by `fix`, each faulty URL and the other URL that the edit names.
        """
        fixes = self._crawl(crawl).results().reports.table("fixes")
        fixes = fixes.where(fixes["priority"] == priority) if priority else fixes
        return _page(fixes.only(_OF_A_TICKET), offset, limit)

    def rows(
        self,
        table: Annotated[str, Field(description="A table or issue from `summary`, or `ticket N`.")],
        crawl: Name = "",
        filters: Filters = None,
        search: Annotated[str, Field(description="Words to find in the returned columns.")] = "",
        sort: Annotated[str, Field(description="A column; -pagerank has the most first.")] = "",
        columns: Annotated[list[str] | None, Field(description="Those to return.")] = None,
        offset: Offset = 0,
        limit: Limit = 20,
    ) -> str:
        """Filter, search and sort a whole table, or the findings of one issue.

        The table `pages` has every URL of the site, with its status, title, role (content,
        listing, continuation, view or utility), template, indexable, click_depth, inlinks and
        pagerank. `total` counts the matches, so a limit of 1 is enough to count them. The answer
        names the table's `other_columns`.
        """
        reports = self._crawl(crawl).results().reports
        whole = _named_rows(reports, table)
        typed = _as_typed(filters)
        first = whole.only(PAGE_COLUMNS) if table == "pages" else whole
        shown = columns or list(dict.fromkeys([*first.columns, *whole.only(typed).columns]))
        selection = Selection(shown, search, typed, sort)
        found, total = select(whole, selection, reports.origin, offset + limit)
        about = {"other_columns": list(whole.without(*shown).columns)}
        return _page(found.only(shown), offset, limit, about, total)

    def url(
        self,
        url: Annotated[str, Field(description="A URL, or a path such as /pricing/.")],
        crawl: Name = "",
        links: Annotated[
            Literal["inlinks", "outlinks", "resources"], Field(description="What `rows` lists.")
        ] = "inlinks",
        offset: Offset = 0,
        limit: Limit = 20,
    ) -> str:
        """All that is known of one URL: state, role, path from the home page, rank and issues.

        It also has the beginning of the page's text, and as `rows` the links to it with their
        anchors, the links on it, or its images and scripts. A page may link to it several times.
        """
        results = self._crawl(crawl).results()
        found = (explanation := Explanation(results.queries, url)).url
        about: dict[str, Any] = {"url": found}
        if not offset:
            about |= {"explanation": explanation.sections()}
            about |= {"figures": next(iter(results.page(found).frame().to_dicts()), None)}
            about |= {"text": results.text(found)[:_TEXT_SHOWN]}
        return _page(_links(results, found, links), offset, limit, about)

    def simulate(
        self,
        crawl: Name = "",
        edits: list[Edit] | None = None,
        tickets: Annotated[list[int] | None, Field(description="Their numbers.")] = None,
        offset: Offset = 0,
        limit: Limit = 10,
    ) -> str:
        """What some edits, or else some tickets, would do to rank and click depth.

        Nothing is changed, on the site or in the crawl. `rows` are the pages, the greatest change
        first, each with the `risk` that it runs. Winners and losers count pages.
        """
        plan = [work.Edit(it.action, it.source, it.target, it.position or "") for it in edits or ()]
        summary, tables = self._crawl(crawl).simulate(plan, tickets or ())
        about = {
            name: it for name, it in summary.items() if name not in ("top_winners", "top_losers")
        }
        return _page(Table.of(tables["simulation"]), offset, limit, about)

    def compare(
        self,
        old: Annotated[str, Field(description="The earlier crawl's name, or the live site's.")],
        new: Name = "",
        table: Annotated[
            Literal["causes", "changes", "link_changes", "tickets"],
            Field(description="What `rows` lists. Tickets are the old crawl's, done or open."),
        ] = "causes",
        filters: Filters = None,
        offset: Offset = 0,
        limit: Limit = 10,
    ) -> str:
        """What changed between two crawls, and a `verdict`: safe, review or unsafe.

        The causes are the edits that someone made, the most harmful first. A `candidate` is not
        confirmed, since a URL that was not read could overturn it.
        """
        summary, tables = (chosen := self._crawl(new)).compare(self._crawl(old))
        about = _only(summary, ("verdict", "reasons", "changes", "tickets", "notes"))
        about |= {
            it: _only(summary[it], ("root", "started", *_OF_A_LISTED_CRAWL))
            for it in ("old", "new")
        }
        whole = Table.of(tables[table])
        selection = Selection(list(whole.columns), filters=_as_typed(filters))
        found = select(whole, selection, urls.origin(summary["new"]["root"] or "http://site/"))[0]
        return _page(found, offset, limit, {"crawl": chosen.name, **about})


def _named_rows(reports: Reports, name: str) -> Table:
    if ticket := re.fullmatch(r"ticket\W*(\d{1,9})", name):
        return reports.ticket_findings(int(ticket[1]))
    is_an_issue = name in reports.facts and name not in reports.tables
    return reports.findings(name) if is_an_issue else reports.table(name)


def _links(results: Results, url: str, which: str) -> Table:
    if which != "inlinks":
        return results.links.outlinks(url) if which == "outlinks" else results.links.resources(url)
    number = results.queries.find(url)
    return results.links.users(url) if number is None else results.links.inlinks(number)
